"""An installation's access token: when to keep it, wait for it, or replace it."""

import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import Protocol, TypeVar

from pydantic import Field, SecretStr

from backline.github.errors import RefusedError, SuspendedError, UnavailableError
from backline.github.models import Model

T = TypeVar("T")

# Longer than any one git command may take with it.
TOKEN_MARGIN = timedelta(minutes=15)
# GitHub's servers take some seconds to learn of a new token (401) and of its permissions (403).
REPLICATION_SECONDS = 6.0
FIRST_PAUSE_SECONDS = 0.25
_LEVELS = ("read", "write", "admin")


class GitRefusedError(RefusedError):
    """GitHub's git server turned the token away. This lets `Tokens.use` treat it as the API's."""

    def __init__(self, output: str, needed_permission: str) -> None:
        is_unknown = "Authentication failed" in output or "read Username" in output
        super().__init__("git", 401 if is_unknown else 403, output, needed_permission)
        self.output = output


class TokenSource(Protocol):
    def text(self) -> str: ...
    def permissions(self) -> dict[str, str]: ...
    def forget(self) -> None: ...
    def forget_if_outdated(self, permissions: Mapping[str, str]) -> None: ...
    def use(self, request: Callable[[str], T]) -> T: ...


class Grant(Model):
    token: SecretStr
    expires_at: datetime
    permissions: dict[str, str] = Field(default_factory=dict)
    """Those of the installation when it was minted. It gains none afterwards."""

    def lacks(self, accepted: str) -> bool:
        """`accepted` is GitHub's list of alternatives: `contents=read,checks=read; issues=read`."""
        choices = [choice.split(",") for choice in accepted.split(";") if choice.strip()]
        return bool(choices) and not any(all(map(self._has, choice)) for choice in choices)

    def _has(self, need: str) -> bool:
        name, _, level = need.strip().partition("=")
        return level in _LEVELS and self.permissions.get(name) in _LEVELS[_LEVELS.index(level) :]


@dataclass(eq=False)
class _Token:
    grant: Grant
    minted_at: float = field(default_factory=time.monotonic)
    has_worked: bool = False

    @property
    def text(self) -> str:
        return self.grant.token.get_secret_value()

    @property
    def is_young(self) -> bool:
        return time.monotonic() - self.minted_at < REPLICATION_SECONDS


class Tokens:
    """One token at a time, shared by all of this process's jobs."""

    def __init__(
        self,
        installation_id: int,
        mint: Callable[[], object],
        read_permissions: Callable[[], Mapping[str, str]],
    ) -> None:
        self._installation_id = installation_id
        self._mint = mint
        self._read_permissions = read_permissions
        self._token: _Token | None = None
        self._lock = threading.Lock()

    def text(self) -> str:
        return self._current().text

    def permissions(self) -> dict[str, str]:
        return self._current().grant.permissions

    def forget(self) -> None:
        with self._lock:
            self._token = None

    def forget_if_outdated(self, permissions: Mapping[str, str]) -> None:
        """`permissions` are the installation's now."""
        if (token := self._token) and _differ(token.grant.permissions, permissions):
            self._discard(token)

    def use(self, request: Callable[[str], T]) -> T:
        """`request(token)`, repeated if the token was to blame. A refused write had no effect."""
        token, pause, is_replacement = self._current(), FIRST_PAUSE_SECONDS, False
        while True:
            was_young = token.is_young
            try:
                result = request(token.text)
            except RefusedError as error:
                is_lag = _may_be_lag(token, error)
                if is_lag and was_young:
                    time.sleep(pause)
                    pause *= 2
                    continue
                has_waited = pause > FIRST_PAUSE_SECONDS
                if not (is_replacement or has_waited) and self._is_stale(token, error):
                    self._discard(token)
                    token, is_replacement = self._current(), True
                    continue
                # A 403 that the previous token got too is GitHub's real answer.
                is_unproven = has_waited and is_lag and not (token.has_worked or is_replacement)
                if error.status == 401 or is_unproven:
                    raise UnavailableError(str(error)) from None
                raise
            token.has_worked = True
            return result

    def _is_stale(self, token: _Token, error: RefusedError) -> bool:
        """Whether a new token could get another answer."""
        if error.status == 403 and token.grant.lacks(error.accepted_permissions):
            return _differ(token.grant.permissions, self._read_permissions())
        # Only minting tells a suspension from a token that outlived one.
        return error.status == 401 or _is_denied(error) or _is_suspension(error)

    def _current(self) -> _Token:
        with self._lock:
            token = self._token
            if token is None or token.grant.expires_at - datetime.now(UTC) < TOKEN_MARGIN:
                try:
                    token = self._token = _Token(Grant.model_validate(self._mint()))
                except RefusedError as error:
                    if error.status in (403, 404):
                        raise SuspendedError(self._installation_id) from None
                    raise
            return token

    def _discard(self, token: _Token) -> None:
        """Another job may have replaced it already."""
        with self._lock:
            if self._token is token:
                self._token = None


def _may_be_lag(token: _Token, error: RefusedError) -> bool:
    if error.status == 401:
        return not token.has_worked
    if error.status != 403 or _is_suspension(error):
        return False
    if token.grant.lacks(error.accepted_permissions):
        return False
    return _is_denied(error) or not token.has_worked


def _is_denied(error: RefusedError) -> bool:
    is_about_access = (
        isinstance(error, GitRefusedError) or "accessible by integration" in error.reason
    )
    return error.status == 403 and is_about_access


def _is_suspension(error: RefusedError) -> bool:
    return error.status == 403 and "suspended" in error.reason


def _differ(first: Mapping[str, str], second: Mapping[str, str]) -> bool:
    """Every token may read metadata, whether or not a list says so."""
    implied = {"metadata": "read"}
    return {**implied, **first} != {**implied, **second}
