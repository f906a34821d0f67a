"""One source, one target, and a pull request of their own."""

from backline.features.backport import branches, descriptions, drafts, picking
from backline.features.backport.config import fill
from backline.features.backport.other_pulls import is_elsewhere, was_merged_elsewhere
from backline.features.backport.picking import still_merges
from backline.features.backport.work import Work
from backline.github.pulls import NewPull
from backline.planning.backport.results import Backport, Outcome
from backline.service.logs import redact
from backline.store.tables.backport import BackportRow, BackportState, BranchRow

SHARED = "Somebody has pushed to its branch, so Backline leaves that as it is."
NOW_CONFLICTS = "It now conflicts with {target}."


def preview(work: Work, row: BackportRow) -> None:
    """Say whether a source that is not merged yet would apply."""
    tip = work.tip_of(row.target)
    attempt = picking.attempt(work.sources.stored(row.number), tip)
    if row.tried != attempt:
        row.report = picking.report(work, row, picking.pick(work, row, tip))
    row.state, row.tried, row.problem = BackportState.WAITING, attempt, None


def advance(work: Work, row: BackportRow) -> None:
    """Do what is due for a merged source. The caller saves the row."""
    attempt = picking.attempt(work.sources.stored(row.number), work.tips.get(row.target))
    if row.state in (BackportState.OPEN, BackportState.CLOSED) and row.tried == attempt:
        return
    if row.state == BackportState.CONFLICT and row.tried == attempt:
        is_elsewhere(work, row, None)
        return
    branch = branches.still_live(work, row)
    if row.state == BackportState.MERGED or was_merged_elsewhere(work, row):
        return
    if row.state == BackportState.CLOSED and row.target not in work.tips:
        row.tried = attempt
        return
    tip = work.tip_of(row.target)
    if row.state in (BackportState.OPEN, BackportState.CLOSED):
        _follow_the_line(work, row, branch, tip)
    else:
        _backport(work, row, branch, tip)
    row.tried = attempt


def withdraw(work: Work, row: BackportRow) -> None:
    """Carry out a cancellation."""
    branch = branches.still_live(work, row)
    if row.state == BackportState.MERGED:
        return
    if branch and branch.state == "open" and branches.is_shared(work, branch):
        row.state, row.problem = BackportState.OPEN, f"Not cancelled. {SHARED}"
        return
    if branch:
        branches.close(work, branch)
    row.state, row.asked_in = BackportState.CANCELLED, None
    row.branch_id = row.pull_number = None


def _backport(work: Work, row: BackportRow, branch: BranchRow | None, tip: str) -> None:
    is_open = branch is not None and branch.state == "open"
    if branch and is_open and branches.is_shared(work, branch):
        branches.mark_open(row, branch)
        row.problem = SHARED
        return
    result = picking.pick(work, row, tip, markers=_wants_draft(work, row))
    if result.outcome is Outcome.ALREADY:
        _stand_down(work, row, branch, result)
        return
    if not is_open and is_elsewhere(work, row, branch):
        return
    if branch and is_open and not result.commit and not (result.draft and branch.conflicts):
        branches.mark_open(row, branch)
        row.problem = "What was last asked for conflicts, so the pull request is unchanged."
        return
    row.report = picking.report(work, row, result)
    if result.commit or result.draft:
        _propose(work, row, branch, result)
    else:
        row.state, row.problem, row.pull_number = BackportState.CONFLICT, None, None


def _follow_the_line(work: Work, row: BackportRow, branch: BranchRow | None, tip: str) -> None:
    """The target has moved: it may have the change now, or no longer take our branch."""
    if found := picking.find_in(work, work.sources.stored(row.number), tip):
        _stand_down(work, row, branch, found)
        return
    head = branch and work.tips.get(branch.name)
    if not branch or not head or branches.is_shared(work, branch):
        return
    is_half_done = row.tried is None
    if is_half_done or _carries_more(work, row, head, tip) or not still_merges(work, head, tip):
        _backport(work, row, branch, tip)
        if row.problem:
            row.problem = NOW_CONFLICTS.format(target=row.target)
    elif row.problem == NOW_CONFLICTS.format(target=row.target):
        row.problem = None


def _carries_more(work: Work, row: BackportRow, head: str, tip: str) -> bool:
    """The line was rewritten, so merging our branch would bring back what was taken out of it."""
    carried = int(work.repo.git.run("rev-list", "--count", f"{tip}..{head}").text)
    return carried > sum(pick["outcome"] != Outcome.ALREADY for pick in row.report.get("picks", ()))


def _stand_down(work: Work, row: BackportRow, branch: BranchRow | None, found: Backport) -> None:
    if branch and branch.state == "open" and branches.is_shared(work, branch):
        row.problem = f"{row.target} has the change by now. {SHARED}"
        return
    if branch:
        branches.close(work, branch)
    picking.mark_already(row, found)


def _propose(work: Work, row: BackportRow, branch: BranchRow | None, result: Backport) -> None:
    source, commit = work.sources.stored(row.number), result.commit or result.draft
    assert commit is not None
    if branch is None:
        name = fill(work.config.branch, {"number": row.number, "target": row.target})
        branch = branches.reserve(work, name, row.target)
        work.ledger.save(branch)
    was_draft = bool(branch.conflicts)
    # Old conflicts are forgotten only once they are gone from the branch.
    branch.conflicts = list(result.conflicts) or branch.conflicts
    row.branch_id = branch.id
    # In any other state this would say that nothing is left to do, and the push may yet fail.
    attempt = picking.attempt(source, result.onto)
    row.tried = attempt if row.state == BackportState.QUEUED else None
    work.ledger.save(row)
    branches.push(work, branch, commit)
    branch.conflicts = list(result.conflicts)
    if branch.state == "open":
        refusal = drafts.follow_push(work, branch, commit, was_draft=was_draft)
        branches.mark_open(row, branch)
        row.tried, row.problem = attempt, redact(str(refusal)) if refusal else None
        work.ledger.save(branch, row)
        if refusal:
            raise refusal
        return
    if branch.conflicts or was_draft:
        # Before the pull request exists, so that it is never seen without the failing check.
        drafts.publish_check(work, branch, commit, is_draft=True)
    body = descriptions.new_body(
        descriptions.introduction(work.config, source, row), branches.notes(work, branch, [row])
    )
    title = descriptions.title(work.config, source, row)
    new = NewPull(branch.name, row.target, title, body, draft=bool(branch.conflicts))
    branches.open_pull(work, branch, new, [row])


def _wants_draft(work: Work, row: BackportRow) -> bool:
    return row.allow_draft or work.config.draft_on_conflict
