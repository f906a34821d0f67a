"""What Julia's Test prints: a report for each failure, and the `Test Summary:` table."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from backline.ci_logs.fingerprints import Fingerprint, file_name, short_name, tally
from backline.ci_logs.summary import MAX_SETS, MAX_TEXT, Failure, SetPath
from backline.julia.logs import documenter
from backline.julia.logs.exceptions import ExceptionText, without_generated_names

HEADER = re.compile(r"Test Summary: *\|(.*)")
_WORD = re.compile(r"\S+")
_COUNT = re.compile(r"(?<!\S)[0-9]{1,12}(?!\S)")
_MAX_DEPTH = 12
_MAX_STRAY_LINES = 20

RUNNER = "Test"
_FIELD = re.compile(
    r" +(Expression|Evaluated|Context|Expected|Thrown|Message|Value|Log Pattern|Captured Logs):"
)
_VALUES = ("Evaluated", "Value", "Captured Logs")
_OUTSIDE = "Got exception outside of a @test"
_BLOCK_END = re.compile(r"(?:end|else|elseif|catch|finally)\b")
_SPACE_OUTSIDE_STRINGS = re.compile(r'("[^"]*")| ')
_LOG_RECORD_LINE = re.compile(r'(?<=\.jl"), \d+')
# `@test_warn` and `@test_nowarn` show Test's own code, and neither the call nor what it printed.
_SAYS_NOTHING = re.compile(r"Expression: (?:success\(|contains_warn\(read\()")
_DOCTESTS = "Expression: all_doctests()"

_Key = tuple[str | None, str, bool]
"""A ReTestItems item if there is one, the innermost set, and whether it is an error."""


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


class Report:
    def __init__(self, name: str, first_line: str, *, is_recap: bool, item: str | None) -> None:
        self.name = name
        self.is_recap = is_recap
        """Printed under "Error in testset", by a runner."""
        self.item = item
        """The ReTestItems item that it belongs to."""
        self.is_error = "Test Failed" not in first_line
        self.is_interruption = first_line == "Interrupted"
        self.location = first_line.partition(" at ")[2]
        self.is_abort = self.relays_doctests = self.is_vague = False
        self.is_in_lone_safetestset = False
        """Its stack trace shows a `@safetestset`, and no test set around that."""
        self.fingerprint = Fingerprint()
        self.fingerprint.show(first_line)
        self.fingerprint.add_source(f"{self.is_error} {file_name(self.location)}")
        self._exception: ExceptionText | None = None
        self._field = ""
        self._has_expression = self._will_throw = self._has_ended = self._in_safetestset = False

    def follow(self, line: str) -> bool:
        """Whether the line belongs to the report."""
        is_indented = line[:1] in ("", " ")
        if line == "Stacktrace:":
            self._has_ended = True
        elif self._has_ended or (self._exception and not _FIELD.match(line)):
            self._note_frame(line)
            if self._exception and is_indented and not self._has_ended:
                self._exception.add(line)
            return is_indented and (bool(line) or not self._has_ended)
        elif not line:
            self._has_ended = True
        elif is_indented or _BLOCK_END.match(line) or (self._field and not self.is_error):
            self._add(line)
        else:
            return False
        return True

    def _add(self, line: str) -> None:
        text = without_generated_names(line)
        if field := _FIELD.match(line):
            self._field = field[1]
        elif self._will_throw and self._has_expression and not _continues_code(line):
            self._begin_exception().add(line)
            return
        self.fingerprint.show(line)
        if self._field in _VALUES:
            self.fingerprint.add_values(_LOG_RECORD_LINE.sub("", text))
        elif self._field == "Expression":
            self.fingerprint.add_source(_SPACE_OUTSIDE_STRINGS.sub(r"\1", text))
            self._has_expression = True
            self.relays_doctests |= line.strip() == _DOCTESTS
            self.is_vague |= self.relays_doctests or bool(_SAYS_NOTHING.search(line))
        else:
            self.fingerprint.add_message(text)
        self._will_throw |= line.strip() == "Test threw exception"
        self.is_abort |= line.strip() == _OUTSIDE
        if (self.is_abort and not self._exception) or (field and field[1] == "Thrown"):
            self._begin_exception()

    def _begin_exception(self) -> ExceptionText:
        self._exception = ExceptionText(self.fingerprint, indent="  ")
        return self._exception

    def _note_frame(self, line: str) -> None:
        if "SafeTestsets.jl:" in line:
            self._in_safetestset = True
        elif self._in_safetestset and "boot.jl:" in line:
            self.is_in_lone_safetestset = True
        elif "/Test.jl:" in line or "\\Test.jl:" in line:
            self.is_in_lone_safetestset = False

    @property
    def is_identified(self) -> bool:
        if self._will_throw or self.is_abort:
            return self._exception is not None and self._exception.is_identified
        return self._has_expression and not self.is_vague

    @property
    def is_dead_worker(self) -> bool:
        return self._exception is not None and self._exception.is_dead_worker

    @property
    def excerpt(self) -> str:
        wrapper = self._exception.wrapper if self._exception and not self.is_identified else ""
        return self.fingerprint.excerpt + (f"\n  {wrapper[:MAX_TEXT]}" if wrapper else "")


def _continues_code(line: str) -> bool:
    """An exception is indented by two, and the inside of a block of code by four."""
    return line.startswith("    ") or not line.startswith(" ")


def placed_failures(rows: list[Row], reports: list[Report]) -> Iterator[tuple[Failure, bool]]:
    """Each row's own failures, and whether the set was only interrupted.

    The table is the authority on counts. A report names only its innermost set, but reports
    and rows come in the same order. Where their numbers disagree, nothing is identified.
    """
    items = {report.item for report in reports}

    def keys(row: Row) -> Iterator[tuple[_Key, int]]:
        item = next((name for name in row.path[1:] if name in items), None)
        yield (item, row.path[-1], False), row.failed
        yield (item, row.path[-1], True), row.errored

    expected: Counter[_Key] = Counter()
    for row in rows:
        expected.update(dict(keys(row)))
    recaps = _by_key(report for report in reports if report.is_recap)
    # A runner's recap repeats what was printed as it happened.
    found = _by_key(reports) | recaps
    queues = {key: iter(found[key]) for key in expected}
    sure = {key for key, count in expected.items() if count == len(found[key])}
    for row in rows:
        taken = {key: list(islice(queues[key], count)) for key, count in keys(row)}
        own = [report for some in taken.values() for report in some]
        trusted = [report for key, some in taken.items() if key in sure for report in some]
        if count := row.failed + row.errored:
            failure = replace(_failure(row.path, own, trusted), count=count)
            yield failure, len(own) == count and all(report.is_interruption for report in own)


def _by_key(reports: Iterable[Report]) -> defaultdict[_Key, list[Report]]:
    found = defaultdict(list)
    for report in reports:
        found[report.item, report.name, report.is_error].append(report)
    return found


def unplaced_failures(reports: Iterable[Report]) -> list[Failure]:
    """From reports that no table followed."""
    by_name = defaultdict(list)
    for report in reports:
        if not report.is_interruption:
            by_name[report.name].append(report)
    return [
        replace(_failure((name,), own, own), placed=False)
        for name, own in islice(by_name.items(), MAX_SETS)
    ]


def _failure(test: SetPath, reports: Sequence[Report], trusted: Sequence[Report]) -> Failure:
    known = [report for report in trusted if report.is_identified]
    shown = [report for report in reports if not report.is_identified] or reports
    relays = bool(reports) and all(report.relays_doctests for report in reports)
    return Failure(
        test=test,
        count=len(reports),
        identities=tally(report.fingerprint.identity() for report in known),
        excerpt=shown[0].excerpt if shown else "",
        crashed=bool(reports) and all(report.is_dead_worker for report in reports),
        aborted=any(report.is_abort for report in reports),
        runner=RUNNER,
        relays=documenter.RUNNER if relays else "",
    )
