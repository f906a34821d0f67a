"""One line: its findings, backports, candidates, unreleased commits, support and releases."""

from functools import partial

from fastapi import APIRouter, Request, Response
from sqlalchemy import select

from backline.features.candidates.queries import of_line, shortlist
from backline.features.compat.load import LIVE
from backline.planning.backport.facts import UNFINISHED
from backline.store.tables.backport import BackportRow
from backline.store.tables.candidates import RankingRow
from backline.store.tables.ci import SupportRow
from backline.store.tables.compat import LineRow, ProposalRow
from backline.store.tables.core import PullRow
from backline.store.tables.release import ReleaseRow, UnreleasedRow
from backline.web import urls
from backline.web.api import backport, compat, pulls, release
from backline.web.line_status import line_statuses
from backline.web.rendering import absolute, render

router = APIRouter()

SHOWN = 50
SHOWN_RELEASES = 5


@router.get(urls.REPOSITORY + "/lines/{branch:path}")
def line(request: Request, named: urls.RequestedRepository, branch: str) -> Response:
    view, repository = named
    session, key = view.session, (repository.id, branch)
    row = session.scalar(compat.lines(view).where(LineRow.branch == branch))
    unfinished = backport.backports(view).where(
        BackportRow.target == branch, BackportRow.state.in_(UNFINISHED)
    )
    backports = [backport.item(*each) for each in session.execute(unfinished.limit(SHOWN))]
    own_releases = release.releases(view).where(ReleaseRow.branch == branch)
    newest = session.execute(own_releases.limit(SHOWN_RELEASES))
    releases = [release.item(view, *each) for each in newest]
    is_open = (PullRow.base == branch, PullRow.state == "open")
    open_pulls = session.execute(pulls.pulls(view).where(*is_open).limit(SHOWN)).all()
    held = select(ProposalRow.problem).filter_by(repository_id=repository.id, line=branch)
    problem = session.scalar(held.where(ProposalRow.state.in_(LIVE)))
    ranking = session.get(RankingRow, key)
    # Backports and releases may be for a branch that is no line.
    if not (row or backports or releases or open_pulls or problem or ranking):
        raise urls.not_found("line")
    return render(
        request,
        "line.html",
        repository=repository,
        branch=branch,
        line=row,
        problem=problem,
        line_status=line_statuses(view)[repository.id].get(branch),
        findings=compat.displayed(view, compat.findings(view).where(LineRow.branch == branch)),
        pending=session.scalars(compat.pending(view, LineRow.branch == branch).limit(SHOWN)).all(),
        backports=backports,
        open_pulls={pull.number: (pull, head) for pull, _, head in open_pulls},
        pulls=[
            each for each in open_pulls if each[0].number not in {b.pull_number for b in backports}
        ],
        ranking=ranking,
        shortlist=shortlist(of_line(session, *key) if ranking else []),
        shown=SHOWN,
        releases=releases,
        unreleased=session.get(UnreleasedRow, key),
        support=session.get(SupportRow, key),
        absolute=partial(absolute, request),
        is_cut_short=SHOWN in (len(backports), len(open_pulls)),
    )
