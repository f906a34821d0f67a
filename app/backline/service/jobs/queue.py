"""Enqueueing, inside the caller's transaction.

The `jobs` table is the record. DBOS hears of a job only when it falls due, so a webhook pays for
one insert, and a copy of our own tables holds every waiting job.
"""

import secrets
import threading
import time
from collections.abc import Callable
from datetime import datetime, timedelta

from sqlalchemy import update
from sqlalchemy.orm import Session

from backline import priority
from backline.service import logs
from backline.service.digests import digest
from backline.service.jobs.model import Job
from backline.store.base import insert_or_lock
from backline.store.database import after_commit, before_commit
from backline.store.tables.core import JobRow, JobState

_NEW_JOBS = "new jobs"


class JobQueue:
    def __init__(self, clock: Callable[[], datetime]) -> None:
        self.changed = threading.Event()
        """Wakes this process's dispatcher. Those of other processes find out by polling."""
        self._clock = clock
        self._id_lock = threading.Lock()
        self._last_tick = 0

    def enqueue(
        self,
        session: Session,
        job: Job,
        *,
        delay: float = 0,
        attempt: int = 1,
        delivery_id: str | None = None,
    ) -> None:
        """Add the job, unless the same one is waiting. One that has started does not count."""
        self._insert(
            session,
            delay,
            # A job that is to run now must not be swallowed by one that waits for later.
            patience=f"after {delay:g}",
            kind=job.kind.name,
            lane=job.kind.lane,
            repository_id=job.repository_id,
            payload=job.payload,
            comment_id=job.comment_id,
            is_command=job.comment_id is not None or priority.is_command(),
            delivery_id=delivery_id or logs.field("delivery"),
            identity=digest(job.kind.name, job.repository_id, job.payload, job.comment_id),
            attempt=attempt,
            waits=0,
        )

    def enqueue_again(
        self, session: Session, row: JobRow, *, delay: float = 0, attempt: int = 1, waits: int = 0
    ) -> None:
        """Add a successor of a stored job, whose kind this version need not know."""
        kept = ("kind", "lane", "repository_id", "payload", "comment_id", "delivery_id", "identity")
        values = {name: getattr(row, name) for name in kept}
        values["is_command"] = row.is_command or priority.is_command()
        patience = f"retry {attempt} {waits}"
        self._insert(session, delay, patience, attempt=attempt, waits=waits, **values)

    def _insert(self, session: Session, delay: float, patience: str, **values: object) -> None:
        due_at = self._clock() + timedelta(seconds=delay)
        key = f"{values['identity']} {patience}"
        if _NEW_JOBS not in session.info:
            before_commit(session, lambda: _store(session))
            after_commit(session, self.changed.set)
        row = {"id": self._new_id(), "waiting_as": key, "due_at": due_at, "submit_at": due_at}
        new = session.info.setdefault(_NEW_JOBS, {}).setdefault(key, row | values)
        new["is_command"] |= values["is_command"]

    def _new_id(self) -> str:
        """Sorts by time, which orders the jobs that fall due together."""
        with self._id_lock:
            self._last_tick = max(self._last_tick + 1, time.time_ns() // 1000)
            return f"{self._last_tick:014x}-{secrets.token_hex(4)}"


def _store(session: Session) -> None:
    """The lock keeps a job that we join from starting before our other writes are visible.

    Locks are taken last and in one order, so that two transactions cannot deadlock on them.
    """
    rows = [row | {"state": JobState.WAITING} for _, row in sorted(session.info[_NEW_JOBS].items())]
    insert_or_lock(session, JobRow, "waiting_as", rows)
    # A background job that a command has joined now serves that command.
    if keys := [row["waiting_as"] for row in rows if row["is_command"]]:
        joined = update(JobRow).where(JobRow.waiting_as.in_(keys), ~JobRow.is_command)
        session.connection().execute(joined.values(is_command=True))
