"""Running one job and recording how it ended."""

import logging
import secrets
import threading
from collections.abc import Callable, Collection
from typing import TypeVar

from sqlalchemy import ColumnElement, bindparam, select, update
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from backline.fencing import TakenOverError, fenced
from backline.git.command import GitError
from backline.git.mirror import suggests_damage
from backline.github.errors import SuspendedError
from backline.priority import Priority, running_as
from backline.service import mirrors
from backline.service.context import Context, Transaction
from backline.service.feature import features_of
from backline.service.jobs.engine import Workflow
from backline.service.jobs.failures import (
    UnknownJobError,
    explain,
    is_disk_full,
    next_round,
    next_try,
    true_cause,
)
from backline.service.jobs.model import HeldError, Job
from backline.service.jobs.ticker import log_failure
from backline.service.logs import bound
from backline.service.signals import AccessLost, JobEnded, JobFailed
from backline.store.database import outage
from backline.store.tables.core import JobRow, JobState

log = logging.getLogger(__name__)
T = TypeVar("T")

# Every job runs these, and building a statement costs more than running it.
_RUN = select(JobRow.run).where(JobRow.id == bindparam("job"))
_CHANGE_UNFINISHED = (
    update(JobRow)
    .where(JobRow.id == bindparam("job"), JobRow.finished_at.is_(None))
    .values(waiting_as=None)
)
_START = select(JobRow).from_statement(
    _CHANGE_UNFINISHED.where(JobRow.workflow_id == bindparam("workflow"))
    .values(state=JobState.RUNNING, run=bindparam("token"))
    .returning(JobRow)
)
_SUPERSEDE = (
    update(JobRow)
    .where(JobRow.identity == bindparam("same"), JobRow.id != bindparam("job"))
    .where(JobRow.state == JobState.FAILED)
    .values(state=JobState.RETRIED)
)


def run_job(context: Context, workflow: Workflow, abandoned: threading.Event) -> bool:
    """False if it cannot start, because another job is running in its lane.

    Once `abandoned` is set, or the job has been taken over, this run writes nothing.
    """
    run = secrets.token_hex(8)

    def is_owner() -> bool:
        if abandoned.is_set():
            return False
        with context.database.reader.connect() as connection:
            return connection.scalar(_RUN, {"job": workflow.job_id}) == run

    try:
        row = retry_during_outage(lambda: _start(context, workflow, run), abandoned)
    except IntegrityError:
        return False
    if row is None:
        return True
    names = {"kind": row.kind, "repository": row.repository_id, "delivery": row.delivery_id}
    priority = Priority.COMMAND if row.is_command else Priority.BACKGROUND
    with bound(job=row.id, **names), fenced(is_owner), running_as(priority):
        try:
            error = _attempt(context, row)
            retry_during_outage(lambda: _record(context, row, error), abandoned)
        except TakenOverError:
            log.warning("stopped: the job is no longer this process's")
    return True


def restart(tx: Transaction, *conditions: ColumnElement[bool]) -> None:
    """Start afresh the ended jobs that meet the conditions."""
    ended = update(JobRow).where(*conditions).values(state=JobState.RETRIED)
    for row in sorted(tx.session.scalars(ended.returning(JobRow)), key=lambda row: row.id):
        tx.context.queue.enqueue_again(tx.session, row)


def resume(tx: Transaction, repository_id: int | None, kinds: Collection[str]) -> None:
    """Give jobs that failed during an outage another round. Call it once GitHub answers."""
    for row, attempt in resumable(tx.context, tx.session, repository_id, kinds):
        row.state = JobState.RETRIED
        tx.context.queue.enqueue_again(tx.session, row, attempt=attempt)


def resumable(
    context: Context, session: Session, repository_id: int | None, kinds: Collection[str]
) -> list[tuple[JobRow, int]]:
    """The failed jobs whose next round is due, each with its next attempt."""
    failed = select(JobRow).filter_by(state=JobState.FAILED, repository_id=repository_id)
    now, found = context.clock(), []
    for row in session.scalars(failed.where(JobRow.kind.in_(kinds)).order_by(JobRow.id)).all():
        since = now - (row.finished_at or now)
        if attempt := next_round(row.attempt, row.waits, since, context.settings):
            found.append((row, attempt))
    return found


def _start(context: Context, workflow: Workflow, run: str) -> JobRow | None:
    about = {"job": workflow.job_id, "workflow": workflow.id, "token": run}
    with context.database.write() as session:
        row: JobRow | None = session.scalar(_START, about)
    return row


def _attempt(context: Context, row: JobRow) -> Exception | None:
    try:
        if (kind := features_of(context).jobs.get(row.kind)) is None:
            raise UnknownJobError
        kind.run(context, Job(kind, row.repository_id, row.payload, row.comment_id))
    except TakenOverError:
        raise
    except HeldError as hold:
        return hold
    except Exception as raised:
        error = true_cause(raised, context.settings)
        reason = explain(error)
        cause = outage(error) or reason or "internal error"
        log.warning("attempt %d failed: %s", row.attempt, cause, exc_info=reason is None)
        _repair_cache(context, row, error)
        return error
    log.debug("done")
    return None


def _repair_cache(context: Context, row: JobRow, error: Exception) -> None:
    try:
        if is_disk_full(error):
            mirrors.trim_cache(context)
        elif isinstance(error, GitError) and suggests_damage(error.detail):
            mirrors.repair(context, row.repository_id)
    except Exception as failure:
        log_failure("cannot repair the cache", failure)


def _record(context: Context, row: JobRow, error: Exception | None) -> None:
    with context.transaction(row.delivery_id) as tx:
        if error is None:
            _supersede_earlier_failures(tx, row)
            _finish(tx, row, JobState.DONE, None)
        elif isinstance(error, HeldError):
            _finish(tx, row, JobState.HELD, str(error))
        else:
            _retry_or_fail(tx, row, error)


def _retry_or_fail(tx: Transaction, row: JobRow, error: Exception) -> None:
    reason = explain(error) or f"Internal error ({type(error).__name__})"
    if isinstance(error, SuspendedError) and row.repository_id is not None:
        tx.announce(AccessLost(error.installation_id))
    retry = next_try(error, row.attempt, row.waits, tx.context.settings)
    if retry is None:
        fail(tx, row, reason)
    elif _finish(tx, row, JobState.RETRIED, reason):
        tx.context.queue.enqueue_again(
            tx.session, row, delay=retry.delay, attempt=retry.attempt, waits=retry.waits
        )


def fail(tx: Transaction, row: JobRow, reason: str) -> None:
    """End the job for good, and tell whoever asked for it."""
    if _finish(tx, row, JobState.FAILED, reason):
        _supersede_earlier_failures(tx, row)
        log.error("job %s has failed for good: %s", row.id, reason)
        tx.announce(JobFailed(row.id, row.comment_id, reason))


def _finish(tx: Transaction, row: JobRow, state: JobState, error: str | None) -> bool:
    """False if it has ended already: a job has one outcome, whoever records it first."""
    values = {"job": row.id, "state": state, "error": error, "finished_at": tx.now}
    is_first = tx.session.connection().execute(_CHANGE_UNFINISHED, values).rowcount == 1
    if is_first and row.repository_id is not None:
        tx.announce(JobEnded(row.repository_id, row.kind))
    return is_first


def _supersede_earlier_failures(tx: Transaction, row: JobRow) -> None:
    """Only a job's latest outcome needs anyone's attention."""
    tx.session.connection().execute(_SUPERSEDE, {"same": row.identity, "job": row.id})


def retry_during_outage(action: Callable[[], T], abandoned: threading.Event) -> T | None:
    """Wait for the database to come back: until it does, nothing else can be done either."""
    while True:
        try:
            return action()
        except Exception as error:
            if outage(error) is None:
                raise
        if abandoned.wait(0.5):
            return None
