"""A repository's page: its findings, as a grid of upstreams by lines."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from fastapi import APIRouter, Request, Response

from backline.planning.compat.findings import Kind
from backline.store.tables.compat import LineRow, PlanRow
from backline.web import urls
from backline.web.api import attention, compat, core, pulls, release
from backline.web.api.compat import DisplayedFinding
from backline.web.line_status import line_statuses
from backline.web.open_items import Topic
from backline.web.paging import PageNumber, fetch_slice
from backline.web.rendering import render

_JULIA = "Julia"
_URGENCY = ("needed", "open", "expected", "blocked", "declined", "optional")

router = APIRouter()

ITEMS_PER_TOPIC = dict.fromkeys(Topic, 4)
STEPS_SHOWN = 3
PULLS_PER_PAGE = 10
RECENT_ACTIVITY = 6


@dataclass(frozen=True)
class Cell:
    findings: list[DisplayedFinding]
    is_checked: bool
    """The line was checked against this upstream, so no findings means that it is up to date."""


@dataclass(frozen=True)
class Grid:
    lines: Sequence[LineRow]
    rows: dict[str, list[Cell]]
    """The most pressing first."""
    current: list[str]
    """Upstreams on which none of these lines has a finding."""


def grid(lines: Sequence[LineRow], findings: Sequence[DisplayedFinding]) -> Grid:
    used = {line.branch: _checked(line) for line in lines}
    cells: dict[str, dict[str, list[DisplayedFinding]]] = defaultdict(lambda: defaultdict(list))
    for each in sorted(findings, key=_urgency):
        if each.finding.branch in used:
            cells[_subject(each)][each.finding.branch].append(each)
    rows = {
        name: [Cell(own[branch], name in upstreams) for branch, upstreams in used.items()]
        for name, own in cells.items()
    }
    return Grid(lines, rows, sorted(set().union(*used.values()) - {*rows, _JULIA}, key=str.lower))


def _checked(line: LineRow) -> set[str]:
    """Newer series are looked for only on an active line that can be installed at all."""
    if line.error or not any(line.details["resolves"].values()):
        return set()
    return {_JULIA, *(line.details.get("upstreams", ()) if line.active else ())}


def _subject(shown: DisplayedFinding) -> str:
    finding = shown.finding
    return finding.upstream or ("Siblings" if finding.kind is Kind.INCONSISTENT else _JULIA)


def _urgency(shown: DisplayedFinding) -> tuple[int, str]:
    return _URGENCY.index(shown.status), _subject(shown).lower()


@router.get(urls.REPOSITORY)
def repository(request: Request, named: urls.RequestedRepository, page: PageNumber = 1) -> Response:
    view, row = named
    line_status = line_statuses(view)[row.id]
    lines = [
        line for line in view.session.scalars(compat.lines(view)) if line.branch in line_status
    ]
    collapsed = [line for line in lines if line_status[line.branch].is_collapsed]
    findings = compat.displayed(view, compat.findings(view))
    return render(
        request,
        "repository.html",
        repository=row,
        plan=view.session.get(PlanRow, row.id),
        groups=attention.groups(view, ITEMS_PER_TOPIC),
        line_statuses=line_status,
        live=grid([line for line in lines if line not in collapsed], findings),
        folded={
            kind: grid(own, findings)
            for kind in ("tag-only", "retired", "dormant")
            if (own := [line for line in collapsed if line.folded_as == kind])
        },
        worth_doing=compat.worth_doing(view, STEPS_SHOWN),
        unreleased=release.unreleased_by_line(view),
        pulls=fetch_slice(view, pulls.pulls(view), page, PULLS_PER_PAGE),
        activity=view.session.execute(core.activity(view).limit(RECENT_ACTIVITY)).all(),
    )
