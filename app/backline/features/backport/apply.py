"""Running the state machine: load what it needs, carry out its effects, and store its states."""

from collections.abc import Callable, Sequence
from functools import partial

from backline.errors import InputError
from backline.features.backport import load, pull_request, status, upkeep
from backline.features.backport.load import Work
from backline.fencing import TakenOverError
from backline.github.errors import RateLimitedError, RefusedError
from backline.github.pulls import Pull
from backline.planning.backport import batch, machine
from backline.planning.backport.batch import Placement
from backline.planning.backport.facts import (
    LANDED,
    WATCHED,
    BackportState,
    Need,
    OwnPull,
    PullStage,
    Status,
)
from backline.planning.backport.machine import Publish, Withdraw
from backline.service.jobs.failures import explain
from backline.service.logs import redact
from backline.service.pushing import PushRefusedError
from backline.store.database import outage
from backline.store.tables.backport import BackportRow, BranchRow


def advance(work: Work, rows: Sequence[BackportRow]) -> None:
    """Do what is due for `rows`, and update their sources' status comments.

    An error for one target stops no other. The first is raised at the end, so the job is retried.
    """
    for row in rows:
        source = PullStage(work.sources.stored(row.number).state)
        row.status = machine.on_source(row.status, source, work.repo.context.clock())
    work.records.save(*rows)
    due = [row for row in rows if row.state in WATCHED]
    alone = [row for row in due if not load.is_in_batch(work, row)]
    steps = [([row], partial(_advance_alone, work, row)) for row in alone]
    for target in dict.fromkeys(row.target for row in due if row not in alone):
        steps.append((load.batch_members(work, target), partial(_advance_batch, work, target)))
    errors = [error for concerned, step in steps if (error := _try(work, concerned, step))]
    status.show(work, (row.number for concerned, _ in steps for row in concerned))
    status.show(work, (row.number for row in rows))
    if errors:
        raise errors[0]


def _try(work: Work, rows: list[BackportRow], step: Callable[[], None]) -> Exception | None:
    """A refusal is stored as the outcome. Any other error is returned."""
    failure = None
    try:
        step()
    except (InputError, PushRefusedError, RefusedError) as refusal:
        for row in rows:
            row.status = machine.on_refusal(row.status, redact(str(refusal)))
    except Exception as error:
        # After these, nothing can be stored or posted.
        if isinstance(error, RateLimitedError | TakenOverError) or outage(error):
            raise
        failure = error
        for row in rows:
            row.status = machine.on_error(row.status, explain(error) or "Internal error.")
    for row in rows:
        is_unreleased = row.state == BackportState.ALREADY and not row.released_in
        if is_unreleased and (tag := load.first_release(work, row)):
            row.status = machine.on_release(row.status, tag)
    work.records.save(*rows)
    upkeep.schedule(work, rows)
    return failure


def _advance_alone(work: Work, row: BackportRow) -> None:
    facts = load.facts_of(work, row)
    while isinstance(decision := machine.decide(facts), Need):
        if decision is Need.PULL:
            pull_request.refresh_for(work, row)
        facts = load.with_fact(work, row, facts, decision)
    branch = work.records.live_branch(row)
    if isinstance(decision.effect, Publish):
        _publish(work, row, decision.status, decision.effect.commit)
    elif isinstance(decision.effect, Withdraw) and branch:
        pull = pull_request.close(work, branch)
        _set_status(row, decision.status)
        work.records.save(branch, row, pull=pull)
    else:
        _set_status(row, decision.status)


def _publish(work: Work, row: BackportRow, picked: Status, commit: str) -> None:
    name = pull_request.branch_name(work, row)
    branch = work.records.live_branch(row) or pull_request.reserve(work, name, row.target)
    had_markers, conflicts = bool(branch.conflicts), list(picked.report.conflicts)
    # Old conflicts are forgotten only once they are gone from the branch.
    branch.conflicts = conflicts or branch.conflicts
    row.status = machine.on_push_begun(picked, branch.id)
    pull_request.push(work, branch, commit, row)
    branch.conflicts = conflicts

    def finish(pull: Pull | None = None, refusal: RefusedError | None = None) -> None:
        row.status = machine.on_published(row.status, OwnPull(branch.id, branch.number))
        if refusal:
            row.status = machine.on_refusal(row.status, redact(str(refusal)))
        work.records.save(branch, row, pull=pull)

    try:
        if conflicts or had_markers:
            # Before a new pull request is opened, so that it is never seen without the check.
            pull_request.check_markers(work, branch, commit, is_draft=True)
        if branch.number and had_markers and not conflicts:
            work.managed(branch).set_draft(False)
    except RefusedError as refusal:
        if not branch.number:
            raise
        # Pushing again would not mend this.
        finish(refusal=refusal)
    else:
        finish(None if branch.number else pull_request.open_pull(work, branch, [row]))


def _advance_batch(work: Work, target: str) -> None:
    try:
        _rebuild_batch(work, target, workflow_refusal=None)
    except PushRefusedError as refusal:
        if "workflow" not in str(refusal):
            raise
        _rebuild_batch(work, target, workflow_refusal=str(refusal))


def _rebuild_batch(work: Work, target: str, workflow_refusal: str | None) -> None:
    """With `workflow_refusal`, changes to workflows are left out, so that the others get in."""
    name = pull_request.batch_name(target)
    if branch := work.records.live_batch(target):
        pull_request.refresh(work, branch)
    branch = work.records.live_batch(target) or pull_request.adopt(
        work, name, target, is_batch=True
    )
    own, line = load.own_pull(work, branch), work.line_tip(target)
    head = work.tip(branch.name) if branch else None
    # Nobody's commits are rewritten: a shared branch is added to, even out of merge order.
    tip = head if head and own and own.is_shared else line
    placements: dict[BackportRow, Placement] = {}
    for row in load.batch_members(work, target):
        placement = placements[row] = _place(work, row, own, tip, workflow_refusal)
        tip = placement.commit or tip
        if placement.status.state in LANDED and row.branch_id is None:
            # This holds whatever becomes of the push.
            row.status = placement.status
    fits_line = head is not None and load.still_merges(work, head, line)
    effect, pull = batch.decide(list(placements.values()), own, tip, fits_line=fits_line), None
    if isinstance(effect, Publish):
        branch = branch or pull_request.reserve(work, name, target, is_batch=True)
        pull = _publish_batch(work, branch, placements, effect.commit)
    elif isinstance(effect, Withdraw) and branch:
        pull = pull_request.close(work, branch)
    own = load.own_pull(work, branch)
    for row, placement in placements.items():
        _set_status(row, placement.settled(own, load.batch_inputs(work, row, branch)))
    work.records.save(*filter(None, [branch]), *placements, pull=pull)


def _place(
    work: Work, row: BackportRow, own: OwnPull | None, onto: str, workflow_refusal: str | None
) -> Placement:
    facts = load.facts_of(work, row)
    try:
        if workflow_refusal and row.state != BackportState.OPEN and _edits_workflows(work, row):
            raise InputError(f"#{row.number}", workflow_refusal)
        while isinstance(placement := batch.place(facts, own), Need):
            facts = load.with_fact(work, row, facts, placement, onto)
    except InputError as error:
        return batch.refused(facts, own, str(error))
    return placement


def _edits_workflows(work: Work, row: BackportRow) -> bool:
    paths = work.sources.paths(work.sources.stored(row.number))
    return any(path.startswith(".github/workflows/") for path in paths)


def _publish_batch(
    work: Work, branch: BranchRow, placements: dict[BackportRow, Placement], commit: str
) -> Pull | None:
    """Returns the pull request if it is new."""
    pull_request.push(work, branch, commit)
    if branch.number:
        return None
    held = [row for row, placement in placements.items() if placement.is_held]
    for row in held:
        row.status = machine.on_push_begun(placements[row].status, branch.id)
    work.records.save(*held)
    return pull_request.open_pull(work, branch, held)


def _set_status(row: BackportRow, new: Status) -> None:
    row.status = new
    if new.state is BackportState.CANCELLED:
        # If a label asks for it again, removing that label must be enough to cancel it.
        row.asked_in = None
