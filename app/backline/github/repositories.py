"""A repository's files, releases and rules for commits."""

import base64
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from backline.errors import InputError
from backline.github.client import Api
from backline.github.errors import RefusedError
from backline.github.models import Account, Model


def changed_paths(repository: Api, number: int) -> set[str]:
    """Both names of a renamed file. GitHub lists at most 3,000 files."""
    files = repository.pages(f"/pulls/{number}/files")
    return {name for f in files for name in (f["filename"], f.get("previous_filename")) if name}


def read_file(repository: Api, path: str, commit: str) -> bytes | None:
    found = repository.find(f"/contents/{quote(path)}", ref=commit)
    if found is None:
        return None
    if not isinstance(found, dict) or found.get("type") != "file":
        raise InputError(path, "is not a plain file")
    if found.get("encoding") != "base64":
        raise InputError(path, "is larger than the limit of 1 MB")
    return base64.b64decode(found["content"])


class GitHubRelease(Model):
    id: int
    draft: bool
    html_url: str = ""
    author: Account | None = None


def find_release(repository: Api, tag: str) -> GitHubRelease | None:
    """By listing, as a draft cannot be asked for by its tag."""
    found = (item for item in repository.pages("/releases") if item["tag_name"] == tag)
    return next(map(GitHubRelease.model_validate, found), None)


def write_release(repository: Api, release_id: int | None, **fields: object) -> GitHubRelease:
    method, path = ("PATCH", f"/releases/{release_id}") if release_id else ("POST", "/releases")
    return GitHubRelease.model_validate(repository.write(method, path, **fields))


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
