"""What calls for looking at the dashboard again. An event's own text is never acted on."""

from collections.abc import Iterator
from datetime import datetime

from backline.features.dashboard.apply import redraw, stored, update
from backline.features.dashboard.body import Body
from backline.features.dashboard.config import is_enabled
from backline.github.issues import find_issue
from backline.github.webhooks import Event
from backline.service.context import Transaction
from backline.service.jobs.model import Job
from backline.service.repo import Repo
from backline.service.signals import JobEnded
from backline.store.tables.core import RepositoryRow, RepositoryState
from backline.store.tables.dashboard import DashboardRow


def on_issue(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    if event.action in ("edited", "closed", "reopened", "deleted", "transferred"):
        row = tx.session.get(DashboardRow, repository.id)
        if row and row.number == event.number("issue", "number"):
            tx.enqueue(update(repository.id))


def on_job_ended(tx: Transaction, ended: JobEnded) -> None:
    if ended.kind in (update.name, redraw.name):
        return
    repository = tx.session.get(RepositoryRow, ended.repository_id)
    if repository is None or repository.state != RepositoryState.ACTIVE:
        return
    is_kept = is_enabled(tx.context, repository)
    if is_kept or tx.session.get(DashboardRow, repository.id) is not None:
        tx.enqueue(redraw(repository.id))


def due(repo: Repo, _since: datetime | None = None) -> Iterator[Job]:
    """The sweep's fingerprint leaves issues out. This read costs no quota while nothing changes."""
    if is_enabled(repo.context, repo.row) and (row := stored(repo)) and row.number:
        issue = find_issue(repo.api, row.number)
        is_edited = issue and issue.is_open and Body.read(issue.body).digest != row.seen
        if issue is None or issue.is_open != row.is_open or is_edited:
            yield update(repo.id)
