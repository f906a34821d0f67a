"""The tags of final releases, sorted into lines. Nothing here reads git."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from backline.caching import cached_property
from backline.git.repository import Ref
from backline.julia.registrator import parse_tag
from backline.julia.version import Version, dotted

LineNumber = tuple[int, ...]
"""Major and minor. Only the major in a project that numbers its patches 255.1, 255.2."""

_ANY_TAG = re.compile(
    r"(\D*|.*?[A-Za-z][-_/]v?)([0-9]{1,9}(?:[._][0-9]{1,9}){0,2})"
    r"(?:\.post\d+|\+\d+|(?P<suffix>[-.](?i:stable|final|release|ga)))?"
)
_RECENT_TAGS = 10
_GIVEN_UP_AFTER = timedelta(days=730)


@dataclass(frozen=True)
class ReleaseTag:
    ref: Ref
    number: tuple[int, ...]
    line: LineNumber
    package: str | None = None
    """Set for a subpackage's tag."""

    @property
    def prefix(self) -> str:
        """The name before the number, such as `jq` in `jq-1.7`. Empty for `v1.7`."""
        match = _ANY_TAG.fullmatch(self.ref.name)
        return re.sub(r"[-_/]?v?$", "", match[1]) if match else ""

    @property
    def suffix(self) -> str:
        """What marks a final release in some projects, such as `-stable` or `.Final`."""
        match = _ANY_TAG.fullmatch(self.ref.name)
        return (match and match["suffix"]) or ""

    @cached_property
    def version(self) -> Version:
        return padded(self.number)

    def __str__(self) -> str:
        return dotted(self.number)


class ReleaseTags:
    """One package's, oldest version first."""

    def __init__(self, tags: Iterable[ReleaseTag] = ()) -> None:
        self._tags = sorted(tags, key=lambda tag: (tag.number, tag.ref.date))
        self.newest_by_line = {tag.line: tag for tag in self._tags}

    def __iter__(self) -> Iterator[ReleaseTag]:
        return iter(self._tags)

    def newest(self, prefix: LineNumber = ()) -> ReleaseTag | None:
        fitting = (tag for tag in reversed(self._tags) if starts_with(tag.version.triple, prefix))
        return next(fitting, None)

    def superseded_at(self, line: LineNumber) -> datetime | None:
        """When a higher line was first tagged."""
        dates = (date for other, date in self._first_dates.items() if other[: len(line)] > line)
        return min(dates, default=None)

    def is_backport(self, tag: ReleaseTag) -> bool:
        """Whether it was released after a higher line was."""
        superseded = self.superseded_at(tag.line)
        return superseded is not None and tag.ref.date > superseded

    @cached_property
    def follow_calendar(self) -> bool:
        """Whether the last two major versions are the years in which they began."""
        years = {line[0]: date.year for line, date in sorted(self._first_dates.items())[::-1]}
        newest = list(years.items())[:2]
        return len(newest) == 2 and all(major in (year, year % 100) for major, year in newest)

    @cached_property
    def _first_dates(self) -> dict[LineNumber, datetime]:
        latest_first = sorted(self._tags, key=lambda tag: tag.ref.date, reverse=True)
        return {tag.line: tag.ref.date for tag in latest_first}


def padded(number: tuple[int, ...]) -> Version:
    major, minor, patch, *_ = (*number, 0, 0, 0)
    return Version(major, minor, patch)


def starts_with(number: tuple[int, ...], prefix: tuple[int, ...]) -> bool:
    return number[: len(prefix)] == prefix


def julia_tags(tags: Mapping[str, Ref], subpackage: str | None = None) -> ReleaseTags:
    """TagBot writes `v1.2.3` for the root package and `Name-v1.2.3` for the others."""
    found = []
    for name, ref in tags.items():
        parsed = parse_tag(name) if name.startswith(subpackage or "") else None
        if parsed and parsed[0] == subpackage:
            found.append(ReleaseTag(ref, parsed[1], parsed[1][:2], subpackage))
    return ReleaseTags(found)


def _own_prefixes(tags: Sequence[tuple[str, datetime]]) -> set[str]:
    bare = [(prefix, date) for prefix, date in tags if prefix in ("", "v")]
    last = max((date for _, date in bare), default=None)
    later = Counter(prefix for prefix, date in tags if not last or date - last > _GIVEN_UP_AFTER)
    successor = {prefix for prefix, count in later.most_common(1) if count > len(bare)}
    return successor or {prefix for prefix, _ in bare}


def project_tags(tags: Mapping[str, Ref]) -> ReleaseTags:
    """For a repository that is not Julia: `v1.2.3`, `1.2`, `jq-1.7.1` or `REL_16_2`.

    If components are tagged too, the bare tags are the project's, or else the commonest kind.
    That kind also wins if the bare ones were given up long ago and it has had more releases since.
    """
    parsed = [
        (match[1], tuple(map(int, re.split("[._]", match[2]))), tags[match[0]])
        for match in filter(None, map(_ANY_TAG.fullmatch, tags))
    ]
    prefixes = _own_prefixes([(prefix, ref.date) for prefix, n, ref in parsed if len(n) > 1])
    own = [(number, ref) for prefix, number, ref in parsed if prefix in prefixes]
    recent = sorted((number for number, _ in own if len(number) > 1), reverse=True)[:_RECENT_TAGS]
    width = 2 if any(len(number) == 3 for number in recent) else 1
    # Beside `v4.1.0`, a tag `v4` is a moving alias.
    return ReleaseTags(
        ReleaseTag(ref, number, number[:width]) for number, ref in own if len(number) >= width
    )
