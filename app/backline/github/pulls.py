"""Pull requests: reading, opening and editing them, and their labels, reviews and draft state."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import NamedTuple
from urllib.parse import quote

from backline.github.client import Api
from backline.github.errors import RefusedError
from backline.github.graphql import graphql
from backline.github.models import Account, Model

_MUTATION = "mutation($id: ID!) {{ {}(input: {{pullRequestId: $id}}) {{ clientMutationId }} }}"
PAGE_SIZE = 100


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


def remove_label(repository: Api, number: int, name: str) -> None:
    """Safe to repeat."""
    try:
        repository.write("DELETE", f"/issues/{number}/labels/{quote(name, safe='')}")
    except RefusedError as error:
        if error.status != 404:
            raise


class Review(Model):
    user: Account | None = None
    state: str


def approvers(repository: Api, number: int) -> list[str]:
    """The people whose last verdict is an approval. A later comment does not withdraw one."""
    reviews = map(Review.model_validate, repository.pages(f"/pulls/{number}/reviews"))
    verdicts = {
        review.user.login: review.state
        for review in reviews
        if review.user and not review.user.is_bot and review.state not in ("COMMENTED", "PENDING")
    }
    return [login for login, state in verdicts.items() if state == "APPROVED"]


def set_draft(repository: Api, api_url: str, number: int, draft: bool) -> None:
    pull = repository.get(f"/pulls/{number}")
    if bool(pull.get("draft")) == draft:
        return
    name = "convertPullRequestToDraft" if draft else "markPullRequestReadyForReview"
    graphql(repository, api_url, name, _MUTATION.format(name), id=pull["node_id"])


class Page(NamedTuple):
    etag: str | None
    pulls: list[Pull]
    has_next: bool


def open_pulls_page(api: Api, full_name: str, number: int, etag: str | None) -> Page | None:
    """None if the page is as it was at `etag`, which costs none of the hourly quota."""
    response = api.send(
        "GET",
        f"/repos/{full_name}/pulls",
        # Oldest first, so that a new pull request changes only the last page.
        params={"state": "open", "direction": "asc", "per_page": PAGE_SIZE, "page": number},
        headers={"If-None-Match": etag} if etag else {},
    )
    if response.status_code == 304:
        return None
    pulls = [Pull.model_validate(item) for item in response.json()]
    # A full page is followed whatever its links say: they can change while its content does not.
    has_next = "next" in response.links or len(pulls) == PAGE_SIZE
    return Page(response.headers.get("etag"), pulls, has_next)
