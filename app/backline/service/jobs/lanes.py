"""Whose turn it is. Installations take turns, and so do the lanes of each."""

import itertools
from collections import Counter
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import NamedTuple

MAIN = "main"
_SERVICE = "service"


class Lane(NamedTuple):
    """Its jobs run one at a time, in order, across all processes."""

    repository_id: int | None
    name: str

    def __str__(self) -> str:
        return f"{self.repository_id or _SERVICE} {self.name}"


@lru_cache(maxsize=16384)
def parse_lane(text: str) -> Lane:
    owner, _, name = text.partition(" ")
    return Lane(None if owner == _SERVICE else int(owner), name)


def without_overtaking(due: Mapping[str, Lane], free: Collection[str]) -> list[str]:
    """Of the jobs that are due, in order, the free ones that no other holds up in their lane."""
    held_up, ready = set(), []
    for job_id, lane in due.items():
        if job_id not in free:
            held_up.add(lane)
        elif lane not in held_up:
            ready.append(job_id)
    return ready


class Turns:
    """A tenant is an installation's id, 0 for watched repositories, or None for the service."""

    def __init__(self, slots: int) -> None:
        self._slots = slots
        self._ticks = itertools.count(1)
        self._last_turn: dict[Lane | int | None, int] = {}

    def choose(
        self, waiting: Mapping[Lane, int | None], running: Collection[int | None]
    ) -> Lane | None:
        """The lane to try next, given the tenants of the waiting lanes and of the running jobs."""
        if len(running) >= self._slots:
            return None
        busy, last = Counter(running), self._last_turn
        # One slot is always left to the others, however slow a tenant's jobs are.
        share = max(1, self._slots - 1)
        allowed = [tenant for tenant in dict.fromkeys(waiting.values()) if busy[tenant] < share]
        if not allowed:
            return None
        chosen = min(allowed, key=lambda tenant: (busy[tenant], last.get(tenant, 0)))
        its_lanes = [lane for lane, tenant in waiting.items() if tenant == chosen]
        side_lanes = [lane for lane in its_lanes if lane.name != MAIN]
        return min(side_lanes or its_lanes, key=lambda lane: last.get(lane, 0))

    def note(self, lane: Lane, tenant: int | None) -> None:
        self._last_turn[lane] = self._last_turn[tenant] = next(self._ticks)
