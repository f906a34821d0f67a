"""What a reader of one log format provides. `reader.READERS` lists them."""

from typing import Protocol

from backline.ci_logs.summary import LogSummary


class Reader(Protocol):
    @property
    def cues(self) -> tuple[bytes, ...]:
        """It is given each line that holds one of these. Colour must never fall inside one."""

    def read(self, line: str) -> bool:
        """Take a line, free of colour and time stamps. True asks for the next line too."""

    def summary(self) -> LogSummary:
        """What it found: nothing at all, if the log is not in its format."""
