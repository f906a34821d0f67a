"""Backports: what was asked for, and the branches that carry it."""

from dataclasses import dataclass, fields, replace
from datetime import datetime

from sqlalchemy import Index, false
from sqlalchemy.orm import Mapped, mapped_column

from backline.planning.backport.facts import LIVE, BackportOptions, BackportState, Status
from backline.planning.backport.report import Advice, Report
from backline.store.base import Base, RepositoryId, Serial, TypedJson


@dataclass(frozen=True)
class SourceDetails:
    labels: tuple[str, ...] = ()
    reviewers: tuple[str, ...] = ()
    assignees: tuple[str, ...] = ()
    milestone: int | None = None
    commits: int | None = None
    base_commit: str | None = None


@dataclass(frozen=True)
class Remark:
    """Why nothing came of a request for the target `word`, made by a `label` or a `comment`."""

    word: str
    reason: str
    label: str | None = None
    comment: int = 0
    can_create: bool = False
    """The line has a release but no branch, so `--create` would help."""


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
    """A `PullStage`."""
    merged_at: Mapped[datetime | None]
    merge_commit: Mapped[str | None]
    membership: Mapped[dict[str, bool]] = mapped_column(TypedJson(dict[str, bool]))
    """GitHub's answers, by commit, to whether this pull request brought that commit."""
    details: Mapped[SourceDetails] = mapped_column("triage", TypedJson(SourceDetails))
    triggers: Mapped[dict[str, int]] = mapped_column(TypedJson(dict[str, int]))
    """The trigger labels that have been dealt with, each with the id of its `labeled` event."""
    remarks: Mapped[list[Remark]] = mapped_column(TypedJson(list[Remark]))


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
    updated_at: Mapped[datetime]

    asked_by: Mapped[str]
    asked_in: Mapped[int | None]
    """The last comment that asked. None if only labels did."""
    labels: Mapped[list[str]]
    """The labels that ask for it."""
    is_listed: Mapped[bool] = mapped_column(server_default=false())
    """One comment asked for it together with others, so it goes into the target's batch."""

    # Read and written through `options`. The first two have had columns since format 1.
    _including: Mapped[list[str]] = mapped_column("including")
    _allow_draft: Mapped[bool] = mapped_column("allow_draft")
    _options: Mapped[BackportOptions] = mapped_column(
        "options", TypedJson(BackportOptions), server_default="{}"
    )

    # The fields of `Status`, which explains them. They are written only through `status`.
    state: Mapped[str]
    due_at: Mapped[datetime]
    report: Mapped[Report] = mapped_column(TypedJson(Report))
    problem: Mapped[str | None]
    tried: Mapped[str | None]
    neighbours_tried: Mapped[str | None]
    is_publishing: Mapped[bool] = mapped_column(server_default=false())
    has_new_conflict: Mapped[bool] = mapped_column(server_default=false())
    branch_id: Mapped[int | None]
    pull_number: Mapped[int | None]
    landed: Mapped[str | None]
    released_in: Mapped[str | None]

    @property
    def options(self) -> BackportOptions:
        return replace(self._options, including=tuple(self._including), draft=self._allow_draft)

    @options.setter
    def options(self, options: BackportOptions) -> None:
        self._options = options
        self._including, self._allow_draft = list(options.including), options.draft

    @property
    def status(self) -> Status:
        stored = {each.name: getattr(self, each.name) for each in fields(Status)}
        return replace(Status(**stored), state=BackportState(self.state))

    @status.setter
    def status(self, status: Status) -> None:
        # Assigning an equal value would still cost a transaction.
        for name, value in vars(status).items():
            if getattr(self, name) != value:
                setattr(self, name, value)


class BranchRow(Base):
    """A branch of ours and its pull request. The row is stored before either is made."""

    __tablename__ = "backport_branches"
    __table_args__ = (Index(None, "repository_id", "number"),)

    id: Mapped[Serial]
    repository_id: Mapped[RepositoryId]
    target: Mapped[str]
    name: Mapped[str]
    is_batch: Mapped[bool]
    state: Mapped[str]
    """A `PullStage`."""
    number: Mapped[int | None]
    head_sha: Mapped[str | None]
    """As last seen, whoever pushed it."""
    pushed: Mapped[list[str]]
    """Our own tips, newest last. Each is recorded before it is pushed."""
    conflicts: Mapped[list[str]]
    """The files that our newest tip leaves in conflict."""
    is_decorated: Mapped[bool]
    """Its labels, reviewers, assignees and milestone have been set."""
    advice: Mapped[Advice] = mapped_column(TypedJson(Advice))

    @property
    def is_live(self) -> bool:
        return self.state in LIVE

    @property
    def current_advice(self) -> Advice:
        """Empty if the branch has moved since."""
        return self.advice if self.advice.commit == self.head_sha else Advice()


class OutcomeLabelRow(Base):
    """A label that we put on a source, and so may take off. It is stored before it is added."""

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
