"""What Backline did about each registration and command, and the jobs that failed."""

from itertools import groupby

from fastapi import APIRouter, Request, Response
from sqlalchemy import func

from backline.store.tables.core import ActivityRow, JobRow, JobState, RepositoryRow
from backline.web.access import Visitor
from backline.web.api import core
from backline.web.paging import FilterText, PageNumber, fetch_slice
from backline.web.rendering import render

router = APIRouter()

PER_PAGE = 50
FAILED_JOBS = 5


@router.get("/activity")
def activity(
    request: Request,
    view: Visitor,
    q: FilterText = None,
    kind: FilterText = None,
    repository: FilterText = None,
    page: PageNumber = 1,
) -> Response:
    view = view.filter_by_name(repository)
    rows = core.activity(view).where(*([ActivityRow.kind == kind] if kind else []))
    text = (
        RepositoryRow.full_name + " " + ActivityRow.cause + func.coalesce(ActivityRow.outcome, "")
    )
    for word in (q or "").lower().split()[:8]:
        rows = rows.where(func.lower(text).contains(word, autoescape=True))
    found = fetch_slice(view, rows, page, PER_PAGE)
    failed = core.jobs(view).where(JobRow.state == JobState.FAILED)
    return render(
        request,
        "activity.html",
        part=found,
        days=[(day, list(own)) for day, own in groupby(found.rows, lambda row: row[0].at.date())],
        failed=fetch_slice(view, failed, 1, FAILED_JOBS),
        withheld=None if view.is_operator else core.HIDDEN_ERROR,
        q=q or "",
        kind=kind or "",
        name=repository,
    )
