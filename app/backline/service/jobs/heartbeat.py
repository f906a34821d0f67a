"""Noticing dead workers, and jobs that nobody is running. DBOS does neither."""

import fcntl
import itertools
import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Text, cast, delete, select
from sqlalchemy.exc import SQLAlchemyError

from backline.service.context import Context
from backline.service.jobs.dispatcher import Dispatcher
from backline.service.jobs.engine import ENDED, GIVEN_UP
from backline.service.jobs.runner import UNFINISHED, end_interrupted
from backline.service.jobs.ticker import every
from backline.store.base import upsert
from backline.store.tables.core import JobRow, WorkerRow

log = logging.getLogger(__name__)

MISSED_BEATS = 4
JOBS_PER_CHECK = 200
_SUBMITTED = (
    select(JobRow)
    # The cast keeps SQLite off that column's index, in which every finished job is NULL too.
    .where(JobRow.state.in_(UNFINISHED), cast(JobRow.submit_at, Text).is_(None))
    .order_by(JobRow.due_at)
    .limit(JOBS_PER_CHECK)
)


@dataclass(frozen=True)
class Slot:
    worker_id: str
    predecessor: str
    """Held this slot of the data folder before, and so is known to be dead."""


@contextmanager
def worker_slot(folder: Path) -> Iterator[Slot]:
    """The id is new each time, so that not even a copied data folder gives two processes one id."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in itertools.count():
        with (folder / str(number)).open("a+") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            file.seek(0)
            slot = Slot(secrets.token_hex(8), file.read())
            file.truncate(0)
            file.write(slot.worker_id)
            file.flush()
            yield slot
            return


class Heart:
    """Counts another's silence in beats of its own, and compares no clocks.

    So neither a wrong clock nor an outage of the database makes a live worker look dead.
    """

    def __init__(self, context: Context, dispatcher: Dispatcher) -> None:
        self._context = context
        self._dispatcher = dispatcher
        self._engine = dispatcher.engine
        self._beats = 0
        self._heard: dict[str, tuple[int, int]] = {}
        """By worker: its latest beat, and ours at which we first saw that."""
        self._unattended: set[str] = set()

    def beat(self) -> None:
        values = {
            "beats": self._beats + 1,
            "heartbeat_seconds": self._context.settings.heartbeat_seconds,
            "seen_at": self._context.clock(),
        }
        with self._context.database.write() as session:
            insert = upsert(session, WorkerRow).values(id=self._engine.worker_id, **values)
            session.execute(insert.on_conflict_do_update(index_elements=["id"], set_=values))
        self._beats += 1
        # In this order: a worker has its row before it claims anything.
        claims = self._engine.claims()
        alive = self._living_workers()
        self._release({job: worker for job, worker in claims.items() if worker not in alive})
        self._release_unattended(claims)
        self._end_lost_jobs()

    def bury(self, worker_id: str) -> None:
        """With its row gone, the next beat of any process takes a worker's jobs over."""
        with self._context.database.write() as session:
            session.execute(delete(WorkerRow).where(WorkerRow.id == worker_id))

    def _living_workers(self) -> set[str]:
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

    def _release_unattended(self, claims: dict[str, str]) -> None:
        """Our own claims that no thread runs: the database failed as one began or ended."""
        own = self._engine.worker_id
        unattended = {job for job, worker in claims.items() if worker == own}
        unattended -= self._dispatcher.running
        self._release(dict.fromkeys(unattended & self._unattended, own))
        self._unattended = unattended

    def _release(self, claims: dict[str, str]) -> None:
        for job_id, worker_id in claims.items():
            log.warning("taking over job %s from worker %s", job_id, worker_id)
            self._engine.release(job_id, worker_id)
            self._context.queue.changed.set()

    def _end_lost_jobs(self) -> None:
        """Those that DBOS has done with although we have recorded no end."""
        with self._context.database.read() as session:
            rows = session.scalars(_SUBMITTED).all()
        statuses = self._engine.statuses([row.id for row in rows])
        for row in rows:
            if (status := statuses.get(row.id)) is None or status in ENDED:
                end_interrupted(self._context, row, for_good=status == GIVEN_UP)


@contextmanager
def beating(context: Context, dispatcher: Dispatcher, slot: Slot) -> Iterator[None]:
    heart = Heart(context, dispatcher)
    heart.bury(slot.predecessor)
    heart.beat()
    try:
        with every(context.settings.heartbeat_seconds, "heartbeat", heart.beat):
            yield
    finally:
        with suppress(SQLAlchemyError):
            heart.bury(slot.worker_id)
