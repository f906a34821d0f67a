"""Enqueueing a job: its row and its DBOS workflow, both in the caller's transaction.

The row is what the status page shows. It also lets an identical request join a waiting job.
"""

import secrets
import threading
import time
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any, Protocol

from sqlalchemy import Row, bindparam, select, update
from sqlalchemy.orm import Session

from backline import priority
from backline.clock import Clock
from backline.service import logs
from backline.service.digests import digest
from backline.service.jobs.engine import Engine, Workflow
from backline.store.base import Json, insert_or_lock
from backline.store.database import before_commit
from backline.store.tables.core import UNFINISHED_JOB_STATES, JobRow, JobState

_NEW_JOBS = "new jobs"
_PLACEMENT = (JobRow.id, JobRow.repository_id, JobRow.lane, JobRow.is_command, JobRow.due_at)
_WAITING_AS = select(*_PLACEMENT, JobRow.waiting_as, JobRow.workflow_id).where(
    JobRow.waiting_as.in_(bindparam("keys"))
)
_REPLACE_WORKFLOW = (
    update(JobRow)
    .where(JobRow.id == bindparam("job"), JobRow.state.in_(UNFINISHED_JOB_STATES))
    .where(JobRow.workflow_id.is_not_distinct_from(bindparam("old")))
    .returning(*_PLACEMENT)
)


class Kind(Protocol):
    """What the queue needs to know of a `JobKind`."""

    @property
    def name(self) -> str: ...
    @property
    def lane(self) -> str: ...
    def __call__(self, repository_id: int | None = None, /, **payload: object) -> "Job": ...


@dataclass(frozen=True)
class Job:
    kind: Kind
    repository_id: int | None = None
    payload: Json = field(default_factory=dict)
    """Small, and free of secrets: ids and names that say where to look."""
    comment_id: int | None = None
    """The comment whose author is told if the job fails for good."""


class JobQueue:
    def __init__(self, engine: Engine, clock: Clock) -> None:
        self.engine = engine
        self._clock = clock
        self._id_lock = threading.Lock()
        self._last_microsecond = 0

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
        self._add(
            session,
            delay,
            # A job that is to run now must not join one that waits for later.
            timing=f"after {delay:g}",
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
        """Add a successor of a job that has ended, whose kind this version need not know."""
        kept = ("kind", "lane", "repository_id", "payload", "comment_id", "delivery_id", "identity")
        values = {name: getattr(row, name) for name in kept}
        values["is_command"] = row.is_command or priority.is_command()
        self._add(
            session, delay, f"retry {attempt} {waits}", attempt=attempt, waits=waits, **values
        )

    def requeue(
        self,
        session: Session,
        job_id: str,
        workflow_id: str | None,
        *,
        goes_first: bool = False,
        **changes: object,
    ) -> bool:
        """Give an unfinished job a new workflow, and change those of its columns.

        The old workflow can then neither start the job nor write for it. Returns False, and does
        nothing, if `workflow_id` is no longer the job's: of two who try, one succeeds.
        """
        new_id = self._new_id()
        changes |= {"workflow_id": new_id, "state": JobState.WAITING, "run": None}
        about = {"job": job_id, "old": workflow_id}
        row = session.connection().execute(_REPLACE_WORKFLOW.values(changes), about).first()
        if row is not None:
            self._enqueue_workflow(session, new_id, row, goes_first=goes_first)
        return row is not None

    def _add(self, session: Session, delay: float, timing: str, **values: object) -> None:
        if _NEW_JOBS not in session.info:
            before_commit(session, lambda: self._store(session))
        job_id, now, key = self._new_id(), self._clock(), f"{values['identity']} {timing}"
        row = values | {
            "id": job_id,
            "workflow_id": job_id,
            "waiting_as": key,
            "state": JobState.WAITING,
            "enqueued_at": now,
            "due_at": now + timedelta(seconds=delay),
        }
        added = session.info.setdefault(_NEW_JOBS, {}).setdefault(key, row)
        added["is_command"] |= values["is_command"]

    def _store(self, session: Session) -> None:
        """Insert the transaction's jobs, or lock the waiting ones that they join.

        The lock keeps a joined job from starting before our other writes are visible. Locks are
        taken last and in one order, so that two transactions cannot deadlock on them.
        """
        added = session.info[_NEW_JOBS]
        insert_or_lock(session, JobRow, "waiting_as", [added[key] for key in sorted(added)])
        for row in session.connection().execute(_WAITING_AS, {"keys": list(added)}).all():
            ours = added[row.waiting_as]
            if row.id == ours["id"]:
                self._enqueue_workflow(session, row.id, row, goes_first=False)
            elif ours["is_command"] and not row.is_command:
                # A background job that a command has joined now serves that command.
                self.requeue(session, row.id, row.workflow_id, is_command=True)

    def _enqueue_workflow(
        self, session: Session, workflow_id: str, row: Row[*tuple[Any, ...]], *, goes_first: bool
    ) -> None:
        self.engine.enqueue(
            session,
            Workflow(workflow_id, row.id),
            lane=f"{row.repository_id or 'service'} {row.lane}",
            is_command=row.is_command,
            delay=0 if goes_first else (row.due_at - self._clock()).total_seconds(),
            goes_first=goes_first,
        )

    def _new_id(self) -> str:
        """Sorts by time, which orders the jobs that are enqueued together."""
        with self._id_lock:
            self._last_microsecond = max(self._last_microsecond + 1, time.time_ns() // 1000)
            return f"{self._last_microsecond:014x}-{secrets.token_hex(4)}"
