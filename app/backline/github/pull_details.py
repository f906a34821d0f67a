"""What a pull request has beyond its branches: labels, people and its merge."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from pydantic import Field

from backline.github.client import Api
from backline.github.errors import RefusedError
from backline.github.models import Account, Model
from backline.github.pulls import Pull


class Label(Model):
    name: str


class Milestone(Model):
    number: int


class Team(Model):
    slug: str


class DetailedPull(Pull):
    updated_at: datetime
    commits: int | None = None
    """How many. Absent from GitHub's lists."""
    labels: list[Label] = Field(default_factory=list)
    milestone: Milestone | None = None
    assignees: list[Account] | None = None
    requested_reviewers: list[Account] | None = None
    requested_teams: list[Team] | None = None


class Labelling(Model):
    id: int
    label: Label
    actor: Account | None = None
    created_at: datetime


def get_detailed_pull(repository: Api, number: int) -> DetailedPull | None:
    """None if the number is an issue's, or does not exist."""
    found = repository.find(f"/pulls/{number}")
    return DetailedPull.model_validate(found) if found else None


def recently_updated(repository: Api, state: str, **filters: str) -> Iterator[DetailedPull]:
    """Newest first. A page is requested only when it is reached."""
    items = repository.pages("/pulls", state=state, sort="updated", direction="desc", **filters)
    return map(DetailedPull.model_validate, items)


def pulls_that_merged(repository: Api, sha: str) -> list[Pull]:
    pulls = map(Pull.model_validate, repository.pages(f"/commits/{sha}/pulls"))
    return [pull for pull in pulls if pull.merged_at]


def last_labellings(repository: Api, number: int) -> dict[str, Labelling]:
    """Who last put each label on, by its name in lower case."""
    events = repository.pages(f"/issues/{number}/events")
    found = [Labelling.model_validate(each) for each in events if each["event"] == "labeled"]
    return {each.label.name.lower(): each for each in sorted(found, key=lambda each: each.id)}


def last_closer(repository: Api, number: int) -> str | None:
    """Who last merged or closed it. A pull request itself names only its merger."""
    events = repository.pages(f"/issues/{number}/events")
    endings = [each for each in events if each["event"] in ("merged", "closed")]
    actor = max(endings, key=lambda each: each["id"])["actor"] if endings else None
    return Account.model_validate(actor).login if actor else None


def assign(repository: Api, number: int, logins: Sequence[str]) -> None:
    repository.write("POST", f"/issues/{number}/assignees", assignees=list(logins))


def set_milestone(repository: Api, number: int, milestone: int) -> None:
    repository.write("PATCH", f"/issues/{number}", milestone=milestone)


def merge_at(repository: Api, number: int, sha: str, methods: Sequence[str]) -> None:
    """Merge by the first of `methods` that is allowed, and only if the head is still `sha`."""
    for method in methods:
        try:
            repository.write("PUT", f"/pulls/{number}/merge", sha=sha, merge_method=method)
        except RefusedError as error:
            if "cannot be automatically signed" in error.reason and method != methods[-1]:
                # A merge commit keeps the signed commits and their authors. A squash would not.
                others = sorted(set(methods) - {method}, key=lambda each: each != "merge")
                merge_at(repository, number, sha, others)
                return
            signs = ("not allowed", "be rebased", "must not contain merge commits")
            is_the_method = any(sign in error.reason for sign in signs)
            if not is_the_method or method == methods[-1]:
                raise
        else:
            return
