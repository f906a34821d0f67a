"""One finding: its proof, its port and its diff."""

from fastapi import APIRouter, Request, Response

from backline.features.compat.load import PENDING_PREFIX
from backline.store.tables.compat import FindingRow, LineRow
from backline.web import urls
from backline.web.api import compat
from backline.web.proof_diagram import ProofDiagram
from backline.web.rendering import render

router = APIRouter()


@router.get(urls.REPOSITORY + "/findings/{branch:path}/{key}")
def finding(request: Request, named: urls.RequestedRepository, branch: str, key: str) -> Response:
    view, repository = named
    # An early finding lives on under its plain key once the registration is merged.
    keys = FindingRow.key.in_([key, key.removeprefix(PENDING_PREFIX)])
    found = compat.displayed(view, compat.findings(view).where(LineRow.branch == branch, keys))
    if not found:
        line = compat.line_named(view, branch)
        return render(request, "settled.html", 404, repository=repository, branch=line.branch)
    shown = max(found, key=lambda each: each.finding.key == key)
    picture = ProofDiagram(branch, shown.finding.model_dump())
    return render(request, "finding.html", repository=repository, shown=shown, picture=picture)
