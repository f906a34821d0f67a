"""Noticing dead workers and taking over their jobs, which DBOS does not do."""

import fcntl
import itertools
import logging
import secrets
from collections.abc import Collection, Iterator, Set
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sqlalchemy import ColumnElement, bindparam, delete, select
from sqlalchemy.exc import SQLAlchemyError

from backline.clock import CLOCK_TOLERANCE
from backline.service.context import Context
from backline.service.jobs.runner import fail
from backline.store.base import upsert
from backline.store.tables.core import UNFINISHED_JOB_STATES, JobRow, JobState, WorkerRow

log = logging.getLogger(__name__)

MISSED_BEATS = 4
MAX_INTERRUPTIONS = 5
_ANY_DUE_JOB = (
    select(JobRow.id)
    .where(JobRow.state.in_(UNFINISHED_JOB_STATES))
    .where(
        (JobRow.state == JobState.RUNNING)
        | (JobRow.due_at <= bindparam("now"))
        | JobRow.workflow_id.is_(None)
    )
    .limit(1)
)


@dataclass(frozen=True)
class WorkerIdentity:
    id: str
    predecessor: str
    """The worker that held the same lock file before, and so is known to be dead."""


@contextmanager
def worker_identity(folder: Path) -> Iterator[WorkerIdentity]:
    """The id is new each time, so that not even a copied data folder gives two processes one id."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in itertools.count():
        with (folder / str(number)).open("a+") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            file.seek(0)
            identity = WorkerIdentity(secrets.token_hex(8), file.read())
            file.truncate(0)
            file.write(identity.id)
            file.flush()
            yield identity
            return


class Heartbeat:
    """Registers this worker for the length of a `with` block.

    Another worker's silence is counted in our own beats, and no clocks are compared. So neither a
    wrong clock nor an outage of the database makes a live worker look dead.
    """

    def __init__(self, context: Context, identity: WorkerIdentity, running: Set[str]) -> None:
        """`running` is kept current by the caller: the workflows that have a thread here."""
        self._context = context
        self._identity = identity
        self._running = running
        self._beats = 0
        self._heard: dict[str, tuple[int, int]] = {}
        """By worker: its latest beat, and ours at which we first saw that."""
        self._without_thread: set[str] = set()

    def __enter__(self) -> Self:
        self._deregister(self._identity.predecessor)
        self._record_beat()
        return self

    def __exit__(self, *_error: object) -> None:
        with suppress(SQLAlchemyError):
            self._deregister(self._identity.id)

    def beat(self) -> None:
        self._record_beat()
        self.take_over()

    def take_over(self) -> None:
        """Put back in the queue every job that would otherwise never run, or run hours late."""
        self._requeue_from_the_future()
        # On SQLite, DBOS reads every workflow to list the claims, so an idle service does not ask.
        if self._context.database.scalar(_ANY_DUE_JOB, now=self._context.clock()) is None:
            self._without_thread = set()
            self._living_workers()
            return
        engine = self._context.queue.engine
        # Claims are read first, because a worker registers before it claims anything.
        claims = engine.claims()
        alive = self._living_workers()
        lost = {workflow for workflow, worker in claims.items() if worker not in alive}
        lost |= self._dropped_here(claims)
        for row in self._unfinished(JobRow.workflow_id.in_(lost)):
            self._requeue(row, goes_first=True)
        self._adopt_jobs_without_workflow(in_hand=claims.keys() - lost)
        if lost:
            engine.release(sorted(lost))

    def _record_beat(self) -> None:
        values = {
            "beats": self._beats + 1,
            "heartbeat_seconds": self._context.settings.heartbeat_seconds,
            "seen_at": self._context.clock(),
        }
        with self._context.database.write() as session:
            insert = upsert(session, WorkerRow).values(id=self._identity.id, **values)
            session.execute(insert.on_conflict_do_update(index_elements=["id"], set_=values))
        self._beats += 1

    def _deregister(self, worker_id: str) -> None:
        """With its row gone, the next beat of any process takes a worker's jobs over."""
        with self._context.database.write() as session:
            session.execute(delete(WorkerRow).where(WorkerRow.id == worker_id))

    def _living_workers(self) -> set[str]:
        """Call it at every beat, because it also notes who has been heard."""
        with self._context.database.read() as session:
            workers = session.scalars(select(WorkerRow)).all()
        before, self._heard, alive = self._heard, {}, set()
        for worker in workers:
            beats, since = before.get(worker.id, (None, 0))
            since = since if beats == worker.beats else self._beats
            self._heard[worker.id] = (worker.beats, since)
            silence = (self._beats - since) * self._context.settings.heartbeat_seconds
            if silence < MISSED_BEATS * worker.heartbeat_seconds:
                alive.add(worker.id)
        return alive

    def _dropped_here(self, claims: dict[str, str]) -> set[str]:
        """Our own claims that have had no thread for two beats, as after a failed write."""
        own = {workflow for workflow, worker in claims.items() if worker == self._identity.id}
        before, self._without_thread = self._without_thread, own - self._running
        return before & self._without_thread

    def _adopt_jobs_without_workflow(self, in_hand: Collection[str]) -> None:
        """They come from a backup, or from an earlier version.

        A process of that version may still be running one, in a workflow that has the job's id.
        The rest of its lane then waits, so as to keep its order.
        """
        rows = self._unfinished(JobRow.workflow_id.is_(None))
        busy = {(row.repository_id, row.lane) for row in rows if row.id in in_hand}
        for row in rows:
            if (row.repository_id, row.lane) not in busy:
                self._requeue(row, goes_first=row.state == JobState.RUNNING)

    def _requeue(self, row: JobRow, *, goes_first: bool) -> None:
        was_running = row.state == JobState.RUNNING
        with self._context.transaction(row.delivery_id) as tx:
            is_ours = self._context.queue.requeue(
                tx.session,
                row.id,
                row.workflow_id,
                goes_first=goes_first,
                interruptions=row.interruptions + was_running,
                # Earlier versions did not store these.
                is_command=row.is_command or row.comment_id is not None,
                enqueued_at=row.enqueued_at or min(row.due_at, tx.now),
            )
            if is_ours and was_running:
                log.warning("taking over job %s", row.id)
                if row.interruptions >= MAX_INTERRUPTIONS:
                    fail(tx, row, "The job was interrupted again and again.")

    def _requeue_from_the_future(self) -> None:
        """A job that was enqueued under a fast clock waits for its own delay, and no longer."""
        now = self._context.clock()
        is_early = JobRow.enqueued_at > now + CLOCK_TOLERANCE
        for row in self._unfinished(is_early & (JobRow.state == JobState.WAITING)):
            assert row.enqueued_at is not None
            times = {"enqueued_at": now, "due_at": now + (row.due_at - row.enqueued_at)}
            with self._context.database.write() as session:
                self._context.queue.requeue(
                    session, row.id, row.workflow_id, goes_first=False, **times
                )

    def _unfinished(self, condition: ColumnElement[bool]) -> list[JobRow]:
        query = select(JobRow).where(JobRow.state.in_(UNFINISHED_JOB_STATES), condition)
        with self._context.database.read() as session:
            return sorted(session.scalars(query), key=lambda row: row.id)
