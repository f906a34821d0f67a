"""A branch's rules for commits, and what GitHub makes of a commit's signature."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from backline.github.client import Api
from backline.github.errors import RefusedError
from backline.github.models import Model


class Verification(Model):
    verified: bool = False
    reason: str = "unsigned"


class Committer(Model):
    name: str = ""


class Commit(Model):
    message: str
    committer: Committer = Committer()
    verification: Verification = Verification()


def branch_names(repository: Api) -> Iterator[str]:
    return (item["name"] for item in repository.pages("/branches"))


def branch_rules(repository: Api, branch: str) -> list[dict[str, Any]]:
    """Those of every active ruleset. The branch need not exist."""
    try:
        return list(repository.pages(f"/rules/branches/{quote(branch, safe='')}"))
    except RefusedError:
        # Not every plan, and not every Enterprise Server, has rulesets.
        return []


def requires_signatures(repository: Api, branch: str) -> bool:
    """By a ruleset. Reading classic protection's rule would need the Administration permission."""
    return any(rule["type"] == "required_signatures" for rule in branch_rules(repository, branch))


def pull_commits(repository: Api, number: int) -> list[Commit]:
    items = repository.pages(f"/pulls/{number}/commits")
    return [Commit.model_validate(item["commit"]) for item in items]


def ssh_signing_keys(api: Api, login: str) -> list[str]:
    """An account's first 100 public keys, each as `TYPE BASE64`. Empty if it does not exist."""
    items = api.find(f"/users/{quote(login, safe='')}/ssh_signing_keys", per_page=100) or ()
    return [" ".join(item["key"].split()[:2]) for item in items]
