"""Actions as a workflow meets it: a job's token with its limits, and the events that start runs."""

import secrets

from tests.standin.payloads import accounts
from tests.standin.world.accounts import Token, covers
from tests.standin.world.checks import ACTIONS

HOURLY_LIMIT = 1000
# What `permissions` can name, of those that some route needs. `workflows` is not among them.
GRANTABLE = frozenset({"actions", "checks", "contents", "issues", "pull_requests", "statuses"})


class JobToken(Token):
    """`GITHUB_TOKEN`. It belongs to one repository, and shares a quota with its other jobs."""

    app_slug = ACTIONS

    @property
    def quota(self):
        [repo] = self.repositories
        return repo.actions, repo.actions.hourly_limit

    def reaches(self, repo):
        return repo in self.repositories

    def may(self, repo, permission, level):
        held = self.permissions | {"metadata": "read"}
        return self.reaches(repo) and covers(held.get(permission), level)


class Actions:
    def __init__(self, repo):
        self.repo = repo
        self.may_open_pulls = False
        """The setting "Allow GitHub Actions to create and approve pull requests"."""
        self.hourly_limit = HOURLY_LIMIT
        self.is_on = False
        self.events = []
        """Once `is_on`: the name and payload of each event that would start a workflow."""

    @property
    def bot(self):
        return self.repo.github.user(f"{ACTIONS}[bot]")

    def token(self, permissions):
        """`permissions` as a workflow file has them, such as `{"pull-requests": "write"}`."""
        granted = {name.replace("-", "_"): level for name, level in permissions.items()}
        assert granted.keys() <= GRANTABLE, "GitHub would reject the workflow"
        text = f"ghs_{secrets.token_hex(18)}"
        self.repo.github.tokens[text] = JobToken(text, self.bot, None, granted, [self.repo])
        return text

    def notice(self, event, sender, describe):
        """What a job's token does starts nothing, apart from a dispatch."""
        is_by_a_job = sender is self.bot and event not in ("repository_dispatch", "workflow_run")
        if self.is_on and not is_by_a_job:
            about = {"repository": accounts.repository(self.repo), "sender": accounts.user(sender)}
            self.events.append((event, about | describe()))
