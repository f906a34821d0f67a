"""Releases in progress, and what each line has not released yet."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal

from sqlalchemy import ForeignKey, Index
from sqlalchemy.orm import Mapped, mapped_column

from backline.planning.release.facts import Attempt, RegistryPull, Release
from backline.planning.release.gate import Item
from backline.planning.release.machine import TagState
from backline.planning.release.progress import Stage
from backline.store.base import Base, RepositoryId, Serial, TypedJson


class ReleaseState(StrEnum):
    PROPOSED = "proposed"
    """Its pull request, which sets the versions, is not merged yet."""
    CHECKING = "checking"
    REGISTERING = "registering"
    STOPPED = "stopped"
    AWAITING_TAGS = "awaiting-tags"
    DRAFTED = "drafted"
    """A GitHub release waits for a person to publish it."""
    DONE = "done"
    CANCELLED = "cancelled"


BEFORE_THE_GATE = (ReleaseState.PROPOSED, ReleaseState.CHECKING)
UNDER_WAY = (*BEFORE_THE_GATE, ReleaseState.REGISTERING, ReleaseState.STOPPED)
"""A line has at most one such release."""
RELEASED = (ReleaseState.AWAITING_TAGS, ReleaseState.DONE)
"""Users can install it."""
FOLLOWED = (*UNDER_WAY, ReleaseState.AWAITING_TAGS, ReleaseState.DRAFTED)


@dataclass
class WavePackage:
    wave: int
    name: str
    version: str
    stage: Stage = Stage.WAITING
    url: str = ""
    sent_at: datetime | None = None
    """When we last set out to send its command, in this attempt."""


@dataclass
class PipelineStart:
    after: int
    """The id of its last run before we started it, or 0."""
    at: datetime
    is_confirmed: bool
    """The provider has answered."""


@dataclass(frozen=True)
class PipelineRestart:
    """It is to be started again, whatever runs it has."""

    again: Literal[True]


@dataclass(frozen=True)
class UnreleasedCommit:
    commit: str
    title: str
    author: str
    pull: int | None


class ReleaseRow(Base):
    """Only jobs in the repository's main lane write it."""

    __tablename__ = "releases"
    __table_args__ = (Index(None, "repository_id", "branch"),)

    id: Mapped[Serial]
    repository_id: Mapped[RepositoryId]
    branch: Mapped[str]
    state: Mapped[str] = mapped_column(index=True)
    version: Mapped[str]
    """Of the package that the release is named after."""
    tag: Mapped[str | None]
    """Set only where there is no Julia package, so that a GitHub release is drafted."""
    requested_version: Mapped[str | None]
    """From `--version`. Without it, the release is the line's next patch."""
    requested_by: Mapped[str | None]
    """None if the configuration started it."""
    requested_at: Mapped[datetime]
    finished_at: Mapped[datetime | None]
    origin: Mapped[str]
    """What asked for it, so that a repeated job starts no second release."""
    thread: Mapped[int]
    """The pull request or issue that holds its status comment."""
    pull: Mapped[int | None]
    """Its pull request, for as long as that is open."""
    url: Mapped[str | None]
    """Its pull request, or its GitHub release."""
    approved: Mapped[str]
    """The commit that a maintainer asked for, or merged."""
    commit: Mapped[str]
    """It follows the branch until the gate opens, and never after."""
    commit_at: Mapped[datetime]
    gate: Mapped[list[Item]] = mapped_column(TypedJson(list[Item]), default=list)
    pipelines: Mapped[dict[str, PipelineStart | PipelineRestart]] = mapped_column(
        TypedJson(dict[str, PipelineStart | PipelineRestart]), default=dict
    )
    """By name, our start of it on `commit`."""
    waves: Mapped[list[WavePackage]] = mapped_column(
        TypedJson(list[WavePackage], omit_none=True), default=list
    )
    """In order."""
    tags: Mapped[dict[str, TagState]] = mapped_column(TypedJson(dict[str, TagState]), default=dict)
    remarks: Mapped[list[str]] = mapped_column(default=list)
    problem: Mapped[str | None]
    """Why it has stopped or ended, as plain text."""
    problem_url: Mapped[str | None]
    way: Mapped[str | None]
    agreed: Mapped[Release | None] = mapped_column(TypedJson(Release | None))
    """The packages, trees and notes that passed the gate."""
    attempt: Mapped[Attempt | None] = mapped_column(TypedJson(Attempt | None))
    merged_pulls: Mapped[list[RegistryPull]] = mapped_column(
        TypedJson(list[RegistryPull]), default=list
    )
    """Registry pull requests that need not be read again."""


class CheckedBoxRow(Base):
    """Someone with write access has ticked a manual item, for one commit."""

    __tablename__ = "release_ticks"

    release_id: Mapped[int] = mapped_column(
        ForeignKey(ReleaseRow.id, ondelete="CASCADE"), primary_key=True
    )
    commit: Mapped[str] = mapped_column(primary_key=True)
    item: Mapped[str] = mapped_column(primary_key=True)
    login: Mapped[str]
    at: Mapped[datetime]


class UnreleasedRow(Base):
    __tablename__ = "unreleased"

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    branch: Mapped[str] = mapped_column(primary_key=True)
    commit: Mapped[str]
    package: Mapped[str | None] = mapped_column(index=True)
    """The UUID of the line's main package."""
    inputs: Mapped[str]
    """A digest of all that the rest depends on."""
    since: Mapped[str | None]
    """The newest release in the branch's history."""
    next_version: Mapped[str | None]
    """None if there is nothing to release."""
    total: Mapped[int]
    commits: Mapped[list[UnreleasedCommit]] = mapped_column(TypedJson(list[UnreleasedCommit]))
    """The newest of `total`."""
    error: Mapped[str | None]
