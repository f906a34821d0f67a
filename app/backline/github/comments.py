"""Comments on issues, pull requests and commits."""

from collections.abc import Iterator
from datetime import UTC, datetime

from backline.github.client import Api
from backline.github.models import Account, Model


class Comment(Model):
    id: int
    body: str | None = None
    user: Account | None = None
    html_url: str = ""
    created_at: datetime | None = None

    @property
    def author(self) -> Account:
        return self.user or Account()


class DatedComment(Comment):
    """As a list shows it."""

    created_at: datetime


class ThreadComment(DatedComment):
    """As the repository's list shows it, where the thread is not given."""

    issue_url: str
    updated_at: datetime

    @property
    def number(self) -> int:
        return int(self.issue_url.rpartition("/")[2])

    @property
    def is_on_pull_request(self) -> bool:
        return f"/pull/{self.number}#" in self.html_url

    @property
    def is_edited(self) -> bool:
        return self.updated_at != self.created_at


class Reaction(Model):
    content: str
    user: Account | None = None


def list_recent_comments(repository: Api, since: datetime) -> Iterator[ThreadComment]:
    """Those written or edited since then, on any thread, oldest first."""
    items = repository.pages("/issues/comments", since=_stamp(since))
    return map(ThreadComment.model_validate, items)


def list_latest_comments(repository: Api, since: datetime) -> Iterator[ThreadComment]:
    """The same, newest first."""
    order = {"sort": "created", "direction": "desc"}
    items = repository.pages("/issues/comments", None, since=_stamp(since), **order)
    return map(ThreadComment.model_validate, items)


def _stamp(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


def list_thread(repository: Api, number: int) -> Iterator[ThreadComment]:
    return map(ThreadComment.model_validate, repository.pages(f"/issues/{number}/comments"))


def list_comments(repository: Api, number: int) -> Iterator[DatedComment]:
    return map(DatedComment.model_validate, repository.pages(f"/issues/{number}/comments"))


def create_comment(repository: Api, number: int, body: str) -> Comment:
    return Comment.model_validate(repository.write("POST", f"/issues/{number}/comments", body=body))


def edit_comment(repository: Api, comment_id: int, body: str) -> None:
    repository.write("PATCH", f"/issues/comments/{comment_id}", body=body)


def react(repository: Api, comment_id: int, reaction: str) -> None:
    """Safe to repeat: GitHub keeps one reaction of a kind per account."""
    repository.write("POST", f"/issues/comments/{comment_id}/reactions", content=reaction)


def list_reactions(repository: Api, comment_id: int) -> Iterator[Reaction]:
    items = repository.pages(f"/issues/comments/{comment_id}/reactions")
    return map(Reaction.model_validate, items)


def list_commit_comments(repository: Api, sha: str) -> Iterator[DatedComment]:
    return map(DatedComment.model_validate, repository.pages(f"/commits/{sha}/comments"))


def comment_on_commit(repository: Api, sha: str, body: str) -> None:
    repository.write("POST", f"/commits/{sha}/comments", body=body)
