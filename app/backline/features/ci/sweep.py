"""Making up for lost events, at a cost that falls as a commit goes quiet."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache, partial

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from backline.features.ci import control_runs, heads, last_release, stored_attempts, tracking
from backline.features.ci.config import is_line
from backline.features.ci.reading import FINGERPRINT, list_reports
from backline.features.ci.situations import REQUIRED
from backline.github import pulls
from backline.github.checks import required_checks
from backline.github.pulls import Pull
from backline.service.context import Transaction
from backline.service.core.pulls import follow
from backline.service.jobs.model import Job, repository_job
from backline.service.repo import Repo
from backline.store.tables.ci import ControlRow, ControlState, HeadRow, SupportRow
from backline.store.tables.core import PullRow

QUIET_AFTER = timedelta(days=1)
QUIET_INTERVAL = timedelta(hours=6)
_UNFINISHED_CONTROL = (
    select(ControlRow.id)
    .where(ControlRow.repository_id == bindparam("id"), ControlRow.state != ControlState.DONE)
    .limit(1)
)


@repository_job("ci.adopt")
def adopt_pull(repo: Repo, number: int) -> None:
    adopt(repo, [pulls.get_pull(repo.api, number)])


def adopt(repo: Repo, found: list[Pull], *, to_any_branch: bool = False) -> None:
    """Follow those against a line that no feature follows yet."""
    ours = repo.app.login
    with repo.context.transaction() as tx:
        for pull in found:
            is_control = pull.author == ours and pull.head.ref.startswith(control_runs.PREFIX)
            is_wanted = (to_any_branch or is_line(repo.row, pull.base.ref)) and not is_control
            if is_wanted and tx.session.get(PullRow, (repo.id, pull.number)) is None:
                follow(tx, repo.id, pull, heads.FEATURE)


@repository_job(heads.SWEEP)
def sweep(repo: Repo) -> None:
    if repo.is_watched:
        return
    own, now = {"repository_id": repo.id}, repo.context.clock()
    with repo.context.database.read() as session:
        lines = session.scalars(select(SupportRow.branch).filter_by(**own)).all()
        followed = _followed(session, repo.id, now)
    if lines:
        adopt(repo, pulls.list_pulls(repo.api))
    to_read = [head for head in followed if _is_due(head, now)]
    # No event tells of a change to a branch's rules.
    required = cache(partial(required_checks, repo.api))
    for head in to_read:
        if heads.recall(head, REQUIRED) is not None:
            heads.remember(head, REQUIRED, head.branch, required(head.branch))
    with repo.context.transaction() as tx:
        for head in to_read:
            heads.save_head(tx.session, head, memo=head.memo)
            heads.enqueue(tx, heads.READ, repo.id, sha=head.sha)
        _prune(tx, repo.id, list(lines))


def due(repo: Repo, since: datetime) -> Iterator[Job]:
    """CI reports change no ref, so each followed commit's are compared with its last reading."""
    if repo.is_watched:
        return
    now, required = repo.context.clock(), cache(partial(required_checks, repo.api))
    with repo.context.database.read() as session:
        has_control = session.scalar(_UNFINISHED_CONTROL, {"id": repo.id}) is not None
        followed = _followed(session, repo.id, now)
    if has_control:
        yield control_runs.tend_controls(repo.id)
    for head in followed:
        fingerprint, rules = heads.recall(head, FINGERPRINT), heads.recall(head, REQUIRED)
        if fingerprint is None or (head.review_at and head.review_at <= now):
            if _is_due(head, now):
                yield tracking.read_head(repo.id, sha=head.sha)
        elif not _is_quiet(head, now) or _quiet_period(head, since) != _quiet_period(head, now):
            if rules is not None and rules != required(head.branch):
                yield sweep(repo.id)
            if fingerprint != list_reports(repo, head.sha).fingerprint:
                yield tracking.read_head(repo.id, sha=head.sha)


def _followed(session: Session, repository_id: int, now: datetime) -> Sequence[HeadRow]:
    is_wanted = heads.is_live(repository_id, now) | HeadRow.check_is_open
    own = select(HeadRow).filter_by(repository_id=repository_id)
    return session.scalars(own.where(is_wanted)).all()


def _is_due(head: HeadRow, now: datetime) -> bool:
    if head.read_at is None or (head.review_at and head.review_at <= now):
        return True
    return not _is_quiet(head, now) or now - head.read_at >= QUIET_INTERVAL


def _is_quiet(head: HeadRow, now: datetime) -> bool:
    moments = filter(None, (head.changed_at, head.last_event_at, head.watched_at))
    return now - max(moments, default=head.seen_at) > QUIET_AFTER


def _quiet_period(head: HeadRow, moment: datetime) -> int:
    """How many whole intervals lie between the head's last reading and `moment`."""
    return max(0, (moment - (head.read_at or head.seen_at)) // QUIET_INTERVAL)


def _prune(tx: Transaction, repository_id: int, lines: list[str]) -> None:
    own = {"repository_id": repository_id}
    expiry = tx.now - timedelta(days=tx.context.settings.keep_days)
    heads_of = select(HeadRow.sha).filter_by(**own)
    is_live = heads.is_live(repository_id, tx.now)
    live = tx.session.scalars(select(HeadRow).filter_by(**own).where(is_live)).all()
    old = set(tx.session.scalars(heads_of.where(HeadRow.read_at < expiry)))
    old -= {head.sha for head in live}
    # The provider may no longer have these logs.
    for release in filter(None, map(last_release.release_before, live)):
        old -= {head.sha for head in last_release.runs_of(tx.session, repository_id, release)}
    for branch in lines if old else ():
        old -= {
            head.sha for head in stored_attempts.line_history(tx.session, repository_id, branch)
        }
    for sha in old:
        tx.session.execute(delete(HeadRow).filter_by(**own, sha=sha))
        tx.session.execute(delete(ControlRow).filter_by(**own, sha=sha, state=ControlState.DONE))
