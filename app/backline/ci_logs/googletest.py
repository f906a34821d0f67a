"""The output of a GoogleTest program. `ctest` finds it in the log."""

import re
from dataclasses import dataclass, field

from backline.ci_logs.identity import Fingerprint, file_name, short_name

CUES = (
    *(b"[ RUN      ]", b"[       OK ]", b"[  FAILED  ]", b"[  SKIPPED ]", b"[==========]"),
    *(b": Failure", b"): error: ", b": Skipped"),
)
_MAX_MESSAGE_LINES = 1000
_STATUS = re.compile(r"\[ *(RUN|OK|FAILED|SKIPPED|=+|-+) *\] (.*)")
_TIMED = re.compile(r"([^\s,]+).* \(\d+ ms\)$")
_SKIP = re.compile(r".+(?::\d+|\(\d+\)): Skipped$")
_FAILURE = re.compile(r"(.+?)(?::\d+)?: Failure$|(.+?)\(\d+\): error: (.*)")


@dataclass
class FailedTest:
    name: str
    assertions: list[Fingerprint] = field(default_factory=list)


class Program:
    def __init__(self) -> None:
        self.failed: list[FailedTest] = []
        self.running: str | None = None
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
        """Whether the message of a failure or a skip goes on."""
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
        elif _SKIP.match(line):
            self._message_lines, self._follows_skip = None, True
            self._failed_in_set_up |= self._blame_no_test() or self._follows_stray_failure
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
            self._follows_stray_failure = self._blame_no_test()
        elif word.startswith("="):
            self.is_started, self.is_finished = True, " ran." in rest
            if self.is_finished:
                self._blame_no_test()
        elif timed := _TIMED.match(rest):
            self.running = None
            self._failed_fast &= word == "SKIPPED"
            if word == "FAILED":
                self.failed.append(FailedTest(short_name(timed[1]), self._pending))
                self._pending = []

    def _blame_no_test(self) -> bool:
        """Whether there were assertions that no result followed, as in the set-up of a suite."""
        stray, self._pending = self._pending, []
        if stray:
            self.failed.append(FailedTest("outside any test", stray))
        return bool(stray)
