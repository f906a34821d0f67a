"""Julia's `Test Summary:` tables."""

import re
from dataclasses import dataclass

from backline.ci_logs.fingerprints import short_name
from backline.ci_logs.summary import MAX_SETS, SetPath

HEADER = re.compile(r"Test Summary: *\|(.*)")
_WORD = re.compile(r"\S+")
_COUNT = re.compile(r"(?<!\S)[0-9]{1,12}(?!\S)")
_MAX_DEPTH = 12
_MAX_STRAY_LINES = 20


@dataclass
class Row:
    path: SetPath
    indent: int
    failed: int
    errored: int
    """Both without those of the rows beneath."""
    is_clean: bool
    has_children: bool = False


class Tables:
    """Keeps the rows with failures, and the outermost rows without."""

    def __init__(self) -> None:
        self.failing: list[Row] = []
        self.passed: dict[SetPath, None] = {}
        self.overflowed = False
        self.count = 0
        self._columns: dict[str, int] = {}
        self._open: list[Row] = []
        self._strays = 0

    def begin(self, heads: str) -> None:
        self._columns = {word[0]: word.end() for word in _WORD.finditer(heads)}
        self._open = []
        self._strays = 0
        self.count += 1

    def follow(self, line: str) -> bool:
        """Whether the table may go on. Standard error can cut into it."""
        name, _, cells = line.rpartition("|")
        counts = self._counts(cells) if name else None
        if counts is None:
            self._strays += 1
            return self._strays <= _MAX_STRAY_LINES
        self._strays = 0
        self._add(name, counts.get("Fail", 0), counts.get("Error", 0))
        return True

    def _counts(self, cells: str) -> dict[str, int] | None:
        # An empty cell is blank, so only a number's place says which column it is in.
        counts = {
            min(self._columns, key=lambda head: abs(self._columns[head] - cell.end())): int(cell[0])
            for cell in _COUNT.finditer(cells)
            if self._columns
        }
        total = counts.pop("Total", None)
        return counts if total == sum(counts.values()) else None

    def _add(self, name: str, failed: int, errored: int) -> None:
        indent = len(name) - len(name.lstrip(" ")) if name.strip() else 2 * len(self._open)
        while self._open and self._open[-1].indent >= indent:
            self._open.pop()
        parent = self._open[-1] if self._open else None
        if parent:
            parent.has_children = True
        if parent and (parent.is_clean or len(self._open) >= _MAX_DEPTH):
            return
        path = (*(parent.path if parent else ()), short_name(name.strip()))
        row = Row(path, indent, failed, errored, is_clean=not (failed or errored))
        self._open.append(row)
        if row.is_clean:
            if len(self.passed) < MAX_SETS:
                self.passed[path] = None
        elif len(self.failing) >= MAX_SETS:
            self.overflowed = True
        else:
            self.failing.append(row)
            if parent:
                parent.failed = max(parent.failed - failed, 0)
                parent.errored = max(parent.errored - errored, 0)
