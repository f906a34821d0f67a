"""Each release's progress by wave, and each line's unreleased commits."""

from datetime import datetime
from functools import partial
from itertools import groupby

from fastapi import APIRouter
from pydantic import BaseModel
from sqlalchemy import Select, select

from backline.store.tables.core import RepositoryRow
from backline.store.tables.release import FOLLOWED, ReleaseRow, UnreleasedRow
from backline.web import next_steps, urls
from backline.web.access import View
from backline.web.paging import FilterText, Listing, Page, matching

router = APIRouter()


class GateItem(BaseModel):
    key: str
    title: str
    state: str
    """`passed`, `failed` or `pending`."""
    evidence: list[str]
    caveats: list[str] = []
    """What could not be checked, or is allowed but worth knowing."""


class PackageProgress(BaseModel):
    name: str
    version: str
    stage: str
    """`waiting`, `asked`, `posted`, `in-review`, `merged`, `registered` or `failed`."""
    url: str


class Release(BaseModel):
    repository: str
    branch: str
    version: str
    tag: str | None
    state: str
    """`proposed`, `checking`, `registering`, `stopped`, `awaiting-tags`, `drafted`, `done` or
    `cancelled`."""
    commit: str
    way: str | None
    requested_by: str | None
    requested_at: datetime
    finished_at: datetime | None
    thread: int
    url: str | None
    problem: str | None
    problem_url: str | None
    gate: list[GateItem]
    waves: list[list[PackageProgress]]
    tags: dict[str, str]
    """Each is `present`, `awaited`, `missing` or `elsewhere`."""
    status: str
    """`state`, or else `stopped`, `gate failed` or `untagged` if it is in that trouble."""
    next_step: str | None
    """What a person should do, as Markdown."""


class UnreleasedCommit(BaseModel):
    commit: str
    title: str
    author: str
    """Empty if it is not known who wrote it."""
    pull: int | None


class Unreleased(BaseModel):
    repository: str
    branch: str
    commit: str
    since: str | None
    next_version: str | None
    total: int
    commits: list[UnreleasedCommit]
    """The newest first; at most 100."""
    error: str | None


def releases(view: View) -> Select[ReleaseRow, RepositoryRow]:
    """Unfinished ones first, then the newest."""
    return (
        select(ReleaseRow, RepositoryRow)
        .join_from(ReleaseRow, RepositoryRow)
        .where(view.sees(ReleaseRow.repository_id))
        .order_by(ReleaseRow.state.not_in(FOLLOWED), ReleaseRow.id.desc())
    )


def unreleased(view: View) -> Select[UnreleasedRow, RepositoryRow]:
    return (
        select(UnreleasedRow, RepositoryRow)
        .join_from(UnreleasedRow, RepositoryRow)
        .where(view.sees(UnreleasedRow.repository_id))
        .order_by(RepositoryRow.full_name, UnreleasedRow.repository_id, UnreleasedRow.branch)
    )


def unreleased_by_line(view: View) -> dict[tuple[int, str], Unreleased]:
    """By repository id and branch. One query."""
    rows = view.session.execute(unreleased(view))
    return {(row.repository_id, row.branch): _unreleased(row, owner) for row, owner in rows}


def next_step(view: View, row: ReleaseRow, repository: RepositoryRow) -> next_steps.NextStep | None:
    url = urls.on_github(view.context.settings.github_url, repository)
    return next_steps.for_release(row, url or "")


def item(view: View, row: ReleaseRow, repository: RepositoryRow) -> Release:
    waves = [list(wave) for _, wave in groupby(row.waves, lambda package: package.wave)]
    step = next_step(view, row, repository)
    shown = {"status": next_steps.release_status(row), "next_step": step and step.markdown}
    about = {"repository": repository.full_name, "waves": waves}
    return Release.model_validate(vars(row) | about | shown, from_attributes=True)


def _unreleased(row: UnreleasedRow, repository: RepositoryRow) -> Unreleased:
    about = {"repository": repository.full_name}
    return Unreleased.model_validate(vars(row) | about, from_attributes=True)


@router.get("/releases")
def list_releases(
    listing: Listing, state: FilterText = None, branch: FilterText = None
) -> Page[Release]:
    wanted = matching((ReleaseRow.state, state), (ReleaseRow.branch, branch))
    return listing.paginate(releases(listing.view).where(*wanted), partial(item, listing.visitor))


@router.get("/unreleased")
def list_unreleased(listing: Listing, branch: FilterText = None) -> Page[Unreleased]:
    rows = unreleased(listing.view)
    return listing.paginate(rows.where(*matching((UnreleasedRow.branch, branch))), _unreleased)
