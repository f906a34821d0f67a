"""People, organisations, the App, its installations and everybody's tokens."""

import functools
import secrets
from dataclasses import dataclass, field
from types import MappingProxyType
from urllib.parse import urlsplit

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.standin.errors import Refused
from tests.standin.payloads import accounts as payloads
from tests.standin.world.base import atomic
from tests.standin.world.git import Signature

LEVELS = (None, "read", "write", "admin")
PERMISSIONS = MappingProxyType(
    dict.fromkeys(("actions", "checks", "contents", "pull_requests", "workflows"), "write")
    | dict.fromkeys(("issues", "metadata", "statuses"), "read")
)
EVENTS = (
    *("check_run", "check_suite", "commit_comment", "create", "delete", "issue_comment"),
    *("issues", "pull_request", "push", "repository", "status", "workflow_run"),
)


def covers(held, wanted):
    return LEVELS.index(held) >= LEVELS.index(wanted)


@functools.cache
def private_key():
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


@dataclass(eq=False)
class Account:
    github: object = field(repr=False)
    id: int
    login: str
    type: str
    emails: list = field(default_factory=list)
    signing_keys: list = field(default_factory=list)

    @property
    def addresses(self):
        """Those that it has verified, and GitHub's own for it."""
        hosts = ("github.com", urlsplit(self.github.url).hostname)
        names = (self.login, f"{self.id}+{self.login}")
        private = [f"{name}@users.noreply.{host}" for name in names for host in hosts]
        return {address.lower() for address in (*self.emails, *private)}

    def add_signing_key(self, public_key):
        if self.type != "User":
            raise Refused(403, "Resource not accessible by integration")
        self.signing_keys.append(public_key.strip())

    def signature(self, time=None):
        email = f"{self.id}+{self.login}@users.noreply.github.com"
        return Signature(self.login, email, self.github.now() if time is None else time)

    @atomic
    def token(self):
        """A personal token, which may do whatever its owner may."""
        token = Token(f"ghp_{secrets.token_hex(18)}", self)
        self.github.tokens[token.text] = token
        return token.text


@dataclass(eq=False)
class App:
    github: object = field(repr=False)
    id: int
    slug: str
    permissions: dict = field(default_factory=lambda: dict(PERMISSIONS))
    events: list = field(default_factory=lambda: list(EVENTS))
    webhook_secret: str = field(default_factory=lambda: secrets.token_hex(16))

    @property
    def client_id(self):
        return f"Iv23li{self.id}"

    @property
    def bot(self):
        return self.github.user(f"{self.slug}[bot]")

    @property
    def private_key(self):
        return (
            private_key()
            .private_bytes(
                serialization.Encoding.PEM,
                serialization.PrivateFormat.TraditionalOpenSSL,
                serialization.NoEncryption(),
            )
            .decode()
        )


@dataclass(eq=False)
class Token:
    text: str
    user: Account
    installation: object = None
    permissions: dict = field(default_factory=dict)
    repositories: list | None = None
    expires_at: float = float("inf")

    @property
    def app_slug(self):
        """None for a personal token."""
        return self.user.login.removesuffix("[bot]") if self.installation else None

    @property
    def quota(self):
        """Whose hourly quota it uses, and how large that is."""
        return self.installation or self.user, self.user.github.hourly_limit

    def reaches(self, repo):
        if self.installation is None:
            return repo.permission_of(self.user) != "none"
        narrowed_out = self.repositories is not None and repo not in self.repositories
        return repo in self.installation.repositories and not narrowed_out

    def may(self, repo, permission, level):
        if self.installation is None:
            return covers(repo.permission_of(self.user).replace("none", "") or None, level)
        holders = (self.permissions, self.installation.permissions)
        return self.reaches(repo) and all(covers(h.get(permission), level) for h in holders)


class Installation:
    def __init__(self, github, account, selected, permissions):
        self.github = github
        self.id = github.next_id()
        self.account = account
        self.selected = selected
        self.permissions = permissions
        self.created_at = github.now()
        self.suspended_at = None
        self.suspended_by = None

    @property
    def repositories(self):
        owned = [repo for repo in self.github.repositories if repo.owner is self.account]
        return [repo for repo in owned if self.selected is None or repo in self.selected]

    @atomic
    def token(self, permissions=None, repositories=None):
        text = f"ghs_{self.github.app.id}_" + ".".join(
            f"{start}-_{secrets.token_urlsafe(size)}"
            for start, size in (("eyJ", 24), ("eyJ", 220), ("", 64))
        )
        granted = dict(permissions or self.permissions) | {"metadata": "read"}
        expiry = self.github.now() + 3600
        self.github.tokens[text] = Token(
            text, self.github.app.bot, self, granted, repositories, expiry
        )
        return text

    @atomic
    def suspend(self, by="maintainer"):
        self.suspended_at, self.suspended_by = self.github.now(), self.github.user(by)
        self.announce("suspend", by)

    @atomic
    def unsuspend(self, by="maintainer"):
        self.suspended_at = self.suspended_by = None
        self.announce("unsuspend", by)

    @atomic
    def uninstall(self, by="maintainer"):
        self.announce("deleted", by)
        self.github.installations.remove(self)
        for token in self.github.tokens.values():
            if token.installation is self:
                token.expires_at = 0

    @atomic
    def set_permissions(self, by="maintainer", **levels):
        """None takes one away at once. A new one reaches only tokens minted afterwards."""
        self.permissions = {k: v for k, v in (self.permissions | levels).items() if v}
        self.announce("new_permissions_accepted", by)

    @atomic
    def add(self, repo, by="maintainer"):
        if self.selected is not None:
            self.selected.append(repo)
        self.announce_repositories("added", repo, by)

    @atomic
    def remove(self, repo, by="maintainer"):
        self.selected = [other for other in self.repositories if other is not repo]
        self.announce_repositories("removed", repo, by)

    def announce(self, action, by):
        listed = [payloads.repository_name(repo) for repo in self.repositories]
        self._send("installation", by, {"action": action, "repositories": listed})

    def announce_repositories(self, action, repo, by):
        payload = {
            "action": action,
            "repository_selection": "all" if self.selected is None else "selected",
            "repositories_added": [],
            "repositories_removed": [],
            "requester": None,
        }
        payload[f"repositories_{action}"] = [payloads.repository_name(repo)]
        self._send("installation_repositories", by, payload)

    def _send(self, event, by, payload):
        sender = payloads.user(self.github.user(by))
        self.github.webhooks.send(
            event, payload | {"installation": payloads.installation(self), "sender": sender}
        )
