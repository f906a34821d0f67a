"""The two ways in which CI reports on a commit, and which checks a branch requires."""

from datetime import datetime
from urllib.parse import quote

from backline.github.client import Api
from backline.github.models import Model
from backline.github.repositories import branch_rules


class App(Model):
    id: int | None = None
    slug: str | None = None


class Suite(Model):
    id: int


class CheckRun(Model):
    id: int
    name: str
    status: str
    conclusion: str | None = None
    started_at: datetime | None = None
    completed_at: datetime | None = None
    html_url: str | None = None
    external_id: str | None = None
    app: App | None = None
    check_suite: Suite | None = None


class Status(Model):
    id: int
    context: str
    state: str
    description: str | None = None
    target_url: str | None = None
    created_at: datetime


def list_check_runs(repository: Api, sha: str) -> list[CheckRun]:
    """Every attempt of each."""
    items = repository.pages(f"/commits/{sha}/check-runs", "check_runs", filter="all")
    return [CheckRun.model_validate(item) for item in items]


def list_statuses(repository: Api, sha: str) -> list[Status]:
    """Every one that was ever posted."""
    return [Status.model_validate(item) for item in repository.pages(f"/commits/{sha}/statuses")]


def latest_statuses(repository: Api, sha: str) -> list[Status]:
    """The newest of each context."""
    return list(map(Status.model_validate, repository.pages(f"/commits/{sha}/status", "statuses")))


def annotation_messages(repository: Api, check_run: int) -> list[str]:
    items = repository.find(f"/check-runs/{check_run}/annotations", per_page=100) or ()
    return [item.get("message") or "" for item in items]


def required_checks(repository: Api, branch: str) -> list[str]:
    """By classic protection and by rulesets."""
    name = quote(branch, safe="")
    protection = (repository.find(f"/branches/{name}") or {}).get("protection") or {}
    names = set((protection.get("required_status_checks") or {}).get("contexts") or ())
    for rule in branch_rules(repository, branch):
        if rule["type"] == "required_status_checks":
            names.update(each["context"] for each in rule["parameters"]["required_status_checks"])
    return sorted(names)
