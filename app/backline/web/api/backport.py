"""Backports: one item for each source pull request and target."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel
from sqlalchemy import Select, and_, desc, select

from backline.planning.backport.facts import UNFINISHED
from backline.planning.backport.results import PickWarning
from backline.store.tables.backport import BackportRow, BranchRow, SourceRow
from backline.store.tables.core import PullRow, RepositoryRow
from backline.web import next_steps
from backline.web.access import View
from backline.web.paging import FilterText, Listing, Page, matching

router = APIRouter()

Rows = Select[BackportRow, SourceRow, RepositoryRow, BranchRow, PullRow]


class Backport(BaseModel):
    repository: str
    number: int
    """The source pull request, whose `title` and `url` these are."""
    title: str
    url: str
    target: str
    state: str
    asked_by: str
    outcome: str | None
    """Of the last pick: `clean`, `reconciled`, `already` or `conflict`."""
    conflicts: list[str]
    prerequisites: list[str]
    """`#123`, or a commit."""
    warnings: list[PickWarning]
    via: str | None
    """The commit of another line's backport, if that was picked in place of the source."""
    problem: str | None
    pull_number: int | None
    pull_url: str | None
    landed: str | None
    released_in: str | None
    updated_at: datetime
    draft: bool
    """Its pull request is an open draft."""
    next_step: str | None
    """What a person should do, as Markdown."""
    thread: int | None
    """Where to do it."""


def backports(view: View) -> Rows:
    """Unfinished ones first, then the newest."""
    its_source = and_(
        SourceRow.repository_id == BackportRow.repository_id, SourceRow.number == BackportRow.number
    )
    its_pull = and_(
        PullRow.repository_id == BackportRow.repository_id,
        PullRow.number == BackportRow.pull_number,
    )
    return (
        select(BackportRow, SourceRow, RepositoryRow, BranchRow, PullRow)
        .join_from(BackportRow, SourceRow, its_source)
        .join(RepositoryRow, RepositoryRow.id == BackportRow.repository_id)
        .outerjoin(BranchRow, BranchRow.id == BackportRow.branch_id)
        .outerjoin(PullRow, its_pull)
        .where(view.sees(BackportRow.repository_id))
        .order_by(BackportRow.state.not_in(UNFINISHED), BackportRow.updated_at.desc())
        .order_by(BackportRow.repository_id, BackportRow.number.desc(), BackportRow.target)
    )


def item(
    row: BackportRow,
    source: SourceRow,
    repository: RepositoryRow,
    branch: BranchRow | None,
    pull: PullRow | None,
) -> Backport:
    pulls = source.url.rpartition("/")[0]
    return Backport(
        **vars(row),
        **next_steps.fields_of(next_steps.for_backport(row, branch, pull)),
        draft=pull is not None and pull.state == "open" and pull.draft,
        repository=repository.full_name,
        title=source.title,
        url=source.url,
        outcome=row.report.outcome,
        conflicts=list(row.report.conflicts),
        prerequisites=[each.name for each in row.report.prerequisites],
        warnings=list(row.report.warnings),
        via=row.report.via.commit if row.report.via else None,
        pull_url=f"{pulls}/{row.pull_number}" if row.pull_number else None,
    )


@router.get("/backports", summary="Backports, the last to change first")
def list_backports(
    listing: Listing, target: FilterText = None, state: FilterText = None
) -> Page[Backport]:
    chosen = matching((BackportRow.target, target), (BackportRow.state, state))
    view, row = listing.view, BackportRow
    indexed = (row.updated_at, row.repository_id, row.number, row.target)
    rows = backports(view).where(*chosen).order_by(None).order_by(*map(desc, indexed))
    return listing.paginate(rows, item, view.count(row.repository_id).where(*chosen))
