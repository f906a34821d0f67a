"""CI by commit, and what each line supports."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKeyConstraint, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from backline.store.base import Base, Json, RepositoryId, Serial, TypedJson


class HeadRow(Base):
    """A followed commit: a pull request's head, a line's, or a control run's."""

    __tablename__ = "ci_heads"

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    sha: Mapped[str] = mapped_column(primary_key=True)
    branch: Mapped[str]
    """The line that it is on, or is proposed for."""
    seen_at: Mapped[datetime] = mapped_column(index=True)
    on_line_at: Mapped[datetime | None]
    """When it became the line's head."""
    watched_at: Mapped[datetime | None]
    """When another feature last asked for it."""
    burst_began_at: Mapped[datetime | None]
    last_event_at: Mapped[datetime | None]
    read_at: Mapped[datetime | None]
    changed_at: Mapped[datetime | None]
    """When its newest attempt started."""
    review_at: Mapped[datetime | None]
    """When the verdict will change even if no event arrives."""

    state: Mapped[str] = mapped_column(default="none")
    """In one word: `passing`, `failing`, `pending` or `none`."""
    summary: Mapped[str] = mapped_column(default="CI has not been read yet")
    """The verdict's sentence."""
    verdict: Mapped[Json | None]
    """`Verdict.as_json()`, and whether any check has `reported`. None until it has been judged."""
    has_failures: Mapped[bool] = mapped_column(default=False)
    is_unresolved: Mapped[bool] = mapped_column(default=False, index=True)
    """A job's resolver failed, so a registration may change the verdict."""
    results: Mapped[str | None]
    """A digest of its finished attempts."""
    memo: Mapped[Json] = mapped_column(default=dict)
    """A cache of costly results, each with a digest of its inputs. See `heads.cache_get`."""
    published: Mapped[str | None]
    """A digest of our check run, as last written."""
    check_is_open: Mapped[bool] = mapped_column(default=False)
    """Our check run may be in progress."""

    @property
    def by_cause(self) -> dict[str, list[Json]]:
        """Each `Diagnosis.as_json()` under its cause, the most pressing first."""
        groups: dict[str, list[Json]] = {}
        for found in self.verdict["checks"] if self.verdict else ():
            groups.setdefault(found["cause"], []).append(found)
        return groups


def _of_a_head() -> ForeignKeyConstraint:
    return ForeignKeyConstraint(
        ["repository_id", "sha"], [HeadRow.repository_id, HeadRow.sha], ondelete="CASCADE"
    )


@dataclass(frozen=True)
class CheckAttempt:
    outcome: str
    reported: str
    started_at: datetime
    url: str | None


class CheckRow(Base):
    """A check, at the attempt that counts."""

    __tablename__ = "ci_checks"
    __table_args__ = (_of_a_head(), Index(None, "repository_id", "sha"))

    id: Mapped[Serial]
    repository_id: Mapped[int]
    sha: Mapped[str]
    source: Mapped[str]
    """As `AttemptRow.kind`."""
    name: Mapped[str]
    state: Mapped[str]
    """`passing`, `failing`, `pending` or `skipped`."""
    reported: Mapped[str]
    """The provider's own word, such as `timed_out`."""
    url: Mapped[str | None]
    cause: Mapped[str | None]
    """None if it is plainly green."""
    evidence: Mapped[list[str]] = mapped_column(default=list)
    attempts: Mapped[list[CheckAttempt]] = mapped_column(
        TypedJson(list[CheckAttempt]), default=list
    )
    """Oldest first."""


class AttemptKind(StrEnum):
    CHECK_RUN = "check_run"
    STATUS = "status"
    WORKFLOW = "workflow"
    """An Actions run that its jobs do not account for."""
    BUILDKITE_JOB = "buildkite_job"
    """A job that has no status of its own."""


class AttemptRow(Base):
    __tablename__ = "ci_attempts"
    __table_args__ = (_of_a_head(), UniqueConstraint("repository_id", "sha", "key"))

    id: Mapped[Serial]
    repository_id: Mapped[int]
    sha: Mapped[str]
    key: Mapped[str]
    """Identifies it on its commit, from one reading to the next."""
    kind: Mapped[str]
    number: Mapped[int]
    """Rises from one attempt of a check to the next."""
    name: Mapped[str]
    source: Mapped[str]
    outcome: Mapped[str]
    reported: Mapped[str]
    started_at: Mapped[datetime]
    url: Mapped[str | None]
    run: Mapped[str | None]
    """The Actions run's id, or the Buildkite build's path."""
    job: Mapped[str | None]
    """The job in that run. Without one there is no log and no rerun."""
    log: Mapped[Json | None]
    """`LogSummary.as_json()`. The log itself is not kept."""
    log_tries: Mapped[int] = mapped_column(default=0)


class RerunState(StrEnum):
    INTENDED = "intended"
    ASKED = "asked"
    REFUSED = "refused"


class RerunRow(Base):
    """Written before the provider is asked, so that a crash neither loses nor repeats it."""

    __tablename__ = "ci_reruns"
    __table_args__ = (_of_a_head(),)

    repository_id: Mapped[int] = mapped_column(primary_key=True)
    sha: Mapped[str] = mapped_column(primary_key=True)
    attempt_key: Mapped[str] = mapped_column(primary_key=True)
    reason: Mapped[str]
    state: Mapped[str]
    at: Mapped[datetime]
    refusal: Mapped[str | None]


class ControlState(StrEnum):
    WANTED = "wanted"
    RUNNING = "running"
    CLOSING = "closing"
    DONE = "done"


class ControlRow(Base):
    """A run of the unmodified line, from before its branch is pushed until that is deleted."""

    __tablename__ = "ci_controls"
    __table_args__ = (Index(None, "repository_id", "branch"),)

    id: Mapped[Serial]
    repository_id: Mapped[RepositoryId]
    branch: Mapped[str]
    state: Mapped[str]
    cause: Mapped[str]
    asked_in: Mapped[int | None]
    """The comment whose command started it."""
    started_at: Mapped[datetime]
    release: Mapped[str | None]
    """Set if it runs this release of the line, and so says nothing of the line's head."""
    base_sha: Mapped[str | None]
    """The commit whose content it runs."""
    sha: Mapped[str | None]
    number: Mapped[int | None]
    url: Mapped[str | None]
    problem: Mapped[str | None]


class RegisteredRow(Base):
    """A recent registration. A job that could not resolve may only have run before it."""

    __tablename__ = "ci_registered"

    name: Mapped[str] = mapped_column(primary_key=True)
    version: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(index=True)


@dataclass(frozen=True)
class Badge:
    axis: str
    svg: str


class SupportRow(Base):
    __tablename__ = "ci_support"

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    branch: Mapped[str] = mapped_column(primary_key=True)
    commit: Mapped[str]
    table: Mapped[Json]
    """`support_table.as_json`: `rows` and `notes`."""
    markdown: Mapped[str]
    badges: Mapped[list[Badge]] = mapped_column(TypedJson(list[Badge]))
    """The first is the line's own."""
    inputs: Mapped[str]
    """A digest of all that the table depends on."""
    updated_at: Mapped[datetime]
