"""A process that runs jobs, and what it checks before it starts one that DBOS has dequeued.

DBOS keeps each lane of each queue in order. It has no limit that spans two queues, and only one
key to partition by, so two rules are checked here:

- A lane runs one job at a time, and its commands go before its background jobs.
- No installation fills all of a queue's slots in one process.

A job that cannot start waits briefly, and then frees its slot and returns to the head of its lane.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from sqlalchemy import and_, bindparam, exists, or_, select
from sqlalchemy.orm import aliased

from backline.service.context import Context
from backline.service.jobs import periodic
from backline.service.jobs.engine import Workflow
from backline.service.jobs.heartbeat import Heartbeat, worker_identity
from backline.service.jobs.model import MAIN
from backline.service.jobs.runner import retry_during_outage, run_job
from backline.service.jobs.ticker import every, log_failure
from backline.store.tables.core import UNFINISHED_JOB_STATES, JobRow, JobState, RepositoryRow

log = logging.getLogger(__name__)

LONGEST_WAIT_SECONDS = 0.5
RECHECK_SECONDS = 0.1

_other = aliased(JobRow)
_IS_LANE_BUSY = exists().where(
    _other.state.in_(UNFINISHED_JOB_STATES),
    _other.repository_id.is_not_distinct_from(JobRow.repository_id),
    _other.lane == JobRow.lane,
    _other.id != JobRow.id,
    or_(
        _other.state == JobState.RUNNING,
        and_(_other.is_command, ~JobRow.is_command, _other.due_at <= bindparam("now")),
    ),
)
_DEQUEUED = (
    select(JobRow.is_command, RepositoryRow.installation_id, JobRow.lane, _IS_LANE_BUSY)
    .outerjoin(RepositoryRow)
    .where(JobRow.id == bindparam("job"), JobRow.workflow_id == bindparam("workflow"))
    .where(JobRow.finished_at.is_(None))
)


class _Dequeued(NamedTuple):
    is_command: bool
    installation_id: int | None
    lane: str
    is_lane_busy: bool


class _LeftUnfinished(BaseException):
    """Leaves the workflow to be taken over. DBOS would end it on a return or an `Exception`."""


class Worker:
    def __init__(self, context: Context) -> None:
        self.workflow_ids: set[str] = set()
        """Those for which this process has a thread."""
        self._context = context
        self._slots_used: Counter[tuple[bool, int | None]] = Counter()
        self._job_ended = threading.Condition()
        self._stopping = threading.Event()
        self._abandoned = threading.Event()

    def run(self, workflow: Workflow) -> None:
        self.workflow_ids.add(workflow.id)
        try:
            self._run_or_put_back(workflow)
        except Exception as error:
            log_failure(f"cannot run job {workflow.job_id}", error)
            raise _LeftUnfinished from None
        finally:
            self.workflow_ids.discard(workflow.id)
        if self._abandoned.is_set():
            raise _LeftUnfinished

    def stop(self) -> None:
        """Running jobs get `shutdown_seconds` to finish, and then may write no more."""
        self._stopping.set()
        seconds = self._context.settings.shutdown_seconds if self.workflow_ids else 0
        if seconds == 0:
            self._abandoned.set()
        self._context.queue.engine.stop(wait_seconds=seconds)
        self._abandoned.set()

    def _run_or_put_back(self, workflow: Workflow) -> None:
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        while not self._stopping.is_set() and time.monotonic() < deadline:
            job = retry_during_outage(partial(self._read, workflow), self._abandoned)
            if job is None or (not job.is_lane_busy and self._run_in_slot(workflow, job)):
                return
            with self._job_ended:
                self._job_ended.wait(RECHECK_SECONDS)
        retry_during_outage(partial(self._put_back, workflow), self._abandoned)

    def _read(self, workflow: Workflow) -> _Dequeued | None:
        """None if the job has ended, or has been given another workflow."""
        about = {"job": workflow.job_id, "workflow": workflow.id, "now": self._context.clock()}
        with self._context.database.reader.connect() as connection:
            row = connection.execute(_DEQUEUED, about).first()
        return None if row is None else _Dequeued(*row)

    def _run_in_slot(self, workflow: Workflow, job: _Dequeued) -> bool:
        """False if it cannot start yet. Only main lanes, whose jobs can be slow, are limited."""
        if job.lane != MAIN:
            return run_job(self._context, workflow, self._abandoned)
        owner = (job.is_command, job.installation_id)
        with self._job_ended:
            if self._slots_used[owner] >= max(1, self._context.settings.job_concurrency - 1):
                return False
            self._slots_used[owner] += 1
        try:
            return run_job(self._context, workflow, self._abandoned)
        finally:
            with self._job_ended:
                self._slots_used[owner] -= 1
                self._job_ended.notify_all()

    def _put_back(self, workflow: Workflow) -> None:
        with self._context.database.write() as session:
            self._context.queue.requeue(session, workflow.job_id, workflow.id, goes_first=True)


@contextmanager
def running_jobs(context: Context) -> Iterator[None]:
    """Run jobs in other threads until the block ends."""
    settings, worker = context.settings, Worker(context)
    with (
        worker_identity(settings.data_dir / "workers") as identity,
        Heartbeat(context, identity, worker.workflow_ids) as heartbeat,
        context.queue.engine.running(
            settings, identity.id, worker.run, partial(periodic.on_tick, context)
        ),
        # It goes on beating while the last jobs finish.
        every(settings.heartbeat_seconds, "heartbeat", heartbeat.beat),
    ):
        try:
            heartbeat.take_over()
            yield
        finally:
            worker.stop()
