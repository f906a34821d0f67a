"""Three-way merges of one file's lines, for conflicts that git gives up on. No I/O here."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from backline.git.diffs import Edit

Lines = tuple[bytes, ...]

#: Comparing lines without their white space is quadratic at worst.
_MAX_REALIGNED_LINES = 2000
# White space within quotes is content.
_TOKEN = re.compile(rb"\"[^\"]*\"|'[^']*'|[\w\x80-\xff]+|\S")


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


@dataclass(frozen=True)
class Region:
    """Edits with no unchanged line between them. Their positions count from the region's start."""

    #: Where it starts in the base's file, and in the line's, from 0.
    start: int
    line_start: int
    base: Lines
    line_edits: tuple[Edit, ...]
    source_edits: tuple[Edit, ...]

    @property
    def line(self) -> Lines:
        return apply_edits(self.base, self.line_edits)

    @property
    def source(self) -> Lines:
        return apply_edits(self.base, self.source_edits)

    @property
    def is_conflict(self) -> bool:
        return bool(self.line_edits and self.source_edits) and self.line != self.source


def find_regions(
    base: Sequence[bytes], line: Sequence[Edit], source: Sequence[Edit]
) -> Iterator[Region]:
    """Group both sides' edits to `base` as git does, from the top."""
    groups: list[tuple[int, int, list[list[Edit]]]] = []
    sided = [(edit, side) for side, edits in enumerate((line, source)) for edit in edits]
    for edit, side in sorted(sided, key=lambda each: (each[0].start, each[0].end)):
        is_joined = groups and edit.start <= groups[-1][1]
        start, end, sides = groups.pop() if is_joined else (edit.start, edit.end, [[], []])
        sides[side].append(Edit(edit.start - start, edit.end - start, edit.lines))
        groups.append((start, max(end, edit.end), sides))
    growth = 0
    for start, end, (ours, theirs) in groups:
        region = Region(start, start + growth, tuple(base[start:end]), tuple(ours), tuple(theirs))
        growth += len(region.line) - len(region.base)
        yield region


def apply_edits(base: Sequence[bytes], edits: Iterable[Edit]) -> Lines:
    result: list[bytes] = []
    position = 0
    for edit in sorted(edits, key=lambda edit: (edit.start, edit.end)):
        result += [*base[position : edit.start], *edit.lines]
        position = edit.end
    return (*result, *base[position:])


def merge_adjacent(region: Region) -> Lines | None:
    """Apply both sides' edits, unless two want the same lines or the same gap."""
    return _apply_both(region.base, region.line_edits, region.source_edits)


def merge_deletions(region: Region) -> Lines | None:
    """Where neither side adds anything, drop every line that either deletes."""
    edits = (*region.line_edits, *region.source_edits)
    if any(edit.lines for edit in edits):
        return None
    deleted = _covered(edits)
    return tuple(text for index, text in enumerate(region.base) if index not in deleted)


def merge_ignoring_space(region: Region) -> Lines | None:
    """Merge as if lines that differ only in white space were equal.

    Each side's new lines follow the other side's change of indentation and line ending.
    """
    base = region.base
    if max(map(len, (base, region.line, region.source))) > _MAX_REALIGNED_LINES:
        return None
    line, source = _Alignment(base, region.line), _Alignment(base, region.source)
    if not (line.changes_space or source.changes_space):
        return None
    spaced = list(base)
    for index in line.kept.keys() & source.kept.keys():
        old, ours, theirs = base[index], line.kept[index], source.kept[index]
        # Indentation can carry meaning, so two different changes to it are a real conflict.
        if old.strip() and len({indentation(text) for text in (old, ours, theirs)}) == 3:
            return None
        is_reindented = indentation(ours) != indentation(old)
        spaced[index] = ours if theirs == old or is_reindented else line.respaced(theirs, index)
    line_edits = [source.follow(edit) for edit in line.edits]
    source_edits = [line.follow(edit) for edit in source.edits if edit not in line.edits]
    return _apply_both(spaced, line_edits, source_edits)


def respaced(text: bytes, before: bytes, after: bytes) -> bytes:
    """`text`, with the change of white space that turned `before` into `after`."""
    unchanged = common_length(before[::-1], after[::-1])
    head = before[: len(before) - unchanged]
    if head.strip() and text.startswith(head):
        return after[: len(after) - unchanged] + text[len(head) :]
    if text.endswith(b"\n") and after.endswith(b"\n") and _ending(before) != _ending(after):
        text = text.removesuffix(_ending(text)) + _ending(after)
    old, new, own = indentation(before), indentation(after), indentation(text)
    if old == new or not (text.strip() and before.strip()):
        return text
    if old and new and old[:1] != new[:1]:
        # Tabs became spaces, or spaces tabs: keep the depth in proportion.
        return new[:1] * (len(own) * len(new) // len(old)) + text[len(own) :]
    return (new or old)[:1] * max(len(own) + len(new) - len(old), 0) + text[len(own) :]


def common_length(first: Sequence[object], second: Sequence[object]) -> int:
    """How many items the two begin with alike."""
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def indentation(text: bytes) -> bytes:
    return text[: len(text) - len(text.lstrip(b" \t"))]


def without_space(text: bytes) -> bytes:
    """Equal for lines that differ only in white space outside quotes."""
    return b" ".join(_TOKEN.findall(text))


def left_to_do(
    base: Sequence[bytes], line: Sequence[Edit], source: Sequence[Edit]
) -> tuple[list[bytes], list[bytes]]:
    """The lines that `source` adds, and those that it removes, where `line` has not done so."""
    gone = _covered(line)
    added, removed = [], []
    for edit in source:
        there = {text.strip() for other in line if touch(edit, other) for text in other.lines}
        added += [text for text in edit.lines if text.strip() not in there]
        removed += [base[index] for index in range(edit.start, edit.end) if index not in gone]
    return added, removed


def touch(first: Edit, second: Edit) -> bool:
    """Whether the edits overlap or have no unchanged line between them."""
    return first.start <= second.end and second.start <= first.end


class _Alignment:
    """One side compared with the base, ignoring white space."""

    def __init__(self, base: Lines, side: Lines) -> None:
        self._base = base
        self.edits: list[Edit] = []
        #: The side's spelling of each base line that it keeps, by index.
        self.kept: dict[int, bytes] = {}
        old, new = ([without_space(text) for text in lines] for lines in (base, side))
        for tag, start, end, first, last in SequenceMatcher(None, old, new).get_opcodes():
            if tag == "equal":
                self.kept.update(zip(range(start, end), side[first:last], strict=True))
            else:
                self.edits.append(Edit(start, end, side[first:last]))

    @property
    def changes_space(self) -> bool:
        return any(text != self._base[index] for index, text in self.kept.items())

    def respaced(self, text: bytes, index: int) -> bytes:
        return respaced(text, self._base[index], self.kept[index])

    def follow(self, edit: Edit) -> Edit:
        """The other side's edit, spaced as this side spaces the code around it."""
        depth = next((indentation(text) for text in edit.lines if text.strip()), b"")
        code = [index for index in self.kept if self._base[index].strip()]
        replaced = [index for index in code if edit.start <= index < edit.end]
        # An insertion goes with the nearest line of its own depth, or else with its outer line.
        level = [index for index in code if indentation(self._base[index]) == depth]
        outer = [i for i in code if i == edit.start - 1 and indentation(self._base[i]) < depth]
        guides = replaced or level or outer
        if not guides:
            return edit
        guide = min(guides, key=lambda index: abs(index - edit.start + 0.5))
        return Edit(edit.start, edit.end, tuple(self.respaced(text, guide) for text in edit.lines))


def _apply_both(
    base: Sequence[bytes], line: Sequence[Edit], source: Sequence[Edit]
) -> Lines | None:
    own = [edit for edit in source if edit not in line]
    if any(_overlap(mine, theirs) for mine in own for theirs in line):
        return None
    result = apply_edits(base, [*line, *own])
    # One side's unterminated last line would be glued to what the other put after it.
    return result if all(text.endswith(b"\n") for text in result[:-1]) else None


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


def _covered(edits: Iterable[Edit]) -> set[int]:
    return {index for edit in edits for index in range(edit.start, edit.end)}


def _ending(text: bytes) -> bytes:
    return b"\r\n" if text.endswith(b"\r\n") else b"\n"
