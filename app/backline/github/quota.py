"""An installation's rate limits, and how they are shared out."""

import threading
import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import mktime_tz, parsedate_tz
from typing import Self

import httpx

WINDOW_SECONDS = 3600
RESERVED_SHARE = 0.2
"""Only people's commands may use the last of the quota."""
LOW_SHARE = 0.4
"""With this much left the sweep pauses, so that webhooks and registrations get the rest."""
# At most 800 reads in any minute. GitHub's secondary limit of 900 for an endpoint names no
# exception for a 304, and passing it would stop commands too.
BACKGROUND_READS_PER_SECOND = 10
BACKGROUND_READ_BURST = 200


@dataclass(frozen=True)
class Quota:
    """As of GitHub's latest answer, which counts every process's requests. Times are ours."""

    limit: int
    remaining: int
    seen_at: datetime
    resets_at: datetime

    @classmethod
    def of(cls, headers: httpx.Headers, now: datetime) -> Self | None:
        """None for GraphQL's separate quota, and on a server without rate limits."""
        limit, remaining = (headers.get(f"x-ratelimit-{n}", "") for n in ("limit", "remaining"))
        seconds, resource = seconds_to_reset(headers), headers.get("x-ratelimit-resource", "core")
        if (
            resource != "core"
            or seconds is None
            or not (limit.isdecimal() and remaining.isdecimal())
        ):
            return None
        resets_at = now + timedelta(seconds=min(seconds, WINDOW_SECONDS))
        return cls(int(limit), int(remaining), now, resets_at)

    def wait(self, share: float, now: datetime) -> float:
        """The seconds until more than `share` of it is left; 0 if that is so now."""
        is_current = self.seen_at <= now < self.resets_at
        is_short = is_current and self.remaining <= self.limit * share
        return (self.resets_at - now).total_seconds() if is_short else 0


class ReadThrottle:
    """A token bucket for the background reads of one installation in this process."""

    def __init__(self) -> None:
        self._full_at = 0.0
        self._lock = threading.Lock()

    def reserve(self, now: float) -> float:
        """Book a read, and return the seconds that it must wait. `now` is monotonic time."""
        with self._lock:
            self._full_at = max(self._full_at, now) + 1 / BACKGROUND_READS_PER_SECOND
            return max(0, self._full_at - now - BACKGROUND_READ_BURST / BACKGROUND_READS_PER_SECOND)


def seconds_to_reset(headers: httpx.Headers) -> float | None:
    """By GitHub's clock where it is given, since ours may be wrong."""
    reset, date = headers.get("x-ratelimit-reset", ""), parsedate_tz(headers.get("date", ""))
    if not reset.isdecimal():
        return None
    return max(1, int(reset) - (mktime_tz(date) if date else time.time()) + 1)
