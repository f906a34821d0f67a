"""An SVG badge for each line."""

from fastapi import APIRouter, Response
from sqlalchemy import select

from backline.planning.ci.support_table import badge
from backline.store.tables.ci import SupportRow
from backline.store.tables.core import RepositoryState
from backline.web import urls
from backline.web.api import core
from backline.web.line_status import LineStatus, line_statuses
from backline.web.paging import FilterText

router = APIRouter(tags=["badges and feeds"])

_GREEN, _AMBER, _RED, _GREY = "#2e7d32", "#9a6700", "#c62828", "#555"
_MESSAGES = {
    "stale": ("not up to date", _GREY),
    "stopped": ("cannot be read", _RED),
    "needed": ("update needed", _AMBER),
    "blocked": ("blocked upstream", "#6f42b5"),
    "inconsistent": ("packages disagree", _RED),
    "open": ("update in review", "#2456c4"),
    "uninstallable": ("does not install", _RED),
    "old-julia": ("old Julia only", _AMBER),
    "declined": ("update declined", _AMBER),
    "expected": ("update expected", _GREY),
    "optional": ("nothing needed", _GREEN),
    "unchecked": ("active", _GREY),
    "current": ("current", _GREEN),
}
_UNREMARKABLE_IF_RETIRED = ("uninstallable", "old-julia", "optional", "unchecked", "current")


class SvgResponse(Response):
    media_type = "image/svg+xml"


@router.get(urls.REPOSITORY + "/badges/{branch:path}.svg", response_class=SvgResponse)
def line_badge(
    named: urls.RequestedRepository, branch: str, axis: FilterText = None
) -> SvgResponse:
    """How the line stands; or with `axis`, such as `Julia`, what it is tested on."""
    view, repository = named
    if axis:
        own = select(SupportRow.badges).filter_by(repository_id=repository.id, branch=branch)
        badges = {each.axis.lower(): each.svg for each in view.session.scalar(own) or ()}
        if (svg := badges.get(axis.lower())) is None:
            raise urls.not_found("support table")
    elif line := line_statuses(view)[repository.id].get(branch):
        is_late = any(registry.is_overdue for registry in core.registries(view))
        svg = badge(branch, *_message(line, is_registry_overdue=is_late))
    else:
        raise urls.not_found("line")
    if repository.state != RepositoryState.ACTIVE:
        svg = badge(f"{branch} {axis or ''}", repository.state, _GREY)
    return SvgResponse(svg)


def _message(line: LineStatus, *, is_registry_overdue: bool) -> tuple[str, str]:
    """Green only if the line is being checked, and installs on each current Julia it claims."""
    if not line.active and line.status in _UNREMARKABLE_IF_RETIRED:
        return "retired", _GREY
    message, colour = _MESSAGES[line.status]
    if colour == _GREEN and is_registry_overdue:
        return _MESSAGES["stale"]
    failing = [julia for julia, resolves in line.current_julias.items() if not resolves]
    if colour == _GREEN and failing:
        return f"not on Julia {', '.join(failing)}", _AMBER
    return message, colour
