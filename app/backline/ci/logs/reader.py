"""Reads a log once, in constant memory.

Nearly all of a large log is of no interest, so each block is searched for a few plain cues, and
only the lines that hold one, and those that continue them, are ever decoded.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from backline.ci.logs.pkg import Conflict, Listings
from backline.ci.logs.reports import (
    DEAD_WORKER,
    MAX_REPORTS,
    Report,
    merged,
    placed_failures,
    unplaced_failures,
)
from backline.ci.logs.summary import MAX_SETS, MAX_TEXT, Failure, LogSummary
from backline.ci.logs.tables import HEADER, Tables
from backline.ci.logs.text import MAX_LINE_BYTES, MAX_LOG_BYTES, Blocks, clean

# Colour never falls inside one of these.
_CUES = (
    *(b"Test Failed", b"Error During Test", b"Error in testset", b"Test Summary:"),
    *(b"Unsatisfiable requirements", b"empty intersection", b"to be registered", b".toml`"),
    *(
        b"ERROR",
        b"Running tests...",
        b"tests passed",
        b"SUCCESS",
        b"ulia Version",
        b"julia version",
    ),
    *(b"crashed at", b"WorkerException", b"ProcessExited", b"signal", b"lost communication"),
    *(b"xited with status", b"with exit code", b"hostedtoolcache/julia/"),
)
_REPORT = re.compile(r"(?:[│┌└] )?(?:(.*): )?((Test Failed|Error During Test) at (.*))")
_RECAP = re.compile(r"Error in testset (.*?)(?: on worker \d+)?:$")
_CRASHED_TEST = re.compile(r"(?:(.*\S) +\(\d+\) [│|].*|(\S+) +)crashed at \d")
_LOST_RUNNER = re.compile(
    r"runner has received a shutdown signal|lost communication with the server"
    r"|[Ee]xited with status -1\b"
)
# SIGINT and SIGTERM are absent: they are how a job is cancelled or timed out.
_CRASH = re.compile(
    r"^(?:\[\d+\] )?signal \(?(?:4|6|7|11)\b|\(received signal: (?!15|2\)|TERM|INT)"
    r"|(?:xited with status|with exit code) (?:134|137|139)\b"
)
_SUCCESS = re.compile(r" *(?:Testing \S+ tests passed|SUCCESS)$")
_JULIA = re.compile(
    r"(?:^ *[Jj]ulia [Vv]ersion |hostedtoolcache/julia/)(\d{1,3}\.\d{1,3}\.\d{1,3})"
)
_LISTING = re.compile(r" *(?:Status|Updating) `.*\.toml`")


def read_log(chunks: Iterable[bytes]) -> LogSummary:
    """Summarise a log. No more than `MAX_LOG_BYTES` are read; `cut` then says so."""
    blocks, reader = Blocks(chunks, MAX_LOG_BYTES), _Reader()
    for block in blocks:
        reader.read(block)
    return reader.summary(blocks.was_cut)


def _cued_lines(block: bytes) -> list[int]:
    starts = set()
    for cue in _CUES:
        place = block.find(cue)
        while place >= 0:
            starts.add(block.rfind(b"\n", 0, place) + 1)
            place = block.find(cue, block.index(b"\n", place))
    return sorted(starts)


class _Reader:
    def __init__(self) -> None:
        self._tables = Tables()
        self._listings = Listings()
        self._reports: list[Report] = []
        self._reports_before_table = 0
        self._crashed: dict[str, str] = {}
        self._conflict: Conflict | None = None
        self._facts = LogSummary()
        self._recap_of: str | None = None
        self._is_testing = False
        self._in_table = False
        self._follower: Callable[[str], bool] | None = None

    def read(self, block: bytes) -> None:
        place = self._read_on(block, 0)
        for start in _cued_lines(block):
            if start >= place:
                place = self._read_on(block, self._read_line(block, start))

    def _read_on(self, block: bytes, place: int) -> int:
        while (self._follower or self._in_table) and place < len(block):
            place = self._read_line(block, place)
        return place

    def _read_line(self, block: bytes, start: int) -> int:
        end = block.index(b"\n", start)
        raw = block[start : min(end, start + MAX_LINE_BYTES)]
        line = clean(raw)
        if self._in_table:
            self._in_table = self._tables.follow(line)
        follower, self._follower = self._follower, None
        if follower and follower(line):
            self._follower = self._follower or follower
        elif any(map(raw.__contains__, _CUES)) and not self._note_tests(line):
            self._note_pkg(line)
            self._note_trouble(line)
        return end + 1

    def _note_tests(self, line: str) -> bool:
        if header := HEADER.search(line):
            self._tables.begin(header[1])
            self._in_table = True
            self._reports_before_table = len(self._reports)
            self._survived()
        elif recap := _RECAP.match(line):
            self._recap_of = recap[1].strip()[:MAX_TEXT]
            self._follower = self._follow_recap
        elif found := _REPORT.match(line):
            # Outside any test set, the file is all the name that there is.
            name = found[1] or re.split(r"[/\\]", found[4])[-1].partition(":")[0]
            self._report(
                Report(name.strip()[:MAX_TEXT], found[3] != "Test Failed", False), found[2]
            )
        elif "crashed at" in line and (crashed := _CRASHED_TEST.match(line)):
            if len(self._crashed) < MAX_SETS:
                self._crashed[(crashed[1] or crashed[2])[:MAX_TEXT]] = line[:MAX_TEXT]
        else:
            return False
        return True

    def _follow_recap(self, line: str) -> bool:
        if self._recap_of is None or not (_REPORT.match(line) or line == "Interrupted"):
            return False
        self._report(Report(self._recap_of, not line.startswith("Test Failed"), True), line)
        self._recap_of = None
        return True

    def _report(self, report: Report, first_line: str) -> None:
        if len(self._reports) < MAX_REPORTS:
            report.lines.append(first_line[:MAX_TEXT])
            self._reports.append(report)
            self._follower = report.follow

    def _note_pkg(self, line: str) -> None:
        if conflict := Conflict.opened_by(line):
            self._conflict, self._follower = conflict, conflict.follow
        elif _LISTING.match(line):
            # What the tests themselves install is not what they were run with.
            self._follower = None if self._is_testing else self._listings.follow
        elif line.endswith("Testing Running tests..."):
            self._is_testing, self._conflict = True, None
        elif _SUCCESS.match(line):
            self._is_testing = False
            self._survived()
            self._facts = replace(self._facts, succeeded=True)
        elif not self._facts.julia and (julia := _JULIA.search(line)):
            self._facts = replace(self._facts, julia=julia[1])

    def _note_trouble(self, line: str) -> None:
        facts, text = self._facts, line.strip()[:MAX_TEXT]
        if _LOST_RUNNER.search(line):
            self._facts = replace(facts, lost_runner=text)
        elif not facts.crash and (_CRASH.search(line) or DEAD_WORKER.search(line)):
            self._facts = replace(facts, crash=text)
        elif not facts.error and line.startswith("ERROR: "):
            self._facts = replace(facts, error=text)

    def _survived(self) -> None:
        """The run went on, so whatever was printed before did not end it."""
        self._conflict = None
        self._facts = replace(self._facts, crash=None, error=None)

    def summary(self, was_cut: bool) -> LogSummary:
        placed = list(placed_failures(self._tables.failing, self._reports))
        failures = [failure for failure, interrupted in placed if not interrupted]
        late = self._reports[self._reports_before_table :]
        recaps = [] if placed else [report for report in self._reports if report.is_recap]
        failures += unplaced_failures(recaps or (report for report in late if not report.is_recap))
        found = merged(self._with_crashes(failures))
        facts = self._facts
        crash = None if any(failure.crashed for failure in found) else facts.crash
        is_explained = found or self._conflict or crash or facts.lost_runner
        lacks_reports = len(self._reports) >= MAX_REPORTS and not placed
        return replace(
            facts,
            failures=found[:MAX_SETS],
            passed=tuple(self._tables.passed),
            interrupted=tuple(failure.test for failure, interrupted in placed if interrupted),
            resolver=self._conflict.frozen() if self._conflict else None,
            crash=crash,
            error=None if is_explained else facts.error,
            installed=tuple(sorted(self._listings.versions.items())),
            cut=was_cut or self._tables.overflowed or lacks_reports or len(found) >= MAX_SETS,
        )

    def _with_crashes(self, failures: list[Failure]) -> Iterator[Failure]:
        """The runner names a crashed test as it happens, and lists it just under the root."""
        unlisted = dict(self._crashed)
        for failure in failures:
            is_named = bool(unlisted.pop(failure.test[-1], "")) if len(failure.test) <= 2 else False
            yield replace(failure, crashed=True) if is_named else failure
        for name, line in unlisted.items():
            yield Failure((name,), 1, excerpt=line, crashed=True, placed=False)
