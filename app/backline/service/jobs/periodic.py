"""Periodic jobs, on DBOS's schedules. Each tick reaches one process, however many there are."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from sqlalchemy import func, select

from backline.clock import CLOCK_TOLERANCE
from backline.service.context import Context
from backline.service.feature import features_of
from backline.service.jobs.ticker import every, log_failure
from backline.store.tables.core import WorkerRow

log = logging.getLogger(__name__)

HOUR = 3600
_DIVISORS_OF_60 = (1, 2, 3, 4, 5, 6, 10, 12, 15, 20, 30)
# The intervals that cron can express. Its first field is the second.
CRONS = {
    **{n: f"*/{n} * * * * *" for n in _DIVISORS_OF_60},
    **{n * 60: f"0 */{n} * * * *" for n in _DIVISORS_OF_60},
    **{n * HOUR: f"0 0 */{n} * * *" for n in (1, 2, 3, 4, 6, 8, 12)},
    24 * HOUR: "0 0 0 * * *",
}


def tick_seconds(period: float) -> int:
    """The longest cron interval that divides the period, or is at most a tenth of it."""
    return max((tick for tick in CRONS if period % tick == 0 or tick <= period / 10), default=1)


def begins_a_period(tick: datetime, period: float) -> bool:
    return tick.timestamp() % period < tick_seconds(period)


def on_tick(context: Context, name: str, at: datetime) -> None:
    for schedule in features_of(context).schedules:
        if schedule.job.name == name and begins_a_period(at, schedule.seconds(context.settings)):
            try:
                context.enqueue(schedule.job())
            except Exception as error:
                log_failure(f"cannot enqueue {name}", error)


def enqueue_at_start(context: Context) -> None:
    """Anything may have happened while we were down, and settings may have changed.

    If another process has been at work meanwhile, what comes round within the hour can wait.
    """
    with context.transaction() as tx:
        lately = timedelta(seconds=2 * context.settings.heartbeat_seconds)
        is_at_work = WorkerRow.seen_at.between(tx.now - lately, tx.now + CLOCK_TOLERANCE)
        is_alone = tx.session.execute(select(func.count()).where(is_at_work)).scalar_one() <= 1
        for schedule in features_of(context).schedules:
            if is_alone or schedule.seconds(context.settings) > HOUR:
                tx.enqueue(schedule.job())


@contextmanager
def running_schedules(context: Context) -> Iterator[None]:
    """DBOS counts on from its last tick, so its schedules are restarted when the clock is set."""
    crons = {
        schedule.job.name: CRONS[tick_seconds(schedule.seconds(context.settings))]
        for schedule in features_of(context).schedules
    }

    def clock_offset() -> float:
        return context.clock().timestamp() - time.monotonic()

    offset = clock_offset()

    def restart_if_the_clock_was_set() -> None:
        nonlocal offset
        if abs(step := clock_offset() - offset) > CLOCK_TOLERANCE.total_seconds():
            log.warning("the clock has moved by %+.0f s; restarting the schedules", step)
            context.queue.engine.schedule(crons, revision=context.clock().isoformat())
            offset += step

    context.queue.engine.schedule(crons, revision="")
    with every(context.settings.heartbeat_seconds, "clock", restart_if_the_clock_was_set):
        yield
