"""githubkit, set up for a long-running service, with its failures turned into ours."""

import hashlib
import json
import re
import ssl
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from typing import Any

import httpx
from githubkit import GitHubCore
from githubkit.auth import BaseAuthStrategy
from githubkit.cache import MemCacheStrategy
from githubkit.exception import RequestError, RequestFailed

from backline import fencing
from backline.github.cache import AnswerCache, StoredAnswer
from backline.github.errors import (
    ApiVersionError,
    GitHubError,
    RateLimitedError,
    RefusedError,
    UnavailableError,
)
from backline.github.quota import seconds_to_reset

# Later versions drop `merge_commit_sha`.
API_VERSION = "2022-11-28"
TIMEOUT_SECONDS = 30
USER_AGENT = "Backline"
SECONDARY_LIMIT_SECONDS = 60
_TOO_FAST = re.compile("rate limit|abuse detection", re.IGNORECASE)
_ABOUT_THE_VERSION = re.compile(rf"api.version|{API_VERSION}", re.IGNORECASE)


class Transport(GitHubCore[BaseAuthStrategy]):
    def __init__(self, auth: BaseAuthStrategy, base_url: str) -> None:
        super().__init__(
            auth,
            base_url=base_url,
            user_agent=USER_AGENT,
            timeout=TIMEOUT_SECONDS,
            ssl_verify=certificates(),
            event_hooks={"request": [_pin_version], "response": [_raise_if_limited]},
            cache_strategy=MemCacheStrategy(),
            # `AnswerCache` takes its place.
            http_cache=False,
            # It would repeat writes blindly, and sleep through a rate limit inside the job.
            auto_retry=False,
        )
        self._opened = ExitStack()
        self._client = self._opened.enter_context(super().get_sync_client())
        self._latest_date: tuple[str, float] | None = None
        self.answers = AnswerCache()

    @contextmanager
    def get_sync_client(self) -> Iterator[httpx.Client]:
        """One pool of connections for all threads; githubkit would build a client per call."""
        yield self._client

    def close(self) -> None:
        self._opened.close()

    def server_time(self) -> datetime | None:
        """The present by the `Date` of GitHub's latest answer, if there has been one."""
        header, received_at = self._latest_date or ("", 0)
        if (date := parsedate_tz(header)) is None:
            return None
        return datetime.fromtimestamp(mktime_tz(date) + time.monotonic() - received_at, UTC)

    def send(
        self, method: str, path: str, *, conditional: bool = True, owner: str = "", **options: Any
    ) -> httpx.Response:
        """A GET is conditional once it has been answered, and a 304 comes back as that answer.

        A stored answer belongs to the token that got it, or to all of one `owner`'s tokens.
        """
        given = options.pop("headers", {})
        headers = httpx.Headers({"Accept": self.config.accept})
        headers.update(given)
        if method != "GET" or options.get("stream") or "if-none-match" in headers:
            return self._send(method, path, headers=given, **options)
        owner = owner or hashlib.sha256(headers.get("authorization", "").encode()).hexdigest()
        key = f"{owner} {path} {options.get('params')} {headers['accept']}"
        stored = self.answers.get(key) if conditional else None
        if stored:
            given = given | {"If-None-Match": stored.etag_for(headers)}
        response = self._send(method, path, headers=given, **options)
        if stored and response.status_code == httpx.codes.NOT_MODIFIED:
            return stored.revalidated(response)
        if response.status_code == httpx.codes.OK and "etag" in response.headers:
            self.answers.put(key, StoredAnswer.of(response))
        return response

    def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        request = f"{method} {httpx.URL(path).path}"
        if method != "GET" and not _is_query(path, options.get("json")):
            fencing.confirm_outside()
        if options.get("json") is not None:
            options["json"] = _encodable(options["json"])
        try:
            response = self.request(method, path, **options).raw_response
        except RequestFailed as error:
            if self._has_version_ended(error.response.raw_response):
                raise ApiVersionError(API_VERSION) from None
            raise _failure(request, error.response.raw_response) from None
        except (RequestError, httpx.HTTPError) as error:
            # githubkit does not wrap what goes wrong as it reads a streamed refusal.
            cause = error.exc if isinstance(error, RequestError) else error
            if isinstance(cause, httpx.HTTPStatusError):
                raise _failure(request, cause.response) from None
            kind = type(cause).__name__
            raise UnavailableError(f"GitHub did not answer {request} ({kind})") from None
        self._latest_date = (response.headers.get("date", ""), time.monotonic())
        if response.request.method != method:
            # httpx follows a 301 or 302 with GET, which would pass for a write that worked.
            raise UnavailableError(f"GitHub redirected {request}")
        if path.endswith("/graphql") and re.search(r'"type": ?"RATE_LIMIT', response.text):
            raise _rate_limit(response)
        return response

    def _has_version_ended(self, refusal: httpx.Response) -> bool:
        """410 is also the answer for a deleted issue or an expired log."""
        if refusal.status_code in (400, 410) and _ABOUT_THE_VERSION.search(_reason(refusal)):
            return True
        if refusal.status_code != httpx.codes.GONE:
            return False
        try:
            # The wording is not documented, so ask for something that is never gone, and is free.
            check = self._client.get("/rate_limit", auth=httpx.Auth())
        except httpx.HTTPStatusError:
            return False
        except httpx.HTTPError as error:
            raise UnavailableError(f"GitHub did not answer ({type(error).__name__})") from None
        if check.is_server_error:
            raise _failure("GET /rate_limit", check)
        return check.status_code == httpx.codes.GONE


def _is_query(path: str, body: Any) -> bool:
    """GraphQL reads with POST."""
    return path.endswith("/graphql") and body["query"].lstrip().startswith("query")


def _encodable(body: object) -> Any:
    """Text from git may hold bytes that are not UTF-8."""
    return json.loads(json.dumps(body, ensure_ascii=False).encode("utf-8", "replace"))


@cache
def certificates() -> ssl.SSLContext:
    """For every client to share: reading them costs more than most jobs do."""
    return httpx.create_ssl_context()


def _pin_version(request: httpx.Request) -> None:
    request.headers["X-GitHub-Api-Version"] = API_VERSION


def _raise_if_limited(response: httpx.Response) -> None:
    """Before githubkit looks, which misses some limits and fails on a date in `Retry-After`."""
    if response.status_code in (403, 429):
        response.read()
        response.raise_for_status()


def _failure(request: str, response: httpx.Response) -> GitHubError:
    status, reason = response.status_code, _reason(response)
    if status >= 500 or status == 408:
        return UnavailableError(f"GitHub answered {status} to {request}")
    if status == 422 and "submitted too quickly" in reason:
        return _rate_limit(response)
    # A refused token is counted as an anonymous caller, whose used-up quota is not ours.
    if status in (403, 429) and "suspended" not in reason:
        headers = response.headers
        is_marked = "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0"
        if is_marked or status == 429 or _TOO_FAST.search(reason):
            return _rate_limit(response)
        if needed := headers.get("x-accepted-github-permissions"):
            return RefusedError(request, status, f"{reason} (the App needs {needed})", needed)
    return RefusedError(request, status, reason)


def _rate_limit(response: httpx.Response) -> RateLimitedError:
    after, reset = response.headers.get("retry-after", ""), seconds_to_reset(response.headers)
    if after.isdecimal():
        return RateLimitedError(max(1, int(after)))
    if response.headers.get("x-ratelimit-remaining") == "0" and reset:
        return RateLimitedError(reset)
    return RateLimitedError(SECONDARY_LIMIT_SECONDS, is_guess=True)


def _reason(response: httpx.Response) -> str:
    try:
        body = response.json()
        details = [
            item
            if isinstance(item, str)
            else item.get("message") or " ".join(map(str, item.values()))
            for item in body.get("errors", ())
        ]
        return "; ".join([body["message"], *details])
    except (ValueError, KeyError, AttributeError, TypeError):
        return response.reason_phrase
