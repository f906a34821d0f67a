"""The Buildkite client of a job. All jobs, on all machines, share its pause after a rate limit."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from backline.buildkite.client import Buildkite
from backline.github.errors import RateLimitedError
from backline.service import cursors
from backline.service.repo import Repo
from backline.store.base import insert_new
from backline.store.tables.core import MarkRow

_PAUSE = "buildkite paused until"


def open_buildkite(repo: Repo) -> Buildkite | None:
    """Open until the job ends. None if the operator has given no token."""
    context, settings = repo.context, repo.context.settings
    if settings.buildkite_token is None:
        return None

    def admit(method: str, path: str, body: Mapping[str, Any] | None) -> None:
        repo.dry_run.admit_request(method, path, body)
        with context.database.read() as session:
            until = session.get(MarkRow, _PAUSE)
        if until and (wait := (until.at - context.clock()).total_seconds()) > 0:
            raise RateLimitedError(wait, of="Buildkite")

    def pause(seconds: int) -> None:
        with context.transaction() as tx:
            insert_new(tx.session, MarkRow, name=_PAUSE, at=tx.now)
            cursors.move(tx, _PAUSE, tx.now + timedelta(seconds=seconds))

    token, name = settings.buildkite_token.get_secret_value(), repo.row.full_name
    return repo.closing(Buildkite(settings.buildkite_api_url, token, name, admit, pause))
