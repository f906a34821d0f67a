"""Handing due jobs to DBOS, and filling this process's slots fairly."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import bindparam, select, update

from backline.service.context import Context
from backline.service.jobs.engine import Engine, open_engine
from backline.service.jobs.lanes import Lane, Turns, without_overtaking
from backline.service.jobs.runner import run_job
from backline.service.jobs.ticker import log_failure
from backline.store.tables.core import JobRow, RepositoryRow

log = logging.getLogger(__name__)

SUBMIT_BATCH = 50
_DUE = (
    select(JobRow.id, JobRow.repository_id, JobRow.lane)
    .where(JobRow.submit_at <= bindparam("now"))
    .order_by(JobRow.submit_at, JobRow.id)
    .limit(SUBMIT_BATCH)
)
_UNSUBMITTED = (JobRow.id.in_(bindparam("ids")), JobRow.submit_at.is_not(None))
# A row that someone has locked is being joined, or submitted by another process.
_FREE = select(JobRow.id).where(*_UNSUBMITTED).with_for_update(skip_locked=True)
_TAKE = update(JobRow).where(*_UNSUBMITTED).values(submit_at=None).returning(JobRow.id)
_OWNERS = select(RepositoryRow.id, RepositoryRow.installation_id).where(
    RepositoryRow.id.in_(bindparam("ids"))
)


class Dispatcher:
    engine: Engine

    def __init__(self, context: Context) -> None:
        self._context = context
        self._turns = Turns(context.settings.job_concurrency)
        self._running: dict[str, tuple[Lane, int | None]] = {}
        self._known_tenants: dict[Lane, int | None] = {}
        self._draining = threading.Event()
        self._abandoned = threading.Event()

    @property
    def running(self) -> set[str]:
        return set(self._running.copy())

    def run(self, job_id: str) -> None:
        try:
            run_job(self._context, job_id, self._abandoned)
        finally:
            self._running.pop(job_id, None)

    @contextmanager
    def dispatching(self) -> Iterator[None]:
        """Running jobs get `shutdown_seconds` afterwards, and then may write no more."""
        thread = threading.Thread(target=self._loop, name="dispatcher", daemon=True)
        thread.start()
        try:
            yield
        finally:
            deadline = time.monotonic() + self._context.settings.shutdown_seconds
            self._draining.set()
            self._context.queue.changed.set()
            thread.join(timeout=5)
            while self._running and time.monotonic() < deadline:
                time.sleep(0.02)
            self._abandoned.set()

    def _loop(self) -> None:
        changed = self._context.queue.changed
        while not self._draining.is_set():
            try:
                self._submit_due()
                self._fill_slots()
            except Exception as error:
                log_failure("cannot start jobs", error)
                self._draining.wait(1)
            changed.wait(self._context.settings.job_poll_seconds)
            changed.clear()

    def _submit_due(self) -> None:
        database = self._context.database
        with database.reader.connect() as connection:
            rows = connection.execute(_DUE, {"now": self._context.clock()})
            due = {job_id: Lane(repository_id, lane) for job_id, repository_id, lane in rows}
        if not due:
            return
        with database.write() as session:
            connection = session.connection()
            free = set(connection.scalars(_FREE, {"ids": list(due)}))
            taken = set(connection.scalars(_TAKE, {"ids": without_overtaking(due, free)}))
            for job_id, lane in due.items():
                if job_id in taken:
                    self.engine.submit(session, job_id, lane)
        if taken and len(due) == SUBMIT_BATCH:
            self._context.queue.changed.set()

    def _fill_slots(self) -> None:
        if len(self._running) >= self._context.settings.job_concurrency:
            return
        busy = {lane for lane, _ in self._running.copy().values()}
        waiting = self._tenants([lane for lane in self.engine.ready_lanes() if lane not in busy])
        while not self._draining.is_set() and (
            lane := self._turns.choose(waiting, [t for _, t in self._running.copy().values()])
        ):
            tenant = waiting.pop(lane)
            if claim := self.engine.claim(lane):
                self._turns.note(lane, tenant)
                self._start(*claim, lane, tenant)

    def _start(self, job_id: str, token: str, lane: Lane, tenant: int | None) -> None:
        self._running[job_id], has_started = (lane, tenant), False
        try:
            has_started = self.engine.start(job_id, token, self._context.queue.changed.set)
        finally:
            if not has_started:
                del self._running[job_id]

    def _tenants(self, lanes: list[Lane]) -> dict[Lane, int | None]:
        """A lane's tenant is looked up once for each wait, since a sweep has hundreds waiting."""
        known, installations = self._known_tenants, dict[int | None, int]()
        if ids := {lane.repository_id for lane in lanes if lane not in known} - {None}:
            with self._context.database.reader.connect() as connection:
                rows = connection.execute(_OWNERS, {"ids": list(ids)})
                installations = {row.id: row.installation_id or 0 for row in rows}
        self._known_tenants = {
            lane: known[lane] if lane in known else installations.get(lane.repository_id)
            for lane in lanes
        }
        return self._known_tenants


@contextmanager
def open_dispatcher(context: Context, worker_id: str) -> Iterator[Dispatcher]:
    dispatcher = Dispatcher(context)
    with open_engine(context.database, worker_id, dispatcher.run) as dispatcher.engine:
        yield dispatcher
