"""Three-way merges of one file's lines, for conflicts that git gives up on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from backline.git.diffs import Edit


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


def merge_adjacent(
    base: Sequence[bytes], line: Sequence[Edit], source: Sequence[Edit]
) -> Merged | None:
    """Apply both sides' edits to `base`. None if two want the same lines, or the same gap."""
    own = [edit for edit in source if edit not in line]
    if any(_overlap(mine, theirs) for mine in own for theirs in line):
        return None
    result: list[bytes] = []
    notes = []
    position = 0
    for edit in sorted([*line, *own], key=lambda edit: (edit.start, edit.end)):
        result += base[position : edit.start]
        if edit in own and any(touch(edit, theirs) for theirs in line):
            notes.append(Note("this edit touches lines that differ on the target", len(result) + 1))
        result += edit.lines
        position = edit.end
    result += base[position:]
    # One side's unterminated last line would be glued to what the other put after it.
    if not all(text.endswith(b"\n") for text in result[:-1]):
        return None
    return Merged(b"".join(result), tuple(notes) or (Note("both sides' edits were applied"),))


def left_to_do(
    base: Sequence[bytes], line: Sequence[Edit], source: Sequence[Edit]
) -> tuple[list[bytes], list[bytes]]:
    """The lines that `source` adds, and those that it removes, where `line` has not done so."""
    gone = {index for edit in line for index in range(edit.start, edit.end)}
    added, removed = [], []
    for edit in source:
        there = {text.strip() for other in line if touch(edit, other) for text in other.lines}
        added += [text for text in edit.lines if text.strip() not in there]
        removed += [base[index] for index in range(edit.start, edit.end) if index not in gone]
    return added, removed


def touch(first: Edit, second: Edit) -> bool:
    """Whether the edits overlap or have no unchanged line between them."""
    return first.start <= second.end and second.start <= first.end


def _overlap(first: Edit, second: Edit) -> bool:
    if first.start == first.end == second.start == second.end:
        return True
    if first.start < second.end and second.start < first.end:
        return True
    return touch(first, second) and _repeat(first, second)


def _repeat(first: Edit, second: Edit) -> bool:
    """Whether both bring the same line to the seam, where applying both would say it twice."""
    earlier, later = sorted((first, second), key=lambda edit: (edit.start, edit.end))
    for size in range(1, min(len(earlier.lines), len(later.lines)) + 1):
        shared = later.lines[:size]
        if earlier.lines[-size:] == shared and any(text.strip() for text in shared):
            return True
    return False
