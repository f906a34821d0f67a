"""Keeping an installation's writes within GitHub's secondary limits, across all processes."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy.orm import Session

from backline import priority
from backline.github.errors import QuotaReservedError, RateLimitedError
from backline.github.quota import RESERVED_SHARE
from backline.store.base import insert_or_lock
from backline.store.database import Database
from backline.store.tables.core import PaceRow

HOUR = 3600
CREATIONS_PER_HOUR = 500
# No write is booked further ahead than this, unless some machine's clock is wrong.
LONGEST_PAUSE_SECONDS = 60


@dataclass(frozen=True)
class Pacer:
    database: Database
    interval: float
    clock: Callable[[], datetime]

    def reserve(self, installation_id: int, creates: bool) -> float:
        """Book the next free moment, and return the seconds until then."""
        if self.interval == 0:
            return 0
        share = 1 - RESERVED_SHARE if priority.is_background() else 1
        with self.database.write() as session:
            row, now = _locked_row(session, installation_id), self.clock().timestamp()
            latest = math.ceil(now + LONGEST_PAUSE_SECONDS)
            moment = min(max(now, row.next_write), now + LONGEST_PAUSE_SECONDS)
            recent = [at for at in row.creations if moment - HOUR < at <= latest]
            excess = len(recent) - math.ceil(CREATIONS_PER_HOUR * share)
            if not creates or excess < 0:
                if creates:
                    row.creations = [*recent, math.ceil(moment)]
                row.next_write = moment + self.interval
                return moment - now
        # Until ten are free, so that the job is not put off again at once.
        free_at = recent[: excess + 10][-1] + HOUR
        if not priority.is_background():
            raise RateLimitedError(free_at - now)
        self.note_slowed(installation_id, datetime.fromtimestamp(free_at, UTC))
        raise QuotaReservedError(free_at - now)

    def note_slowed(self, installation_id: int, until: datetime) -> None:
        """For the status page."""
        with self.database.write() as session:
            _locked_row(session, installation_id).slowed_until = until


def _locked_row(session: Session, installation_id: int) -> PaceRow:
    new = {"installation_id": installation_id, "next_write": 0, "creations": []}
    insert_or_lock(session, PaceRow, "installation_id", [new])
    return session.get_one(PaceRow, installation_id)
