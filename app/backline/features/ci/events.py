"""Reasons to look again."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import delete, select

from backline.features.ci import control_runs, heads
from backline.features.ci.config import is_line
from backline.features.ci.lines import update_lines
from backline.features.ci.resolver_check import MEMO
from backline.features.ci.sweep import adopt_pull
from backline.features.ci.tracking import read_after_a_pause, read_head
from backline.github.webhooks import Event
from backline.julia.registry.changes import Change, ChangeKind
from backline.service.context import Transaction
from backline.service.signals import PendingChanged, PullChanged, RegistryMoved
from backline.store.base import insert_new
from backline.store.tables.ci import HeadRow, RegisteredRow
from backline.store.tables.compat import LineRow
from backline.store.tables.core import PullRow, RepositoryRow

REGISTERED_LIFE = timedelta(days=90)
"""As long as GitHub keeps the log of a run that passed."""


def on_check(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    sha = event.text("sha") or event.text(event.name, "head_sha")
    head = tx.session.get(HeadRow, (repository.id, sha))
    is_ours = event.number(event.name, "app", "id") == tx.context.settings.app_id
    # "Re-run" on our own check asks us to look again.
    if head and (not is_ours or event.action == "rerequested"):
        head.burst_began_at, head.last_event_at = head.burst_began_at or tx.now, tx.now
        delay = tx.context.settings.ci_delay_seconds
        tx.enqueue(read_after_a_pause(repository.id, sha=sha), delay=delay)


def on_push(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    branch = event.text("ref").removeprefix("refs/heads/")
    # The default branch holds the configuration.
    if branch == repository.default_branch or is_line(repository, branch):
        tx.enqueue(update_lines(repository.id))


def on_pull_request(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    number = event.number("pull_request", "number")
    if event.text("pull_request", "head", "ref").startswith(control_runs.PREFIX):
        tx.enqueue(control_runs.tend_controls(repository.id))
    is_wanted = is_line(repository, event.text("pull_request", "base", "ref"))
    if number and is_wanted and tx.session.get(PullRow, (repository.id, number)) is None:
        tx.enqueue(adopt_pull(repository.id, number=number))


def on_pull_changed(tx: Transaction, change: PullChanged) -> None:
    repository_id = change.repository_id
    pull = tx.session.get_one(PullRow, (repository_id, change.number))
    head = heads.follow_head(tx, repository_id, pull.head_sha, pull.base)
    if head.on_line_at is None:
        head.branch = pull.base
    # With those that it has left behind, on which our check run would spin for ever.
    spinning = select(HeadRow.sha).filter_by(repository_id=repository_id, check_is_open=True)
    proposed = select(PullRow.head_sha).filter_by(repository_id=repository_id, state="open")
    for sha in {head.sha, *tx.session.scalars(spinning.where(HeadRow.sha.not_in(proposed)))}:
        tx.enqueue(read_head(repository_id, sha=sha))
    if pull.state == "merged":
        tx.enqueue(update_lines(repository_id))


def on_registry_moved(tx: Transaction, moved: RegistryMoved) -> None:
    tx.session.execute(delete(RegisteredRow).where(RegisteredRow.at < tx.now - REGISTERED_LIFE))
    for change in moved.changes or ():
        if change.kind is ChangeKind.REGISTERED:
            about = {"name": change.name, "version": str(change.version), "at": tx.now}
            insert_new(tx.session, RegisteredRow, **about)
    _read_unresolved(tx, moved.changes)
    # Planning has marked these, and goes first.
    stale = select(LineRow.repository_id).filter_by(stale=True).distinct()
    for repository_id in tx.session.scalars(stale).all():
        tx.enqueue(update_lines(repository_id))


def on_pending_changed(tx: Transaction, changed: PendingChanged) -> None:
    _read_unresolved(tx, changed.changes or None)


def _read_unresolved(tx: Transaction, changes: Sequence[Change] | None) -> None:
    changed = {word for change in changes or () for word in (change.name, change.uuid)}
    for head in tx.session.scalars(select(HeadRow).filter_by(is_unresolved=True)).all():
        concerns = (heads.recall(head, MEMO) or {}).get("concerns", ())
        if changes is None or not changed.isdisjoint(concerns):
            subject = heads.load_subject(tx.session, head.repository_id, head.sha, tx.now)
            if subject and subject.is_live:
                tx.enqueue(read_head(head.repository_id, sha=head.sha))
