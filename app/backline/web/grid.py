"""A repository's findings as a grid of upstreams by lines."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from backline.planning.compat.findings import Kind
from backline.store.tables.compat import LineRow
from backline.web.sections.compat import Shown

_JULIA = "Julia"
_URGENCY = ("needed", "open", "expected", "blocked", "declined", "optional")


@dataclass(frozen=True)
class Cell:
    findings: list[Shown]
    is_checked: bool
    """The line was compared with it, so that without findings it is current."""


@dataclass(frozen=True)
class Grid:
    lines: Sequence[LineRow]
    rows: dict[str, list[Cell]]
    """The most pressing first."""
    current: list[str]
    """Upstreams on which none of these lines has a finding."""


def grid(lines: Sequence[LineRow], findings: Sequence[Shown]) -> Grid:
    used = {line.branch: _checked(line) for line in lines}
    cells: dict[str, dict[str, list[Shown]]] = defaultdict(lambda: defaultdict(list))
    for each in sorted(findings, key=_urgency):
        if each.finding.branch in used:
            cells[_subject(each)][each.finding.branch].append(each)
    rows = {
        name: [Cell(own[branch], name in upstreams) for branch, upstreams in used.items()]
        for name, own in cells.items()
    }
    return Grid(lines, rows, sorted(set().union(*used.values()) - {*rows, _JULIA}, key=str.lower))


def _checked(line: LineRow) -> set[str]:
    """Newer series are looked for only on an active line that can be installed at all."""
    if line.error or not any(line.details["resolves"].values()):
        return set()
    return {_JULIA, *(line.details.get("upstreams", ()) if line.active else ())}


def _subject(shown: Shown) -> str:
    finding = shown.finding
    return finding.upstream or ("Siblings" if finding.kind is Kind.INCONSISTENT else _JULIA)


def _urgency(shown: Shown) -> tuple[int, str]:
    return _URGENCY.index(shown.status), _subject(shown).lower()
