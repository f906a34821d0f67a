"""One pull request: its timeline, and its checks by cause."""

from fastapi import APIRouter, Request, Response
from sqlalchemy import select

from backline.features.ci.reporting import control_advice
from backline.planning.ci.wording import ORIGIN_WORDS, set_name
from backline.store.tables.compat import LineRow, ProposalRow
from backline.web import urls
from backline.web.api import compat, pulls
from backline.web.api.timeline import Number, history, timeline
from backline.web.rendering import render

router = APIRouter()


@router.get(urls.REPOSITORY + "/pulls/{number}")
def pull_request(request: Request, named: urls.RequestedRepository, number: Number) -> Response:
    view, repository = named
    known = history(view, repository, number)
    is_open = known.subject.state == "open"
    its_line = select(LineRow.id).filter_by(repository_id=repository.id, branch=known.subject.base)
    return render(
        request,
        "pull.html",
        repository=repository,
        pull=known.subject,
        is_followed=known.pull is not None,
        is_on_a_line=view.session.scalar(its_line) is not None,
        head=known.head,
        origins=ORIGIN_WORDS,
        set_name=set_name,
        no_result=pulls.NO_RESULT,
        control_advice=control_advice(view.session, known.head) if known.head and is_open else "",
        steps=timeline(known),
        findings=compat.displayed(view, compat.findings(view).where(ProposalRow.number == number)),
    )
