"""Everything that a job may use, passed to it explicitly."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from sqlalchemy import Select, bindparam, select
from sqlalchemy.orm import Session

from backline.github.client import GitHubApp
from backline.service.feature import Features
from backline.service.jobs.queue import Job, JobQueue
from backline.service.registries import Registries
from backline.service.repo import Repo
from backline.settings import Settings
from backline.store.database import Database
from backline.store.tables.core import ActivityRow, RepositoryRow, RepositoryState


@dataclass(frozen=True)
class Context:
    settings: Settings
    database: Database
    github: GitHubApp | None
    registries: Registries
    queue: JobQueue
    features: Features
    clock: Callable[[], datetime]
    checked_at: dict[int, datetime] = field(default_factory=dict)
    """When this process's sweep last checked each repository. Not stored, to spare a write."""

    @contextmanager
    def transaction(self, delivery_id: str | None = None) -> Iterator["Transaction"]:
        """Keep it short: no git, no GitHub and no second transaction inside."""
        with self.database.write() as session:
            yield Transaction(self, session, self.clock(), delivery_id)

    def enqueue(self, *jobs: Job) -> None:
        with self.transaction() as tx:
            for job in jobs:
                tx.enqueue(job)

    def served(self) -> Select[RepositoryRow]:
        """The repositories that jobs may work on."""
        active = select(RepositoryRow).where(RepositoryRow.state == RepositoryState.ACTIVE)
        return active if self.github else active.where(RepositoryRow.location.is_not(None))

    def open_repo(self, repository_id: int | None) -> Repo | None:
        with self.database.read() as session:
            row = session.scalar(self._served_by_id, {"id": repository_id})
        return Repo(self, row) if row else None

    @cached_property
    def _served_by_id(self) -> Select[RepositoryRow]:
        return self.served().where(RepositoryRow.id == bindparam("id"))


@dataclass
class Transaction:
    """Rows, jobs and signals that take effect together or not at all."""

    context: Context
    session: Session
    now: datetime
    delivery_id: str | None = None
    has_jobs: bool = False

    def enqueue(self, job: Job, *, delay: float = 0, attempt: int = 1) -> None:
        self.context.queue.enqueue(
            self.session, job, delay=delay, attempt=attempt, delivery_id=self.delivery_id
        )
        self.has_jobs = True

    def sweep(self, repository_id: int) -> None:
        """Have every feature look at the repository again. Every new or changed one comes here."""
        if self.turn_away(self.session.get(RepositoryRow, repository_id)):
            return
        for kind in self.context.features.sweep:
            self.enqueue(kind(repository_id))

    def turn_away(self, row: RepositoryRow | None) -> bool:
        """Put aside a repository that the allow-list excludes, so that nothing sees it."""
        if row is None or row.location or self.context.settings.serves(row.full_name):
            return False
        if row.state != RepositoryState.REMOVED:
            row.state, row.removed_at = RepositoryState.REMOVED, self.now
        return True

    def announce(self, signal: object) -> None:
        for feature in self.context.features.all:
            if listener := feature.listeners.get(type(signal)):
                listener(self, signal)

    def record(self, repository_id: int, kind: str, cause: str, outcome: str | None) -> None:
        """Add a row to the activity page. Both texts are plain."""
        self.session.add(
            ActivityRow(
                repository_id=repository_id, at=self.now, kind=kind, cause=cause, outcome=outcome
            )
        )
