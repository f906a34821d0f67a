"""Calling GitHub as the App, as one of its installations, or with a given token."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import httpx
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from githubkit import AppAuthStrategy, UnauthAuthStrategy

from backline import priority
from backline.caching import cached_property
from backline.clock import CLOCK_TOLERANCE
from backline.errors import InputError
from backline.github.cache import is_from_cache
from backline.github.errors import (
    QuotaReservedError,
    RateLimitedError,
    RefusedError,
    UnavailableError,
)
from backline.github.quota import RESERVED_SHARE, Quota, ReadThrottle
from backline.github.tokens import Tokens, TokenSource
from backline.github.transport import Transport

LONGEST_GUESS_SECONDS = 3600
PAGE_SIZE = 100


@dataclass(frozen=True)
class Api:
    """JSON calls below one path. The other modules of this package are built on it."""

    send: Callable[..., httpx.Response]
    prefix: str = ""

    def get(self, path: str, **params: object) -> Any:
        return _json(self.send("GET", self.prefix + path, params=params or None))

    def find(self, path: str, **params: object) -> Any:
        """As `get`, but None for what does not exist."""
        try:
            return self.get(path, **params)
        except RefusedError as error:
            if error.status in (404, 410):
                return None
            raise

    def pages(self, path: str, key: str | None = None, **params: object) -> Iterator[Any]:
        """Every item of a list, which is the answer itself or lies under `key`."""
        url = self.prefix + path
        options: dict[str, Any] = {"params": {"per_page": PAGE_SIZE, **params}}
        while True:
            response = self.send("GET", url, **options)
            items = _json(response)[key] if key else _json(response)
            yield from items
            if len(items) >= PAGE_SIZE and "next" not in response.links and is_from_cache(response):
                # A full last page keeps its ETag when another page appears behind it.
                response = self.send("GET", url, conditional=False, **options)
            if "next" not in response.links:
                return
            following = httpx.URL(response.links["next"]["url"])
            # Only the path is taken from the link, so the token goes to no other host.
            url, options = str(response.url.copy_with(raw_path=following.raw_path)), {}

    def write(self, method: str, path: str, **body: object) -> Any:
        """Sent once. After `UnavailableError`, look whether it took effect before repeating it."""
        return _json(self.send(method, self.prefix + path, json=body or None))


class Installation:
    """One installation's token and rate limit, shared by all of this process's jobs."""

    def __init__(self, app: "Client", installation_id: int, tokens: TokenSource) -> None:
        self._app = app
        self._id = installation_id
        self.tokens = tokens
        self._write_lock = threading.Lock()
        self._limits_in_a_row = 0
        self._limited_at = self._limited_until = app.clock()
        self._quota: Quota | None = None
        self._reads = ReadThrottle()
        self.api = Api(self._send)

    def repository(self, full_name: str) -> Api:
        return Api(self._send, f"/repos/{full_name}")

    def token(self) -> str:
        return self.tokens.text()

    def forget_token(self) -> None:
        """For when it was revoked, or the installation's permissions have changed."""
        self.tokens.forget()

    def require_quota(self, share: float) -> None:
        """Raise `QuotaReservedError` unless more than this share of the hour's quota is left."""
        if (quota := self._quota) and (wait := quota.wait(share, self._app.clock())):
            self._app.on_low_quota(self._id, quota.resets_at)
            raise QuotaReservedError(wait)

    def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        if self._limited_at <= (now := self._app.clock()) < self._limited_until:
            raise RateLimitedError((self._limited_until - now).total_seconds())
        if priority.is_background():
            self.require_quota(RESERVED_SHARE)
        if method == "GET":
            if self._app.throttles_reads and priority.is_background():
                time.sleep(self._reads.reserve(time.monotonic()))
            return self._send_noting_limits(method, path, **options)
        with self._write_lock:
            time.sleep(self._app.pace(self._id, _creates_content(method, path)))
            return self._send_noting_limits(method, path, **options)

    def _send_noting_limits(self, method: str, path: str, **options: Any) -> httpx.Response:
        try:
            response = self._send_with_token(method, path, **options)
        except RateLimitedError as limit:
            seconds = limit.seconds
            if limit.is_guess:
                seconds = min(seconds * 2**self._limits_in_a_row, LONGEST_GUESS_SECONDS)
                self._limits_in_a_row += 1
            self._limited_at = self._app.clock()
            self._limited_until = self._limited_at + timedelta(seconds=seconds)
            raise RateLimitedError(seconds) from None
        if method != "GET":
            self._limits_in_a_row = 0
        return response

    def _send_with_token(self, method: str, path: str, **options: Any) -> httpx.Response:
        headers = options.pop("headers", {})
        owner = f"installation {self._id}"

        def attempt(token: str) -> httpx.Response:
            authorised = headers | {"Authorization": f"Bearer {token}"}
            return self._app.plain.send(method, path, headers=authorised, owner=owner, **options)

        response = self.tokens.use(attempt)
        self._quota = Quota.of(response.headers, self._app.clock()) or self._quota
        return response


class Client(ABC):
    """Whoever Backline acts as."""

    def __init__(
        self,
        api_url: str,
        *,
        clock: Callable[[], datetime],
        pace: Callable[[int, bool], float] = lambda _installation, _creates: 0,
        on_low_quota: Callable[[int, datetime], None] = lambda _installation, _until: None,
        throttles_reads: bool = False,
    ) -> None:
        """`pace` gives the seconds that an installation's next write must wait.

        `on_low_quota` is told whenever background work is put off, and until when.
        """
        self.on_low_quota = on_low_quota
        self.pace = pace
        self.throttles_reads = throttles_reads
        self.clock = clock
        self.plain = Transport(UnauthAuthStrategy(), api_url)
        self._transports = [self.plain]
        self._installations: dict[int, Installation] = {}

    def installation(self, installation_id: int) -> Installation:
        return self._installations.get(installation_id) or self._installations.setdefault(
            installation_id, Installation(self, installation_id, self._tokens(installation_id))
        )

    def now(self) -> datetime:
        """GitHub's time where our clock is clearly wrong. Ours is more exact when it is not."""
        ours = self.clock()
        theirs = next(filter(None, (each.server_time() for each in self._transports)), None)
        return theirs if theirs and abs(theirs - ours) > CLOCK_TOLERANCE else ours

    @cached_property
    def login(self) -> str:
        """The name under which we write. With a personal token, a person shares it."""
        return self._read_login()

    @property
    def committer(self) -> str:
        """The name in our commits, which nobody else uses."""
        return self.login

    @property
    def can_publish_checks(self) -> bool:
        return True

    def close(self) -> None:
        for transport in self._transports:
            transport.close()

    @abstractmethod
    def _read_login(self) -> str: ...

    @abstractmethod
    def _tokens(self, installation_id: int) -> TokenSource: ...


class GitHubApp(Client):
    def __init__(
        self, app_id: int, private_key: RSAPrivateKey, api_url: str, **options: Any
    ) -> None:
        super().__init__(api_url, **options)
        self.id = app_id
        # Given text, PyJWT would load the key and check its numbers for every signature.
        signed = Transport(AppAuthStrategy(app_id, cast(str, private_key)), api_url)
        self._transports.append(signed)
        self.api = Api(signed.send)

    def _read_login(self) -> str:
        return f"{self.api.get('/app')['slug']}[bot]"

    def _tokens(self, installation_id: int) -> Tokens:
        path = f"/app/installations/{installation_id}"
        return Tokens(
            installation_id,
            mint=lambda: self.api.write("POST", f"{path}/access_tokens"),
            read_permissions=lambda: (self.api.find(path) or {}).get("permissions", {}),
        )


def read_private_key(path: Path) -> RSAPrivateKey:
    try:
        key = _load_key(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    except OSError as error:
        raise InputError(str(path), f"cannot be read: {error.strerror}") from None
    except (ValueError, TypeError):
        key = None
    if not isinstance(key, RSAPrivateKey):
        raise InputError(str(path), "is not the App's private key (an unencrypted RSA key, as PEM)")
    return key


@lru_cache(maxsize=1)
def _load_key(pem: bytes) -> object:
    """Checking its numbers is slow."""
    return load_pem_private_key(pem, None)


def _creates_content(method: str, path: str) -> bool:
    """GitHub does not say what counts. CI services publish checks far beyond this limit."""
    return method == "POST" and not path.endswith("/check-runs")


def _json(response: httpx.Response) -> Any:
    try:
        return response.json() if response.content else None
    except ValueError:
        raise UnavailableError(f"GitHub's answer for {response.url.path} is not JSON") from None
