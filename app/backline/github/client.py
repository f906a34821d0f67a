"""Calling GitHub as the App or as one of its installations."""

import re
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, cast

import httpx
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from githubkit import AppAuthStrategy, UnauthAuthStrategy
from pydantic import SecretStr

from backline.errors import InputError
from backline.github.errors import RateLimitedError, RefusedError, SuspendedError, UnavailableError
from backline.github.models import Model
from backline.github.transport import Transport

# Longer than any one git command may take with it.
TOKEN_MARGIN = timedelta(minutes=15)
LONGEST_GUESS_SECONDS = 3600
# It has expired, it is older than a permission, or its installation is suspended.
_STALE_TOKEN = re.compile(r"^401 |^403 .*(?:not accessible by integration|suspended)")


@dataclass(frozen=True)
class Api:
    """JSON calls below one path. The area modules are written on this."""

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
        response = self.send("GET", self.prefix + path, params={"per_page": 100, **params})
        while True:
            yield from _json(response)[key] if key else _json(response)
            if "next" not in response.links:
                return
            here, following = response.url, httpx.URL(response.links["next"]["url"])
            # Only the path is taken from the link, so the token goes to no other host.
            response = self.send("GET", str(here.copy_with(raw_path=following.raw_path)))

    def write(self, method: str, path: str, **body: object) -> Any:
        """Sent once. After `UnavailableError`, look whether it took effect before repeating it."""
        return _json(self.send(method, self.prefix + path, json=body or None))


class _Token(Model):
    token: SecretStr
    expires_at: datetime


class Installation:
    """One installation's token and rate limit, shared by all of this process's jobs."""

    def __init__(self, app: "GitHubApp", installation_id: int) -> None:
        self._app = app
        self._id = installation_id
        self._token: _Token | None = None
        self._token_lock = threading.Lock()
        self._write_lock = threading.Lock()
        self._limits_in_a_row = 0
        self._limited_until = app.clock()
        self.api = Api(self._send)

    def repository(self, full_name: str) -> Api:
        return Api(self._send, f"/repos/{full_name}")

    def token(self) -> str:
        with self._token_lock:
            if self._token is None or self._token.expires_at - datetime.now(UTC) < TOKEN_MARGIN:
                path = f"/app/installations/{self._id}/access_tokens"
                try:
                    self._token = _Token.model_validate(self._app.api.write("POST", path))
                except RefusedError as error:
                    if error.status in (403, 404):
                        raise SuspendedError(self._id) from None
                    raise
            return self._token.token.get_secret_value()

    def forget_token(self) -> None:
        """For when it was revoked, or the installation's permissions have changed."""
        with self._token_lock:
            self._token = None

    def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        if (wait := (self._limited_until - self._app.clock()).total_seconds()) > 0:
            raise RateLimitedError(wait)
        if method == "GET":
            return self._heeding_limits(method, path, **options)
        with self._write_lock:
            time.sleep(self._app.pace(self._id, _creates_content(method, path)))
            return self._heeding_limits(method, path, **options)

    def _heeding_limits(self, method: str, path: str, **options: Any) -> httpx.Response:
        try:
            response = self._authorised(method, path, **options)
        except RateLimitedError as limit:
            seconds = limit.seconds
            if limit.is_guess:
                seconds = min(seconds * 2**self._limits_in_a_row, LONGEST_GUESS_SECONDS)
                self._limits_in_a_row += 1
            self._limited_until = self._app.clock() + timedelta(seconds=seconds)
            raise RateLimitedError(seconds) from None
        if method != "GET":
            self._limits_in_a_row = 0
        return response

    def _authorised(self, method: str, path: str, **options: Any) -> httpx.Response:
        headers = options.pop("headers", {})

        def attempt() -> httpx.Response:
            token = {"Authorization": f"Bearer {self.token()}"}
            return self._app.plain.send(method, path, headers=headers | token, **options)

        try:
            return attempt()
        except RefusedError as error:
            if not _STALE_TOKEN.search(f"{error.status} {error.reason}"):
                raise
        self.forget_token()
        try:
            return attempt()
        except RefusedError as error:
            if error.status == 401:
                # GitHub's servers can lag in learning of a new token.
                raise UnavailableError(str(error)) from None
            raise


class GitHubApp:
    def __init__(
        self,
        app_id: int,
        private_key: RSAPrivateKey,
        api_url: str,
        *,
        clock: Callable[[], datetime],
        pace: Callable[[int, bool], float] = lambda _installation, _creates: 0,
    ) -> None:
        """`pace` gives the seconds that an installation's next write must wait."""
        self.id = app_id
        self.pace = pace
        self.clock = clock
        self.plain = Transport(UnauthAuthStrategy(), api_url)
        # Given text, PyJWT would load the key and check its numbers for every signature.
        self._signed = Transport(AppAuthStrategy(app_id, cast(str, private_key)), api_url)
        self.api = Api(self._signed.send)
        self._installations: dict[int, Installation] = {}

    def installation(self, installation_id: int) -> Installation:
        return self._installations.setdefault(installation_id, Installation(self, installation_id))

    @cached_property
    def login(self) -> str:
        """The name under which the App writes."""
        return f"{self.api.get('/app')['slug']}[bot]"

    def close(self) -> None:
        self.plain.close()
        self._signed.close()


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
