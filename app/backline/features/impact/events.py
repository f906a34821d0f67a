"""Which registrations and webhooks start a rollout, or may have moved one on."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import select, union

from backline.features.impact.apply import advance, find_pulls, start, unfinished_steps
from backline.github.webhooks import Event
from backline.julia.registry.changes import Change, ChangeKind
from backline.julia.target import Target
from backline.julia.version import dotted
from backline.service.context import Transaction
from backline.service.signals import LinesPlanned, PendingChanged, RegistryMoved
from backline.store.tables.compat import ClosureRow, LineRow
from backline.store.tables.core import RepositoryRow
from backline.store.tables.impact import RolloutOriginRow, RolloutRow, RolloutStepRow

REFRESH = timedelta(days=1)
"""Lines come and go, and a package outside a rollout can change its answer, with no signal."""
_PULL_ACTIONS = ("opened", "reopened", "synchronize", "edited", "closed")


def on_registry_moved(tx: Transaction, moved: RegistryMoved | PendingChanged) -> None:
    watched = tx.session.execute(
        union(
            select(RolloutRow.key, RolloutRow.uuid),
            select(RolloutStepRow.rollout_key, RolloutStepRow.uuid),
        )
    )
    changed = None if moved.changes is None else {change.uuid for change in moved.changes}
    for key in sorted({key for key, uuid in watched if changed is None or uuid in changed}):
        tx.enqueue(advance(key=key))
    _start_for_breaking_releases(tx, moved.changes or ())


def _start_for_breaking_releases(tx: Transaction, changes: Sequence[Change]) -> None:
    """One rollout for each new series of a package that an active line names."""
    breaking = {
        change.uuid: Target(change.name, dotted(change.version.series))
        for change in changes
        if change.kind in (ChangeKind.REGISTERED, ChangeKind.PENDING)
        and change.version
        and not any(change.version.triple[len(change.version.series) :])
    }
    if not breaking:
        return
    served = tx.context.served().with_only_columns(RepositoryRow.id)
    concerned = select(ClosureRow.uuid, LineRow).join(LineRow).where(ClosureRow.uuid.in_(breaking))
    rows = tx.session.execute(concerned.where(LineRow.active, LineRow.repository_id.in_(served)))
    direct = {
        (uuid, line.repository_id)
        for uuid, line in rows
        if breaking[uuid].name in line.details["upstreams"]
    }
    for uuid, repository_id in sorted(direct):
        start(tx, uuid, breaking[uuid], RolloutOriginRow(repository_id=repository_id, projects=[]))


def on_lines_planned(tx: Transaction, planned: LinesPlanned) -> None:
    """Every push and every change that the sweep finds leads here, as does each new day."""
    own = {"repository_id": planned.repository_id}
    keys = union(
        select(RolloutOriginRow.rollout_key).filter_by(**own),
        select(RolloutStepRow.rollout_key).filter_by(**own),
    )
    rollouts = tx.session.scalars(select(RolloutRow).where(RolloutRow.key.in_(keys))).all()
    for row in rollouts:
        if row.advanced_at is None or not tx.now - REFRESH < row.advanced_at <= tx.now:
            tx.enqueue(advance(key=row.key))
    if rollouts:
        _look_for_pulls(tx, planned.repository_id)


def on_pull_request(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    if event.action in _PULL_ACTIONS:
        _look_for_pulls(tx, repository.id)


def _look_for_pulls(tx: Transaction, repository_id: int) -> None:
    if tx.session.execute(unfinished_steps(repository_id).limit(1)).first():
        tx.enqueue(find_pulls(repository_id))
