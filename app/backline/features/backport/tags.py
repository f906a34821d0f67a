"""Tags of final releases. No I/O here."""

import re
from collections.abc import Iterable

from packaging.version import Version

_RELEASE = re.compile(r"v?[0-9]{1,9}\.[0-9]{1,9}(?:\.[0-9]{1,9})?(?:\+[0-9]{1,9})?")


def releases(tags: Iterable[str], line: tuple[int, ...] = ()) -> list[str]:
    """Oldest first; with `line`, only that line's."""
    named = sorted(filter(_RELEASE.fullmatch, tags), key=Version)
    return [tag for tag in named if Version(tag).release[: len(line)] == line]
