"""Batch mode: one rolling pull request for a target, holding its backports in merge order."""

from dataclasses import dataclass, field

from backline.errors import InputError
from backline.features.backport import branches, descriptions, picking
from backline.features.backport.other_pulls import is_elsewhere, was_merged_elsewhere
from backline.features.backport.single import SHARED
from backline.features.backport.work import Work
from backline.github.pulls import NewPull
from backline.planning.backport.results import Outcome
from backline.service import markdown
from backline.service.pushing import PushRefusedError
from backline.store.tables.backport import UNFINISHED, BackportRow, BackportState, BranchRow


def is_member(work: Work, row: BackportRow) -> bool:
    """A request stays with the open pull request that has it, whatever is configured since."""
    branch = work.ledger.branch(row.branch_id)
    if branch and branch.state in branches.LIVE and row.state != BackportState.CLOSED:
        return branch.is_batch
    is_due = row.state in UNFINISHED and work.sources.stored(row.number).merge_commit is not None
    return is_due and work.config.is_batched(row.target) and not row.allow_draft


def members(work: Work, target: str) -> list[BackportRow]:
    """In the order in which their sources were merged."""

    def merge_order(row: BackportRow) -> tuple[object, ...]:
        source = work.sources.stored(row.number)
        is_tied = sum(each.merged_at == source.merged_at for each in sources) > 1
        # GitHub's times are whole seconds, and a merge queue lands several in one.
        count = ("rev-list", "--count", "--ignore-missing", str(source.merge_commit))
        return source.merged_at, int(work.repo.git.run(*count).text) if is_tied else 0

    unfinished = BackportRow.state.in_([*UNFINISHED, BackportState.CANCELLING])
    rows = work.ledger.find(BackportRow, BackportRow.target == target, unfinished)
    rows = [row for row in rows if is_member(work, row)]
    sources = [work.sources.stored(row.number) for row in rows]
    return sorted(rows, key=merge_order)


def live_branch(work: Work, target: str) -> BranchRow | None:
    its = (BranchRow.target == target, BranchRow.is_batch.is_(True))
    found = work.ledger.find(BranchRow, *its, BranchRow.state.in_(branches.LIVE))
    return found[-1] if found else None


def attempt(work: Work, row: BackportRow) -> str:
    branch = live_branch(work, row.target)
    tips = work.tips.get(row.target), work.tips.get(branch.name) if branch else None
    return picking.attempt(work.sources.stored(row.number), *tips)


@dataclass
class _Plan:
    """`held` and `dropped` are not changed until the push that makes them true."""

    tip: str
    held: list[BackportRow] = field(default_factory=list)
    dropped: list[tuple[BackportRow, BackportState]] = field(default_factory=list)
    has_changed: bool = False


def roll(work: Work, target: str) -> None:
    """Bring the batch in step with what is asked for."""
    try:
        _roll(work, target, None)
    except PushRefusedError as refusal:
        if "workflow" not in str(refusal):
            raise
        _roll(work, target, str(refusal))


def _roll(work: Work, target: str, workflow_refusal: str | None) -> None:
    """With `workflow_refusal`, changes to workflows are left out, so that the others get in."""
    branch = live_branch(work, target)
    if branch:
        branches.refresh(work, branch)
        branch = live_branch(work, target)
    rows, line = members(work, target), work.tip_of(target)
    head = branch and work.tips.get(branch.name)
    is_shared = branch is not None and branches.is_shared(work, branch)
    # Nobody's commits are rewritten, so a shared branch only grows, and order has to give way.
    plan = _Plan(head if head and is_shared else line)
    for row in rows:
        try:
            if workflow_refusal and row.state != BackportState.OPEN and _edits_workflows(work, row):
                raise InputError(f"#{row.number}", workflow_refusal)
            _place(work, plan, row, branch, is_shared)
        except InputError as error:
            row.problem = str(error)
            if not (is_shared and row.state == BackportState.OPEN):
                plan.dropped.append((row, BackportState.FAILED))
    _publish(work, target, branch, plan, is_shared)
    for row, state in plan.dropped:
        row.state = state
        if state != BackportState.CLOSED:
            row.branch_id = row.pull_number = None
    for row in rows:
        row.tried = attempt(work, row)
    work.ledger.save(*rows)


def _edits_workflows(work: Work, row: BackportRow) -> bool:
    paths = work.sources.paths(work.sources.stored(row.number))
    return any(path.startswith(".github/workflows/") for path in paths)


def _place(
    work: Work, plan: _Plan, row: BackportRow, branch: BranchRow | None, is_shared: bool
) -> None:
    source = work.sources.stored(row.number)
    was_held = branch is not None and row.branch_id == branch.id and row.pull_number is not None
    if found := picking.find_in(work, source, work.tip_of(row.target)):
        picking.mark_already(row, found)
        plan.has_changed |= was_held
    elif is_shared and picking.find_in(work, source, plan.tip):
        if row.state == BackportState.CANCELLING:
            row.problem = f"Not cancelled. {SHARED}"
        if not was_held:
            row.report = {}
        plan.held.append(row)
    elif row.state == BackportState.CANCELLING:
        row.asked_in = None
        plan.dropped.append((row, BackportState.CANCELLED))
    elif is_shared and row.state == BackportState.OPEN:
        # Whoever pushed has taken it out.
        plan.dropped.append((row, BackportState.CLOSED))
    elif was_held or not (was_merged_elsewhere(work, row) or is_elsewhere(work, row, branch)):
        result = picking.pick(work, row, plan.tip)
        is_published = branch is not None and branch.state == "open"
        row.report = picking.report(
            work, row, result, branch.name if branch and is_published else None
        )
        row.problem = None
        if result.outcome is Outcome.CONFLICT:
            plan.dropped.append((row, BackportState.CONFLICT))
        else:
            plan.held.append(row)
            plan.tip = result.commit or plan.tip


def _publish(
    work: Work, target: str, branch: BranchRow | None, plan: _Plan, is_shared: bool
) -> None:
    if not plan.held:
        if branch and not is_shared:
            branches.close(work, branch)
        return
    branch = branch or branches.reserve(work, f"backports-{target}", target, is_batch=True)
    head = work.tips.get(branch.name)
    # A line that has merely moved is no reason to start CI again.
    if (
        plan.has_changed
        or any(row.state != BackportState.OPEN for row in plan.held)
        or any(row.branch_id == branch.id for row, _ in plan.dropped)
        or not (head and picking.still_merges(work, head, work.tip_of(target)))
    ):
        branches.push(work, branch, plan.tip)
    if branch.state == "new":
        for row in plan.held:
            row.branch_id = branch.id
        body = descriptions.new_body("", branches.notes(work, branch, plan.held))
        new = NewPull(branch.name, target, markdown.title(f"Backports for {target}"), body)
        branches.open_pull(work, branch, new, plan.held)
        return
    for row in plan.held:
        problem = row.problem if is_shared else None
        branches.mark_open(row, branch)
        row.problem = problem
    work.ledger.save(branch)
