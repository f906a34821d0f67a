"""In a burst, webhooks are only stored before they are answered, and a job reacts to them."""

import json
import logging
from collections.abc import Sequence

from sqlalchemy import delete, insert, select

from backline.github.webhooks import Event
from backline.priority import Priority, running_as
from backline.service.context import Context
from backline.service.jobs.model import service_job
from backline.service.logs import bound
from backline.service.webhooks import react_to
from backline.store.database import outage
from backline.store.tables.core import InboxRow

log = logging.getLogger(__name__)

BATCH = 50
_STORE = insert(InboxRow)


def put_aside(context: Context, events: Sequence[tuple[Event, str]]) -> None:
    """Each with its payload as it was sent."""
    rows = [{"delivery_id": e.delivery_id, "event": e.name, "payload": text} for e, text in events]
    # Commands may be among them.
    with running_as(Priority.COMMAND), context.transaction() as tx:
        tx.session.connection().execute(_STORE, rows)
        tx.enqueue(empty_inbox())


@service_job("inbox.empty", lane="inbox")
def empty_inbox(context: Context) -> None:
    while rows := _oldest(context):
        try:
            _take(context, rows)
        except Exception:
            # One bad event must not hold up the others.
            for row in rows:
                _take_or_drop(context, row)


def _oldest(context: Context) -> Sequence[InboxRow]:
    with context.database.read() as session:
        return session.scalars(select(InboxRow).order_by(InboxRow.id).limit(BATCH)).all()


def _take(context: Context, rows: Sequence[InboxRow]) -> None:
    events = [Event.parse(row.delivery_id, row.event, json.loads(row.payload)) for row in rows]
    with context.database.write() as session:
        react_to(context, session, events)
        session.execute(delete(InboxRow).where(InboxRow.id.in_([row.id for row in rows])))


def _take_or_drop(context: Context, row: InboxRow) -> None:
    try:
        _take(context, [row])
    except Exception as error:
        if outage(error):
            raise
        with context.database.write() as session:
            session.execute(delete(InboxRow).filter_by(id=row.id))
        with bound(delivery=row.delivery_id, event=row.event):
            log.exception("cannot react to a webhook; the sweep will make up for it")
