"""Dry run: every write to the outside is stopped here, and recorded as what would have been done.

A withheld write looks to its feature like a refusal. No answer is made up, so nothing is ever
stored as done, and the work is still there to do when the dry run ends.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import httpx
from sqlalchemy import select

from backline.github.client import Api
from backline.github.errors import RefusedError
from backline.store.database import Database
from backline.store.tables.core import ActivityRow

KIND = "dry run"
MAX_DETAIL = 2000

_ACTIONS = (
    (r"POST .*/pulls$", "open a pull request"),
    (r"PATCH .*/pulls/(\d+)$", r"edit #\1"),
    (r"PUT .*/pulls/(\d+)/merge$", r"merge #\1"),
    (r"POST .*/pulls/(\d+)/requested_reviewers$", r"request a review of #\1"),
    (r"POST .*/issues$", "open the dashboard issue"),
    (r"POST .*/issues/(\d+)/comments$", r"comment on #\1"),
    (r"\w+ .*/issues/(\d+)/labels\b.*", r"change the labels of #\1"),
    (r"POST .*/issues/(\d+)/assignees$", r"assign #\1"),
    (r"PATCH .*/comments/\d+$", "edit its comment"),
    (r"POST .*/reactions$", "react to a comment"),
    (r"POST .*/commits/(\w{7})\w*/comments$", r"comment on commit \1"),
    (r"\w+ .*/check-runs\b.*", "publish a check"),
    (r"POST .*/dispatches$", "start a workflow"),
    (r"POST .*/builds$", "start a build"),
    (r"POST .*graphql$", "change a pull request's draft or auto-merge state"),
    (r"\w+ .*/(?:rerun[\w-]*|retry)$", "run failed CI again"),
)


class WithheldError(RefusedError):
    def __init__(self, action: str) -> None:
        super().__init__(action, httpx.codes.LOCKED, f"Dry run: would {action}.")

    def __str__(self) -> str:
        return self.reason


@dataclass(frozen=True)
class DryRun:
    """The dry-run check for one repository. Every client that can write calls it first."""

    is_on: bool
    repository_id: int
    database: Database
    clock: Callable[[], datetime]

    def admit(self, action: str, detail: str = "") -> None:
        """Call before any write. In a dry run it records the action and raises `WithheldError`."""
        if self.is_on:
            self._record(f"Would {action}", " ".join(detail.split())[:MAX_DETAIL])
            raise WithheldError(action)

    def admit_request(self, method: str, url: str, body: Mapping[str, Any] | None = None) -> None:
        path, body = httpx.URL(url).path, body or {}
        is_query = path.endswith("graphql") and not re.search(r"\bmutation\b", str(body))
        if method not in ("GET", "HEAD") and not is_query:
            self.admit(_action(f"{method} {path}"), _detail(body))

    def guarded(self, api: Api) -> Api:
        def send(method: str, path: str, **options: Any) -> httpx.Response:
            self.admit_request(method, path, options.get("json"))
            return api.send(method, path, **options)

        return replace(api, send=send) if self.is_on else api

    def _record(self, cause: str, detail: str) -> None:
        row = {"repository_id": self.repository_id, "kind": KIND, "cause": cause}
        row["outcome"] = f"Withheld: {detail}" if detail else "Withheld."
        with self.database.write() as session:
            # Every sweep tries again.
            if not session.scalar(select(ActivityRow.id).filter_by(**row).limit(1)):
                session.add(ActivityRow(at=self.clock(), **row))


def _action(request: str) -> str:
    matches = ((re.fullmatch(pattern, request), words) for pattern, words in _ACTIONS)
    return next((match.expand(words) for match, words in matches if match), f"send {request}")


def _detail(body: Mapping[str, Any]) -> str:
    return "; ".join(
        f"{key}: {_detail(value) if isinstance(value, Mapping) else value}"
        for key, value in body.items()
    )
