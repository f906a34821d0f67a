"""Which Julia version a channel such as `1`, `lts` or `min` meant on a given day."""

import re
from datetime import date

from backline.julia.bounds import ANY, VersionSet
from backline.julia.version import dotted

RELEASES = (
    ("1.0", date(2018, 8, 8)),
    ("1.1", date(2019, 1, 21)),
    ("1.2", date(2019, 8, 20)),
    ("1.3", date(2019, 11, 26)),
    ("1.4", date(2020, 3, 21)),
    ("1.5", date(2020, 8, 1)),
    ("1.6", date(2021, 3, 24)),
    ("1.7", date(2021, 11, 30)),
    ("1.8", date(2022, 8, 17)),
    ("1.9", date(2023, 5, 7)),
    ("1.10", date(2023, 12, 25)),
    ("1.11", date(2024, 10, 7)),
    ("1.12", date(2025, 10, 7)),
)
LONG_TERM = (("1.0", date(2018, 8, 8)), ("1.6", date(2021, 11, 30)), ("1.10", date(2024, 10, 7)))
RELEASES_KNOWN_UNTIL = date(2026, 6, 30)
"""After this day `1` may mean a Julia that is not listed, so only a log can say which."""

_FIXED = re.compile(r"[~=]?v?(\d{1,3})\.(\d{1,3})(?!\d).*")
_NEWEST = re.compile(r"v?1(?:\.[x*])*|\^1[\d.]*|release|latest")
_IN_NAME = re.compile(
    r"(?:\bjulia[ :_-]*\(?v?|^(?:tests?|ci) \()"
    r"(1\.\d{1,2}(?!\d)|(?:1|nightly|lts|pre|min)(?![\w.]))",
    re.IGNORECASE,
)


def resolve_channel(written: str, day: date, claimed: VersionSet | None) -> str:
    """A minor version such as "1.10" if it can be known; else the channel, such as "nightly"."""
    word = written.strip().lower()
    if fixed := _FIXED.fullmatch(word):
        return f"{int(fixed[1])}.{int(fixed[2])}"
    if word.startswith("min") and claimed and claimed != ANY:
        return dotted(max(claimed.floor[:2], (1, 0)))
    if word == "lts":
        return _on(day, LONG_TERM)
    if _NEWEST.fullmatch(word):
        return _on(day, RELEASES) if day <= RELEASES_KNOWN_UNTIL else "1"
    return "pre" if word in ("rc", "beta", "alpha") or word.endswith("-0") else word


def is_fixed(written: str) -> bool:
    """Whether it means the same minor version on any day."""
    return bool(_FIXED.fullmatch(written.strip().lower())) or written.startswith("min")


def is_preview(written: str) -> bool:
    """Whether it is a build of a Julia that may not have been released."""
    return bool(re.search(r"nightly|^pre$|^rc$|beta|alpha|-rc|-0$", written.lower()))


def julia_in_name(check: str) -> str | None:
    """For a check that no CI file accounts for: "Julia 1.10 - ubuntu", "test (lts, x64)"."""
    if check.startswith("buildkite/"):
        check = check.split("/", 2)[2:][0].replace("-dot-", ".") if check.count("/") > 1 else ""
    if re.search(r"\bdoc|benchmark|format", check, re.IGNORECASE):
        return None
    found = _IN_NAME.search(check)
    return found[1] if found else None


def _on(day: date, releases: tuple[tuple[str, date], ...]) -> str:
    return next((label for label, since in reversed(releases) if since <= day), releases[0][0])
