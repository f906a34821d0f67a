"""The error for bad input, which the user can fix, as opposed to a bug."""


class InputError(Exception):
    """Bad input. The message names the file (or argument) and the cause, and is safe to show."""

    def __init__(self, source: str, cause: str) -> None:
        super().__init__(source, cause)
        self.source = source
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"
