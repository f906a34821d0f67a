"""Making up for webhooks that never arrived. GitHub does not send one twice by itself.

They are read rather than requested again, so that this works while the webhook's address is
still out of reach.
"""

import logging
from datetime import timedelta
from itertools import takewhile

from sqlalchemy import select

from backline.github import deliveries
from backline.service import cursors
from backline.service.context import Context
from backline.service.jobs.model import service_job
from backline.service.jobs.runner import resume
from backline.service.logs import bound
from backline.service.webhooks import is_wanted, receive
from backline.store.base import insert_new
from backline.store.tables.core import DeliveryRow

log = logging.getLogger(__name__)

MARK = "deliveries"
# An attempt may be listed some time after it began.
OVERLAP = timedelta(minutes=5)


@service_job("deliveries.recover", lane="deliveries")
def recover_deliveries(context: Context) -> None:
    if context.github is None:
        return
    since = cursors.read(context, MARK, first=context.clock())
    listed = deliveries.list_attempts(context.github.api)
    recent = list(takewhile(lambda attempt: attempt.delivered_at >= since - OVERLAP, listed))
    arrived = {attempt.guid for attempt in recent if attempt.arrived}
    lost = {a.guid: a for a in recent if a.guid not in arrived and is_wanted(context, a.event)}
    for attempt in reversed(lost.values()):
        with context.transaction(attempt.guid) as tx:
            if not tx.session.scalar(select(DeliveryRow.id).filter_by(id=attempt.guid)):
                tx.enqueue(replay_delivery(attempt_id=attempt.id))
    with context.transaction() as tx:
        cursors.move(tx, MARK, max((attempt.delivered_at for attempt in recent), default=since))
        resume(tx, None, context.features.resumed)


@service_job("deliveries.replay", lane="deliveries")
def replay_delivery(context: Context, attempt_id: int) -> None:
    event = context.github and deliveries.find_event(context.github.api, attempt_id)
    if not event:
        return
    with bound(event=event.name):
        log.info("recovered a lost webhook: %s", receive(context, event))
    # Even if it led to no work, so that it is not fetched again.
    with context.transaction() as tx:
        insert_new(
            tx.session, DeliveryRow, id=event.delivery_id, event=event.name, received_at=tx.now
        )
