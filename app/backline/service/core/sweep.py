"""The sweep, which makes up for lost webhooks, and housekeeping.

A repository whose fingerprint has changed gets every feature's `sweep` jobs. Any other gets only
what the features' `due` functions name. That is usually nothing, and then nothing is written.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from sqlalchemy import bindparam, delete, func, select, update

from backline.errors import InputError
from backline.fencing import TakenOverError
from backline.git.command import GitError
from backline.git.mirror import Mirror, list_refs
from backline.github.changes import summarise
from backline.github.errors import (
    GitHubError,
    QuotaReservedError,
    RateLimitedError,
    SuspendedError,
    UnavailableError,
)
from backline.github.quota import LOW_SHARE
from backline.priority import Priority, running_as
from backline.service.context import Context
from backline.service.core.repositories import list_installations
from backline.service.digests import digest
from backline.service.feature import features_of
from backline.service.jobs.model import MAIN, MISCONFIGURED, Job, repository_job, service_job
from backline.service.jobs.runner import restart
from backline.service.logs import bound
from backline.service.repo import Repo, open_repo
from backline.service.webhooks import empty_inbox, recover_deliveries
from backline.store.database import outage
from backline.store.tables.core import (
    ActivityRow,
    DeliveryRow,
    InboxRow,
    JobRow,
    JobState,
    RepositoryRow,
    RepositoryState,
    WorkerRow,
)

log = logging.getLogger(__name__)

ACTIVITY_LIFE = timedelta(days=365)
FINISHED_JOB_LIFE = timedelta(days=1)
ENDED_WORKFLOW_LIFE = timedelta(hours=1)
_HELD = select(JobRow.id).filter_by(state=JobState.HELD, repository_id=bindparam("id")).limit(1)
_LEFT_TO_WORKFLOWS = select(RepositoryRow.id).where(
    RepositoryRow.state == RepositoryState.ACTIVE, RepositoryRow.workflow.is_not(None)
)
# After this long, the remaining repositories go to a new job, so that installations take turns.
TURN_SECONDS = 30
_NEVER = datetime.min.replace(tzinfo=UTC)
# In the fingerprint, because a change that a webhook reported may be undone without another.
_WEBHOOK_COUNT = (
    select(func.count())
    .where(DeliveryRow.repository_id == bindparam("id"))
    .where(DeliveryRow.received_at >= bindparam("midnight"))
)
# In the fingerprint, so that the next sweep retries the work of a job that has failed.
_FAILED_JOBS = (
    select(JobRow.id)
    .where(JobRow.state == JobState.FAILED, JobRow.repository_id == bindparam("id"))
    .order_by(JobRow.id)
)


@service_job("sweep", lane="sweep")
def sweep(context: Context) -> None:
    with context.transaction() as tx:
        if tx.session.scalar(select(InboxRow.id).limit(1)):
            tx.enqueue(empty_inbox())
        if context.app:
            tx.enqueue(recover_deliveries())
            tx.enqueue(list_installations())
            for each in tx.session.scalars(_LEFT_TO_WORKFLOWS).all():
                tx.enqueue(check_workflow(each, of=each))
        by_installation = defaultdict(list)
        for row in tx.session.scalars(context.served().order_by(RepositoryRow.id)).all():
            if not tx.turn_away(row):
                by_installation[row.installation_id].append(row.id)
        for ids in by_installation.values():
            tx.enqueue(check_repositories(ids=ids))


@service_job("repository.check_workflow", lane=MAIN)
def check_workflow(context: Context, of: int) -> None:
    """Take a repository back once its workflow has gone."""
    with context.database.read() as session:
        row = session.scalar(_LEFT_TO_WORKFLOWS.with_only_columns(RepositoryRow).filter_by(id=of))
    if row is not None and context.app:
        with Repo(context, row) as repo:
            repo.look_for_workflow(repo.git)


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
    """Restart held jobs, which may have been put on hold just after the cause had passed."""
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


@service_job("sweep.check", lane="sweep")
def check_repositories(context: Context, ids: list[int], began_at: float | None = None) -> None:
    """`ids` share an installation. `began_at` is set on the later turns of one sweep."""
    now, turn_ends = context.clock().timestamp(), time.monotonic() + TURN_SECONDS
    if began_at is not None and now - began_at > context.settings.sweep_seconds:
        # The next sweep has begun, with the repositories that this one did not reach.
        return
    waiting = sorted(ids, key=lambda each: context.checked_at.get(each, _NEVER))
    while waiting:
        if repo := open_repo(context, waiting.pop(0)):
            with repo, bound(repository=repo.id):
                try:
                    _check(repo)
                except SuspendedError:
                    # `list_installations` records that.
                    return
                except QuotaReservedError:
                    _find_commands(context, [repo.id, *waiting])
                    raise
        if waiting and time.monotonic() >= turn_ends:
            context.enqueue(check_repositories(ids=waiting, began_at=began_at or now))
            return


def sweep_again(repo: Repo) -> None:
    """For a sweep job that gives up without failing: the next sweep must not skip it."""
    with repo.context.database.write() as session:
        session.execute(update(RepositoryRow).filter_by(id=repo.id).values(fingerprint=None))


def _find_commands(context: Context, ids: list[int]) -> None:
    """The part of the sweep that goes on while the rest is paused."""
    finders = [each.due_while_paused for each in features_of(context).all if each.due_while_paused]
    for repo in filter(None, (open_repo(context, each) for each in ids)):
        with repo, bound(repository=repo.id), running_as(Priority.COMMAND):
            try:
                jobs = [job for find in finders for job in find(repo)]
            except UnavailableError as error:
                log.warning("cannot look for commands: %s", error)
                continue
            if jobs:
                context.enqueue(*jobs)


def _check(repo: Repo) -> None:
    context, now = repo.context, repo.context.clock()
    # A process that has just started may have new code or settings, so it skips nothing.
    since = context.checked_at.get(repo.id)
    if since and since > now:
        # The clock has been set back.
        since = None
    if not repo.is_watched:
        repo.installation.require_quota(LOW_SHARE)
    try:
        fingerprint: str | None = _fingerprint(repo, now)
        due = list(_due(repo, since)) if since and fingerprint == repo.row.fingerprint else None
    except (RateLimitedError, SuspendedError, TakenOverError):
        raise
    except Exception as error:
        if outage(error):
            raise
        # The repository's own jobs retry, and show what is wrong. The others must not wait.
        is_foreseen = isinstance(error, GitHubError | GitError | InputError)
        log.warning("cannot tell whether anything changed: %s", error, exc_info=not is_foreseen)
        fingerprint = due = None
    if due is None:
        with context.transaction() as tx:
            own = update(RepositoryRow).filter_by(id=repo.id)
            tx.session.execute(own.values(fingerprint=fingerprint))
            tx.sweep(repo.id)
    elif due:
        context.enqueue(*due)
    context.checked_at[repo.id] = now


def _fingerprint(repo: Repo, now: datetime) -> str:
    """It holds the date: lines retire with time, and a daily sweep catches what this misses."""
    midnight = now.replace(hour=0, minute=0, second=0, microsecond=0)
    with repo.context.database.reader.connect() as connection:
        events = (
            connection.scalar(_WEBHOOK_COUNT, {"id": repo.id, "midnight": midnight}),
            list(connection.scalars(_FAILED_JOBS, {"id": repo.id})),
        )
    if repo.is_watched:
        refs = list_refs(repo.remote, timeout=repo.context.settings.git_timeout_seconds)
        return digest(midnight, events, refs)
    outside = summarise(repo.api), repo.installation.tokens.permissions()
    return digest(midnight, events, outside)


def _due(repo: Repo, since: datetime) -> Iterator[Job]:
    for feature in features_of(repo.context).all:
        if feature.due:
            yield from feature.due(repo, since)
