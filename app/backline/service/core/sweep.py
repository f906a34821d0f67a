"""The sweep, which makes up for lost webhooks, and housekeeping."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

from sqlalchemy import bindparam, delete, select

from backline.git.mirror import Mirror
from backline.service.context import Context
from backline.service.core.changes import check_repositories
from backline.service.core.inbox import empty_inbox
from backline.service.core.installations import list_installations
from backline.service.core.redelivery import recover_deliveries
from backline.service.jobs.model import MISCONFIGURED, Job, repository_job, service_job
from backline.service.jobs.runner import restart
from backline.service.repo import Repo
from backline.store.tables.core import (
    ActivityRow,
    DeliveryRow,
    InboxRow,
    JobRow,
    JobState,
    RepositoryRow,
    WorkerRow,
)

ACTIVITY_LIFE = timedelta(days=365)
FINISHED_JOB_LIFE = timedelta(days=1)
ENDED_WORKFLOW_LIFE = timedelta(hours=1)
_HELD = select(JobRow.id).filter_by(state=JobState.HELD, repository_id=bindparam("id")).limit(1)


@service_job("sweep", lane="sweep")
def sweep(context: Context) -> None:
    with context.transaction() as tx:
        if tx.session.scalar(select(InboxRow.id).limit(1)):
            tx.enqueue(empty_inbox())
        if context.github:
            tx.enqueue(recover_deliveries())
            tx.enqueue(list_installations())
        by_installation = defaultdict(list)
        for row in tx.session.scalars(context.served().order_by(RepositoryRow.id)).all():
            if not tx.turn_away(row):
                by_installation[row.installation_id].append(row.id)
        for ids in by_installation.values():
            tx.enqueue(check_repositories(ids=ids))


@repository_job("repository.read")
def read_repository(repo: Repo) -> None:
    was_broken = repo.row.config_error is not None
    # First, so that a fetch that fails does not prolong a suspension.
    _restart_held(repo)
    repo.read_config()
    if was_broken and repo.row.config_error is None:
        _restart_held(repo)
    if isinstance(repo.git, Mirror):
        repo.git.tidy()


def due(repo: Repo, _since: datetime) -> Iterator[Job]:
    """A job may be held just after its cause has passed."""
    if repo.row.config_error is None and repo.context.database.scalar(_HELD, id=repo.id):
        yield read_repository(repo.id)


def _restart_held(repo: Repo) -> None:
    can_go_on = [] if repo.row.config_error is None else [JobRow.error != MISCONFIGURED]
    with repo.context.transaction() as tx:
        restart(tx, JobRow.repository_id == repo.id, JobRow.state == JobState.HELD, *can_go_on)


@service_job("housekeeping", lane="housekeeping")
def housekeeping(context: Context) -> None:
    now = context.clock()
    expiry = now - timedelta(days=context.settings.keep_days)
    with context.database.write() as session:
        session.execute(delete(JobRow).where(JobRow.finished_at < expiry))
        is_routine = (JobRow.error.is_(None), JobRow.finished_at < now - FINISHED_JOB_LIFE)
        session.execute(delete(JobRow).where(*is_routine))
        session.execute(delete(DeliveryRow).where(DeliveryRow.received_at < expiry))
        session.execute(delete(RepositoryRow).where(RepositoryRow.removed_at < expiry))
        session.execute(delete(ActivityRow).where(ActivityRow.at < now - ACTIVITY_LIFE))
        session.execute(delete(WorkerRow).where(WorkerRow.seen_at < now - FINISHED_JOB_LIFE))
    context.queue.engine.forget(now - ENDED_WORKFLOW_LIFE)
