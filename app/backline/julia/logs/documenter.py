"""Documenter's errors: doctests, examples, cross-references and missing docstrings."""

import re

from backline.ci_logs.fingerprints import Fingerprint, short_name
from backline.ci_logs.summary import MAX_REPORTS, Failure, LogSummary
from backline.julia.logs.exceptions import ExceptionText, without_generated_names

RUNNER = "Documenter"
_PAGE = re.compile(r"(?:.*[/\\])?(?:src|ext)[/\\](\S+?\.(?:md|jl))\b")
_ORIGIN = re.compile(r"└ @ Documenter\b")
_MAX_HEADING = 500
_FAILED = "`makedocs` encountered"


class _Message:
    """One `@error`, from its `┌` to its `└`."""

    def __init__(self, first_line: str) -> None:
        page = _PAGE.match(first_line[:_MAX_HEADING])
        self.test = (RUNNER, short_name(page[1].replace("\\", "/"))) if page else (RUNNER,)
        self.is_wrapper = first_line == "Doctesting failed"
        self.fingerprint = Fingerprint()
        self._exception: ExceptionText | None = None
        self._in_output = self._in_diff = False
        self.add(first_line)

    def add(self, line: str) -> None:
        text = line.strip()
        if self._exception:
            self._exception.add(text)
        elif text.startswith("exception ="):
            self._exception = ExceptionText(self.fingerprint)
            self._exception.add(text.removeprefix("exception ="))
        elif text.startswith("diff ="):
            self._in_diff = True
        elif text and not self._in_diff:
            self._in_output = text != "Expected output:" and (
                self._in_output or text == "Evaluated output:"
            )
            add = self.fingerprint.add_values if self._in_output else self.fingerprint.add_message
            add(without_generated_names(text))
            if not text.startswith("```"):
                self.fingerprint.show(text)


class DocumenterReader:
    cues = (b"Error: ", _FAILED.encode())

    def __init__(self) -> None:
        self._open: _Message | None = None
        self._messages: list[_Message] = []
        self._failures: list[Failure] = []
        self._stopped: str | None = None

    def read(self, line: str) -> bool:
        if _FAILED in line:
            self._fail(line)
        if line.startswith("┌ Error: "):
            self._open = _Message(line.removeprefix("┌ Error: "))
        elif self._open and line.startswith("│"):
            self._open.add(line[1:])
        else:
            has_room = len(self._messages) + len(self._failures) < MAX_REPORTS
            if self._open and _ORIGIN.match(line) and not self._open.is_wrapper and has_room:
                self._messages.append(self._open)
            self._open = None
        return self._open is not None

    def _fail(self, line: str) -> None:
        """Errors count only once they have failed the build, which `warnonly` can prevent."""
        for message in self._messages:
            identity = message.fingerprint.identity()
            failure = Failure(message.test, 1, (identity,), identity.excerpt, runner=RUNNER)
            self._failures.append(failure)
        if self._messages and line.startswith("ERROR: ") and "doctest error" in line:
            self._stopped = "A doctest ended the build, so Documenter's other checks never ran."
        self._messages = []

    def summary(self) -> LogSummary:
        return LogSummary(
            tuple(self._failures),
            cut=len(self._failures) >= MAX_REPORTS,
            stopped=self._stopped,
            finished=(RUNNER,) if self._failures and not self._stopped else (),
        )
