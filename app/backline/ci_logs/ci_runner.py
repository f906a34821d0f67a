"""What GitHub Actions and Buildkite themselves write into a job's log."""

import re
from dataclasses import replace

from backline.ci_logs.summary import MAX_TEXT, LogSummary

_LOST_RUNNER = re.compile(
    r"runner has received a shutdown signal|lost communication with the server"
    r"|[Ee]xited with status -1\b"
)
# SIGINT and SIGTERM are absent: they are how a job is cancelled or timed out.
_KILLED = re.compile(r"(?:xited with status|with exit code) (?:134|137|139)\b")
_FAILED_STEP = re.compile(
    r"(?:##\[error\]|^Error: )(Process completed with exit code [1-9]\d*\.)"
    r"|Error: (The command exited with status [1-9]\d*)"
)
_ENDED = re.compile(
    r"^(?:##\[error\]|Error: )The (?:operation was canceled|action .* has timed out"
    r"|job .*has exceeded the maximum execution time)|^# Received cancellation signal"
)


class JobReader:
    cues = (
        *(b"signal", b"lost communication", b"xited with status", b"with exit code"),
        *(b"cancel", b"has timed out", b"maximum execution"),
    )

    def __init__(self) -> None:
        self._found = LogSummary()

    def read(self, line: str) -> bool:
        found, text = self._found, line.strip()[:MAX_TEXT]
        if _LOST_RUNNER.search(line):
            found = replace(found, lost_runner=text)
        elif _KILLED.search(line):
            found = replace(found, crash=found.crash or text)
        elif step := _FAILED_STEP.search(line):
            found = replace(found, error=step[1] or step[2], failed_steps=found.failed_steps + 1)
        elif _ENDED.search(line):
            stopped = "The job was cancelled or ran out of time, so some tests may never have run."
            found = replace(
                found, error=text, stopped=stopped, failed_steps=found.failed_steps or 1
            )
        self._found = found
        return False

    def summary(self) -> LogSummary:
        return self._found
