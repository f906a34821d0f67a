"""A few small reads whose answers differ after any push, pull request event or comment.

Their addresses never vary, so they are answered 304 for as long as nothing happens.
"""

from collections.abc import Callable
from datetime import datetime

from backline.github.client import Api
from backline.github.errors import RefusedError

# Times are in whole seconds, so the latest change need not be the first item.
_LATEST = {"sort": "updated", "direction": "desc", "per_page": 20}


def summarise(repository: Api) -> list[object]:
    """Leaves out what changes for no reason of ours, such as the count of stars."""
    return [_or_refusal(read, repository) for read in (_branches, _tags, _pulls, _comments)]


def has_comment_after(repository: Api, moment: datetime) -> bool:
    """Whether a comment was written or edited later. Costs no quota while nothing changes."""
    try:
        comments = repository.get("/issues/comments", **_LATEST)
    except RefusedError:
        return False
    return any(datetime.fromisoformat(each["updated_at"]) > moment for each in comments)


def _or_refusal(read: Callable[[Api], object], repository: Api) -> object:
    try:
        return read(repository)
    except RefusedError as error:
        return error.status


def _branches(repository: Api) -> object:
    return [(each["name"], each["commit"]["sha"]) for each in repository.pages("/branches")]


def _tags(repository: Api) -> object:
    return [(each["name"], each["commit"]["sha"]) for each in repository.pages("/tags")]


def _pulls(repository: Api) -> object:
    return [
        (
            [
                pull.get(name)
                for name in ("number", "updated_at", "state", "draft", "title", "body")
            ],
            (pull["head"]["sha"], pull["base"]["ref"]),
            [label["name"] for label in pull.get("labels", ())],
        )
        for pull in repository.get("/pulls", state="all", **_LATEST)
    ]


def _comments(repository: Api) -> object:
    comments = repository.get("/issues/comments", **_LATEST)
    return [(each["id"], each["updated_at"], each.get("body")) for each in comments]
