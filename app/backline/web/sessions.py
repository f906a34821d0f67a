"""Server-side sessions, and keeping what each may read in step with GitHub."""

import base64
import hashlib
import hmac
import logging
import secrets
from dataclasses import dataclass
from datetime import timedelta

from cryptography.fernet import Fernet
from sqlalchemy import ColumnElement, delete, select, update

from backline.features.setup.manifest import SIGN_IN_PATH
from backline.github.errors import GitHubError, RefusedError
from backline.github.models import Repository
from backline.github.users import Authoriser, Grant, own_login, readable_repositories
from backline.service.context import Context
from backline.store.tables.core import RepositoryRow
from backline.store.tables.signin import SessionRow

log = logging.getLogger(__name__)

LIFETIME = timedelta(days=14)
CHECK_EVERY = timedelta(minutes=2)
"""The longest that a person still sees a repository after losing access to it."""
RETRY_AFTER = timedelta(seconds=20)
RENEW_MARGIN = timedelta(minutes=5)


@dataclass(frozen=True)
class Person:
    login: str
    private_ids: list[int]
    is_confirmed: bool
    """False while GitHub cannot say what they may read. Then they read nothing private."""


@dataclass(frozen=True)
class Sessions:
    context: Context
    authoriser: Authoriser
    public_url: str

    @classmethod
    def of(cls, context: Context) -> "Sessions | None":
        """None unless sign-in is set up."""
        settings = context.settings
        if not (
            context.github and settings.client_id and settings.client_secret and settings.public_url
        ):
            return None
        home = settings.public_url.rstrip("/")
        client = settings.client_id, settings.client_secret.get_secret_value()
        authoriser = Authoriser(
            context.github.plain, settings.github_url, *client, home + SIGN_IN_PATH
        )
        return cls(context, authoriser, home)

    @property
    def is_secure(self) -> bool:
        return self.public_url.startswith("https://")

    def cookie_name(self, name: str = "session") -> str:
        # The prefix keeps a neighbouring subdomain from planting the cookie.
        return f"{'__Host-' if self.is_secure else ''}backline-{name}"

    def open(self, code: str, verifier: str) -> str:
        """Finish signing in, and return the cookie's value."""
        now, cookie = self.context.clock(), secrets.token_urlsafe(32)
        grant = self.authoriser.exchange(code, verifier, now)
        api = self.authoriser.api(grant)
        row = SessionRow(
            id=_identity(cookie),
            login=own_login(api),
            sealed=_encrypt(cookie, grant),
            expires_at=now + LIFETIME,
            **self._access(readable_repositories(api)),
        )
        with self.context.database.write() as session:
            session.execute(delete(SessionRow).where(SessionRow.expires_at <= now))
            session.add(row)
        return cookie

    def close(self, cookie: str) -> None:
        with self.context.database.write() as session:
            session.execute(delete(SessionRow).filter_by(id=_identity(cookie)))

    def person(self, cookie: str) -> Person | None:
        row = self._load(cookie)
        if row and row.sealed and self._is_due(row):
            self._check(cookie, row.sealed)
            row = self._load(cookie)
        return Person(row.login, row.private_ids, row.is_confirmed) if row and row.sealed else None

    def _load(self, cookie: str) -> SessionRow | None:
        with self.context.database.read() as session:
            row = session.get(SessionRow, _identity(cookie))
        return row if row and row.expires_at > self.context.clock() else None

    def _is_due(self, row: SessionRow) -> bool:
        if row.check_at <= self.context.clock():
            return True
        turned_private = select(RepositoryRow.id).where(
            RepositoryRow.private, RepositoryRow.id.in_(row.public_ids)
        )
        with self.context.database.read() as session:
            return session.scalar(turned_private.limit(1)) is not None

    def _check(self, cookie: str, sealed: str) -> None:
        grant = Grant.model_validate_json(_cipher(cookie).decrypt(sealed))
        now = self.context.clock()
        try:
            if grant.refresh_token and grant.expires_at and grant.expires_at < now + RENEW_MARGIN:
                grant = self.authoriser.renew(grant.refresh_token, now)
                sealed = _encrypt(cookie, grant)
                self._store(cookie, {"sealed": sealed})
            values = self._access(readable_repositories(self.authoriser.api(grant)))
        except GitHubError as error:
            log.warning("A signed-in person's access could not be checked: %s", error)
            values = self._access([]) | {"is_confirmed": False, "check_at": now + RETRY_AFTER}
            if isinstance(error, RefusedError) and error.status == 401:
                values["sealed"] = None
        # Two requests may renew at once. The one that GitHub refuses must not undo the other.
        self._store(cookie, values, SessionRow.sealed == sealed)

    def _access(self, repositories: list[Repository]) -> dict[str, object]:
        public = [each.id for each in repositories if not each.private]
        # We may still have a public repository stored as private. Grant it, or every request would
        # check again.
        behind = select(RepositoryRow.id).where(RepositoryRow.private, RepositoryRow.id.in_(public))
        with self.context.database.read() as session:
            private = {*session.scalars(behind), *(r.id for r in repositories if r.private)}
        return {
            "private_ids": sorted(private),
            "public_ids": sorted(set(public) - private),
            "is_confirmed": True,
            "check_at": self.context.clock() + CHECK_EVERY,
        }

    def _store(self, cookie: str, values: dict[str, object], *only: ColumnElement[bool]) -> None:
        own = update(SessionRow).where(SessionRow.id == _identity(cookie), *only)
        with self.context.database.write() as session:
            session.execute(own.values(values))


def _derived(cookie: str, purpose: bytes) -> bytes:
    return hmac.digest(cookie.encode(errors="replace"), purpose, hashlib.sha256)


def _identity(cookie: str) -> str:
    return _derived(cookie, b"identity").hex()


def _cipher(cookie: str) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(_derived(cookie, b"key")))


def _encrypt(cookie: str, grant: Grant) -> str:
    return _cipher(cookie).encrypt(grant.model_dump_json().encode()).decode()
