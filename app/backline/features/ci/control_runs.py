"""Running a line unmodified, today: an empty commit in a pull request, which is then removed.

A pull request, because that is what CI is set up to test. That means its merge with the line, so
to run the last release the commit undoes what came after. Each step can be repeated after a crash.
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
from backline.github import pulls
from backline.github.errors import RefusedError
from backline.service.context import Transaction
from backline.service.core.pulls import builds_on
from backline.service.jobs.model import repository_job
from backline.service.pushing import PushRefusedError, push
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.tables.ci import CheckRow, ControlRow, ControlState, HeadRow
from backline.store.tables.core import PullRow, RepositoryRow

PREFIX = "backline/baseline/"
CLOSED = "Someone closed it."
REST = timedelta(days=1)
"""Between a line's automatic control runs, whatever came of the last."""


def want(
    tx: Transaction,
    repository_id: int,
    branch: str,
    release: Released | None,
    cause: str,
    asked_in: int | None = None,
) -> ControlRow:
    """Of the line's head, or else of `release`. One that is under way is joined."""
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
    """For a line's own head only once a release waits on it: many an old line is red."""
    branch, is_awaited = subject.head.branch, subject.pull or subject.head.watched_at
    last = _last(tx, repository.id, branch, release)
    is_rested = last is None or tx.now - last.started_at >= REST
    if is_rested and is_awaited and repository.config_error is None:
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


def _branch(row: ControlRow) -> str:
    return f"{PREFIX}{row.branch}-{row.id}"


def _start(repo: Repo, row: ControlRow) -> None:
    line, name = repo.branches.get(row.branch), _branch(row)
    if line is None:
        _end(repo, row, f"The branch {row.branch} is gone.")
        return
    if closed := _closed_before_it_was_recorded(repo, row):
        row.number, row.url = closed.number, closed.html_url
        _end(repo, row, CLOSED)
        return
    if name not in repo.branches:
        author = replace(repo.identity, date=f"@{int(row.started_at.timestamp())} +0000")
        tree, message = read_commit(repo.git, line.commit).tree, f"Control run {row.id}\n"
        if row.release and row.base_sha:
            if not repo.git.commit_of(row.base_sha):
                _end(repo, row, f"{row.release} is no longer in the history of {row.branch}.")
                return
            tree = last_release.tree_for_a_control(repo.git, row.base_sha, line.commit)
        else:
            row.base_sha = line.commit
        row.sha = repo.git.write_commit(tree, [line.commit], message, author)
        _save(repo, row)
        push(repo, row.sha, name, expected=None)
    elif repo.branches[name].commit != row.sha:
        _end(repo, row, f"Someone else has a branch {name}.")
        return
    title = (
        f"[{row.branch}] Control run{f' of {row.release}' if row.release else ''}, not to be merged"
    )
    body = render("ci/control.md", control=row)
    # Not a draft, on which some jobs do not run.
    pull = pulls.open_pull(repo.api, pulls.NewPull(name, row.branch, title, body))
    row.state, row.number, row.url = ControlState.RUNNING, pull.number, pull.html_url
    with repo.context.transaction() as tx:
        tx.session.merge(row)
        heads.follow_head(tx, repo.id, pull.head.sha, row.branch)
        heads.read_failing_pulls(tx, repo.id, row.branch)
        wait = CiConfig.stored_in(repo.row).policy.missing_after.total_seconds() + 60
        tx.enqueue(tend_controls(repo.id), delay=wait)
        tx.record(repo.id, heads.FEATURE, row.cause, f"Started a control run in #{pull.number}.")


def _closed_before_it_was_recorded(repo: Repo, row: ControlRow) -> pulls.Pull | None:
    if row.sha is None:
        return None
    closed = pulls.pulls_from(repo.api, _branch(row), row.branch, "closed")
    return next((pull for pull in closed if builds_on(repo, pull, [row.sha])), None)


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
    standing, age = head and status_of(head), repo.context.clock() - row.started_at
    # A quick check can finish before a slow provider has said anything.
    has_all = (awaited and awaited <= reported) or age >= policy.missing_after
    if standing and standing.is_settled and has_all:
        _end(repo, row, None if standing.reported else "No check ran on its commit.")
    elif age >= policy.stuck_after:
        _end(repo, row, "Its checks did not finish.")
    elif pulls.get_pull(repo.api, row.number).state != "open":
        _end(repo, row, CLOSED)


def _end(repo: Repo, row: ControlRow, problem: str | None) -> None:
    row.state, row.problem = ControlState.CLOSING, problem
    _save(repo, row)


def _clean_up(repo: Repo, row: ControlRow) -> None:
    """What someone has pushed to has become theirs, and is left."""
    name, outcome = _branch(row), row.problem or "Its checks have finished."
    try:
        for pull in pulls.pulls_from(repo.api, name, row.branch):
            if pull.head.sha == row.sha:
                pulls.edit_pull(repo.api, pull.number, state="closed")
        if _is_as_pushed(repo, row):
            if pulls.is_in_use(repo.api, name):
                outcome += f" Its branch {name} is left: deleting it would close a pull request."
            else:
                push(repo, None, name, expected=row.sha)
    except (PushRefusedError, RefusedError) as error:
        outcome += f" Its branch {name} is left: {error}"
    row.state = ControlState.DONE
    with repo.context.transaction() as tx:
        tx.session.merge(row)
        tx.record(repo.id, heads.FEATURE, f"Control run of {row.branch}", outcome)
        heads.read_failing_pulls(tx, repo.id, row.branch)


def _is_as_pushed(repo: Repo, row: ControlRow) -> bool:
    ref = repo.branches.get(_branch(row))
    if ref is None and row.sha and row.number is None:
        # This very job may have pushed it, since it listed the branches.
        repo.with_remote(repo.mirror.fetch)
        ref = repo.git.branches().get(_branch(row))
    return ref is not None and ref.commit == row.sha


def _save(repo: Repo, row: ControlRow) -> None:
    with repo.context.database.write() as session:
        session.merge(row)
