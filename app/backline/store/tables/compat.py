"""Lines, their findings, compat pull requests, and pending registrations."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import ForeignKey, Index, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column

from backline.planning.compat.proposal import CompatRequest, ProposedFinding
from backline.store.base import Base, FilledJson, Json, RepositoryId, Serial, TypedJson


def _added_to_lines() -> Json:
    flags = {"dormant": False, "maintained": False}
    return {"tag": None, **flags, "dependents": 0, "packages": None, "warnings": []}


def _added_to_findings() -> Json:
    return {"package": None, "also": [], "impact": [], "priority": None}


class PlanRow(Base):
    __tablename__ = "plans"

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    first_planned_at: Mapped[datetime | None]
    planned_at: Mapped[datetime | None]
    inputs: Mapped[str | None]
    """A digest of all that the plan depends on, except the registries' contents."""
    error: Mapped[str | None]


class LineRow(Base):
    __tablename__ = "lines"
    __table_args__ = (UniqueConstraint("repository_id", "branch"),)

    id: Mapped[Serial]
    repository_id: Mapped[RepositoryId]
    branch: Mapped[str]
    position: Mapped[int]
    """0 for the newest line."""
    commit: Mapped[str]
    package: Mapped[str | None]
    version: Mapped[str | None]
    active: Mapped[bool]
    dormant: Mapped[bool] = mapped_column(default=False, server_default=false())
    tag: Mapped[str | None]
    """Set if the line has only this tag. `branch` is then the one that would be created."""
    error: Mapped[str | None]
    details: Mapped[Json] = mapped_column(FilledJson(_added_to_lines))
    """The line as `backline plan --json` gives it, without its findings."""
    stale: Mapped[bool] = mapped_column(default=False)
    """A registry entry that it depends on has changed since it was planned."""

    @property
    def folded_as(self) -> str:
        """The heading under which it is listed when nothing about it is urgent."""
        return "dormant" if self.dormant else "tag-only" if self.tag else "retired"


class ClosureRow(Base):
    """The reverse index: which lines a package's registrations can affect."""

    __tablename__ = "line_closures"

    line_id: Mapped[int] = mapped_column(
        ForeignKey(LineRow.id, ondelete="CASCADE"), primary_key=True
    )
    uuid: Mapped[str] = mapped_column(primary_key=True, index=True)


class FindingRow(Base):
    __tablename__ = "findings"
    __table_args__ = (UniqueConstraint("line_id", "key"),)

    id: Mapped[Serial]
    line_id: Mapped[int] = mapped_column(ForeignKey(LineRow.id, ondelete="CASCADE"))
    key: Mapped[str]
    kind: Mapped[str]
    state: Mapped[str] = mapped_column(index=True)
    upstream: Mapped[str | None]
    version: Mapped[str | None]
    details: Mapped[Json] = mapped_column(FilledJson(_added_to_findings))
    """The finding as `backline plan --json` gives it."""
    since: Mapped[datetime]
    """When it entered this state."""
    is_news: Mapped[bool]
    """It entered this state after the repository's first plan."""
    score: Mapped[float | None] = mapped_column(index=True)
    """Its rank among all findings, where higher is better. None if it is not worth doing."""


class ProposalState(StrEnum):
    WANTED = "wanted"
    """No pull request exists yet."""
    OPEN = "open"
    MERGED = "merged"
    DECLINED = "declined"
    """A person closed it."""
    WITHDRAWN = "withdrawn"
    """We closed it."""


class ProposalRow(Base):
    """One compat pull request, from before its branch is pushed until after it is closed."""

    __tablename__ = "compat_proposals"
    __table_args__ = (Index(None, "repository_id", "line"),)

    id: Mapped[Serial]
    repository_id: Mapped[RepositoryId]
    line: Mapped[str]
    state: Mapped[str]
    number: Mapped[int | None]
    head: Mapped[str | None]
    asks: Mapped[list[CompatRequest]] = mapped_column(TypedJson(list[CompatRequest]))
    """What commands have asked for."""
    subjects: Mapped[list[ProposedFinding]] = mapped_column(TypedJson(list[ProposedFinding]))
    """The findings that it covers."""
    pushed: Mapped[list[str]]
    """The last heads that we made. Any other head is a person's."""
    wording: Mapped[str | None]
    """Digests of the title and the body that we last wrote."""
    decorated: Mapped[bool] = mapped_column(default=False)
    """Labels and reviewers have been set."""
    closing: Mapped[bool] = mapped_column(default=False)
    """We have set out to close it, so finding it closed does not mean that a person did."""
    kept: Mapped[bool] = mapped_column(default=False)
    """A person reopened it after we closed it."""
    problem: Mapped[str | None]
    """Why it is not as it should be: a refused push, the cap, a person's commits."""


class PendingRow(Base):
    """A registration whose pull request is open. Kept only if some line can install the package."""

    __tablename__ = "pending_registrations"

    registry_url: Mapped[str] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    uuid: Mapped[str] = mapped_column(index=True)
    name: Mapped[str]
    version: Mapped[str]
    head_sha: Mapped[str]
    url: Mapped[str]
    seen_at: Mapped[datetime]


class PendingPageRow(Base):
    """A page of a registry's open pull requests, kept so that it can be asked for conditionally."""

    __tablename__ = "pending_pages"

    registry_url: Mapped[str] = mapped_column(primary_key=True)
    page: Mapped[int] = mapped_column(primary_key=True)
    etag: Mapped[str | None]
    has_next: Mapped[bool]
    registrations: Mapped[list[Json]]


class BumpCheckRow(Base):
    """An open pull request that has been examined for changes to `[compat]`."""

    __tablename__ = "bump_checks"

    repository_id: Mapped[RepositoryId] = mapped_column(primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    head_sha: Mapped[str]
    changes_bounds: Mapped[bool]
