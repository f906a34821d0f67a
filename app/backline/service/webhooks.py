"""Turning webhooks into jobs. Nothing is acknowledged before its transaction is on disk.

A webhook arrives in one of three ways, and each ends in `react_to`:

- `receive` takes one as it comes.
- In a burst, `put_aside` only stores them, and a job reacts later.
- `recover_deliveries` finds those that never arrived, since GitHub does not retry. It reads them
  from GitHub's API, so it works while our address is still out of reach.
"""

import json
import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from enum import StrEnum
from itertools import takewhile

from sqlalchemy import bindparam, delete, insert, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from backline.github import webhooks
from backline.github.webhooks import Event
from backline.priority import Priority, running_as
from backline.service import cursors
from backline.service.context import Context, Transaction
from backline.service.core.repositories import (
    INSTALLATION_EVENTS,
    notice_repository,
    sync_installation,
)
from backline.service.feature import features_of
from backline.service.jobs.model import service_job
from backline.service.jobs.runner import resume
from backline.service.logs import bound
from backline.store.base import insert_new
from backline.store.database import outage
from backline.store.tables.core import DeliveryRow, InboxRow, RepositoryRow

log = logging.getLogger(__name__)

_SEEN = select(DeliveryRow.id).where(DeliveryRow.id.in_(bindparam("ids", expanding=True)))
_NAMED = select(RepositoryRow).where(RepositoryRow.id.in_(bindparam("ids", expanding=True)))
_RECORD = insert(DeliveryRow)
INBOX_BATCH = 50
_STORE_IN_INBOX = insert(InboxRow)
DELIVERIES_CURSOR = "deliveries"
# An attempt may be listed some time after it began.
OVERLAP = timedelta(minutes=5)


class Receipt(StrEnum):
    QUEUED = "queued"
    DUPLICATE = "duplicate"
    IGNORED = "ignored"


def is_wanted(context: Context, name: str) -> bool:
    return name in INSTALLATION_EVENTS or name in features_of(context).events


def receive(context: Context, event: Event) -> Receipt:
    # Another process may store the same delivery just then, which a second look will see.
    with suppress(IntegrityError), context.database.write() as session:
        return react_to(context, session, [event])[0]
    with context.database.write() as session:
        return react_to(context, session, [event])[0]


def react_to(context: Context, session: Session, events: Sequence[Event]) -> list[Receipt]:
    receipts, records = [], []
    seen = set(session.connection().scalars(_SEEN, {"ids": [e.delivery_id for e in events]}))
    # Kept in a variable, so that the session does not load each of them separately.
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
    """People also give commands with a label, a checkbox, or a merge that a request waits for."""
    is_a_request = event.name in ("issue_comment", "issues") or (
        event.name == "pull_request" and event.action in ("labeled", "unlabeled", "closed")
    )
    is_a_person = event.text("sender", "type") != "Bot"
    return Priority.COMMAND if is_a_request and is_a_person else Priority.BACKGROUND


def _react(tx: Transaction, event: Event) -> None:
    if event.installation_id is None:
        return
    if event.name in INSTALLATION_EVENTS:
        tx.enqueue(sync_installation(installation_id=event.installation_id))
    repository = notice_repository(tx, event)
    if repository is not None and tx.context.serves(repository):
        for feature in features_of(tx.context).all:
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


def put_aside(context: Context, events: Sequence[tuple[Event, str]]) -> None:
    """Each with its payload as it was sent."""
    rows = [{"delivery_id": e.delivery_id, "event": e.name, "payload": text} for e, text in events]
    # Commands may be among them.
    with running_as(Priority.COMMAND), context.transaction() as tx:
        tx.session.connection().execute(_STORE_IN_INBOX, rows)
        tx.enqueue(empty_inbox())


@service_job("inbox.empty", lane="inbox")
def empty_inbox(context: Context) -> None:
    while rows := _oldest_in_inbox(context):
        try:
            _react_and_remove(context, rows)
        except Exception:
            # One bad event must not hold up the others.
            for row in rows:
                _react_or_drop(context, row)


def _oldest_in_inbox(context: Context) -> Sequence[InboxRow]:
    with context.database.read() as session:
        return session.scalars(select(InboxRow).order_by(InboxRow.id).limit(INBOX_BATCH)).all()


def _react_and_remove(context: Context, rows: Sequence[InboxRow]) -> None:
    events = [Event.parse(row.delivery_id, row.event, json.loads(row.payload)) for row in rows]
    with context.database.write() as session:
        react_to(context, session, events)
        session.execute(delete(InboxRow).where(InboxRow.id.in_([row.id for row in rows])))


def _react_or_drop(context: Context, row: InboxRow) -> None:
    try:
        _react_and_remove(context, [row])
    except Exception as error:
        if outage(error):
            raise
        with context.database.write() as session:
            session.execute(delete(InboxRow).filter_by(id=row.id))
        with bound(delivery=row.delivery_id, event=row.event):
            log.exception("cannot react to a webhook; the sweep will make up for it")


@service_job("deliveries.recover", lane="deliveries")
def recover_deliveries(context: Context) -> None:
    if context.app is None:
        return
    since = cursors.read(context, DELIVERIES_CURSOR, first=context.github_time())
    listed = webhooks.list_attempts(context.app.api)
    recent = list(takewhile(lambda attempt: attempt.delivered_at >= since - OVERLAP, listed))
    arrived = {attempt.guid for attempt in recent if attempt.arrived}
    lost = {a.guid: a for a in recent if a.guid not in arrived and is_wanted(context, a.event)}
    for attempt in reversed(lost.values()):
        with context.transaction(attempt.guid) as tx:
            if not tx.session.scalar(select(DeliveryRow.id).filter_by(id=attempt.guid)):
                tx.enqueue(replay_delivery(attempt_id=attempt.id))
    with context.transaction() as tx:
        cursors.move(
            tx, DELIVERIES_CURSOR, max((attempt.delivered_at for attempt in recent), default=since)
        )
        resume(tx, None, features_of(context).resumed)


@service_job("deliveries.replay", lane="deliveries")
def replay_delivery(context: Context, attempt_id: int) -> None:
    event = context.app and webhooks.find_event(context.app.api, attempt_id)
    if not event:
        return
    with bound(event=event.name):
        log.info("recovered a lost webhook: %s", receive(context, event))
    # Even if it led to no work, so that it is not fetched again.
    with context.transaction() as tx:
        insert_new(
            tx.session, DeliveryRow, id=event.delivery_id, event=event.name, received_at=tx.now
        )
