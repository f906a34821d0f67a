"""Lines, findings and pending registrations."""

import shlex
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel
from sqlalchemy import ScalarSelect, Select, Text, and_, case, cast, func, literal, or_, select

from backline.features.compat.load import PENDING_PREFIX
from backline.planning.compat.findings import Kind, Priority, State, command_for
from backline.store.tables.compat import (
    ClosureRow,
    FindingRow,
    LineRow,
    PendingRow,
    ProposalRow,
    ProposalState,
)
from backline.store.tables.core import RepositoryRow, RepositoryState
from backline.web import urls
from backline.web.access import View
from backline.web.api import core
from backline.web.paging import FilterText, Listing, Page, matching

router = APIRouter()

IS_EARLY = FindingRow.key.startswith(PENDING_PREFIX)
IS_PRESSING = and_(
    FindingRow.state.in_([State.NEEDED, State.BLOCKED]),
    LineRow.tag.is_(None),
    or_(
        FindingRow.state == State.NEEDED,
        FindingRow.kind == Kind.STRANDED,
        and_(FindingRow.kind == Kind.INCONSISTENT, LineRow.active),
    ),
)
_ORDER = (func.lower(RepositoryRow.full_name), RepositoryRow.id, LineRow.position)
_URGENCY = case({State.NEEDED.value: 0, State.BLOCKED.value: 1}, value=FindingRow.state, else_=2)


class Line(BaseModel):
    repository: str
    branch: str
    commit: str
    package: str | None
    version: str | None
    active: bool
    dormant: bool = False
    maintained: bool = False
    tag: str | None = None
    """Set if it has only this tag. `branch` is then the one that a command would create."""
    dependents: int = 0
    """How many live packages admit this line and no higher one."""
    activity: str
    resolves: dict[str, bool]
    upstreams: list[str] = []
    notes: list[str]
    error: str | None
    page: str
    badge: str


class Finding(BaseModel):
    repository: str
    branch: str
    key: str
    """Identifies it within its line."""
    kind: Kind
    state: State
    package: str | None = None
    """The package of the line that it is about."""
    impact: list[str] = []
    """What it means for that package's users."""
    upstream: str | None
    version: str | None
    summary: str
    explanation: list[str]
    blockers: list[str]
    holdups: list[dict[str, str]] = []
    edits: list[dict[str, str]]
    julia: list[str]
    installs: dict[str, str]
    proof: dict[str, Any] | None
    port: dict[str, Any] | None = None
    waiting: list[str] = []
    follow_ups: list[dict[str, Any]] = []
    pending: list[dict[str, Any]] = []
    """If there are any, it will hold once these registrations are merged."""
    priority: Priority | None = None
    """Its `score` and the `reason` for it. Null if nothing speaks for acting on it."""
    since: datetime
    command: str | None
    """The comment that asks for it."""
    page: str


class PendingRegistration(BaseModel):
    name: str
    version: str
    number: int
    url: str
    seen_at: datetime


@dataclass(frozen=True)
class DisplayedFinding:
    finding: Finding
    repository: RepositoryRow
    is_news: bool
    proposal: ProposalRow | None

    @property
    def status(self) -> str:
        """Its state, unless a pull request or a pending registration says more."""
        if self.proposal:
            return self.proposal.state
        return "expected" if self.finding.pending else self.finding.state.value

    @property
    def is_pressing(self) -> bool:
        if self.status == State.BLOCKED:
            return self.finding.kind in (Kind.STRANDED, Kind.INCONSISTENT)
        return self.status not in (State.OPTIONAL, ProposalState.DECLINED)

    @property
    def local_command(self) -> str:
        """Makes the change in a clone, for a repository that has no App to ask."""
        it = self.finding
        if it.upstream:
            wanted, subject = (
                ["--upstream", f"{it.upstream}@{it.version}"],
                f"{it.upstream}-{it.version}",
            )
        else:
            wanted, subject = ["--julia", it.julia[-1]], f"julia-{it.julia[-1]}"
        words = ["--branch", it.branch, *wanted, "--into", f"bump-{it.branch}-{subject}"]
        return f"backline bump . {shlex.join(words)}"


def lines(view: View) -> Select[LineRow, RepositoryRow]:
    rows = select(LineRow, RepositoryRow).join_from(LineRow, RepositoryRow)
    return rows.where(*view.conditions).order_by(*_ORDER)


def line_named(view: View, branch: str) -> LineRow:
    line: LineRow | None = view.session.scalar(lines(view).where(LineRow.branch == branch))
    if line is None:
        raise urls.not_found("line")
    return line


def findings(view: View) -> Select[FindingRow, LineRow, RepositoryRow]:
    return (
        select(FindingRow, LineRow, RepositoryRow)
        .join_from(FindingRow, LineRow)
        .join(RepositoryRow)
        .where(*view.conditions, LineRow.error.is_(None))
        .order_by(_URGENCY, *_ORDER, FindingRow.key)
    )


def _covering_proposal() -> ScalarSelect[int]:
    quoted_key = literal('"') + func.replace(FindingRow.key, PENDING_PREFIX, "", type_=Text) + '"'
    return (
        select(func.max(ProposalRow.id))
        .where(
            ProposalRow.repository_id == LineRow.repository_id,
            ProposalRow.line == LineRow.branch,
            ProposalRow.state.in_([ProposalState.OPEN, ProposalState.DECLINED]),
            cast(ProposalRow.subjects, Text).contains(quoted_key),
        )
        .correlate(LineRow, FindingRow)
        .scalar_subquery()
    )


COVERING_PROPOSAL = _covering_proposal()
"""The id of the newest pull request, open or declined, that covers a finding."""


def ranked(view: View) -> Select[FindingRow, LineRow, RepositoryRow]:
    """What is worth doing and has no pull request, open or declined. Best first."""
    is_live = RepositoryRow.state == RepositoryState.ACTIVE
    rows = findings(view).where(FindingRow.score.is_not(None), ~IS_EARLY, is_live)
    rows = rows.where(COVERING_PROPOSAL.is_(None)).order_by(None)
    return rows.order_by(FindingRow.score.desc(), *_ORDER, FindingRow.key)


def worth_doing(view: View, limit: int) -> list[DisplayedFinding]:
    """The best of the optional findings. A page lists the others as needing a person or waiting."""
    rows = ranked(view).where(FindingRow.state == State.OPTIONAL).limit(limit)
    return [
        DisplayedFinding(_finding(row, line, repository), repository, row.is_news, None)
        for row, line, repository in view.session.execute(rows)
    ]


def displayed(
    view: View, rows: Select[FindingRow, LineRow, RepositoryRow]
) -> list[DisplayedFinding]:
    covered = rows.add_columns(ProposalRow).outerjoin(
        ProposalRow, ProposalRow.id == COVERING_PROPOSAL
    )
    return [
        DisplayedFinding(_finding(row, line, repository), repository, row.is_news, proposal)
        for row, line, repository, proposal in view.session.execute(covered)
    ]


def pending(view: View, *of_lines: Any) -> Select[PendingRow]:
    """Pending registrations that a visible line depends on. Others would reveal private lines."""
    concerned = select(ClosureRow.uuid).join(LineRow)
    concerned = concerned.where(
        ClosureRow.uuid == PendingRow.uuid, view.sees(LineRow.repository_id), *of_lines
    )
    return (
        select(PendingRow)
        .where(concerned.exists(), PendingRow.registry_url.in_(core.known_registries(view)))
        .order_by(PendingRow.number.desc(), PendingRow.registry_url)
    )


def _finding(row: FindingRow, line: LineRow, repository: RepositoryRow) -> Finding:
    return Finding(
        **row.details,
        key=row.key,
        repository=repository.full_name,
        branch=line.branch,
        since=row.since,
        command=command_for(line.branch, row.details),
        page=urls.finding(repository, line.branch, row.key),
    )


@router.get("/lines")
def list_lines(
    listing: Listing,
    branch: FilterText = None,
    active: bool | None = None,
    dormant: bool | None = None,
) -> Page[Line]:
    def item(row: LineRow, repository: RepositoryRow) -> Line:
        return Line(
            **row.details,
            repository=repository.full_name,
            page=urls.line(repository, row.branch),
            badge=urls.badge(repository, row.branch),
        )

    wanted = matching(
        (LineRow.branch, branch), (LineRow.active, active), (LineRow.dormant, dormant)
    )
    return listing.paginate(lines(listing.view).where(*wanted), item)


@router.get("/findings")
def list_findings(
    listing: Listing,
    branch: FilterText = None,
    state: State | None = None,
    kind: Kind | None = None,
    upstream: FilterText = None,
    pending: bool | None = None,
) -> Page[Finding]:
    columns = (LineRow.branch, FindingRow.state, FindingRow.kind, FindingRow.upstream, IS_EARLY)
    wanted = matching(*zip(columns, (branch, state, kind, upstream, pending), strict=True))
    return listing.paginate(findings(listing.view).where(*wanted), _finding)


@router.get("/next", summary="The findings most worth acting on, best first")
def list_next(listing: Listing) -> Page[Finding]:
    return listing.paginate(ranked(listing.view), _finding)


@router.get("/pending-registrations")
def list_pending_registrations(listing: Listing) -> Page[PendingRegistration]:
    return listing.paginate(pending(listing.view), lambda row: PendingRegistration(**vars(row)))
