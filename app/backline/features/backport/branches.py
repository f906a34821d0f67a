"""Our branches and their pull requests. Each outside write is recorded first, or looked for."""

from itertools import count

from backline.features.backport import descriptions
from backline.features.backport.picking import find_in
from backline.features.backport.work import Work
from backline.github import pulls
from backline.github.pulls import NewPull, Pull
from backline.service.core.branches import delete_afterwards
from backline.service.core.pulls import builds_on
from backline.service.markdown import Markdown
from backline.service.templates import render
from backline.store.tables.backport import BackportRow, BackportState, BranchRow

LIVE = ("new", "open")
KEPT_TIPS = 20


def reserve(work: Work, wanted: str, target: str, *, is_batch: bool = False) -> BranchRow:
    """A row under the first name whose use loses nobody's commits."""
    ours = work.ledger.find(BranchRow, BranchRow.name.startswith(wanted, autoescape=True))

    def is_spare(branch: BranchRow) -> bool:
        """An attempt that was cut short reserved it, and no request has it."""
        is_alike = (branch.state, branch.target, branch.is_batch) == ("new", target, is_batch)
        return is_alike and not is_shared(work, branch) and not work.ledger.carried_by(branch)

    def is_free(name: str) -> bool:
        tip, earlier = work.tips.get(name), [each for each in ours if each.name == name]
        if any(each.state in LIVE and not is_spare(each) for each in earlier):
            return False
        return tip is None or any(
            tip in each.pushed or (each.state, each.head_sha) == ("merged", tip) for each in earlier
        )

    name = next(filter(is_free, (f"{wanted}-{n}" if n > 1 else wanted for n in count(1))))
    if spare := next((each for each in ours if each.name == name and each.state in LIVE), None):
        return spare
    return BranchRow(
        repository_id=work.repo.id,
        target=target,
        name=name,
        is_batch=is_batch,
        state="new",
        pushed=[work.tips[name]] if name in work.tips else [],
        conflicts=[],
        is_decorated=False,
        advice={},
    )


def is_shared(work: Work, branch: BranchRow) -> bool:
    """Whether somebody else has pushed to it."""
    return work.tips.get(branch.name) not in (None, *branch.pushed)


def push(work: Work, branch: BranchRow, commit: str) -> None:
    """On a shared branch, `commit` must descend from the tip. The branch then stays shared."""
    if is_shared(work, branch):
        assert work.repo.git.is_ancestor(work.tips[branch.name], commit)
    elif branch.pushed[-1:] != [commit]:
        branch.pushed = [*branch.pushed[-KEPT_TIPS:], commit]
    work.ledger.save(branch)
    work.move(branch.name, commit)
    branch.head_sha = commit


def open_pull(work: Work, branch: BranchRow, new: NewPull, rows: list[BackportRow]) -> None:
    pull = pulls.open_pull(work.repo.api, new)
    branch.state, branch.number = "open", pull.number
    for row in rows:
        mark_open(row, branch)
    work.ledger.save(branch, *rows, pull=pull)


def requeue(work: Work, row: BackportRow) -> None:
    row.state, row.due_at = BackportState.QUEUED, work.repo.context.clock()
    row.tried = row.problem = None
    branch = work.ledger.branch(row.branch_id)
    if branch is None or branch.state not in LIVE:
        row.branch_id = row.pull_number = None


def mark_open(row: BackportRow, branch: BranchRow) -> None:
    row.state, row.branch_id, row.pull_number = BackportState.OPEN, branch.id, branch.number
    row.problem = row.landed = row.released_in = None


def still_live(work: Work, row: BackportRow) -> BranchRow | None:
    """The row's branch, unless GitHub now shows its pull request closed or merged."""
    branch = work.ledger.branch(row.branch_id)
    if branch and branch.state in LIVE:
        refresh(work, branch)
    return branch if branch and branch.state in LIVE else None


def refresh(work: Work, branch: BranchRow) -> Pull | None:
    """Bring the branch's row, and those that it carries, in step with its pull request."""
    pull = pulls.get_pull(work.repo.api, branch.number) if branch.number else _lost(work, branch)
    if pull:
        _take(work, branch, pull)
    elif branch.state == "new" and is_shared(work, branch):
        # Somebody took the name, or pushed to it, before it had a pull request.
        branch.state = "closed"
        work.ledger.save(branch)
    return pull


def close(work: Work, branch: BranchRow) -> None:
    """Withdraw a branch that holds nothing but our commits."""
    if not is_shared(work, branch):
        delete(work, branch)
    if branch.number:
        pull = pulls.edit_pull(work.repo.api, branch.number, state="closed")
        branch.state = pull.outcome
        work.ledger.save(branch, pull=pull)
    else:
        branch.state = "closed"
        work.ledger.save(branch)


def is_last(work: Work, branch: BranchRow) -> bool:
    """No later row has taken over its name."""
    return not work.ledger.find(BranchRow, BranchRow.name == branch.name, BranchRow.id > branch.id)


def delete(work: Work, branch: BranchRow) -> None:
    """Once this job is over."""
    if work.config.delete_branch and branch.name in work.tips:
        delete_afterwards(work.repo, branch.name, work.tips[branch.name])


def notes(work: Work, branch: BranchRow, rows: list[BackportRow]) -> Markdown:
    """Our part of the description, for these rows in this order."""
    items = [(row, work.sources.stored(row.number)) for row in rows]
    template = "backport/batch.md" if branch.is_batch else "backport/pull_request.md"
    return render(template, branch=branch, items=items, advice=branch.current_advice)


def reword(work: Work, pull: Pull, content: Markdown) -> None:
    body = descriptions.with_notes(pull.body or "", content)
    if body != (pull.body or ""):
        pulls.edit_pull(work.repo.api, pull.number, body=body)


def _lost(work: Work, branch: BranchRow) -> Pull | None:
    """The pull request that an earlier attempt opened just before it died."""
    if branch.state != "new" or not branch.pushed:
        return None
    known = {each.number for each in work.ledger.find(BranchRow, BranchRow.name == branch.name)}
    for pull in pulls.pulls_from(work.repo.api, branch.name, branch.target, "all"):
        is_unknown = pull.number not in known
        if is_unknown and (pull.state == "open" or builds_on(work.repo, pull, branch.pushed)):
            return pull
    return None


def _take(work: Work, branch: BranchRow, pull: Pull) -> None:
    was_live = branch.state in LIVE
    # One that was turned to another base no longer brings anything to the target.
    branch.state = pull.outcome if pull.base.ref == branch.target else "closed"
    branch.number, branch.head_sha = pull.number, pull.head.sha
    rows = work.ledger.carried_by(branch)
    for row in rows:
        row.pull_number = pull.number
        if branch.state == "open":
            if row.state == BackportState.CLOSED and not was_live:
                mark_open(row, branch)
        elif branch.state == "merged":
            _take_merge(work, branch, pull, row, was_live)
        elif row.state == BackportState.OPEN or (was_live and _is_unannounced(row)):
            row.state, row.problem = BackportState.CLOSED, None
    work.ledger.save(branch, *rows, pull=pull)


def _is_unannounced(row: BackportRow) -> bool:
    """Its pull request was opened by an attempt that died, as opposed to being asked for anew."""
    return row.state == BackportState.QUEUED and row.tried is not None


def _take_merge(
    work: Work, branch: BranchRow, pull: Pull, row: BackportRow, was_live: bool
) -> None:
    if not was_live and row.state != BackportState.CLOSED:
        return
    if branch.is_batch:
        # It may have been merged just before our last push.
        work.repo.fetch_heads([(pull.number, pull.head.sha)])
        if not find_in(work, work.sources.stored(row.number), pull.head.sha):
            if row.state in (BackportState.OPEN, BackportState.QUEUED):
                requeue(work, row)
            return
    elif pull.head.sha not in branch.pushed and not _still_carries(work, pull, row):
        row.state, row.problem = BackportState.CLOSED, None
        return
    row.state, row.problem, row.landed = BackportState.MERGED, None, pull.merge_commit_sha


def _still_carries(work: Work, pull: Pull, row: BackportRow) -> bool:
    """Whoever pushed to our pull request may have adapted the change, or taken it out."""
    work.repo.fetch_heads([(pull.number, pull.head.sha)])
    span = (pull.head.sha, f"^{row.report.get('onto', pull.head.sha)}")
    own = work.repo.git.run("rev-list", "--ignore-missing", *span).text.split()
    source = work.sources.stored(row.number)
    return find_in(work, source, pull.head.sha, frozenset(own)) is not None
