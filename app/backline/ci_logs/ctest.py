"""CTest, and the GoogleTest programs that it runs or that run by themselves."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from backline.ci_logs.fingerprints import Fingerprint, file_name, short_name
from backline.ci_logs.summary import MAX_REPORTS, MAX_TEXT, Failure, LogSummary, SetPath

_GOOGLETEST_CUES = (
    *(b"[ RUN      ]", b"[       OK ]", b"[  FAILED  ]", b"[  SKIPPED ]", b"[==========]"),
    *(b": Failure", b"): error: ", b": Skipped", b"Sanitizer: "),
)
_MAX_MESSAGE_LINES = 1000
_STATUS = re.compile(r"\[(?=.{10}\]) *(RUN|OK|FAILED|SKIPPED|=+|-+) *\] (.*)")
_TIMED = re.compile(r"([^\s,]+)(.*) \(\d+ ms\)$")
# How a parameter with no printer is shown. Its bytes may be addresses or padding.
_RAW_BYTES = re.compile(r"\d+-byte object <[^>]*>")
# These make the program fail whatever its tests say.
_SANITIZER = re.compile(r"SUMMARY: (?:Address|Leak|Memory|Thread)Sanitizer: ")
_SKIP = re.compile(r".+(?::\d+|\(\d+\)): Skipped$")
_FAILURE = re.compile(r"(.+?)(?::\d+)?: Failure$|(.+?)\(\d+\): error: (.*)")

RUNNER = "CTest"
_RESULT = re.compile(
    r" *(?:(\d{1,9})/(\d{1,9}))? +Test +#(\d+): (.+?) \.+(?:\*\*\*| +)(\S.*?) +[\d.]+ sec$"
)
_VERBOSE = re.compile(r"(\d+): ?(.*)")
_TOTALS = re.compile(r"\d+% tests passed(?:, (\d{1,9}) tests? failed)? out of \d+")
_NOT_FAILED = ("Passed", "Skipped", "Not Run (Disabled)")
_CRASHED = ("Exception", "Subprocess aborted", "Subprocess killed", "Child aborted")
_DISCARD = "none"
"""Used as the current test's number when the output that follows is to be ignored."""
_CUT_SHORT = "CTest did not get to the end of its tests, so some never ran."


@dataclass
class FailedTest:
    name: str
    assertions: list[Fingerprint] = field(default_factory=list)


class GoogleTestProgram:
    def __init__(self) -> None:
        self.failed: list[FailedTest] = []
        self.running: str | None = None
        self.sanitizer: str | None = None
        self.is_started = self.is_finished = False
        self._failed_fast = self._failed_in_set_up = False
        self._follows_stray_failure = self._follows_skip = False
        self.assertions = 0
        self._pending: list[Fingerprint] = []
        self._message_lines: int | None = None
        """How many lines of a failure's message have been read, while one is open."""

    @property
    def skipped_for_a_failure(self) -> bool:
        return self._failed_fast or self._failed_in_set_up

    def add(self, line: str) -> bool:
        """Read a line.

        Returns whether a failure's or a skip's message continues on the next line.
        """
        follows_skip, self._follows_skip = self._follows_skip, False
        if status := _STATUS.search(line):
            self._message_lines = None
            self._add_status(status[1], status[2])
        elif failure := _FAILURE.match(line):
            self._pending.append(Fingerprint())
            self._pending[-1].add_source(file_name(failure[1] or failure[2]))
            self._pending[-1].show(line)
            self.assertions += 1
            self._message_lines = 0
            self._add_message(failure[3] or "")
        elif _SANITIZER.match(line):
            self.sanitizer = line[:MAX_TEXT]
        elif _SKIP.match(line):
            self._message_lines, self._follows_skip = None, True
            self._failed_in_set_up |= self._record_stray_failures() or self._follows_stray_failure
        elif follows_skip:
            # `--gtest_fail_fast` skips all that follows the first failure, and gives no reason.
            self._failed_fast = not line and len(self.failed) == 1
        else:
            self._add_message(line)
        return self._message_lines is not None or self._follows_skip

    def _add_message(self, line: str) -> None:
        if self._message_lines is None or not line:
            return
        assertion = self._pending[-1]
        assertion.show(line)
        # The first line says what was checked. For an equality, so do those indented by two.
        is_operand = line.startswith("  ") and not line.startswith(("   ", "  Actual:"))
        if self._message_lines == 0 or (is_operand and self._message_lines <= 4):
            assertion.add_message(line.partition(", actual: ")[0])
        assertion.add_values(line)
        self._message_lines += 1
        if self._message_lines >= _MAX_MESSAGE_LINES:
            self._message_lines = None

    def _add_status(self, word: str, rest: str) -> None:
        if word == "RUN":
            self.running, self.is_started, self.is_finished = short_name(rest), True, False
            self._follows_stray_failure = self._record_stray_failures()
        elif word.startswith("="):
            self.is_started, self.is_finished = True, " ran." in rest
            if self.is_finished:
                self._record_stray_failures()
        elif timed := _TIMED.match(rest):
            self.running = None
            self._failed_fast &= word == "SKIPPED"
            if word == "FAILED":
                # The name has only the parameter's place in its list.
                for assertion in self._pending:
                    assertion.add_values(_RAW_BYTES.sub("", timed[2]))
                self.failed.append(FailedTest(short_name(timed[1]), self._pending))
                self._pending = []

    def _record_stray_failures(self) -> bool:
        """Record failed assertions that belong to no test, as in a suite's set-up. True if any."""
        stray, self._pending = self._pending, []
        if stray:
            self.failed.append(FailedTest("outside any test", stray))
        return bool(stray)


@dataclass
class _Run:
    """One call of `ctest`. Tests go by their numbers."""

    results: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The name and status of each test whose last try failed."""
    output: dict[str, GoogleTestProgram] = field(default_factory=dict)
    verbose_output: dict[str, GoogleTestProgram] = field(default_factory=dict)
    """`-V` prints it before the result, with the test's number on each line."""
    latest: str | None = None
    """`--output-on-failure` prints this test's output next."""
    remaining: int = 0


class CTestReader:
    cues = (b"...   Passed", b"...***", b"tests passed", *_GOOGLETEST_CUES)

    def __init__(self) -> None:
        self._run = _Run()
        self._alone = GoogleTestProgram()
        self._found = LogSummary()
        self._reports = 0
        self._in_message: set[GoogleTestProgram] = set()

    def read(self, line: str) -> bool:
        if self._is_full:
            return False
        if result := _RESULT.match(line):
            self._add_result(result)
        elif totals := _TOTALS.match(line):
            self._end_run(int(totals[1] or 0))
        elif (verbose := _VERBOSE.match(line)) and not self._is_in_plain_message:
            self._add_output(
                self._run.verbose_output.setdefault(verbose[1], GoogleTestProgram()), verbose[2]
            )
        elif self._run.latest:
            self._add_output(
                self._run.output.setdefault(self._run.latest, GoogleTestProgram()), line
            )
        else:
            self._add_output(self._alone, line)
        return bool(self._in_message)

    @property
    def _is_in_plain_message(self) -> bool:
        """There a line that starts with a number is the message's, and not `-V`'s."""
        latest = self._run.latest
        return (self._run.output.get(latest) if latest else self._alone) in self._in_message

    @property
    def _is_full(self) -> bool:
        return max(self._reports, len(self._run.verbose_output)) >= MAX_REPORTS

    def _add_output(self, program: GoogleTestProgram, line: str) -> None:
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
            run.output[number], run.latest = verbose, _DISCARD
        if status.startswith(_NOT_FAILED):
            run.output.pop(number, None)
            run.latest = _DISCARD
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
            for failure in _of_test(name, status, run.output.get(number, GoogleTestProgram()))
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


def _of_test(name: str, status: str, program: GoogleTestProgram) -> Iterator[Failure]:
    yield from _of_program((name,), program)
    # A status says only that the test failed. GoogleTest's output says how.
    is_explained = (
        status == "Failed" and program.is_finished and (program.failed or program.sanitizer)
    )
    if not is_explained:
        yield _unfinished((name,), program, status, crashed=status.startswith(_CRASHED))
    elif program.skipped_for_a_failure:
        said = "A failure made it skip other tests."
        yield Failure((name,), 1, excerpt=said, aborted=True, runner=RUNNER)


def _of_program(outer: SetPath, program: GoogleTestProgram) -> Iterator[Failure]:
    for test in program.failed:
        # `gtest_discover_tests` makes a CTest test of each, under the same name.
        path = outer if outer and outer[0].endswith(test.name) else (*outer, test.name)
        identities = tuple(assertion.identity() for assertion in test.assertions)
        excerpt = identities[0].excerpt if identities else ""
        yield Failure(path, len(identities) or 1, identities, excerpt, runner=RUNNER)
    if program.sanitizer and program.is_finished:
        yield Failure(outer, 1, excerpt=program.sanitizer, runner=RUNNER)


def _unfinished(
    test: SetPath, program: GoogleTestProgram, status: str, *, crashed: bool
) -> Failure:
    excerpt = f"{status} (in {program.running})" if program.running else status
    aborted = program.is_started and not program.is_finished
    return Failure(test, 1, (), excerpt, crashed, aborted, runner=RUNNER)
