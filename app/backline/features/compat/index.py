"""The reverse index: from changed registry entries to the lines that they can affect."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import select, update

from backline.julia.registry.changes import Change
from backline.service.context import Transaction
from backline.store.tables.compat import ClosureRow, LineRow
from backline.store.tables.core import RepositoryRow

REGISTRATION = "registration"
NAMED_CHANGES = 8
_BATCH = 500


def mark_stale(tx: Transaction, changes: Sequence[Change] | None) -> dict[int, str]:
    """Mark the lines concerned. Returns their repositories, each with what concerns it."""
    served = tx.context.served().with_only_columns(RepositoryRow.id)
    if changes is None:
        tx.session.execute(update(LineRow).values(stale=True))
        planned = select(LineRow.repository_id).where(LineRow.repository_id.in_(served)).distinct()
        cause = "A registry moved, and its earlier state is not at hand"
        return dict.fromkeys(tx.session.scalars(planned), cause)
    uuids = sorted({change.uuid for change in changes})
    concerned: dict[int, set[str]] = defaultdict(set)
    for start in range(0, len(uuids), _BATCH):
        is_changed = ClosureRow.uuid.in_(uuids[start : start + _BATCH])
        lines = select(ClosureRow.line_id).where(is_changed)
        tx.session.execute(update(LineRow).where(LineRow.id.in_(lines)).values(stale=True))
        pairs = select(LineRow.repository_id, ClosureRow.uuid).join(ClosureRow).where(is_changed)
        for repository_id, uuid in tx.session.execute(
            pairs.where(LineRow.repository_id.in_(served))
        ):
            concerned[repository_id].add(uuid)
    return {
        repository_id: _describe([change for change in changes if change.uuid in own])
        for repository_id, own in concerned.items()
    }


def _describe(changes: Sequence[Change]) -> str:
    named = [
        " ".join(str(part) for part in (change.name, change.version, change.kind) if part)
        for change in changes[:NAMED_CHANGES]
    ]
    rest = len(changes) - len(named)
    return ", ".join(named) + (f", and {rest} more" if rest else "")
