"""One finding: its proof, its port and its diff."""

from fastapi import APIRouter, Request, Response

from backline.features.compat.planning import EARLY
from backline.store.tables.compat import FindingRow, LineRow
from backline.web import addresses
from backline.web.picture import Picture
from backline.web.rendering import render
from backline.web.sections import compat

router = APIRouter()


@router.get(addresses.REPOSITORY + "/findings/{branch:path}/{key}")
def finding(request: Request, named: addresses.Named, branch: str, key: str) -> Response:
    view, repository = named
    # An early finding lives on under its plain key once the registration is merged.
    keys = FindingRow.key.in_([key, key.removeprefix(EARLY)])
    found = compat.shown(view, compat.findings(view).where(LineRow.branch == branch, keys))
    if not found:
        line = compat.line_named(view, branch)
        return render(request, "settled.html", 404, repository=repository, branch=line.branch)
    shown = max(found, key=lambda each: each.finding.key == key)
    picture = Picture(branch, shown.finding.model_dump())
    return render(request, "finding.html", repository=repository, shown=shown, picture=picture)
