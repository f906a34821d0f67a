"""What the versions of one package ask of another, as places in their lists of candidates."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from backline.julia.registry.package import Need
from backline.julia.version import Version

Run = tuple[int, int]
"""A stretch of candidates: the first place, and the one after the last."""


class Rules(NamedTuple):
    """Each begins with the run of the package's own versions that it applies to."""

    floors: Sequence[tuple[int, ...]]
    """The dependency is installed, at this place or above."""
    weak_floors: Sequence[tuple[int, ...]]
    """The same, if it is installed at all."""
    ceilings: Sequence[tuple[int, ...]]
    """The dependency stays out of this run, which lies above its floor."""


def rules_of(needs: Iterable[Need], candidates: Sequence[Version]) -> Rules:
    """Rows mostly differ in only their floor or only their ceiling, so those are kept apart."""
    floors, weak_floors, ceilings = (defaultdict[tuple[int, ...], int](int) for _ in range(3))
    everything = (1 << len(candidates)) - 1
    for need in needs:
        lowest = bisect_left(candidates, need.allowed.floor)
        if lowest or not need.weak:
            (weak_floors if need.weak else floors)[(lowest,)] |= need.versions
        for run in runs(everything >> lowest << lowest & ~need.allowed.mask(candidates)):
            ceilings[run] |= need.versions
    return Rules(_by_run(floors), _by_run(weak_floors), _by_run(ceilings))


@lru_cache(maxsize=16384)
def runs(mask: int) -> Sequence[Run]:
    """Each stretch of set bits."""
    found = []
    while mask:
        lowest = mask & -mask
        carried = mask + lowest
        found.append((lowest.bit_length() - 1, (carried & -carried).bit_length() - 1))
        mask &= carried
    return tuple(found)


def _by_run(masks: Mapping[tuple[int, ...], int]) -> Sequence[tuple[int, ...]]:
    return tuple([run + demand for demand, mask in masks.items() for run in runs(mask)])
