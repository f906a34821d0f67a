"""What makes a commit's CI be read again: webhooks, signals from other features, and the sweep.

The sweep makes up for lost webhooks. It polls a commit less often once that has gone quiet.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from functools import cache, partial

from sqlalchemy import bindparam, delete, select
from sqlalchemy.orm import Session

from backline.features.ci import apply, control_runs, heads, last_release, stored_attempts
from backline.features.ci.apply import read_debounced, read_head
from backline.features.ci.load import REQUIRED, RESOLUTION_KEY
from backline.features.ci.stored_attempts import FINGERPRINT, list_reports
from backline.features.ci.support_tables import update_lines
from backline.github import pulls
from backline.github.checks import required_checks
from backline.github.pulls import Pull
from backline.github.webhooks import Event
from backline.julia.registry.changes import Change, ChangeKind
from backline.service.context import Transaction
from backline.service.core.pulls import follow
from backline.service.jobs.model import Job, repository_job
from backline.service.lines import is_line
from backline.service.repo import Repo
from backline.service.signals import PendingChanged, PullChanged, RegistryMoved
from backline.store.base import insert_new
from backline.store.tables.ci import ControlRow, ControlState, HeadRow, RegisteredRow, SupportRow
from backline.store.tables.compat import ClosureRow, LineRow
from backline.store.tables.core import PullRow, RepositoryRow

REGISTERED_LIFE = timedelta(days=90)
"""As long as GitHub keeps the log of a run that passed."""

QUIET_AFTER = timedelta(days=1)
QUIET_INTERVAL = timedelta(hours=6)
_UNFINISHED_CONTROL = (
    select(ControlRow.id)
    .where(ControlRow.repository_id == bindparam("id"), ControlRow.state != ControlState.DONE)
    .limit(1)
)


def on_check(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    sha = event.text("sha") or event.text(event.name, "head_sha")
    head = tx.session.get(HeadRow, (repository.id, sha))
    app_id = tx.context.settings.app_id
    is_ours = app_id is not None and event.number(event.name, "app", "id") == app_id
    # "Re-run" on our own check asks us to look again.
    if head and (not is_ours or event.action == "rerequested"):
        head.burst_began_at, head.last_event_at = head.burst_began_at or tx.now, tx.now
        delay = tx.context.settings.ci_delay_seconds
        tx.enqueue(read_debounced(repository.id, sha=sha), delay=delay)


def on_push(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    branch = event.text("ref").removeprefix("refs/heads/")
    # The default branch holds the configuration.
    if branch == repository.default_branch or is_line(tx.session, repository, branch):
        tx.enqueue(update_lines(repository.id))


def on_pull_request(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    number = event.number("pull_request", "number")
    if event.text("pull_request", "head", "ref").startswith(control_runs.PREFIX):
        tx.enqueue(control_runs.tend_controls(repository.id))
    is_wanted = is_line(tx.session, repository, event.text("pull_request", "base", "ref"))
    if number and is_wanted and tx.session.get(PullRow, (repository.id, number)) is None:
        tx.enqueue(adopt_pull(repository.id, number=number))


def on_pull_changed(tx: Transaction, change: PullChanged) -> None:
    repository_id = change.repository_id
    pull = tx.session.get_one(PullRow, (repository_id, change.number))
    head = heads.follow_head(tx, repository_id, pull.head_sha, pull.base)
    if head.on_line_at is None:
        head.branch = pull.base
    # Also read earlier heads, so that our check run on them is completed.
    spinning = select(HeadRow.sha).filter_by(repository_id=repository_id, check_is_open=True)
    proposed = select(PullRow.head_sha).filter_by(repository_id=repository_id, state="open")
    for sha in {head.sha, *tx.session.scalars(spinning.where(HeadRow.sha.not_in(proposed)))}:
        tx.enqueue(read_head(repository_id, sha=sha))
    if pull.state == "merged":
        tx.enqueue(update_lines(repository_id))


def on_registry_moved(tx: Transaction, moved: RegistryMoved) -> None:
    tx.session.execute(delete(RegisteredRow).where(RegisteredRow.at < tx.now - REGISTERED_LIFE))
    # A workflow's state must stay small, and name no more of a private registry than it uses.
    used = set(tx.session.scalars(select(ClosureRow.uuid))) if tx.context.is_workflow else None
    for change in moved.changes or ():
        if change.kind is ChangeKind.REGISTERED and (used is None or change.uuid in used):
            about = {"name": change.name, "version": str(change.version), "at": tx.now}
            insert_new(tx.session, RegisteredRow, **about)
    _read_unresolved(tx, moved.changes)
    # Compat planning has marked these lines as stale, and its jobs run first.
    stale = select(LineRow.repository_id).filter_by(stale=True).distinct()
    for repository_id in tx.session.scalars(stale).all():
        tx.enqueue(update_lines(repository_id))


def on_pending_changed(tx: Transaction, changed: PendingChanged) -> None:
    _read_unresolved(tx, changed.changes or None)


def _read_unresolved(tx: Transaction, changes: Sequence[Change] | None) -> None:
    changed = {word for change in changes or () for word in (change.name, change.uuid)}
    for head in tx.session.scalars(select(HeadRow).filter_by(is_unresolved=True)).all():
        concerns = (heads.cache_get(head, RESOLUTION_KEY) or {}).get("concerns", ())
        if changes is None or not changed.isdisjoint(concerns):
            subject = heads.load_followed(tx.session, head.repository_id, head.sha, tx.now)
            if subject and subject.is_live:
                tx.enqueue(read_head(head.repository_id, sha=head.sha))


@repository_job("ci.adopt")
def adopt_pull(repo: Repo, number: int) -> None:
    with repo.context.database.read() as session:
        # The webhook for a pull request of ours can arrive before its feature has stored it.
        is_followed = session.get(PullRow, (repo.id, number)) is not None
    if not is_followed:
        adopt(repo, [pulls.get_pull(repo.api, number)])


def adopt(repo: Repo, found: list[Pull], *, to_any_branch: bool = False) -> None:
    """Follow those against a line that no feature follows yet."""
    ours = repo.app.login
    with repo.context.transaction() as tx:
        for pull in found:
            is_control = pull.author == ours and pull.head.ref.startswith(control_runs.PREFIX)
            is_wanted = to_any_branch or is_line(tx.session, repo.row, pull.base.ref)
            is_new = tx.session.get(PullRow, (repo.id, pull.number)) is None
            if is_wanted and is_new and not is_control:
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
        if heads.cache_get(head, REQUIRED) is not None:
            heads.cache_put(head, REQUIRED, head.branch, required(head.branch))
    with repo.context.transaction() as tx:
        for head in to_read:
            heads.save_head(tx.session, head, memo=head.memo)
            heads.enqueue(tx, heads.READ, repo.id, sha=head.sha)
        _prune(tx, repo.id, list(lines))


def due(repo: Repo, since: datetime) -> Iterator[Job]:
    """CI results do not change the sweep's fingerprint, so compare each commit's with the last
    read.
    """
    if repo.is_watched:
        return
    now, required = repo.context.clock(), cache(partial(required_checks, repo.api))
    with repo.context.database.read() as session:
        has_control = session.scalar(_UNFINISHED_CONTROL, {"id": repo.id}) is not None
        followed = _followed(session, repo.id, now)
    if has_control:
        yield control_runs.tend_controls(repo.id)
    for head in followed:
        fingerprint, rules = heads.cache_get(head, FINGERPRINT), heads.cache_get(head, REQUIRED)
        if fingerprint is None or (head.review_at and head.review_at <= now):
            if _is_due(head, now):
                yield apply.read_head(repo.id, sha=head.sha)
        elif not _is_quiet(head, now) or _quiet_period(head, since) != _quiet_period(head, now):
            if rules is not None and rules != required(head.branch):
                yield sweep(repo.id)
            if fingerprint != list_reports(repo, head.sha).fingerprint:
                yield apply.read_head(repo.id, sha=head.sha)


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
