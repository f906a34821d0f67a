"""What a feature declares in order to take part in the service."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any

from backline.github.comments import ThreadComment
from backline.github.pulls import Pull
from backline.github.webhooks import Event
from backline.service.commands.request import Request
from backline.service.config import Section
from backline.service.context import Context, Transaction
from backline.service.jobs.model import Job, JobKind
from backline.service.repo import Repo
from backline.settings import Settings
from backline.store.tables.core import CommandStatus, RepositoryRow


class Permission(StrEnum):
    ANYONE = "anyone"
    WRITE = "write access"


@dataclass(frozen=True)
class CommandResult:
    status: CommandStatus
    text: str
    """What was done, or why nothing, in plain sentences for the activity page."""


@dataclass(frozen=True)
class Command:
    name: str
    """One or two words, in lower case: `compat`, `backline help`."""
    arguments: str
    help: str
    permission: Permission
    run: Callable[[Request], str | CommandResult]
    """Safe to repeat. Plain text says what was done; any other outcome needs its status.

    An `InputError` becomes a reply, and counts as a refusal.
    """
    restore: Callable[[Request], object] | None = None
    """Records again what it left standing, after a lost database. It must not write to GitHub."""
    restoring_suffices: bool = False
    """`restore` does all that `run` would, so an accepted call with no reply is not run again."""

    @property
    def usage(self) -> str:
        return f"/{self.name} {self.arguments}".strip()


@dataclass(frozen=True)
class History:
    """What GitHub shows of the time before a database was lost."""

    since: datetime
    comments: Sequence[ThreadComment]
    """Those since then and those on open pull requests, oldest first."""
    own_comments: Sequence[ThreadComment]
    open_pulls: Sequence[Pull]


@dataclass(frozen=True)
class Schedule:
    job: JobKind
    seconds: Callable[[Settings], float]


@dataclass(frozen=True)
class Feature:
    name: str
    jobs: Sequence[JobKind] = ()
    reactions: Mapping[str, Callable[[Transaction, Event, RepositoryRow], None]] = field(
        default_factory=dict
    )
    """By webhook name, for served repositories. They may use the database only, and briefly.

    An event for which no reaction enqueues a job is not recorded, and so may be seen again.
    """
    listeners: Mapping[type, Callable[[Transaction, Any], None]] = field(default_factory=dict)
    """By type of signal."""
    commands: Sequence[Command] = ()
    sweep: Sequence[JobKind] = ()
    """Enqueued for a repository that is new or has changed, daily, and on `/backline retry`."""
    due: Callable[[Repo, datetime], Iterable[Job]] | None = None
    """The jobs that a repository needs though its refs, pull requests and comments are unchanged.

    Every sweep asks, giving the time at which it last did. It must not write, or use git.
    """
    due_while_paused: Callable[[Repo], Iterable[Job]] | None = None
    """Asked instead while the sweep is paused for the quota. Its jobs run as commands."""
    resumed: Sequence[JobKind] = ()
    """Jobs that the sweep cannot rediscover once its cursor has passed their cause.

    If an outage outlasts their retries, they are retried again later, perhaps days late.
    """
    schedules: Sequence[Schedule] = ()
    config: Sequence[type[Section]] = ()
    status: Callable[[Request], str] | None = None
    """Its Markdown for `/backline status`; empty if it has nothing to say."""
    retry: Callable[[Request], str] | None = None
    """What it does on `/backline retry` beyond its sweep; returns Markdown, as `status` does."""
    restore: Callable[[Repo, History], None] | None = None
    """Rebuilds what its sweep would not, after the commands' `restore`. It only reads GitHub."""


class Features:
    def __init__(self, *features: Feature) -> None:
        self.all = features
        self.jobs = {job.name: job for feature in features for job in feature.jobs}
        self.commands = {command.name: command for f in features for command in f.commands}
        self.events = frozenset(name for feature in features for name in feature.reactions)
        self.sweep = [job for feature in features for job in feature.sweep]
        self.resumed = [job.name for feature in features for job in feature.resumed]
        self.schedules = [schedule for feature in features for schedule in feature.schedules]
        self.config = [section for feature in features for section in feature.config]

    def listeners(self, signal: type) -> list[Callable[[Transaction, Any], None]]:
        return [feature.listeners[signal] for feature in self.all if signal in feature.listeners]


def features_of(context: Context) -> Features:
    """`Context` cannot name this class, because features are written in terms of it."""
    assert isinstance(context.features, Features)
    return context.features
