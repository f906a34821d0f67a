"""What the rules that reconcile one file take and give."""

from dataclasses import dataclass
from typing import NamedTuple


class Versions(NamedTuple):
    """A file before the change, on the line, and after the change."""

    base: bytes
    line: bytes
    source: bytes


class Note(NamedTuple):
    detail: str
    line: int | None = None


@dataclass(frozen=True)
class Merged:
    """No content means that the file is absent."""

    content: bytes | None
    notes: tuple[Note, ...]
