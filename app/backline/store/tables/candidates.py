"""The default branch's changes that each line lacks, and what maintainers have said of them."""

from datetime import datetime

from sqlalchemy import Index, and_, exists
from sqlalchemy.orm import Mapped, mapped_column

from backline.store.base import Base, Json, RepositoryId


class RankingRow(Base):
    __tablename__ = "candidate_rankings"

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    branch: Mapped[str] = mapped_column(primary_key=True)
    inputs: Mapped[str]
    """A digest of all that the ranking depends on."""
    reported: Mapped[str | None]
    """A digest of the branches as they were when its follow-ups were last reported."""
    source: Mapped[str]
    """The default branch's commit."""
    asked_at: Mapped[datetime | None]
    """When a command or a release last needed it. That keeps an inactive line ranked."""
    backported: Mapped[int]
    """How many of the default branch's changes the line has taken."""
    unranked: Mapped[int]
    learnt_from: Mapped[int]
    error: Mapped[str | None]
    memory: Mapped[Json] = mapped_column(deferred=True)
    """A cache, which only the version that wrote it reads."""


class CandidateRow(Base):
    __tablename__ = "candidates"
    __table_args__ = (Index(None, "follow_up", "repository_id"),)

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    branch: Mapped[str] = mapped_column(primary_key=True)
    commit: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    """As a command takes it: `#123`, or else the start of its hash."""
    title: Mapped[str]
    pull: Mapped[int | None]
    outcome: Mapped[str]
    files: Mapped[int]
    lines: Mapped[int]
    reasons: Mapped[list[str]]
    follows: Mapped[list[Json]]
    """Each is a `FollowUp`."""
    follow_up: Mapped[str | None]
    """The gravest `Relation` among them."""
    finding: Mapped[str | None]
    """For a follow-up, a sentence that says what it mends."""
    likely: Mapped[bool]
    tier: Mapped[int]
    score: Mapped[float]
    sequence: Mapped[int]
    """Its place in the default branch's history, counted from the fork."""
    since: Mapped[datetime]
    """When it became a candidate, or a follow-up."""


class DismissalRow(Base):
    """It outlasts the candidate's row, which goes if the line is no longer ranked."""

    __tablename__ = "candidate_dismissals"

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    branch: Mapped[str] = mapped_column(primary_key=True)
    commit: Mapped[str] = mapped_column(primary_key=True)
    pull: Mapped[int | None]
    """It still applies if the default branch is rewritten."""
    by: Mapped[str | None]
    """None once it has been undone."""
    comment_id: Mapped[int]
    """The last comment about it. An earlier one that runs late changes nothing."""


class NoticeRow(Base):
    """A follow-up that has been dealt with, and where we have commented on it."""

    __tablename__ = "candidate_notices"

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    branch: Mapped[str] = mapped_column(primary_key=True)
    commit: Mapped[str] = mapped_column(primary_key=True)
    backport: Mapped[str] = mapped_column(primary_key=True)
    name: Mapped[str]
    number: Mapped[int | None]
    """The backport's pull request. None if it had none, or the follow-up predates the App."""


class MergedPullRow(Base):
    """A pull request into the default branch."""

    __tablename__ = "candidate_pulls"

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    merge_commit: Mapped[str]
    labels: Mapped[list[str]]


BEST_FIRST = (CandidateRow.tier, CandidateRow.score.desc(), CandidateRow.sequence.desc())
ITS_DISMISSAL = and_(
    DismissalRow.repository_id == CandidateRow.repository_id,
    DismissalRow.branch == CandidateRow.branch,
    (DismissalRow.commit == CandidateRow.commit) | (DismissalRow.pull == CandidateRow.pull),
    DismissalRow.by.is_not(None),
)
IS_DISMISSED = exists().where(ITS_DISMISSAL)
