"""CTest, and the GoogleTest programs that it runs or that run by themselves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from backline.ci_logs import googletest
from backline.ci_logs.googletest import Program
from backline.ci_logs.identity import short_name
from backline.ci_logs.summary import MAX_REPORTS, MAX_TEXT, Failure, LogSummary, SetPath

RUNNER = "CTest"
_RESULT = re.compile(
    r" *(?:(\d{1,9})/(\d{1,9}))? +Test +#(\d+): (.+?) \.+(?:\*\*\*| +)(\S.*?) +[\d.]+ sec$"
)
_VERBOSE = re.compile(r"(\d+): ?(.*)")
_TOTALS = re.compile(r"\d+% tests passed(?:, (\d{1,9}) tests? failed)? out of \d+")
_HARMLESS = ("Passed", "Skipped", "Not Run (Disabled)")
_CRASHED = ("Exception", "Subprocess aborted", "Subprocess killed", "Child aborted")
_NOBODY = "none"
"""In place of a test's number, where what follows is a repeat or of no interest."""
_CUT_SHORT = "CTest did not get to the end of its tests, so some never ran."


@dataclass
class _Run:
    """One call of `ctest`. Tests go by their numbers."""

    results: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The name and status of each test whose last try failed."""
    output: dict[str, Program] = field(default_factory=dict)
    verbose_output: dict[str, Program] = field(default_factory=dict)
    """`-V` prints it before the result, with the test's number on each line."""
    latest: str | None = None
    """`--output-on-failure` prints this test's output next."""
    remaining: int = 0


class CTestReader:
    cues = (b"...   Passed", b"...***", b"tests passed", *googletest.CUES)

    def __init__(self) -> None:
        self._run = _Run()
        self._alone = Program()
        self._found = LogSummary()
        self._reports = 0
        self._in_message: set[Program] = set()

    def read(self, line: str) -> bool:
        if self._is_full:
            return False
        if result := _RESULT.match(line):
            self._add_result(result)
        elif totals := _TOTALS.match(line):
            self._end_run(int(totals[1] or 0))
        elif verbose := _VERBOSE.match(line):
            self._add_output(self._run.verbose_output.setdefault(verbose[1], Program()), verbose[2])
        elif self._run.latest:
            self._add_output(self._run.output.setdefault(self._run.latest, Program()), line)
        else:
            self._add_output(self._alone, line)
        return bool(self._in_message)

    @property
    def _is_full(self) -> bool:
        return max(self._reports, len(self._run.verbose_output)) >= MAX_REPORTS

    def _add_output(self, program: Program, line: str) -> None:
        before = program.assertions + len(program.failed)
        (self._in_message.add if program.add(line) else self._in_message.discard)(program)
        self._reports += program.assertions + len(program.failed) > before

    def _add_result(self, result: re.Match[str]) -> None:
        run = self._run
        done, total, number, name, status = result.groups()
        run.latest = number
        run.remaining = int(total) - int(done) if done else run.remaining
        self._in_message -= {run.verbose_output.get(number), *run.output.values()}
        # With `--repeat`, only the last try counts.
        run.output.pop(number, None)
        run.results.pop(number, None)
        if verbose := run.verbose_output.pop(number, None):
            run.output[number], run.latest = verbose, _NOBODY
        if status.startswith(_HARMLESS):
            run.output.pop(number, None)
            run.latest = _NOBODY
        else:
            run.results[number] = (short_name(name), status[:MAX_TEXT])
            self._reports += 1

    def _end_run(self, failed: int | None) -> None:
        """`failed` is CTest's own count of tests, or None if the log ends without one."""
        run, found = self._run, self._found
        self._run, self._in_message = _Run(), set()
        failures = [
            failure
            for number, (name, status) in run.results.items()
            for failure in _of_test(name, status, run.output.get(number, Program()))
        ]
        if failed and failed > len(run.results):
            said = f"CTest counts {failed} failed tests, but does not name them all."
            failures.append(Failure((), failed - len(run.results), excerpt=said, runner=RUNNER))
        # `ctest || ctest --rerun-failed --output-on-failure` says more the second time.
        again = {(name,) for name, _ in run.results.values()}
        earlier = [one for one in found.failures if one.identities or one.test not in again]
        is_whole = failed is not None and not run.remaining
        self._found = replace(
            found,
            failures=(*earlier, *failures),
            succeeded=found.succeeded or (is_whole and not failures),
            stopped=found.stopped or (None if is_whole else _CUT_SHORT),
            error=found.error or (None if is_whole else "CTest did not finish."),
            finished=(RUNNER,),
        )

    def summary(self) -> LogSummary:
        if self._run.latest:
            self._end_run(None)
        found, alone = self._found, self._alone
        if alone.is_started:
            failures = list(_of_program((), alone))
            if not alone.is_finished:
                failures.append(_unfinished((), alone, "It did not finish.", crashed=False))
            is_whole = alone.is_finished and not alone.skipped_for_a_failure
            stopped = None if is_whole else "GoogleTest ended early, so some tests never ran."
            found = replace(
                found,
                failures=(*found.failures, *failures),
                succeeded=found.succeeded or not failures,
                stopped=found.stopped or stopped,
                finished=(RUNNER,),
            )
        finished = () if found.stopped else found.finished
        return replace(found, finished=finished, cut=self._is_full)


def _of_test(name: str, status: str, program: Program) -> Iterator[Failure]:
    yield from _of_program((name,), program)
    # A status says only that the test failed. GoogleTest's output says how.
    is_explained = status == "Failed" and program.is_finished and program.failed
    if not is_explained:
        yield _unfinished((name,), program, status, crashed=status.startswith(_CRASHED))
    elif program.skipped_for_a_failure:
        said = "A failure made it skip other tests."
        yield Failure((name,), 1, excerpt=said, aborted=True, runner=RUNNER)


def _of_program(outer: SetPath, program: Program) -> Iterator[Failure]:
    for test in program.failed:
        # `gtest_discover_tests` makes a CTest test of each, under the same name.
        path = outer if outer and outer[0].endswith(test.name) else (*outer, test.name)
        identities = tuple(assertion.identity() for assertion in test.assertions)
        excerpt = identities[0].excerpt if identities else ""
        yield Failure(path, len(identities) or 1, identities, excerpt, runner=RUNNER)


def _unfinished(test: SetPath, program: Program, status: str, *, crashed: bool) -> Failure:
    excerpt = f"{status} (in {program.running})" if program.running else status
    aborted = program.is_started and not program.is_finished
    return Failure(test, 1, (), excerpt, crashed, aborted, runner=RUNNER)
