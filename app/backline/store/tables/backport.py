"""Backports: what was asked for, and the branches that carry it."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index
from sqlalchemy.orm import Mapped, mapped_column

from backline.store.base import Base, Json, RepositoryId, Serial


class BackportState(StrEnum):
    WAITING = "waiting"
    """For the source to be merged."""
    QUEUED = "queued"
    OPEN = "open"
    ELSEWHERE = "elsewhere"
    """An open pull request that was not made for this request holds the change."""
    CONFLICT = "conflict"
    FAILED = "failed"
    MERGED = "merged"
    ALREADY = "already"
    """The line has it, by some other way than its pull request."""
    CLOSED = "closed"
    """Its pull request was closed without merging."""
    ABANDONED = "abandoned"
    """The source was closed without merging."""
    CANCELLING = "cancelling"
    CANCELLED = "cancelled"


NEEDS_A_PERSON = (BackportState.CONFLICT, BackportState.FAILED)
UNDER_REVIEW = (BackportState.OPEN, BackportState.ELSEWHERE)
UNFINISHED = (BackportState.WAITING, BackportState.QUEUED, *UNDER_REVIEW, *NEEDS_A_PERSON)
LANDED = (BackportState.MERGED, BackportState.ALREADY)


class SourceRow(Base):
    """A pull request of which a backport was asked, as GitHub last showed it."""

    __tablename__ = "backport_sources"

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    title: Mapped[str]
    body: Mapped[str]
    url: Mapped[str]
    author: Mapped[str]
    base: Mapped[str]
    head_sha: Mapped[str]
    state: Mapped[str]
    """`open`, `closed` or `merged`."""
    merged_at: Mapped[datetime | None]
    merge_commit: Mapped[str | None]
    membership: Mapped[Json]
    """GitHub's answers, by commit, to whether this pull request brought that commit."""
    triage: Mapped[Json]
    """Its `labels`, `reviewers`, `assignees` and `milestone`, and its number of `commits`."""
    triggers: Mapped[Json]
    """The trigger labels that have been dealt with, each with the id of its `labeled` event."""
    remarks: Mapped[list[Json]]
    """Requests that came to nothing: `word`, `reason`, and the `label` if one asked."""


class BackportRow(Base):
    """One source and one target."""

    __tablename__ = "backports"
    __table_args__ = (
        Index(None, "repository_id", "target", "state"),
        Index(None, "repository_id", "pull_number"),
        Index(None, "state", "repository_id"),
        Index(None, "updated_at", "repository_id", "number", "target"),
    )

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    target: Mapped[str] = mapped_column(primary_key=True)
    state: Mapped[str]
    asked_by: Mapped[str]
    asked_in: Mapped[int | None]
    """The last comment that asked. None if only labels did."""
    labels: Mapped[list[str]]
    """The labels that ask for it."""
    including: Mapped[list[str]]
    """`#123`, or a commit."""
    allow_draft: Mapped[bool]
    due_at: Mapped[datetime]
    """The date of its commits, so that picking again gives the same ones."""
    updated_at: Mapped[datetime]
    tried: Mapped[str | None]
    """What was last picked onto what."""
    report: Mapped[Json]
    """What that pick came to; empty before the first."""
    problem: Mapped[str | None]
    branch_id: Mapped[int | None]
    pull_number: Mapped[int | None]
    landed: Mapped[str | None]
    """A commit of the target that holds the change."""
    released_in: Mapped[str | None]


class BranchRow(Base):
    """A branch of ours and its pull request. The row precedes both."""

    __tablename__ = "backport_branches"
    __table_args__ = (Index(None, "repository_id", "number"),)

    id: Mapped[Serial]
    repository_id: Mapped[RepositoryId]
    target: Mapped[str]
    name: Mapped[str]
    is_batch: Mapped[bool]
    state: Mapped[str]
    """`new` until it has a pull request; then `open`, `closed` or `merged`."""
    number: Mapped[int | None]
    head_sha: Mapped[str | None]
    """As last seen, whoever pushed it."""
    pushed: Mapped[list[str]]
    """Our own tips, newest last. Each is recorded before it is pushed."""
    conflicts: Mapped[list[str]]
    """The files that our newest tip leaves in conflict."""
    is_decorated: Mapped[bool]
    advice: Mapped[Json]
    """What resolving and the lower bounds say of its `commit`."""

    @property
    def current_advice(self) -> Json:
        """Empty if the branch has moved since."""
        return self.advice if self.advice.get("commit") == self.head_sha else {}


class OutcomeLabelRow(Base):
    """A label that we put on a source, and so may take off. The row precedes the label."""

    __tablename__ = "backport_outcome_labels"

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
    is_on: Mapped[bool]
    """False while it is being added or removed, when nobody knows whether GitHub has it."""


class SweepRow(Base):
    __tablename__ = "backport_sweeps"

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    read_until: Mapped[datetime]
    """Pull requests that last changed before this have been looked at."""
