"""Everything that a job may use, passed to it explicitly."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Protocol

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from backline.github.client import Client, GitHubApp
from backline.github.token_client import TokenClient
from backline.service.config import Section
from backline.service.jobs.queue import Job, JobQueue, Kind
from backline.service.registries import Registries
from backline.settings import Settings
from backline.store.database import Database
from backline.store.tables.core import ActivityRow, RepositoryRow, RepositoryState


class FeatureHooks(Protocol):
    """The part of `Features` that this module and `Repo` need. `features_of` gives the whole."""

    @property
    def sweep(self) -> Sequence[Kind]: ...
    @property
    def jobs(self) -> Mapping[str, Kind]: ...
    @property
    def config(self) -> Sequence[type[Section]]: ...
    def listeners(self, signal: type) -> Sequence[Callable[["Transaction", Any], None]]: ...


@dataclass(frozen=True)
class Context:
    settings: Settings
    database: Database
    github: Client | None
    registries: Registries
    queue: JobQueue
    features: FeatureHooks
    clock: Callable[[], datetime]
    checked_at: dict[int, datetime] = field(default_factory=dict)
    """When this process's sweep last checked each repository. Not stored, to spare a write."""

    @property
    def app(self) -> GitHubApp | None:
        """`github`, for what only an App can ask: its installations and its webhooks."""
        return self.github if isinstance(self.github, GitHubApp) else None

    @property
    def is_workflow(self) -> bool:
        """This is `backline run`: one repository, a given token and no webhooks."""
        return isinstance(self.github, TokenClient)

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
        if self.app:
            return active.where(RepositoryRow.workflow.is_(None))
        return active if self.github else active.where(RepositoryRow.location.is_not(None))

    def serves(self, row: RepositoryRow) -> bool:
        """Whether it is among those."""
        if row.state != RepositoryState.ACTIVE or (self.app and row.workflow):
            return False
        return bool(self.github or row.location)

    def github_time(self) -> datetime:
        """The present, for comparing with GitHub's time stamps. Our own clock may be wrong."""
        return self.github.now() if self.github else self.clock()


@dataclass
class Transaction:
    """Rows, jobs and signals that are committed together or not at all."""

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
        """Mark a repository as removed if the allow-list excludes it, and say whether it does."""
        if row is None or row.location or self.context.settings.serves(row.full_name):
            return False
        if row.state != RepositoryState.REMOVED:
            row.state, row.removed_at = RepositoryState.REMOVED, self.now
        return True

    def announce(self, signal: object) -> None:
        for listener in self.context.features.listeners(type(signal)):
            listener(self, signal)

    def record(self, repository_id: int, kind: str, cause: str, outcome: str | None) -> None:
        """Add a row to the activity page. Both texts are plain."""
        self.session.add(
            ActivityRow(
                repository_id=repository_id, at=self.now, kind=kind, cause=cause, outcome=outcome
            )
        )
