"""Moving requests on. Each target has its own outcome, whatever happens to the others."""

from collections.abc import Callable, Sequence
from functools import partial

from backline.errors import InputError
from backline.features.backport import batch, branches, released, requests, single, status
from backline.features.backport.maintenance import tend
from backline.features.backport.work import Work, backport_job
from backline.fencing import TakenOverError
from backline.github.errors import RateLimitedError, RefusedError
from backline.service.jobs.failures import explain
from backline.service.logs import redact
from backline.service.pushing import PushRefusedError
from backline.store.database import outage
from backline.store.tables.backport import UNFINISHED, BackportRow, BackportState, BranchRow

WATCHED = (*UNFINISHED, BackportState.CLOSED, BackportState.CANCELLING)
_UNSTARTED = (BackportState.WAITING, BackportState.ABANDONED)


@backport_job("source")
def read_source(work: Work, number: int, added: str | None = None) -> None:
    """The source pull request has changed. `added` is a label that was just put on."""
    requests.read_labels(work, work.sources.read(number), added)
    advance(work, work.ledger.backports(number))
    status.show(work, [number])


@backport_job("target")
def read_target(work: Work, target: str) -> None:
    """The target has moved, or a pull request against it has."""
    watched = BackportRow.state.in_(WATCHED) & (BackportRow.state != BackportState.WAITING)
    advance(work, work.ledger.find(BackportRow, BackportRow.target == target, watched))


def advance(work: Work, rows: Sequence[BackportRow]) -> None:
    """Do what is due for `rows` and say so. A passing fault is raised last, for a retry."""
    for row in rows:
        _follow_the_source(work, row)
    work.ledger.save(*rows)
    due = [row for row in rows if row.state in WATCHED]
    batched = dict.fromkeys(row.target for row in due if batch.is_member(work, row))
    steps = [
        ([row], partial(_advance_alone, work, row)) for row in due if not batch.is_member(work, row)
    ]
    steps += [(batch.members(work, name), partial(batch.roll, work, name)) for name in batched]
    faults = [fault for concerned, step in steps if (fault := _try(work, concerned, step))]
    status.show(work, (row.number for concerned, _ in steps for row in concerned))
    status.show(work, (row.number for row in rows))
    if faults:
        raise faults[0]


def _follow_the_source(work: Work, row: BackportRow) -> None:
    source = work.sources.stored(row.number)
    if source.state == "closed" and row.state in UNFINISHED:
        row.state, row.problem = BackportState.ABANDONED, None
    elif source.state == "merged" and row.state in _UNSTARTED:
        branches.requeue(work, row)
        row.report = {}
    elif source.state == "open" and row.state == BackportState.ABANDONED:
        branches.requeue(work, row)


def _advance_alone(work: Work, row: BackportRow) -> None:
    source = work.sources.stored(row.number)
    if row.state == BackportState.CANCELLING:
        single.withdraw(work, row)
    elif source.base == row.target:
        raise InputError(row.target, "is this pull request's own base")
    elif source.merge_commit:
        single.advance(work, row)
    else:
        single.preview(work, row)


def _try(work: Work, rows: list[BackportRow], step: Callable[[], None]) -> Exception | None:
    """A refusal is an outcome. Any other error is returned."""
    fault = None
    try:
        step()
    except (InputError, PushRefusedError, RefusedError) as refusal:
        for row in (row for row in rows if row.state in WATCHED):
            row.problem = redact(str(refusal))
            if row.state in UNFINISHED and row.state != BackportState.OPEN:
                row.state = BackportState.FAILED
    except Exception as error:
        # Nothing can be said now, and rows that the database has rolled back cannot even be read.
        if isinstance(error, RateLimitedError | TakenOverError) or outage(error):
            raise
        fault = error
        for row in (row for row in rows if row.state == BackportState.QUEUED):
            row.problem = explain(error) or "Internal error."
    for row in rows:
        if row.state == BackportState.ALREADY:
            row.released_in = row.released_in or released.first_tag(work, row)
    work.ledger.save(*rows)
    _tend_later(work, rows)
    return fault


def _tend_later(work: Work, rows: list[BackportRow]) -> None:
    """Advice may take minutes, so it is a job of its own."""
    carrying = {row.branch_id for row in rows}
    if rows and (rolling := batch.live_branch(work, rows[0].target)):
        carrying.add(rolling.id)
    found = work.ledger.find(BranchRow, BranchRow.id.in_(carrying - {None}))
    due = [
        branch
        for branch in found
        if branch.state == "merged"
        or (branch.state == "open" and (branch.is_batch or not is_tended(branch)))
    ]
    if due:
        work.repo.context.enqueue(*(tend(work.repo.id, branch_id=branch.id) for branch in due))


def is_tended(branch: BranchRow) -> bool:
    is_advised = branch.advice.get("commit") == branch.head_sha and not branch.advice["gap"]
    return branch.is_decorated and is_advised
