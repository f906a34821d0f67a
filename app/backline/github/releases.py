"""GitHub releases."""

from backline.github.client import Api
from backline.github.models import Account, Model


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
