"""The stand-in as a test holds it."""

import functools
import itertools
import threading
import time
from pathlib import Path

from tests.standin import gateway
from tests.standin.conformance import Conformance
from tests.standin.errors import invalid
from tests.standin.faults import Faults, matches
from tests.standin.server import Server
from tests.standin.webhooks import Webhooks
from tests.standin.world.accounts import Account, App, Installation
from tests.standin.world.repository import Repository


def _is_query(request):
    return request.path == "/graphql" and request.body["query"].lstrip().startswith("query")


class GitHub:
    """Serves from the moment it is made, and keeps its repositories in `folder`."""

    def __init__(self, folder, *, port=0, validate=True):
        self.folder = Path(folder).resolve()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.lock = threading.RLock()
        # Past 32 bits, as GitHub's ids for comments and check runs are.
        self._ids = itertools.count(2**32)
        self._clock_offset = 0
        self.started_at = self.now()
        self.accounts = {}
        self.repositories = []
        self.installations = []
        self.tokens = {}
        self.quotas = {}
        self.extras = {}
        self.page_cap = 100
        self.hourly_limit = 5000
        self.ended_versions = set()
        self.requests = []
        self.violations = []
        self.app = App(self, 4242, "backline")
        self.user("maintainer")
        self.user(self.app.bot)
        self.conformance = Conformance(self.violations, validate)
        self.faults = Faults(self)
        self.webhooks = Webhooks(self)
        self._server = Server(functools.partial(gateway.handle, self), port)
        self.url = self._server.url
        self.api_url = f"{self.url}/api/v3"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        """Stop, and fail if anything departed from GitHub's description of itself."""
        if not self.faults.closing.is_set():
            self.faults.closing.set()
            self.webhooks.close()
            self._server.close()
        if self.violations:
            raise AssertionError("\n".join(["Not as on GitHub:", *dict.fromkeys(self.violations)]))

    def environment(self):
        """The settings that point the service at this stand-in."""
        key_file = self.folder / "app.pem"
        key_file.touch(0o600)
        key_file.write_text(self.app.private_key)
        return {
            "BACKLINE_APP_ID": str(self.app.id),
            "BACKLINE_PRIVATE_KEY_FILE": str(key_file),
            "BACKLINE_WEBHOOK_SECRET": self.app.webhook_secret,
            "BACKLINE_GITHUB_URL": self.url,
            "BACKLINE_GITHUB_API_URL": self.api_url,
        }

    def next_id(self):
        return next(self._ids)

    def now(self):
        return int(time.time() + self._clock_offset)

    def advance(self, seconds):
        """Move GitHub's clock: time stamps, tokens and quotas follow, but not JWT checks."""
        self._clock_offset += seconds

    def find_user(self, login):
        return self.accounts.get(login.lower())

    def user(self, login, kind="User"):
        """The account of that name, made on first mention. A name in `[bot]` is a bot's."""
        if isinstance(login, Account):
            return login
        with self.lock:
            if self.find_user(login) is None:
                kind = "Bot" if login.endswith("[bot]") else kind
                self.accounts[login.lower()] = Account(self, self.next_id(), login, kind)
            return self.find_user(login)

    def find_repository(self, full_name):
        name = full_name.lower()
        current = (repo for repo in self.repositories if repo.full_name.lower() == name)
        former = (repo for repo in self.repositories if name in repo.former_names)
        return next(itertools.chain(current, former), None)

    def create_repository(
        self, full_name, files=None, *, source=None, private=False, default_branch=None
    ):
        """Empty, with one commit of `files`, or a copy of `source` (a path or a `GitRepo`)."""
        with self.lock:
            if any(repo.full_name.lower() == full_name.lower() for repo in self.repositories):
                raise invalid("Repository", "name already exists on this account", "name")
            repo = Repository(
                self, full_name, private, default_branch, getattr(source, "path", source)
            )
            if files is not None:
                repo.commit("Start", files)
            self.repositories.append(repo)
            if repo.installation:
                repo.installation.add(repo)
            repo.announce("repository", "maintainer", lambda: {"action": "created"})
            return repo

    def install(self, owner, repositories=None, *, by="maintainer", **permissions):
        """On all of the owner's repositories, or on those given. `workflows=None` withholds one."""
        with self.lock:
            account = self.user(owner, "Organization")
            assert all(other.account is not account for other in self.installations), "installed"
            granted = {k: v for k, v in (self.app.permissions | permissions).items() if v}
            selected = None if repositories is None else list(repositories)
            installation = Installation(self, account, selected, granted)
            self.installations.append(installation)
            installation.announce("created", by)
            return installation

    def requested(self, method="*", pattern="*", kind="api"):
        """The requests so far that match. `kind` is api, git, web, or None for all."""
        return [r for r in self.requests if kind in (None, r.kind) and matches(r, method, pattern)]

    @property
    def writes(self):
        """API requests that may change something, except those for tokens."""
        changing = (r for r in self.requested() if r.method != "GET" and not _is_query(r))
        return [request for request in changing if not request.path.endswith("/access_tokens")]
