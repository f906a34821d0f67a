"""Julia's Test, and what is built on it.

That is SafeTestsets, TestItemRunner, ReTestItems, ParallelTestRunner and Aqua. They all print
Test's reports and its table, and differ in what they put around them.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from backline.ci_logs.fingerprints import Fingerprint, file_name, merged, short_name
from backline.ci_logs.summary import MAX_REPORTS, MAX_SETS, MAX_TEXT, Failure, LogSummary
from backline.julia.logs.exceptions import LOADED_FROM, without_generated_names
from backline.julia.logs.reports import (
    HEADER,
    RUNNER,
    Report,
    Tables,
    placed_failures,
    unplaced_failures,
)

_AQUA_CUES = (b"Ambiguity #", b"type-piracy detected", b"type parameters detected")
_HEADINGS = {
    "Ambiguity #": "ambiguities.jl",
    "Possible type-piracy detected": "piracies.jl",
    "Unbound type parameters detected": "unbound_args.jl",
}
_METHOD = re.compile(r"(?: *\[\d+\] )?(.*\).*?) (?:@|in) \S+ (?:at )?\S+:\d+$")

_REPORT = re.compile(r"([│┌└] )?(?:(.*?): )?((?:(?:Log )?Test Failed|Error During Test) at (.*))")
_RECAP = re.compile(r"Error in testset (.*?)(?: on worker \d+)?:$")
_ITEM = re.compile(r'(?:No )?Captured Logs for test item (".*") at ')
_DEAD_ITEM = re.compile(r'┌ Error: .* died running test item (".*")\. Recording test error')
_CRASHED_TEST = re.compile(r"(?:(.*\S) +\(\d+\) [│|].*|(\S+) +)crashed at \d")
_FAIL_FAST = re.compile(r"Fail-fast enabled: |\[ Fail Fast: (?!(\d+)/\1 )\d")
_THROWN = "Some tests did not pass"
_MAX_INCLUDES = 20
_REPORT_CUES = (b"Test Failed", b"Error During Test", b"Error in testset", b"Captured Logs")


class _AquaFindings:
    """Collects the methods that Aqua lists before its tests fail, since the reports omit them."""

    def __init__(self) -> None:
        self._methods: dict[str, list[str]] = {}
        """By the file of the test that will fail for them."""
        self._open: list[str] | None = None

    def follow(self, line: str) -> bool:
        """Whether the line belongs to one of Aqua's lists."""
        if self._open is not None and (method := _METHOD.match(line)):
            if len(self._open) < MAX_REPORTS:
                self._open.append(without_generated_names(method[1]))
            return True
        file = next((file for start, file in _HEADINGS.items() if line.startswith(start)), None)
        self._open = self._methods.setdefault(file, []) if file else None
        return file is not None

    def complete(self, location: str, fingerprint: Fingerprint) -> bool:
        """Add Aqua's methods to a report's fingerprint. False if they are needed but missing."""
        if "Aqua" not in location:
            return True
        methods = self._methods.pop(file_name(location), [])
        for method in sorted(methods):
            fingerprint.add_source(method)
            fingerprint.show(f"  {method}")
        return bool(methods) or file_name(location) != "ambiguities.jl"


_OTHER_CUES = (
    *(b"Test Summary:", b"crashed at", b"died running", b"Fail-fast", b"Fail Fast"),
    *(_THROWN.encode(), *_AQUA_CUES),
)


class TestSetReader:
    def __init__(self) -> None:
        self._tables = Tables()
        self._aqua = _AquaFindings()
        self._reports: list[Report] = []
        self._reports_before_table = 0
        self._crashed: dict[str, str] = {}
        self._failed_items: set[str | None] = set()
        self._dead_items: set[str] = set()
        self._thrown_at: list[tuple[str, int]] = []
        self._open: Report | None = None
        self._margin = ""
        """ParallelTestRunner draws a line down the side of what a test printed."""
        self._recap_of: str | None = None
        self._item: str | None = None
        self._in_table = self._follows_throw = self._failed_fast = self._is_full = False

    @property
    def cues(self) -> tuple[bytes, ...]:
        return _OTHER_CUES if self._is_full else (*_REPORT_CUES, *_OTHER_CUES)

    def read(self, line: str) -> bool:
        if self._in_table:
            self._in_table = self._tables.follow(line)
        recap_of, self._recap_of = self._recap_of, None
        in_list = self._aqua.follow(line)
        if self._follows_throw and (loaded := LOADED_FROM.match(line)):
            if len(self._thrown_at) < _MAX_INCLUDES:
                self._thrown_at.append((loaded[1][-MAX_TEXT:], int(loaded[2] or 0)))
            return True
        self._follows_throw = False
        report, self._open = self._open, None
        if not self._starts_something(line, recap_of) and report:
            text = line[len(self._margin) :] if line.startswith(("│", "└")) else line
            self._open = report if report.follow(text) else None
        return bool(
            self._open or self._in_table or self._recap_of or self._follows_throw or in_list
        )

    def _starts_something(self, line: str, recap_of: str | None) -> bool:
        if line.startswith("  "):
            # Reports inside a report are of tests that a test ran, and are part of its message.
            return False
        if header := HEADER.search(line):
            self._tables.begin(header[1])
            self._in_table, self._item = True, None
            self._reports_before_table = len(self._reports)
        elif recap := _RECAP.match(line):
            self._recap_of = _unquoted(recap[1]) if self._item else short_name(recap[1].strip())
        elif recap_of is not None and line == "Interrupted":
            self._add(Report(recap_of, line, is_recap=True, item=self._item))
        elif " at " in line and (found := _REPORT.match(line)):
            # Outside any test set, the file is all the name that there is.
            name = recap_of or short_name((found[2] or file_name(found[4])).strip())
            item = self._item if recap_of else None
            self._margin = found[1] or ""
            self._add(Report(name, found[3], is_recap=recap_of is not None, item=item))
        else:
            return self._note_runner(line)
        return True

    def _note_runner(self, line: str) -> bool:
        if not self._is_full and (item_line := _ITEM.match(line)):
            self._item = _unquoted(item_line[1])
            # If this is another try of the item, only the last one counts.
            if self._item in self._failed_items:
                late = self._reports[self._reports_before_table :]
                self._reports[self._reports_before_table :] = [
                    report for report in late if report.item != self._item
                ]
        elif dead := _DEAD_ITEM.match(line):
            if len(self._dead_items) < MAX_SETS:
                self._dead_items.add(_unquoted(dead[1]))
        elif "crashed at" in line and (crashed := _CRASHED_TEST.match(line)):
            if len(self._crashed) < MAX_SETS:
                self._crashed[short_name(crashed[1] or crashed[2])] = line[:MAX_TEXT]
        elif _FAIL_FAST.match(line):
            self._failed_fast = True
        elif line.startswith("ERROR: ") and _THROWN in line:
            self._thrown_at, self._follows_throw = [], True
        else:
            return line.startswith("ERROR: ")
        return True

    def _add(self, report: Report) -> None:
        if not self._is_full:
            report.is_vague = not self._aqua.complete(report.location, report.fingerprint)
            self._reports.append(report)
            self._open, self._is_full = report, len(self._reports) >= MAX_REPORTS
            self._failed_items.add(report.item)

    def summary(self) -> LogSummary:
        placed = list(placed_failures(self._tables.failing, self._reports))
        failures = [failure for failure, interrupted in placed if not interrupted]
        interrupted = tuple(failure.test for failure, interrupted in placed if interrupted)
        late = self._reports[self._reports_before_table :]
        recaps = [] if placed else [report for report in self._reports if report.is_recap]
        failures += unplaced_failures(recaps or (report for report in late if not report.is_recap))
        found = merged(self._with_crashes(failures))
        certain = self._why_it_certainly_stopped(found, bool(interrupted))
        return LogSummary(
            failures=found,
            passed=tuple(self._tables.passed),
            interrupted=interrupted,
            cut=self._tables.overflowed or (self._is_full and not placed),
            stopped=certain or self._why_it_likely_stopped(),
            thrown_at=tuple(self._thrown_at) if placed and not certain else (),
        )

    def _why_it_certainly_stopped(
        self, found: tuple[Failure, ...], interrupted: bool
    ) -> str | None:
        if self._failed_fast or interrupted:
            return "The run was stopped at a failure, so the tests after it never ran."
        if not all(failure.placed for failure in found):
            return "Julia ended before its summary of the tests, so some may never have run."
        return None

    def _why_it_likely_stopped(self) -> str | None:
        """An outermost set that fails ends Julia, and the log does not say what came after it.

        A set that is the only outermost one and holds others is taken for the whole suite.
        """
        roots = [row for row in self._tables.failing if len(row.path) == 1]
        if not roots:
            return None
        is_lone_safetestset = any(report.is_in_lone_safetestset for report in self._reports)
        if roots[-1].has_children and self._tables.count == 1 and not is_lone_safetestset:
            return None
        name = roots[-1].path[0]
        return f"The test set {name} ended the run by failing, so any sets after it never ran."

    def _with_crashes(self, failures: list[Failure]) -> Iterator[Failure]:
        """The runner names a crashed test as it happens, and lists it just under the root."""
        unlisted = dict(self._crashed)
        for failure in failures:
            is_named = bool(unlisted.pop(failure.test[-1], "")) if len(failure.test) <= 2 else False
            # ReTestItems prints no report for an item whose last try died.
            has_died = failure.test[-1] in self._dead_items and not failure.excerpt
            yield replace(failure, crashed=True, identities=()) if is_named or has_died else failure
        for name, line in unlisted.items():
            yield Failure((name,), 1, excerpt=line, crashed=True, placed=False, runner=RUNNER)


def _unquoted(literal: str) -> str:
    """ReTestItems prints names as string literals, and its table prints them plain."""
    return short_name(re.sub(r'\\(["$\\])', r"\1", literal[1:-1]).strip())
