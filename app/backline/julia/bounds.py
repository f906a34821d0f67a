"""Sets of versions, and Pkg's two ways of writing them: `[compat]` entries and registry ranges."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from backline.julia.version import MAX_COMPONENT, Triple, Version, dotted

MAX_ITEMS = 500
ZERO: Triple = (0, 0, 0)
INFINITY: Triple = (MAX_COMPONENT + 2, 0, 0)

Interval = tuple[Triple, Triple]


class VersionSet(NamedTuple):
    """Sorted, disjoint intervals, each including its start and excluding its end."""

    intervals: tuple[Interval, ...]

    @classmethod
    def of(cls, intervals: Iterable[Interval]) -> "VersionSet":
        merged: list[Interval] = []
        for start, end in sorted(intervals):
            if start >= end:
                continue
            if merged and start <= merged[-1][1]:
                merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
            else:
                merged.append((start, end))
        return cls(tuple(merged))

    @classmethod
    def prefixed(cls, numbers: tuple[int, ...]) -> "VersionSet":
        """The versions that begin with `numbers`: a series, a line or one version."""
        return cls(((_start(numbers), _end(numbers)),))

    @property
    def floor(self) -> Triple:
        return self.intervals[0][0] if self.intervals else INFINITY

    @property
    def ceiling(self) -> Triple:
        """The first version above all of these."""
        return self.intervals[-1][1] if self.intervals else ZERO

    @property
    def is_empty(self) -> bool:
        return not self.intervals

    def admits(self, version: Version) -> bool:
        # A version begins with its triple, so it compares with an end as the triple would.
        for start, end in self.intervals:
            if version < end:
                return start <= version
        return False

    def union(self, other: "VersionSet") -> "VersionSet":
        return VersionSet.of((*self.intervals, *other.intervals))

    def intersection(self, other: "VersionSet") -> "VersionSet":
        if self is ANY:
            return other
        return VersionSet.of(
            (max(mine[0], theirs[0]), min(mine[1], theirs[1]))
            for mine in self.intervals
            for theirs in other.intervals
        )

    def mask(self, ordered: Sequence[Version]) -> int:
        """Bit i is set if the i-th of these ascending versions is admitted."""
        bits = 0
        for start, end in self.intervals:
            bits |= (1 << bisect_left(ordered, end)) - (1 << bisect_left(ordered, start))
        return bits

    def __str__(self) -> str:
        return ", ".join(map(_describe, self.intervals)) or "no version"


ANY = VersionSet(((ZERO, INFINITY),))
NONE = VersionSet(())


class Item(NamedTuple):
    """One comma-separated part of a `[compat]` entry."""

    text: str
    operator: str
    """One of `^` (also when none is written), `~`, `=`, `<`, `>=`, and `-` for a range."""
    allowed: VersionSet

    @property
    def is_cap(self) -> bool:
        """Whether its upper end was written on purpose, and not implied by semantic versioning."""
        return self.operator in ("~", "=", "<", "-")


_NUMBERS = r"([0-9]{1,20}(?:\.[0-9]{1,20}){0,2})"
_CARET_OR_TILDE = re.compile(rf"([~^]?)v?{_NUMBERS}")
_INEQUALITY = re.compile(rf"(≥|>=|=|<)\s*v?v?{_NUMBERS}")
_HYPHEN = re.compile(rf"v?{_NUMBERS}\s+-\s+v?{_NUMBERS}")


@lru_cache(maxsize=4096)
def split_items(entry: str) -> tuple[Item, ...]:
    """The parts of a `[compat]` entry. Raises ValueError where Pkg would refuse it."""
    if entry.count(",") >= MAX_ITEMS:
        raise ValueError(f"it has more than the limit of {MAX_ITEMS} parts")
    return tuple(_parse_item(part.strip()) for part in entry.split(","))


@lru_cache(maxsize=4096)
def parse_compat(entry: str) -> VersionSet:
    """What a `[compat]` entry admits. The comma is a union: ">= 1, < 2" admits everything."""
    return VersionSet.of(part for item in split_items(entry) for part in item.allowed.intervals)


def parse_ranges(ranges: str | Sequence[str]) -> VersionSet:
    """What a registry's range, such as "0.2-1", or its list of them, admits."""
    if isinstance(ranges, str):
        return _parse_range(ranges)
    return _parse_range_list(tuple(ranges))


def _parse_item(text: str) -> Item:
    if match := _HYPHEN.fullmatch(text):
        interval = (_start(_numbers(match[1])), _end(_numbers(match[2])))
        return Item(text, "-", VersionSet.of([interval]))
    match = _CARET_OR_TILDE.fullmatch(text) or _INEQUALITY.fullmatch(text)
    if match is None:
        raise ValueError(f"{text[:80]!r} is not a version bound")
    operator = {"": "^", "≥": ">="}.get(match[1], match[1])
    numbers = _numbers(match[2])
    start = _start(numbers)
    if numbers == ZERO or (operator == "<" and start == ZERO):
        raise ValueError(f"{text!r} is not a version bound: Pkg has no version 0.0.0")
    significant = next((n for n, number in enumerate(numbers, 1) if number), len(numbers))
    interval = {
        "^": (start, _end(numbers[:significant])),
        "~": (start, _end(numbers[:2])),
        "=": (start, _end(start)),
        "<": (ZERO, start),
        ">=": (start, INFINITY),
    }[operator]
    return Item(text, operator, VersionSet((interval,)))


@lru_cache(maxsize=16384)
def _parse_range_list(ranges: tuple[str, ...]) -> VersionSet:
    return VersionSet.of(part for text in ranges for part in _parse_range(text).intervals)


@lru_cache(maxsize=32768)
def _parse_range(text: str) -> VersionSet:
    ends = text.split("-")
    try:
        if len(ends) > 2:
            raise ValueError
        start, end = _range_end(ends[0])[0], _range_end(ends[-1])[1]
    except ValueError:
        raise ValueError(f"{text[:80]!r} is not a version range") from None
    return VersionSet(((start, end),)) if start < end else NONE


@lru_cache(maxsize=16384)
def _range_end(text: str) -> Interval:
    """The versions that begin with it."""
    text = text.strip()
    if text == "*":
        return (ZERO, INFINITY)
    if not text.isascii() or "_" in text or text.count(".") > 2:
        raise ValueError
    numbers = _numbers(text.removeprefix("v"))
    return (_start(numbers), _end(numbers))


def _numbers(text: str) -> tuple[int, ...]:
    # Julia's integer parser, which reads a registry's ranges, also takes "0x1".
    numbers = tuple(int(part, 16 if part.startswith("0x") else 10) for part in text.split("."))
    if max(numbers) > MAX_COMPONENT:
        raise ValueError(f"{text!r} has a component above {MAX_COMPONENT}")
    return numbers


def _start(numbers: tuple[int, ...]) -> Triple:
    major, minor, patch = (*numbers, 0, 0, 0)[:3]
    return (major, minor, patch)


def _end(numbers: tuple[int, ...]) -> Triple:
    return _start((*numbers[:-1], numbers[-1] + 1)) if numbers else INFINITY


def trimmed(triple: Triple) -> tuple[int, ...]:
    """Without trailing zeros: 1.2.0 becomes 1.2."""
    return triple if triple[2] else triple[:2] if triple[1] else triple[:1]


def last_before(ceiling: Triple) -> tuple[int, ...]:
    """An interval's end as Pkg writes it, included: 1.3.0 becomes 1.2."""
    *head, tail = trimmed(ceiling)
    return (*head, tail - 1)


def as_compat(allowed: VersionSet) -> str:
    """A `[compat]` entry that admits these versions."""
    items = (
        f">= {dotted(trimmed(start))}"
        if end == INFINITY
        else f"{dotted(trimmed(start))} - {dotted(last_before(end))}"
        for start, end in allowed.intervals
    )
    return ", ".join(items) or "1 - 0"


def _describe(interval: Interval) -> str:
    start, end = interval
    if end == INFINITY:
        return f"{dotted(trimmed(start))} or later" if start != ZERO else "any version"
    last = last_before(end)
    upper = dotted(last) + (".x" if len(last) < 3 else "")
    if start == _start(last):
        return upper
    return f"{dotted(trimmed(start))} to {upper}" if start != ZERO else f"up to {upper}"
