"""The sweep, which makes up for lost webhooks, and housekeeping."""

from datetime import timedelta

from sqlalchemy import delete, select

from backline.bot.context import Context
from backline.bot.core.inbox import empty_inbox
from backline.bot.core.installations import list_installations
from backline.bot.core.recovery import recover_deliveries
from backline.bot.jobs.engine import forget_workflows
from backline.bot.jobs.model import MISCONFIGURED, repository_job, service_job
from backline.bot.jobs.runner import restart
from backline.bot.repo import Repo
from backline.store.tables.core import (
    ActivityRow,
    DeliveryRow,
    InboxRow,
    JobRow,
    JobState,
    RepositoryRow,
    WorkerRow,
)
from backline.vcs.mirror import Mirror

ACTIVITY_LIFE = timedelta(days=365)
FINISHED_JOB_LIFE = timedelta(days=1)


@service_job("sweep", lane="sweep")
def sweep(context: Context) -> None:
    with context.transaction() as tx:
        if tx.session.scalar(select(InboxRow.id).limit(1)):
            tx.enqueue(empty_inbox())
        if context.github:
            tx.enqueue(recover_deliveries())
            tx.enqueue(list_installations())
        for repository in tx.session.scalars(context.served()).all():
            tx.sweep(repository.id)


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
    forget_workflows(context.database, now - FINISHED_JOB_LIFE)
