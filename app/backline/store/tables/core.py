"""Tables that every feature shares."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import JSON, Index, false, text
from sqlalchemy.orm import Mapped, mapped_column

from backline.store.base import Base, Json, RepositoryId, Serial


class RepositoryState(StrEnum):
    ACTIVE = "active"
    SUSPENDED = "suspended"
    ARCHIVED = "archived"
    REMOVED = "removed"


class RepositoryRow(Base):
    __tablename__ = "repositories"

    id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    """GitHub's id, which outlives a rename. Negative for a repository that is only watched."""
    full_name: Mapped[str] = mapped_column(index=True)
    installation_id: Mapped[int | None] = mapped_column(index=True)
    location: Mapped[str | None]
    """The URL or folder of a watched repository, without credentials."""
    private: Mapped[bool]
    default_branch: Mapped[str | None]
    state: Mapped[str] = mapped_column(default=RepositoryState.ACTIVE)
    added_at: Mapped[datetime]
    removed_at: Mapped[datetime | None]
    config: Mapped[Json | None]
    """The last good `.github/backline.toml`. None until the default branch has been read."""
    config_error: Mapped[str | None]
    fingerprint: Mapped[str | None]
    """Of its refs, pull requests and comments when the sweep last gave it every feature's jobs."""
    workflow: Mapped[str | None]
    """The file, or the ref, of a workflow that runs Backline there. The App then does nothing."""


class FormerNameRow(Base):
    """What a repository was called before a rename or a transfer, so that old links still work."""

    __tablename__ = "former_names"

    name: Mapped[str] = mapped_column(primary_key=True)
    """`owner/name`, in lower case."""
    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    renamed_at: Mapped[datetime]


class DeliveryRow(Base):
    """A webhook that led to work. The key makes a second delivery do nothing."""

    __tablename__ = "deliveries"

    id: Mapped[str] = mapped_column(primary_key=True)
    event: Mapped[str]
    action: Mapped[str | None]
    repository_id: Mapped[int | None]
    received_at: Mapped[datetime] = mapped_column(index=True)


class InboxRow(Base):
    """A webhook that came in a burst, until the features have reacted to it."""

    __tablename__ = "inbox"

    id: Mapped[Serial]
    delivery_id: Mapped[str]
    event: Mapped[str]
    payload: Mapped[str]


class JobState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    RETRIED = "retried"
    """It failed, and another job has taken its place."""
    FAILED = "failed"
    HELD = "held"
    """The App is suspended. It starts afresh when that ends."""


UNFINISHED_JOB_STATES = (JobState.WAITING, JobState.RUNNING)


def _unique_where(name: str, condition: str, *columns: str) -> Index:
    where = text(condition)
    return Index(name, *columns, unique=True, sqlite_where=where, postgresql_where=where)


class JobRow(Base):
    __tablename__ = "jobs"
    __table_args__ = (
        Index(None, "state", "repository_id"),
        # One running job in each lane. It takes two indexes, because NULLs never collide.
        _unique_where(
            "uq_jobs_running_in_repository", "state = 'running'", "lane", "repository_id"
        ),
        _unique_where(
            "uq_jobs_running_in_service", "state = 'running' AND repository_id IS NULL", "lane"
        ),
    )

    id: Mapped[str] = mapped_column(primary_key=True)
    kind: Mapped[str]
    lane: Mapped[str] = mapped_column(default="main")
    repository_id: Mapped[RepositoryId | None] = mapped_column(index=True)
    payload: Mapped[Json]
    comment_id: Mapped[int | None]
    """The comment that asked for it."""
    is_command: Mapped[bool] = mapped_column(default=False, server_default=false())
    """A person asked for it, or for the job that enqueued it. Otherwise it is background work."""
    delivery_id: Mapped[str | None]
    identity: Mapped[str] = mapped_column(index=True)
    """Equal for jobs that do the same thing."""
    waiting_as: Mapped[str | None] = mapped_column(unique=True)
    """Set until the job starts, so that an identical request joins it."""
    state: Mapped[str]
    attempt: Mapped[int]
    waits: Mapped[int] = mapped_column(default=0)
    """How often it was put off for a cause that was no fault of its own, such as a rate limit."""
    interruptions: Mapped[int] = mapped_column(default=0, server_default="0")
    """How often its worker stopped or died while running it."""
    workflow_id: Mapped[str | None]
    """The only DBOS workflow that may start it. None in a backup, and from earlier versions."""
    run: Mapped[str | None]
    """Changes each time that it starts. Only the latest run may write."""
    error: Mapped[str | None]
    enqueued_at: Mapped[datetime | None]
    due_at: Mapped[datetime]
    submit_at: Mapped[datetime | None] = mapped_column(index=True)
    """Only earlier versions use it, which may be running during an upgrade."""
    finished_at: Mapped[datetime | None]


class WorkerRow(Base):
    __tablename__ = "workers"

    id: Mapped[str] = mapped_column(primary_key=True)
    beats: Mapped[int]
    heartbeat_seconds: Mapped[float]
    seen_at: Mapped[datetime]


class PaceRow(Base):
    """An installation's writes to GitHub, by all processes. Times are seconds since 1970."""

    __tablename__ = "paces"

    installation_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    next_write: Mapped[float]
    creations: Mapped[list[int]] = mapped_column(JSON)
    slowed_until: Mapped[datetime | None]
    """Background work is put off until then, to keep quota for commands."""


class MarkRow(Base):
    """How far one of GitHub's lists has been read, by GitHub's clock."""

    __tablename__ = "marks"

    name: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[datetime]


class ScheduleRow(Base):
    """Only earlier versions use it, which may be running during an upgrade."""

    __tablename__ = "schedules"

    kind: Mapped[str] = mapped_column(primary_key=True)
    fired_at: Mapped[datetime]


class RegistryRow(Base):
    __tablename__ = "registries"

    url: Mapped[str] = mapped_column(primary_key=True)
    state: Mapped[str | None]
    """Every change up to this state has been handed to the features."""
    read_at: Mapped[datetime | None]
    moved_at: Mapped[datetime | None]
    """When `state` last changed."""
    error: Mapped[str | None]


class CommandStatus(StrEnum):
    DONE = "done"
    NOTHING = "nothing"
    """It was understood, and there was nothing to do."""
    REFUSED = "refused"
    """It was mistyped, not permitted, or cannot be done."""
    CONFLICT = "conflict"
    FAILED = "failed"


class ActivityRow(Base):
    __tablename__ = "activity"
    __table_args__ = (Index(None, "repository_id", "id"),)

    id: Mapped[Serial]
    repository_id: Mapped[RepositoryId]
    at: Mapped[datetime]
    kind: Mapped[str]
    cause: Mapped[str]
    outcome: Mapped[str | None]
    """What was done, or why nothing. None until the job has run."""
    status: Mapped[str | None]
    """A command's `CommandStatus`. None for other kinds, and in rows older than this column."""
    comment_id: Mapped[int | None]
    """The comment that gave the command, under the same conditions."""


class CommandRow(Base):
    """A comment that holds commands. The key makes it run once."""

    __tablename__ = "commands"

    comment_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    repository_id: Mapped[RepositoryId] = mapped_column(index=True)
    number: Mapped[int]
    on_pull_request: Mapped[bool]
    author: Mapped[str] = mapped_column(index=True)
    calls: Mapped[list[Json]]
    may_write: Mapped[bool | None]
    handled: Mapped[int] = mapped_column(default=0)
    """How many of `calls` are finished."""
    at_first_attempt: Mapped[str | None]
    """What the call under way saw before it changed anything, for its retries."""
    throttled: Mapped[bool] = mapped_column(default=False)
    """Its author gave too many commands, so none of `calls` is run."""
    received_at: Mapped[datetime]


class CommentRow(Base):
    """A comment of ours. The row precedes the comment, so a crash between the two is noticed."""

    __tablename__ = "comments"

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    comment_id: Mapped[int | None]
    digest: Mapped[str | None]


class AdviceRow(Base):
    """What we have asked a person to do on a pull request, kept for the status page."""

    __tablename__ = "pull_advice"

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    head_sha: Mapped[str]
    """The advice holds only while this is the pull request's head."""
    markdown: Mapped[str]


class PullRow(Base):
    """A pull request that some feature follows, as GitHub last showed it."""

    __tablename__ = "pull_requests"
    __table_args__ = (
        Index(None, "repository_id", "head_sha"),
        Index(None, "state", "repository_id"),
        Index(None, "opened_at", "number", "repository_id"),
    )

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    feature: Mapped[str]
    title: Mapped[str]
    url: Mapped[str]
    author: Mapped[str]
    base: Mapped[str]
    head: Mapped[str]
    head_sha: Mapped[str]
    state: Mapped[str]
    """`open`, `closed` or `merged`."""
    draft: Mapped[bool]
    opened_at: Mapped[datetime]
    closed_at: Mapped[datetime | None]
    closed_by: Mapped[str | None]
    """Who merged or closed it, if that is known."""
    merge_commit: Mapped[str | None]
    released_in: Mapped[str | None]
    """The first release that holds `merge_commit`."""
    releases_checked: Mapped[str | None]
    """A digest of the releases in which `merge_commit` was last looked for."""
