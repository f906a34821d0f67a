"""Julia's version numbers. PEP 440 orders prereleases and builds differently, so it is no use."""

import re
from functools import lru_cache
from typing import NamedTuple

Triple = tuple[int, int, int]
_Identifiers = tuple[tuple[int, int, str], ...]

MAX_COMPONENT = 2**32 - 1
_IDENTIFIERS = r"((?:[0-9A-Za-z-]+\.)*[0-9A-Za-z-]+|)"
_VERSION = re.compile(
    rf"v?([0-9]{{1,10}})(?:\.([0-9]{{1,10}}))?(?:\.([0-9]{{1,10}}))?"
    rf"(?:-{_IDENTIFIERS})?(?:\+{_IDENTIFIERS})?"
)


class Version(NamedTuple):
    """The fields are laid out so that tuple order is Julia's: 1.0.0-rc1 < 1.0.0 < 1.0.0+2."""

    major: int
    minor: int = 0
    patch: int = 0
    is_release: bool = True
    prerelease: _Identifiers = ()
    build: _Identifiers = ()

    @property
    def triple(self) -> Triple:
        """All that a bound looks at."""
        return (self.major, self.minor, self.patch)

    @property
    def line(self) -> tuple[int, int]:
        return (self.major, self.minor)

    @property
    def series(self) -> tuple[int, ...]:
        """Up to the first component that is not zero: what one caret bound admits."""
        return self.triple[: 1 if self.major else 2 if self.minor else 3]

    def next_patch(self) -> "Version":
        return Version(self.major, self.minor, self.patch + 1)

    def __str__(self) -> str:
        prerelease = "" if self.is_release else "-" + _join(self.prerelease)
        build = "+" + _join(self.build) if self.build else ""
        return dotted(self.triple) + prerelease + build


def dotted(numbers: tuple[int, ...]) -> str:
    return ".".join(map(str, numbers))


@lru_cache(maxsize=16384)
def parse_version(text: str) -> Version:
    match = _VERSION.fullmatch(text.strip()) if len(text) < 200 else None
    if match is None:
        raise ValueError(f"{text[:80]!r} is not a version number")
    major, minor, patch = int(match[1]), int(match[2] or 0), int(match[3] or 0)
    if max(major, minor, patch) > MAX_COMPONENT:
        raise ValueError(f"{text!r} has a component above {MAX_COMPONENT}")
    return Version(major, minor, patch, match[4] is None, _split(match[4]), _split(match[5]))


def _split(text: str | None) -> _Identifiers:
    if text is None:
        return ()
    # Numbers compare as numbers, and come before words; the empty word comes first of all.
    return tuple(
        (1, int(part), "") if part.isdigit() else (2 if part else 0, 0, part)
        for part in text.split(".")
    )


def _join(identifiers: _Identifiers) -> str:
    return ".".join(str(number) if kind == 1 else word for kind, number, word in identifiers)
