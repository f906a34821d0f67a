"""Repositories, registries, jobs and activity."""

from datetime import datetime, timedelta

from fastapi import APIRouter
from pydantic import BaseModel
from sqlalchemy import ColumnElement, Select, and_, func, or_, select

from backline.julia.registry.locations import GENERAL_URL
from backline.store.tables.core import (
    ActivityRow,
    JobRow,
    JobState,
    PaceRow,
    RegistryRow,
    RepositoryRow,
)
from backline.web.access import View
from backline.web.paging import FilterText, Listing, Page, matching

router = APIRouter()

OVERDUE = timedelta(minutes=30)
HIDDEN_ERROR = "The operator's log has the cause."


class Repository(BaseModel):
    id: int
    name: str
    state: str
    private: bool
    watched: bool
    default_branch: str | None
    config_error: str | None


class Registry(BaseModel):
    name: str
    state: str | None
    read_at: datetime | None
    error: str | None
    is_overdue: bool
    """It was last read so long ago that registrations may have been missed."""

    @property
    def short_name(self) -> str:
        name = self.name.rstrip("/").removesuffix(".git").rpartition("/")[2]
        return name if name.lower().startswith("registry") else f"Registry {name}"


class Activity(BaseModel):
    repository: str
    at: datetime
    kind: str
    cause: str
    outcome: str | None
    status: str | None
    """Of a command: `done`, `nothing`, `refused`, `conflict` or `failed`. None if not known."""


class Job(BaseModel):
    id: str
    repository: str | None
    kind: str
    state: str
    attempt: int
    due_at: datetime
    finished_at: datetime | None
    error: str | None


def known_registries(view: View) -> list[str]:
    """General, and those that are visible repositories. Any other may be private."""
    registries = view.context.registries
    names = {url: registries.repository_name(url) for url in registries.sources}
    name = func.lower(RepositoryRow.full_name)
    among = select(name).where(*view.conditions, name.in_([*filter(None, names.values())]))
    visible = set(view.session.scalars(among))
    return [url for url in names if view.is_operator or _is_general(url) or names[url] in visible]


def _is_general(url: str) -> bool:
    return url.removesuffix(".git") == GENERAL_URL.removesuffix(".git")


def registries(view: View) -> list[Registry]:
    """The configured registries. One that may be private is shown by number, with no details."""
    rows = {row.url: row for row in view.session.scalars(select(RegistryRow))}
    known, shown = known_registries(view), []
    late = max(OVERDUE, timedelta(seconds=5 * view.context.settings.poll_seconds))
    for number, url in enumerate(view.context.registries.sources, 1):
        row = rows.get(url) or RegistryRow()
        name, state, error = url, row.state, row.error
        if url not in known:
            name, state, error = f"Registry {number}", None, row.error and HIDDEN_ERROR
        is_late = row.read_at is not None and view.context.clock() - row.read_at > late
        shown.append(
            Registry(name=name, state=state, read_at=row.read_at, error=error, is_overdue=is_late)
        )
    return shown


def jobs(view: View) -> Select[JobRow, RepositoryRow]:
    rows = select(JobRow, RepositoryRow).select_from(JobRow).outerjoin(RepositoryRow)
    return rows.where(sees_job(view)).order_by(JobRow.id.desc())


def sees_job(view: View) -> ColumnElement[bool]:
    """The service's own jobs may be about any repository, so only their failures are public."""
    if view.is_narrowed:
        return view.sees(JobRow.repository_id)
    only_failed = [] if view.is_operator else [JobRow.state == JobState.FAILED]
    return or_(view.sees(JobRow.repository_id), and_(JobRow.repository_id.is_(None), *only_failed))


def slowed_accounts(view: View) -> list[tuple[str, datetime]]:
    """The accounts whose background work is paused for GitHub's rate limit, and until when."""
    now = view.context.clock()
    rows = (
        select(func.min(RepositoryRow.full_name), PaceRow.slowed_until)
        .join_from(RepositoryRow, PaceRow, PaceRow.installation_id == RepositoryRow.installation_id)
        .where(*view.conditions, PaceRow.slowed_until > now)
        .group_by(PaceRow.installation_id, PaceRow.slowed_until)
    )
    found = view.session.execute(rows)
    return sorted((name.partition("/")[0], until) for name, until in found if until)


def overdue_jobs(view: View) -> int:
    """Count overdue jobs. More than zero means that no worker runs, or that it cannot keep up."""
    is_late = JobRow.due_at < view.context.clock() - OVERDUE
    late = select(func.count()).where(JobRow.state == JobState.WAITING, is_late, sees_job(view))
    return view.session.scalar(late) or 0


def activity(view: View) -> Select[ActivityRow, RepositoryRow]:
    rows = select(ActivityRow, RepositoryRow).join_from(ActivityRow, RepositoryRow)
    return rows.where(view.sees(ActivityRow.repository_id)).order_by(ActivityRow.id.desc())


def repositories_by_name(view: View) -> Select[RepositoryRow]:
    return view.repositories().order_by(func.lower(RepositoryRow.full_name), RepositoryRow.id)


@router.get("/repositories")
def list_repositories(listing: Listing) -> Page[Repository]:
    def item(row: RepositoryRow) -> Repository:
        return Repository(**vars(row), name=row.full_name, watched=row.location is not None)

    return listing.paginate(repositories_by_name(listing.view), item)


@router.get("/registries")
def list_registries(listing: Listing) -> Page[Registry]:
    return listing.paginate_list(registries(listing.visitor))


@router.get("/activity")
def list_activity(listing: Listing, kind: FilterText = None) -> Page[Activity]:
    def item(row: ActivityRow, repository: RepositoryRow) -> Activity:
        return Activity(**vars(row), repository=repository.full_name)

    rows = activity(listing.view)
    return listing.paginate(rows.where(*matching((ActivityRow.kind, kind))), item)


@router.get("/jobs")
def list_jobs(listing: Listing, state: FilterText = None) -> Page[Job]:
    def item(row: JobRow, repository: RepositoryRow | None) -> Job:
        error = row.error if repository or listing.visitor.is_operator else HIDDEN_ERROR
        name = repository.full_name if repository else None
        return Job.model_validate(vars(row) | {"repository": name, "error": error})

    rows = jobs(listing.view)
    return listing.paginate(rows.where(*matching((JobRow.state, state))), item)
