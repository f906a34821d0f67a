"""Issues, and the history of their descriptions."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from backline.github.client import Api
from backline.github.graphql import graphql
from backline.github.models import Account, Model

# GitHub keeps this many revisions: the original and the newest.
KEPT_REVISIONS = 100
_REVISIONS = """
query($id: ID!, $after: String) {
  node(id: $id) {
    ... on Issue {
      userContentEdits(first: 10, after: $after) {
        totalCount
        pageInfo { hasNextPage endCursor }
        nodes { id editedAt deletedAt diff editor { __typename login } }
      }
    }
  }
}
"""


class Issue(Model):
    number: int
    node_id: str
    title: str
    state: str
    body: str | None = None
    user: Account | None = None
    repository_url: str = ""
    pull_request: object = None
    """GitHub lists pull requests among the issues."""

    @property
    def author(self) -> Account:
        return self.user or Account()

    @property
    def is_open(self) -> bool:
        return self.state == "open"


@dataclass(frozen=True)
class Revision:
    id: str
    at: datetime
    editor: Account | None
    """None if the account is gone."""
    body: str | None
    """The whole text after the edit. None if someone has deleted it from the history."""


def find_issue(repository: Api, number: int) -> Issue | None:
    """None if it was deleted or transferred, or issues are switched off."""
    found = repository.find(f"/issues/{number}")
    issue = Issue.model_validate(found) if found else None
    is_here = issue and issue.repository_url.lower().endswith(repository.prefix.lower())
    return issue if is_here else None


def list_issues(repository: Api, **filters: str) -> Iterator[Issue]:
    """Open and closed ones, with pull requests."""
    return map(Issue.model_validate, repository.pages("/issues", None, state="all", **filters))


def create_issue(repository: Api, title: str, body: str) -> Issue:
    return Issue.model_validate(repository.write("POST", "/issues", title=title, body=body))


def edit_issue(repository: Api, number: int, body: str) -> None:
    repository.write("PATCH", f"/issues/{number}", body=body)


def list_revisions(repository: Api, api_url: str, issue: Issue) -> Iterator[Revision]:
    """Newest first, with no gap. An issue that was never edited has none."""
    after, position = None, 0
    while True:
        data = graphql(
            repository, api_url, "edit history", _REVISIONS, id=issue.node_id, after=after
        )
        page = (data["node"] or {}).get("userContentEdits")
        if not page:
            return
        for node in page["nodes"]:
            position += 1
            if position == page["totalCount"] >= KEPT_REVISIONS:
                # The original, whose successors may have been dropped.
                return
            yield _revision(node)
        if not page["pageInfo"]["hasNextPage"]:
            return
        after = page["pageInfo"]["endCursor"]


def _revision(node: dict[str, Any]) -> Revision:
    editor = None
    if actor := node["editor"]:
        # Unlike REST, GraphQL leaves the suffix off a bot's login.
        kind, login = actor["__typename"], actor["login"]
        editor = Account(login=f"{login}[bot]" if kind == "Bot" else login, type=kind)
    body = None if node["deletedAt"] else node["diff"]
    return Revision(node["id"], datetime.fromisoformat(node["editedAt"]), editor, body)
