"""The list of log formats, and `read_log`, which runs them all over a log in one pass.

To add a format, write a `Reader` in `ci_logs/` (`pip.py` is the shortest example) or in
`julia/logs/`, and add it to `LOG_FORMATS`. Test it in `tests/ci/test_log_formats.py`, with a sample
log in `tests/ci/logs/`.

Memory is constant. Each block is searched for the readers' cues, and only the lines that hold one,
or that continue such a line, are decoded.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Protocol, TypeVar

from backline.ci_logs.ci_runner import JobReader
from backline.ci_logs.ctest import CTestReader
from backline.ci_logs.fingerprints import merged
from backline.ci_logs.pip import PipReader
from backline.ci_logs.pytest import PytestReader
from backline.ci_logs.summary import MAX_SETS, Failure, LogSummary
from backline.ci_logs.text import MAX_LINE_BYTES, MAX_LOG_BYTES, Blocks, clean
from backline.julia.logs.documenter import DocumenterReader
from backline.julia.logs.errors import ErrorReader
from backline.julia.logs.pkg import PkgReader
from backline.julia.logs.testsets import TestSetReader
from backline.phrases import counted


class Reader(Protocol):
    """Parses one log format. A new instance is made for each log."""

    @property
    def cues(self) -> tuple[bytes, ...]:
        """`read` gets each line that contains one of these.

        They are matched before colour codes are stripped, so choose text that is never coloured in
        part.
        """

    def read(self, line: str) -> bool:
        """Take a line, without colours or a time stamp. Return True to get the next line too."""

    def summary(self) -> LogSummary:
        """What was found. Return an empty summary if the log is not in this format."""


LOG_FORMATS: list[Callable[[], Reader]] = [
    PkgReader,
    TestSetReader,
    DocumenterReader,
    ErrorReader,
    PipReader,
    PytestReader,
    CTestReader,
    JobReader,
]
"""If two readers report the same field of `LogSummary`, the earlier one wins."""

_MAX_EXCERPTS = 1000
_T = TypeVar("_T")


def read_log(chunks: Iterable[bytes]) -> LogSummary:
    """Summarise a log. No more than `MAX_LOG_BYTES` are read; `cut` then says so."""
    blocks = Blocks(chunks, MAX_LOG_BYTES)
    feeds = [_Feed(make()) for make in LOG_FORMATS]
    for block in blocks:
        # Readers share many cues, and searching is most of the work.
        lines_with = cache(partial(_lines_with, block))
        for feed in feeds:
            feed.read(block, {start for cue in feed.reader.cues for start in lines_with(cue)})
    return _combined([feed.reader.summary() for feed in feeds], blocks.was_cut)


class _Feed:
    """Gives one reader the lines that it asks for."""

    def __init__(self, reader: Reader) -> None:
        self.reader = reader
        self._wants_next = False

    def read(self, block: bytes, cued_lines: set[int]) -> None:
        place = self._read_on(block, 0)
        for start in sorted(cued_lines):
            if start >= place:
                place = self._read_on(block, self._read_line(block, start))

    def _read_on(self, block: bytes, place: int) -> int:
        while self._wants_next and place < len(block):
            place = self._read_line(block, place)
        return place

    def _read_line(self, block: bytes, start: int) -> int:
        end = block.index(b"\n", start)
        raw = block[start : min(end, start + MAX_LINE_BYTES)]
        # A cue past the limit on a line's length does not count, however the log was cut.
        if self._wants_next or end - start == len(raw) or any(c in raw for c in self.reader.cues):
            self._wants_next = self.reader.read(clean(raw))
        return end + 1


def _lines_with(block: bytes, cue: bytes) -> list[int]:
    """The offset of each line that contains `cue`."""
    starts = []
    place = block.find(cue)
    while place >= 0:
        starts.append(block.rfind(b"\n", 0, place) + 1)
        place = block.find(cue, block.index(b"\n", place))
    return starts


def _combined(parts: Sequence[LogSummary], was_cut: bool) -> LogSummary:
    resolver = _first(part.resolver for part in parts)
    found = [failure for part in parts for failure in part.failures]
    runners = {failure.runner for failure in found}
    # Once Pkg has failed to resolve, errors in loading packages are only its consequences.
    failures = merged(
        f for f in found if f.relays not in runners - {""} and (f.test or not resolver)
    )
    stopped = _first(part.stopped for part in parts)
    # Keep `thrown_at` only if it is the sole reason that the run stopped. Otherwise a look at the
    # tests' source could wrongly clear `stopped`.
    reasons = [part.thrown_at for part in parts if part.stopped or part.thrown_at]
    summary = LogSummary(
        failures=tuple(_with_few_excerpts(failures[:MAX_SETS])),
        passed=tuple(path for part in parts for path in part.passed),
        interrupted=tuple(path for part in parts for path in part.interrupted),
        resolver=resolver,
        crash=None if any(f.crashed for f in failures) else _first(p.crash for p in parts),
        lost_runner=_first(part.lost_runner for part in parts),
        succeeded=any(part.succeeded for part in parts),
        installed=tuple(sorted(dict(pair for part in parts for pair in part.installed).items())),
        julia=_first(part.julia for part in parts),
        cut=was_cut or any(part.cut for part in parts) or len(failures) >= MAX_SETS,
        stopped=None if resolver and not failures else stopped,
        finished=tuple(runner for part in parts for runner in part.finished),
        thrown_at=reasons[0] if len(reasons) == 1 else (),
        failed_steps=sum(part.failed_steps for part in parts),
    )
    return replace(summary, error=_unexplained(summary, _first(part.error for part in parts)))


def _unexplained(summary: LogSummary, error: str | None) -> str | None:
    if not summary.is_troubled:
        return error if summary.failed_steps or not summary.succeeded else None
    # If more steps failed than there are runners with failures, one step's failure is unexplained.
    runners = {failure.runner for failure in summary.failures}
    if runners and summary.failed_steps > len(runners):
        return f"{counted(summary.failed_steps, 'step')} failed, and the tests explain fewer."
    return None


def _with_few_excerpts(failures: Iterable[Failure]) -> Iterator[Failure]:
    room = _MAX_EXCERPTS
    for failure in failures:
        shown, rest = failure.identities[:room], failure.identities[room:]
        room -= len(shown)
        yield replace(failure, identities=(*shown, *(replace(one, excerpt="") for one in rest)))


def _first(values: Iterable[_T | None]) -> _T | None:
    return next(filter(None, values), None)
