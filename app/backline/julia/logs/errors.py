"""How a Julia process ended: in success, in a crash, or with an error outside any test.

Precompilation prints the error that matters inside one that says only that it failed.
"""

import re

from backline.ci_logs.fingerprints import Fingerprint
from backline.ci_logs.summary import MAX_SETS, MAX_TEXT, Failure, Identity, LogSummary
from backline.julia.logs.exceptions import DEAD_WORKER, LOADED_FROM, ExceptionText
from backline.julia.logs.pkg import SUCCESS, SUCCESS_CUES, Conflict

RUNNER = "Julia"
# SIGINT and SIGTERM are absent: they are how a job is cancelled or timed out.
_CRASH = re.compile(
    r"^(?:\[\d+\] )?signal \(?(?:4|6|7|11)\b|\(received signal: (?!15|2\)|TERM|INT)"
)
_FROM_JULIA = re.compile(r"ERROR: (?:LoadError|InitError|syntax):")
_TESTS_FAILED = re.compile(r"Some tests did not pass|Test run finished with errors")
_SOMETHING_ELSE = re.compile(
    r"^ERROR: |##\[|Test Summary:|Running tests\.\.\.|(?:Test Failed|Error During Test) at "
)
_MAX_MESSAGE_LINES = 100


class _Error:
    def __init__(self, first_line: str) -> None:
        self.fingerprint = Fingerprint()
        self.text = ExceptionText(self.fingerprint)
        self.text.add(first_line)
        self.is_from_julia = bool(_FROM_JULIA.match(first_line))
        """Other programs print "ERROR: " too, and nothing says where their messages end."""
        self._lines = 0

    def follow(self, line: str) -> bool:
        if _SOMETHING_ELSE.search(line) or SUCCESS.match(line):
            return False
        is_trace = line.startswith(("Stacktrace:", "caused by:")) or LOADED_FROM.match(line)
        self.is_from_julia |= bool(is_trace)
        if self.text.in_message:
            self._lines += 1
        elif not (is_trace or line[:1] in ("", " ") or line.startswith(("Hint:", "Closest "))):
            return False
        self.text.add(line)
        return self._lines < _MAX_MESSAGE_LINES


class ErrorReader:
    cues = (
        *(b"ERROR", b"signal", b"WorkerException", b"ProcessExited"),
        *(b"Running tests...", b"Test Summary:", *SUCCESS_CUES),
    )

    def __init__(self) -> None:
        self._open: _Error | None = None
        self._errors: dict[str, Identity] = {}
        self._first_line: str | None = None
        self._crash: str | None = None
        self._succeeded = self._awaits_result = False

    def read(self, line: str) -> bool:
        if self._open and not self._open.follow(line):
            self._close()
        if _CRASH.search(line) or DEAD_WORKER.search(line):
            self._crash = self._crash or line.strip()[:MAX_TEXT]
        if line.startswith("ERROR: "):
            self._begin(line)
        elif line.endswith("Testing Running tests..."):
            self._errors, self._first_line, self._awaits_result = {}, None, True
        elif SUCCESS.match(line):
            self._errors, self._first_line, self._crash = {}, None, None
            self._succeeded, self._awaits_result = True, False
        elif "Test Summary:" in line:
            # Keep identified errors: stderr may be printed before a table that came earlier on
            # stdout.
            self._first_line = self._crash = None
        return self._open is not None

    def _begin(self, line: str) -> None:
        self._first_line = self._first_line or line[:MAX_TEXT]
        self._awaits_result = False
        if _TESTS_FAILED.search(line):
            # This is what ended the process, so earlier errors were the output of tests.
            self._errors, self._first_line = {}, line[:MAX_TEXT]
        elif not Conflict.opened_by(line):
            self._open = _Error(line)
        self._succeeded &= not (_FROM_JULIA.match(line) or "during testing" in line)

    def _close(self) -> None:
        error, self._open = self._open, None
        if error and error.is_from_julia and error.text.is_identified:
            identity = error.fingerprint.identity()
            # Precompilation prints an error as it happens, and again at its end.
            if len(self._errors) < MAX_SETS:
                self._errors.setdefault(identity.assertion, identity)

    def summary(self) -> LogSummary:
        self._close()
        errors = tuple(self._errors.values())
        if errors:
            return LogSummary(
                (Failure((), len(errors), errors, errors[0].excerpt, runner=RUNNER),),
                crash=self._crash,
                stopped="An error outside any test ended Julia, so the tests after it never ran.",
            )
        unfinished = "The tests began, but the log shows no end." if self._awaits_result else None
        return LogSummary(
            crash=self._crash,
            error=self._first_line or unfinished,
            succeeded=self._succeeded and not self._awaits_result,
        )
