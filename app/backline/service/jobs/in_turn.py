"""Running the waiting jobs one after another, in a process that has its database to itself."""

import threading
import time
from collections.abc import Callable
from datetime import datetime, timedelta

from sqlalchemy import Select, select, update

from backline.service.context import Context
from backline.service.jobs.engine import Engine, Workflow
from backline.service.jobs.runner import run_job
from backline.store.tables.core import JobRow, JobState

LONGEST_WAIT = timedelta(seconds=20)
"""It covers a job's first retry. What is due later is left for the next process."""
_WAITING = select(JobRow).filter_by(state=JobState.WAITING).limit(1)


class NoEngine(Engine):
    """The `jobs` table is the whole queue."""

    def enqueue(self, *_job: object, **_placement: object) -> None:
        pass

    def forget(self, before: datetime) -> None:
        pass


def take_over(context: Context) -> None:
    """Whoever was running a job in this database has gone."""
    with context.database.write() as session:
        running = update(JobRow).filter_by(state=JobState.RUNNING)
        session.execute(running.values(state=JobState.WAITING, run=None))


def run_due_jobs(context: Context, may_go_on: Callable[[], bool]) -> None:
    """Commands first, and otherwise in the order in which they were enqueued."""
    patience = LONGEST_WAIT
    while may_go_on():
        now = context.clock()
        due = _WAITING.where(JobRow.due_at <= now).order_by(JobRow.is_command.desc(), JobRow.id)
        with context.database.read() as session:
            row = session.scalar(due) or session.scalar(_retries_by(now + patience))
        if row is None:
            return
        if row.due_at > now:
            patience -= row.due_at - now
            time.sleep((row.due_at - now).total_seconds())
        run_job(context, Workflow(str(row.workflow_id), row.id), threading.Event())


def _retries_by(moment: datetime) -> Select[JobRow]:
    """A job that only polls is not worth waiting for."""
    is_a_retry = (JobRow.attempt > 1) | (JobRow.waits > 0)
    return _WAITING.where(is_a_retry, JobRow.due_at <= moment).order_by(JobRow.due_at)
