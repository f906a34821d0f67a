"""Looking after a pull request of ours: its checks, its description, its merge, its branch."""

from datetime import timedelta

from backline.features.backport import advice, batch, branches, drafts, picking, status
from backline.features.backport.pull_metadata import decorate
from backline.features.backport.work import Work, backport_job
from backline.features.ci.queries import ci_status
from backline.github.errors import RefusedError
from backline.github.pull_details import merge_at
from backline.github.pulls import Pull
from backline.store.tables.backport import BackportRow, BackportState, BranchRow
from backline.store.tables.ci import HeadRow
from backline.store.tables.core import PullRow

# Rebasing keeps each commit's author and origin.
MERGE_METHODS = ("rebase", "squash", "merge")
CHECKS_APPEAR_WITHIN = timedelta(minutes=1)


@backport_job("tend")
def tend(work: Work, branch_id: int) -> None:
    branch = work.ledger.branch(branch_id)
    if not branch or _is_done_unread(work, branch):
        return
    pull = branches.refresh(work, branch)
    if not pull:
        return
    if branch.state == "open":
        _keep_current(work, branch, pull)
        if _merge_if_due(work, branch, pull):
            branches.refresh(work, branch)
    status.show(work, (row.number for row in work.ledger.carried_by(branch)))
    # A closed one keeps its branch: closing and reopening is how people restart CI.
    is_spent = branch.state == "merged" and work.tips.get(branch.name) == branch.head_sha
    # People aim pull requests of their own at a batch's branch, and deleting it would close them.
    if is_spent and not branch.is_batch and branches.is_last(work, branch):
        branches.delete(work, branch)


def _is_done_unread(work: Work, branch: BranchRow) -> bool:
    """Finish one that we have just opened. It need only be read if there is more to say in it."""
    if branch.is_decorated or branch.is_batch or branch.conflicts or branch.state != "open":
        return False
    with work.repo.context.database.read() as session:
        seen = session.get_one(PullRow, (work.repo.id, branch.number))
    rows, head = work.ledger.carried_by(branch), seen.head_sha
    is_untouched = branch.pushed == [head] == [work.tips.get(branch.name)]
    if not (rows and is_untouched and (seen.state, seen.base) == ("open", branch.target)):
        return False
    said = branches.notes(work, branch, rows)
    decorate(work, branch, rows[0])
    branch.advice = advice.advise(work, branch.target, head)
    work.ledger.save(branch)
    return branches.notes(work, branch, rows) == said and not _is_green(work, head)


def _keep_current(work: Work, branch: BranchRow, pull: Pull) -> None:
    rows = batch.members(work, branch.target) if branch.is_batch else work.ledger.carried_by(branch)
    if branch.conflicts:
        drafts.guard(work, branch, pull)
    if rows and not branch.is_decorated:
        decorate(work, branch, rows[0])
    # GitHub may show the head from before our push for a moment; git does not.
    head = branch.head_sha = work.tips.get(branch.name, pull.head.sha)
    is_unsettled = branch.conflicts and pull.draft
    if not is_unsettled and (branch.advice.get("commit") != head or branch.advice["gap"]):
        branch.advice = advice.advise(work, branch.target, head)
    work.ledger.save(branch)
    if rows:
        branches.reword(work, pull, branches.notes(work, branch, rows))


def _merge_if_due(work: Work, branch: BranchRow, pull: Pull) -> bool:
    rows, head = work.ledger.carried_by(branch), pull.head.sha
    if pull.draft or head != branch.head_sha or not may_merge_itself(work, branch, rows):
        return False
    if not _is_green(work, head) or _waits_for_slow_checks(work, branch, head):
        return False
    # The line may have moved, and the job that rebuilds the branch may not have run yet.
    if not picking.still_merges(work, head, work.tip_of(branch.target)):
        return False
    method = work.config.merge_method
    try:
        merge_at(work.repo.api, pull.number, head, [method] if method else MERGE_METHODS)
    except RefusedError as error:
        rows[0].problem = f"Not merged automatically: {error.reason}"
        work.ledger.save(rows[0])
        return False
    return True


def _waits_for_slow_checks(work: Work, branch: BranchRow, head: str) -> bool:
    """The quickest check can pass before the slowest has shown itself."""
    with work.repo.context.transaction() as tx:
        age = tx.now - tx.session.get_one(HeadRow, (work.repo.id, head)).seen_at
        if age < CHECKS_APPEAR_WITHIN:
            delay = CHECKS_APPEAR_WITHIN.total_seconds()
            tx.enqueue(tend(work.repo.id, branch_id=branch.id), delay=delay)
    return age < CHECKS_APPEAR_WITHIN


def _is_green(work: Work, head: str) -> bool:
    with work.repo.context.database.read() as session:
        ci = ci_status(session, work.repo.id, head)
    return ci is not None and ci.is_green


def may_merge_itself(work: Work, branch: BranchRow, rows: list[BackportRow]) -> bool:
    """Everything but CI: it is exactly git's pick, and nothing about it calls for a person."""
    return (
        work.config.auto_merge
        and not branch.is_batch
        and [row.state for row in rows] == [BackportState.OPEN]
        and branch.pushed[-1:] == [branch.head_sha]
        and not picking.needs_review(rows[0].report)
        and advice.is_reassuring(branch.advice, str(branch.head_sha))
    )
