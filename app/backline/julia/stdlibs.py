"""Julia versions: the standard libraries each one ships, and the rules its Pkg follows."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import rtoml

from backline.errors import InputError
from backline.julia.bounds import VersionSet
from backline.julia.version import Version, dotted, parse_version

TABLE_FILE = Path(__file__).with_name("stdlibs.toml")
LONG_TERM_SUPPORT = (1, 10)
"""The oldest Julia that still gets fixes."""


class Stdlib(NamedTuple):
    name: str
    version: Version | None
    """None: it takes Julia's own version."""
    deps: tuple[str, ...]


@dataclass(frozen=True)
class Julia:
    version: Version
    table_version: Version = field(compare=False)
    stdlibs: Mapping[str, Stdlib] = field(compare=False, repr=False)
    """By UUID. Upgradable ones are absent: Pkg takes those from the registry."""

    @property
    def label(self) -> str:
        """Major and minor, as people say it."""
        return dotted(self.version.line)

    @property
    def has_weak_dependencies(self) -> bool:
        return self.version.line >= (1, 9)

    @property
    def has_workspaces(self) -> bool:
        return self.version.line >= (1, 12)

    @property
    def enforces_own_julia_bound(self) -> bool:
        """Earlier, an unmet `julia` bound in the project itself is only a warning."""
        return self.version.line >= (1, 12)

    @property
    def caveat(self) -> str | None:
        newest_known = max(known for known in _table() if known.line <= self.version.line)
        if self.version.triple <= newest_known.triple:
            return None
        return (
            f"Julia {self.version} is newer than Backline's table of standard libraries, "
            f"so those of Julia {self.table_version} are used."
        )

    def ignores_bounds_on(self, uuid: str) -> bool:
        stdlib = self.stdlibs.get(uuid)
        return stdlib is not None and stdlib.version is not None and self.version.line >= (1, 13)


def find_julia(text: str) -> Julia:
    """The Julia that "1.10.4" means, or for "1.10" the newest patch that we know of."""
    if not re.fullmatch(r"v?[0-9]{1,4}\.[0-9]{1,4}(\.[0-9]{1,4}(-[A-Za-z0-9.]{1,20})?)?", text):
        raise InputError(f"Julia {text[:40]}", "is not a Julia version such as 1.10 or 1.10.4")
    version, table = parse_version(text), _table()
    if text.count(".") == 1:
        version = max((known for known in table if known.line == version.line), default=version)
    earlier = [known for known in table if known.triple <= version.triple]
    if not earlier:
        raise InputError(f"Julia {text}", f"is older than {min(table)}, the oldest that is known")
    return Julia(version, max(earlier), table[max(earlier)])


@cache
def known_julias() -> tuple[Julia, ...]:
    """The newest known patch of each minor version, oldest first."""
    return tuple(find_julia(dotted(line)) for line in sorted({known.line for known in _table()}))


def claimed_julias(claim: VersionSet, only: Julia | None = None) -> list[Julia]:
    """One patch of each claimed minor version: the newest known if claimed, else the lowest."""
    found = []
    for julia in [only] if only else known_julias():
        patches = claim.intersection(VersionSet.prefixed(julia.version.line))
        if claim.admits(julia.version):
            found.append(julia)
        elif not patches.is_empty and (only is None or only in known_julias()):
            found.append(find_julia(dotted(patches.floor)))
    return found


@cache
def newest_release() -> Version:
    """Later rows of the table are of prereleases."""
    return parse_version(_document()["newest_release"])


def ships(julia: tuple[int, ...], uuid: str) -> bool:
    """Whether this minor version of Julia has a fixed copy of the package.

    For a Julia that is older or newer than the table, its nearest row answers.
    """
    if len(julia) != 2 or julia[0] != 1:
        return False
    earlier = [known for known in known_julias() if known.version.line <= julia]
    return uuid in (earlier[-1] if earlier else known_julias()[0]).stdlibs


@cache
def stdlib_names() -> Mapping[str, str]:
    """By UUID, everything that any known Julia ships, upgradable or not."""
    return {uuid: name for name, uuid in _document()["uuids"].items()}


@cache
def _document() -> dict[str, Any]:
    return rtoml.load(TABLE_FILE)


@cache
def _table() -> dict[Version, dict[str, Stdlib]]:
    uuids = _document()["uuids"]
    table, current = {}, dict[str, Stdlib]()
    for julia in sorted(_document()["julia"], key=parse_version):
        current = dict(current)
        for name, row in _document()["julia"][julia].items():
            if row is False:
                del current[uuids[name]]
            else:
                version, _, deps = row.partition(":")
                current[uuids[name]] = Stdlib(
                    name,
                    parse_version(version) if version != "julia" else None,
                    tuple(uuids[dep] for dep in deps.split()),
                )
        table[parse_version(julia)] = current
    return table
