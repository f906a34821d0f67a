"""All that is known of one pull request: a followed one, or the source of backports."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Path
from sqlalchemy import or_, select

from backline.store.tables.backport import BackportRow, SourceRow
from backline.store.tables.ci import HeadRow
from backline.store.tables.compat import ProposalRow
from backline.store.tables.core import ActivityRow, CommandRow, PullRow, RepositoryRow
from backline.store.tables.release import ReleaseRow, UnreleasedRow
from backline.web import addresses
from backline.web.access import View
from backline.web.sections import backport, core, pulls, release
from backline.web.timeline import NOT_KNOWN, Backport, History, Step, timeline

router = APIRouter()

SHOWN = 50

Number = Annotated[int, Path(gt=0, lt=2**31)]


def history(view: View, repository: RepositoryRow, number: int) -> History:
    """`view` is of that repository alone."""
    session, key = view.session, (repository.id, number)
    pull, source = session.get(PullRow, key), session.get(SourceRow, key)
    if (subject := pull or source) is None:
        raise addresses.missing("pull request")
    is_related = or_(BackportRow.number == number, BackportRow.pull_number == number)
    related = session.execute(backport.backports(view).where(is_related).limit(SHOWN))
    backports = [Backport(row, its, branch, carrier) for row, its, _, branch, carrier in related]
    proposals = select(ProposalRow).filter_by(repository_id=repository.id, number=number)
    lines = {subject.base, *(each.row.target for each in backports)}
    return History(
        subject,
        pull,
        source,
        backports,
        _commands(view, {number, *(each.row.number for each in backports)}),
        session.scalar(proposals.order_by(ProposalRow.id.desc())),
        session.get(HeadRow, (repository.id, subject.head_sha)),
        session.scalars(release.releases(view).where(ReleaseRow.branch.in_(lines))).all(),
        session.scalars(release.unreleased(view).where(UnreleasedRow.branch.in_(lines))).all(),
        pulls.advice(view, [number]).get(key),
        addresses.on_github(view.context.settings.github_url, repository) or "",
    )


def _commands(view: View, numbers: set[int]) -> list[tuple[int, Step]]:
    """Each is dated by its comment: its outcome is recorded only after all that it caused."""
    in_threads = (view.sees(CommandRow.repository_id), CommandRow.number.in_(numbers))
    comments = view.session.scalars(select(CommandRow).where(*in_threads)).all()
    on_these = or_(*(ActivityRow.cause.contains(f" on #{number}: ") for number in sorted(numbers)))
    rows = core.activity(view).where(ActivityRow.kind == "command", on_these)
    steps = []
    for row in reversed(view.session.scalars(rows.limit(SHOWN)).all()):
        author, _, thread = row.cause.partition(": ")[0].partition(" on #")
        if int(thread) in numbers:
            own = [each for each in comments if (each.author, each.number) == (author, int(thread))]
            status, at = row.status or NOT_KNOWN, _written_at(row, own)
            steps.append((int(thread), Step(status, row.cause, row.outcome, at, is_command=True)))
    return steps


def _written_at(row: ActivityRow, comments: Sequence[CommandRow]) -> datetime:
    """An older row names no comment. Unless only one can be it, its own time has to do."""
    possible = [
        each.received_at
        for each in comments
        if (each.comment_id == row.comment_id if row.comment_id else each.received_at <= row.at)
    ]
    return possible[0] if len(possible) == 1 else row.at


@router.get(addresses.REPOSITORY + "/pulls/{number}/timeline")
def pull_request_timeline(named: addresses.Named, number: Number) -> list[Step]:
    view, repository = named
    return timeline(history(view, repository, number))
