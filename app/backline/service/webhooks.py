"""Turning webhooks into jobs. Nothing is acknowledged before its transaction is on disk."""

from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum

from sqlalchemy import bindparam, insert, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from backline.github.webhooks import Event
from backline.priority import Priority, running_as
from backline.service.context import Context, Transaction
from backline.service.core.installations import (
    INSTALLATION_EVENTS,
    notice_repository,
    sync_installation,
)
from backline.service.logs import bound
from backline.store.tables.core import DeliveryRow, RepositoryRow, RepositoryState

_SEEN = select(DeliveryRow.id).where(DeliveryRow.id.in_(bindparam("ids", expanding=True)))
_NAMED = select(RepositoryRow).where(RepositoryRow.id.in_(bindparam("ids", expanding=True)))
_RECORD = insert(DeliveryRow)


class Receipt(StrEnum):
    QUEUED = "queued"
    DUPLICATE = "duplicate"
    IGNORED = "ignored"


def is_wanted(context: Context, name: str) -> bool:
    return name in INSTALLATION_EVENTS or name in context.features.events


def receive(context: Context, event: Event) -> Receipt:
    # Another process may store the same delivery just then, which a second look will see.
    with suppress(IntegrityError), context.database.write() as session:
        return react_to(context, session, [event])[0]
    with context.database.write() as session:
        return react_to(context, session, [event])[0]


def react_to(context: Context, session: Session, events: Sequence[Event]) -> list[Receipt]:
    receipts, records = [], []
    seen = set(session.connection().scalars(_SEEN, {"ids": [e.delivery_id for e in events]}))
    # Held, so that the session need not load each of them by itself.
    _repositories = session.scalars(_NAMED, {"ids": [e.repository_id for e in events]}).all()
    for event in events:
        if event.delivery_id in seen:
            receipts.append(Receipt.DUPLICATE)
            continue
        tx = Transaction(context, session, context.clock(), event.delivery_id)
        with bound(delivery=event.delivery_id, event=event.name), running_as(_priority(event)):
            _react(tx, event)
        receipts.append(Receipt.QUEUED if tx.has_jobs else Receipt.IGNORED)
        if tx.has_jobs:
            seen.add(event.delivery_id)
            records.append(_record(tx, event))
    if records:
        session.connection().execute(_RECORD, records)
    return receipts


def _priority(event: Event) -> Priority:
    """People also give orders with a label, a checkbox, or a merge that a request waits for."""
    is_an_order = event.name == "issue_comment" or (
        event.name == "pull_request" and event.action in ("labeled", "unlabeled", "closed")
    )
    is_a_person = event.text("sender", "type") != "Bot"
    return Priority.COMMAND if is_an_order and is_a_person else Priority.BACKGROUND


def _react(tx: Transaction, event: Event) -> None:
    if event.installation_id is None:
        return
    if event.name in INSTALLATION_EVENTS:
        tx.enqueue(sync_installation(installation_id=event.installation_id))
    repository = notice_repository(tx, event)
    if repository is not None and repository.state == RepositoryState.ACTIVE:
        for feature in tx.context.features.all:
            if reaction := feature.reactions.get(event.name):
                reaction(tx, event, repository)


def _record(tx: Transaction, event: Event) -> dict[str, object]:
    return {
        "id": event.delivery_id,
        "event": event.name,
        "action": event.action,
        "repository_id": event.repository_id,
        "received_at": tx.now,
    }
