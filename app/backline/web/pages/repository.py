"""One repository: its lines by their upstreams."""

from fastapi import APIRouter, Request, Response

from backline.store.tables.compat import PlanRow
from backline.web import addresses
from backline.web.grid import grid
from backline.web.line_status import standings
from backline.web.open_items import Topic
from backline.web.paging import PageNumber, part
from backline.web.rendering import render
from backline.web.sections import attention, compat, core, pulls, release

router = APIRouter()

MATTERS_PER_TOPIC = dict.fromkeys(Topic, 4)
PULLS_PER_PAGE = 10
RECENT_ACTIVITY = 6


@router.get(addresses.REPOSITORY)
def repository(request: Request, named: addresses.Named, page: PageNumber = 1) -> Response:
    view, row = named
    standing = standings(view)[row.id]
    lines = [line for line in view.session.scalars(compat.lines(view)) if line.branch in standing]
    findings = compat.shown(view, compat.findings(view))
    return render(
        request,
        "repository.html",
        repository=row,
        plan=view.session.get(PlanRow, row.id),
        groups=attention.groups(view, MATTERS_PER_TOPIC),
        standings=standing,
        live=grid([line for line in lines if not standing[line.branch].is_folded], findings),
        retired=grid([line for line in lines if standing[line.branch].is_folded], findings),
        unreleased=release.unreleased_by_line(view),
        pulls=part(view, pulls.pulls(view), page, PULLS_PER_PAGE),
        activity=view.session.execute(core.activity(view).limit(RECENT_ACTIVITY)).all(),
    )
