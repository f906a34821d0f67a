"""Pull requests."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime

from backline.github.client import Api
from backline.github.errors import RefusedError
from backline.github.models import Account, Model


class End(Model):
    ref: str
    sha: str


class Pull(Model):
    number: int
    state: str
    title: str = ""
    body: str | None = None
    html_url: str = ""
    user: Account | None = None
    head: End
    base: End
    draft: bool = False
    created_at: datetime
    closed_at: datetime | None = None
    merged_at: datetime | None = None
    merged_by: Account | None = None
    """Absent from GitHub's lists."""
    merge_commit_sha: str | None = None

    @property
    def author(self) -> str:
        return (self.user or Account()).login

    @property
    def outcome(self) -> str:
        """`open`, `closed` or `merged`."""
        return "merged" if self.merged_at else self.state


@dataclass(frozen=True)
class NewPull:
    head: str
    base: str
    title: str
    body: str
    draft: bool = False


def get_pull(repository: Api, number: int) -> Pull:
    return Pull.model_validate(repository.get(f"/pulls/{number}"))


def find_pull(repository: Api, number: int) -> Pull | None:
    """None if it is gone: GitHub hides the pull requests of an account that it has flagged."""
    found = repository.find(f"/pulls/{number}")
    return Pull.model_validate(found) if found else None


def list_pulls(repository: Api, state: str = "open", **filters: str) -> list[Pull]:
    return [
        Pull.model_validate(item) for item in repository.pages("/pulls", state=state, **filters)
    ]


def pulls_from(
    repository: Api, head: str, base: str | None = None, state: str = "open"
) -> list[Pull]:
    """Those from one of the repository's own branches, newest first."""
    into = {"base": base} if base else {}
    return list_pulls(repository, state, head=_qualified(repository, head), **into)


def is_in_use(repository: Api, branch: str) -> bool:
    """Whether an open pull request comes from the branch, or goes into it."""
    filters = ({"head": _qualified(repository, branch)}, {"base": branch})
    return any(list_pulls(repository, **each) for each in filters)


def _qualified(repository: Api, branch: str) -> str:
    """GitHub ignores a `head` that lacks its owner."""
    return f"{repository.prefix.split('/')[2]}:{branch}"


def open_pull(repository: Api, new: NewPull) -> Pull:
    """Safe to repeat: an open pull request for the same branches is returned instead."""
    try:
        return Pull.model_validate(repository.write("POST", "/pulls", **asdict(new)))
    except RefusedError as error:
        if "already exists" in error.reason and (
            found := pulls_from(repository, new.head, new.base)
        ):
            return found[0]
        raise


def edit_pull(repository: Api, number: int, **fields: str) -> Pull:
    return Pull.model_validate(repository.write("PATCH", f"/pulls/{number}", **fields))


def add_labels(repository: Api, number: int, labels: Sequence[str]) -> None:
    repository.write("POST", f"/issues/{number}/labels", labels=list(labels))


def request_review(repository: Api, number: int, reviewer: str) -> None:
    """`reviewer` is a login, or a team as `organisation/team`."""
    _, is_team, name = reviewer.removeprefix("@").rpartition("/")
    body = {"team_reviewers" if is_team else "reviewers": [name]}
    path = f"/pulls/{number}/requested_reviewers"
    try:
        repository.write("POST", path, **body)
    except RefusedError as error:
        # All that GitHub says of a team that the App may not see.
        if not is_team or "Could not resolve to a node" not in error.reason:
            raise
        reason = f"the App needs the permission “Members: read” to ask the team {name} for a review"
        raise RefusedError(f"POST {repository.prefix}{path}", error.status, reason) from None
