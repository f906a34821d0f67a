"""Control runs: CI on an unmodified line with today's dependencies, as a baseline for failures.

CI is set up to test pull requests, so a run is an empty commit in one, which is then closed. CI
tests its merge with the line, so to run the last release the commit undoes all later changes.
"""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy import select

from backline.features.ci import heads, last_release
from backline.features.ci.config import CiConfig
from backline.features.ci.heads import FollowedCommit
from backline.features.ci.last_release import Released
from backline.features.ci.queries import status_of
from backline.git.commits import read_commit
from backline.github.errors import RefusedError
from backline.github.pulls import Pull
from backline.service.context import Transaction
from backline.service.core.pulls import builds_on
from backline.service.jobs.model import repository_job
from backline.service.managed_pull import ManagedPull, PullState
from backline.service.pushing import PushRefusedError
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.tables.ci import CheckRow, ControlRow, ControlState, HeadRow
from backline.store.tables.core import PullRow, RepositoryRow

PREFIX = "backline/baseline/"
CLOSED = "Someone closed it."
RETARGETED = "Someone pointed it at another branch."
MIN_INTERVAL = timedelta(days=1)
"""The least time between a line's automatic control runs."""


def want(
    tx: Transaction,
    repository_id: int,
    branch: str,
    release: Released | None,
    cause: str,
    asked_in: int | None = None,
) -> ControlRow:
    """Request a run of `release`, or else of the line's head, unless one is under way."""
    last = _last(tx, repository_id, branch, release)
    is_under_way = last and last.state in (ControlState.WANTED, ControlState.RUNNING)
    if last and (is_under_way or (asked_in and last.asked_in == asked_in)):
        return last
    about = {"branch": branch, "cause": cause, "asked_in": asked_in, "started_at": tx.now}
    row = ControlRow(repository_id=repository_id, state=ControlState.WANTED, **about)
    if release:
        row.release, row.base_sha = release.name, release.commit
    tx.session.add(row)
    tx.session.flush()
    heads.enqueue(tx, heads.CONTROLS, repository_id)
    return row


def want_unasked(
    tx: Transaction, repository: RepositoryRow, subject: FollowedCommit, release: Released | None
) -> None:
    """Many old lines fail CI, so a line's own head gets one only when a release waits for it."""
    branch, is_awaited = subject.head.branch, subject.pull or subject.head.watched_at
    last = _last(tx, repository.id, branch, release)
    is_allowed = last is None or tx.now - last.started_at >= MIN_INTERVAL
    if is_allowed and is_awaited and repository.config_error is None:
        want(tx, repository.id, branch, release, subject.title)


def _last(
    tx: Transaction, repository_id: int, branch: str, release: Released | None
) -> ControlRow | None:
    own = select(ControlRow).filter_by(
        repository_id=repository_id, branch=branch, release=release.name if release else None
    )
    return tx.session.scalar(own.order_by(ControlRow.id.desc()).limit(1))


@repository_job(heads.CONTROLS)
def tend_controls(repo: Repo) -> None:
    own = select(ControlRow).filter_by(repository_id=repo.id)
    with repo.context.database.read() as session:
        rows = session.scalars(own.where(ControlRow.state != ControlState.DONE)).all()
    for row in rows:
        tend(repo, row)


def tend(repo: Repo, row: ControlRow) -> None:
    if row.state == ControlState.WANTED:
        try:
            _start(repo, row)
        except (PushRefusedError, RefusedError) as error:
            _end(repo, row, str(error))
    elif row.state == ControlState.RUNNING:
        _end_if_over(repo, row)
    if row.state == ControlState.CLOSING:
        _clean_up(repo, row)


def _managed_pull(repo: Repo, row: ControlRow, *ignored: int) -> ManagedPull:
    others = select(ControlRow.number).filter_by(repository_id=repo.id)
    with repo.context.database.read() as session:
        known = {*session.scalars(others), *ignored}
    wanted = f"{PREFIX}{row.branch}{'-last-release' if row.release else ''}"
    ours = (n for n, ref in repo.branches.items() if n.startswith(PREFIX) and ref.commit == row.sha)
    # One for each command, and unasked at most one a day.
    key = f"{row.release} {row.asked_in or row.started_at.date()}"
    pushed = [row.sha] if row.sha else []
    head = next(ours, wanted)
    return ManagedPull(repo, heads.FEATURE, row.branch, head, row.number, pushed, key, known)


def _start(repo: Repo, row: ControlRow) -> None:
    line = repo.branches.get(row.branch)
    if line is None:
        _end(repo, row, f"The branch {row.branch} is gone.")
        return
    tree = read_commit(repo.git, line.commit).tree
    if row.release and row.base_sha:
        if not repo.git.commit_of(row.base_sha):
            _end(repo, row, f"{row.release} is no longer in the history of {row.branch}.")
            return
        tree = last_release.tree_for_a_control(repo.git, row.base_sha, line.commit)
    managed = _adopt_or_reserve(repo, row, tree)
    pull = managed.pull or _push_and_open(repo, row, managed, tree)
    row.number, row.url = pull.number, pull.html_url
    if managed.state is not PullState.OPEN:
        _end(repo, row, _ended_by_person(managed))
        return
    row.state = ControlState.RUNNING
    with repo.context.transaction() as tx:
        tx.session.merge(row)
        heads.follow_head(tx, repo.id, pull.head.sha, row.branch)
        heads.read_failing_pulls(tx, repo.id, row.branch)
        wait = CiConfig.stored_in(repo.row).policy.missing_after.total_seconds() + 60
        tx.enqueue(tend_controls(repo.id), delay=wait)
        tx.record(repo.id, heads.FEATURE, row.cause, f"Started a control run in #{pull.number}.")


def _adopt_or_reserve(repo: Repo, row: ControlRow, tree: str, *ignored: int) -> ManagedPull:
    """An unrecorded control run serves only if it runs `tree`. An outdated one is closed."""
    managed = _managed_pull(repo, row, *ignored)
    pull = (managed.load() if row.sha else None) or managed.reserve(spent=managed.pushed)
    if pull is None or managed.state is not PullState.OPEN:
        return managed
    if row.sha and builds_on(repo, pull, [row.sha]):
        return managed
    if managed.tip and not managed.has_foreign_commits:
        if read_commit(repo.git, managed.tip).tree == tree:
            row.sha, row.base_sha = managed.tip, _base_sha(repo, row)
            return managed
        managed.close()
    return _adopt_or_reserve(repo, row, tree, *ignored, pull.number)


def _push_and_open(repo: Repo, row: ControlRow, managed: ManagedPull, tree: str) -> Pull:
    if row.sha is None or managed.tip != row.sha:
        author = replace(repo.identity, date=f"@{int(row.started_at.timestamp())} +0000")
        parent, row.base_sha = repo.branches[row.branch].commit, _base_sha(repo, row)
        row.sha = repo.git.write_commit(tree, [parent], f"Control run {row.id}\n", author)
        managed.push(row.sha, lambda: _save(repo, row))
    subject = f" of {row.release}" if row.release else ""
    title = f"[{row.branch}] Control run{subject}, not to be merged"
    # Not a draft, on which some jobs do not run.
    return managed.open(title, render("ci/control.md", control=row))


def _base_sha(repo: Repo, row: ControlRow) -> str | None:
    return row.base_sha if row.release else repo.branches[row.branch].commit


def _ended_by_person(managed: ManagedPull) -> str:
    return RETARGETED if managed.state is PullState.RETARGETED else CLOSED


def _end_if_over(repo: Repo, row: ControlRow) -> None:
    assert row.number is not None
    policy, own = CiConfig.stored_in(repo.row).policy, {"repository_id": repo.id}
    proposed = select(PullRow.head_sha).filter_by(**own, base=row.branch, state="open")
    checks = select(CheckRow.name).filter_by(**own)
    failing = checks.filter_by(state="failing").where(CheckRow.cause != "advisory")
    with repo.context.database.read() as session:
        head = session.get(HeadRow, (repo.id, row.sha))
        asking = (
            last_release.compared_with(repo, session, row.base_sha) if row.release else proposed
        )
        awaited = set(session.scalars(failing.where(CheckRow.sha.in_(asking))))
        reported = set(session.scalars(checks.filter_by(sha=row.sha)))
    status, age = head and status_of(head), repo.context.clock() - row.started_at
    # A quick check can finish before a slow provider has said anything.
    has_all = (awaited and awaited <= reported) or age >= policy.missing_after
    if status and status.is_settled and has_all:
        _end(repo, row, None if status.reported else "No check ran on its commit.")
    elif age >= policy.stuck_after:
        _end(repo, row, "Its checks did not finish.")
    elif (managed := _managed_pull(repo, row)).load() and managed.state is not PullState.OPEN:
        _end(repo, row, _ended_by_person(managed))


def _end(repo: Repo, row: ControlRow, problem: str | None) -> None:
    row.state, row.problem = ControlState.CLOSING, problem
    _save(repo, row)


def _clean_up(repo: Repo, row: ControlRow) -> None:
    """A pull request that someone has pushed to or retargeted is theirs, and is left."""
    outcome, managed = row.problem or "Its checks have finished.", _managed_pull(repo, row)
    try:
        if row.sha or row.number:
            managed.load()
            if not managed.has_foreign_commits:
                managed.close(keep_branch=True)
            if not managed.delete_branch():
                outcome += f" Its branch {managed.head} is left, as someone else is using it."
    except (PushRefusedError, RefusedError) as error:
        outcome += f" Its branch {managed.head} is left: {error}"
    row.state = ControlState.DONE
    with repo.context.transaction() as tx:
        tx.session.merge(row)
        tx.record(repo.id, heads.FEATURE, f"Control run of {row.branch}", outcome)
        heads.read_failing_pulls(tx, repo.id, row.branch)


def _save(repo: Repo, row: ControlRow) -> None:
    with repo.context.database.write() as session:
        session.merge(row)
