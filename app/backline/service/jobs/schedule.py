"""Periodic jobs. Every process ticks; the database lets one of them fire."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import select, update

from backline.service.context import Context
from backline.service.jobs.ticker import every
from backline.store.base import insert_new
from backline.store.tables.core import ScheduleRow, WorkerRow

TICK_SECONDS = 1.0
SOON_SECONDS = 3600


@contextmanager
def running_schedules(context: Context) -> Iterator[None]:
    # Anything may have happened while we were down, and settings may have changed. If another
    # process has been at work meanwhile, what comes round soon anyway can wait for its turn.
    with context.transaction() as tx:
        lately = tx.now - timedelta(seconds=2 * context.settings.heartbeat_seconds)
        at_work = tx.session.scalars(select(WorkerRow.id).where(WorkerRow.seen_at > lately)).all()
        for schedule in context.features.schedules:
            kind, is_rare = schedule.job.name, schedule.seconds(context.settings) > SOON_SECONDS
            is_new = insert_new(tx.session, ScheduleRow, kind=kind, fired_at=tx.now)
            if is_new or is_rare or len(at_work) <= 1:
                tx.enqueue(schedule.job())
                tx.session.execute(update(ScheduleRow).filter_by(kind=kind).values(fired_at=tx.now))
    with every(TICK_SECONDS, "schedules", lambda: fire_due(context)):
        yield


def fire_due(context: Context) -> None:
    with context.database.read() as session:
        fired = {row.kind: row.fired_at for row in session.scalars(select(ScheduleRow))}
    for schedule in context.features.schedules:
        last = fired[schedule.job.name]
        if context.clock() - last < timedelta(seconds=schedule.seconds(context.settings)):
            continue
        unclaimed = (ScheduleRow.kind == schedule.job.name, ScheduleRow.fired_at == last)
        with context.transaction() as tx:
            claim = update(ScheduleRow).where(*unclaimed).values(fired_at=tx.now)
            if tx.session.scalar(claim.returning(ScheduleRow.kind)):
                tx.enqueue(schedule.job())
