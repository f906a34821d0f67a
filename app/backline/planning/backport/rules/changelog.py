"""Carrying a change's changelog entries over, and none of their neighbours."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise, takewhile

from backline.git.diffs import Edit
from backline.git.text_merge import Merged, Note, Versions
from backline.planning.backport.headings import (
    BULLET,
    LINK,
    VERSION,
    Heading,
    find_headings,
    read_lines,
    text_end,
    written_like,
)
from backline.planning.backport.rules.placement import UNRELEASED, Placement, key

#: Two entries that are this much alike are taken for one, reworded.
_ALIKE = 0.6


class _ClashError(Exception):
    """The changelog needs a person."""


def merge_changelog(
    versions: Versions, edits: Sequence[Edit], placement: Placement
) -> Merged | None:
    """Add what `edits`, the source's, add. None if both sides reworded the same entry."""
    newline = "\r\n" if b"\r\n" in versions.line else "\n"
    if newline == "\r\n" and versions.line.count(b"\n") != versions.line.count(b"\r\n"):
        return None
    editor = _Editor(versions, placement, newline)
    shift = 0
    try:
        for edit in edits:
            editor.carry(edit, edit.start + shift)
            shift += len(edit.lines) - (edit.end - edit.start)
    except _ClashError:
        return None
    return Merged(written_like(versions.line, editor.lines), editor.notes())


class _Editor:
    """`lines` is the line's changelog, as edited so far. Ranges are of the source's."""

    def __init__(self, versions: Versions, placement: Placement, newline: str) -> None:
        self._placement, self._newline = placement, newline
        self._base, self.lines, self._source = (
            [text.rstrip("\r\n") + newline for text in read_lines(content)] for content in versions
        )
        self._headings = placement.source.headings
        self._carried: list[str] = []
        self._left_out: list[str] = []

    def carry(self, edit: Edit, start: int) -> None:
        end = start + len(edit.lines)
        old, new = self._base[edit.start : edit.end], self._source[start:end]
        # The last line counts as changed when it only gains its line ending.
        if old and new[: len(old)] == old:
            start, old = start + len(old), []
        if not any(text.strip() for text in old):
            self._add(start, end)
            return
        found = _find(self.lines, old)
        is_release_work = any(map(self._placement.is_newer_line, self._cuts(start, end))) or any(
            self._links_elsewhere(text) for text in new
        )
        if found is not None and not is_release_work:
            # A new entry next to a reworded one may belong under another heading.
            extra = self._new_entries(old, start, end) if self._has_more_entries(old, new) else []
            skipped = {index for first, last in extra for index in range(first, last)}
            kept = [self._source[index] for index in range(start, end) if index not in skipped]
            self.lines[found : found + len(old)] = kept
            self._carried += [text for text in kept if text.strip() and text not in old][:1]
            for first, last in extra:
                self._add(first, last)
        elif new and _find(self.lines, new) is None:
            self._add_without_rewording(edit, start, end)

    def notes(self) -> tuple[Note, ...]:
        headings, notes = find_headings(self.lines), []
        for text in dict.fromkeys(self._carried):
            if text in self.lines:
                index = self.lines.index(text)
                path = _path(headings, index)
                detail = f'the entry is under "{path[0].text}"' if path else "the entry was added"
                notes.append(Note(detail, index + 1))
        notes += map(Note, dict.fromkeys(self._left_out))
        return tuple(notes) or (Note("no entry had to be added"),)

    def _add_without_rewording(self, edit: Edit, start: int, end: int) -> None:
        """The source replaces a heading or an entry that is not the line's to change."""
        base = self._placement.base
        titles = {index for each in base.headings for index in range(each.start, each.end)}
        old = [
            self._base[index]
            for index in range(edit.start, edit.end)
            if index not in titles and self._base[index].strip()
        ]
        old = [text for text in old if not LINK.match(text)]
        if not old:
            self._add(start, end)
            return
        is_in_a_release = any(each.is_release for each in _path(base.headings, edit.start))
        own = (text for text in self.lines if text.strip() and text not in self._base)
        is_shared = any(text in self.lines for text in old) or any(_resembles(t, old) for t in own)
        if is_shared or not (is_in_a_release or self._cuts(start, end)):
            raise _ClashError
        for first, last in self._new_entries(old, start, end):
            self._add(first, last)
        self._left_out.append("a change to an entry that the target lacks was left out")

    def _new_entries(self, old: list[str], start: int, end: int) -> list[tuple[int, int]]:
        """The whole entries in a range that are no rewording of `old`."""
        firsts = [index for index in range(start, end) if self._begins_entry(index)]
        return [
            (first, last)
            for first, last in pairwise([*firsts, end])
            if not any(_resembles(text, old) for text in self._source[first:last] if text.strip())
        ]

    def _begins_entry(self, index: int) -> bool:
        text, above = self._source[index], "".join(self._source[index - 1 : index])
        is_first = not above.strip() or any(each.end == index for each in self._headings)
        return bool(text[:1].strip() and (is_first or BULLET.match(text)))

    def _has_more_entries(self, old: list[str], new: list[str]) -> bool:
        before, after = (sum(bool(BULLET.match(text)) for text in side) for side in (old, new))
        return after > before > 0 and any(_resembles(text, old) for text in new)

    def _cuts(self, start: int, end: int) -> list[Heading]:
        return [each for each in self._headings if each.start < end and start < each.end]

    def _entries(self, start: int, end: int) -> Iterator[tuple[int, list[str]]]:
        """The text in a range, a section at a time."""
        cuts = self._cuts(start, end)
        starts = [start, *(heading.end for heading in cuts)]
        ends = [*(heading.start for heading in cuts), end]
        for first, last in zip(starts, ends, strict=True):
            if filled := [index for index in range(first, last) if self._source[index].strip()]:
                yield filled[0], self._source[filled[0] : filled[-1] + 1]

    def _add(self, start: int, end: int) -> None:
        for first, entry in self._entries(start, end):
            path = _path(self._headings, first)
            if all(LINK.match(text) for text in entry if text.strip()):
                self._add_links(first, first + len(entry))
            elif path and self._placement.is_left_out(path[0]):
                self._left_out.append(f'"{path[0].text}" is for another line, and was left out')
            elif _find(self.lines, entry) is None or _find(self._base, entry) is not None:
                low, high = self._section(path)
                if _find(self.lines[low:high], entry) is None:
                    position = _position(self.lines, low, high, self._source, first)
                    _insert(self.lines, position, entry, self._newline)
                    self._carried.append(entry[0])

    def _add_links(self, start: int, end: int) -> None:
        for index in range(start, end):
            text, known = self._source[index], _links(self.lines)
            label = LINK.match(text)
            if label and label[1] not in known and not self._links_elsewhere(text):
                position = _link_position(known, self._source, index) or len(self.lines)
                _insert(self.lines, position, [text], self._newline)

    def _links_elsewhere(self, text: str) -> bool:
        """Whether it defines the link of another line's release."""
        label = LINK.match(text)
        version = VERSION.search(label[1]) if label else None
        heading = self._placement.source.releases.get(version[0]) if version else None
        return heading is not None and self._placement.is_newer_line(heading)

    def _section(self, path: list[Heading]) -> tuple[int, int]:
        """The range of the text directly under these headings, which are made where missing."""
        lines = self.lines
        low, high = 0, len(lines)
        for wanted in path:
            if (found := self._counterpart(_within(lines, low, high), wanted)) is None:
                position = _place_for(lines, low, high, wanted)
                _insert(lines, position, self._heading_text(wanted), self._newline)
                # Below an unclosed code fence, a new heading does not count as one.
                if not (made := _within(lines, position, len(lines))):
                    raise _ClashError
                found = made[0]
            later = _within(lines, found.end, len(lines))
            low = found.end
            high = next((one.start for one in later if one.level <= found.level), len(lines))
        return low, next((heading.start for heading in _within(lines, low, high)), high)

    def _counterpart(self, headings: list[Heading], wanted: Heading) -> Heading | None:
        if not self._placement.is_closed(wanted):
            for heading in headings:
                if key(heading) == key(wanted):
                    return heading
        # Entries of a release that the line does not have belong to the line's next one.
        unreleased = (heading for heading in headings if heading.is_unreleased)
        return next(unreleased, None) if wanted.is_release else None

    def _heading_text(self, heading: Heading) -> list[str]:
        if key(heading) == UNRELEASED or not heading.is_release or self._placement.is_next(heading):
            return self._source[heading.start : heading.end]
        if heading.is_underlined:
            return ["Unreleased" + self._newline, heading.marks * 10 + self._newline]
        return [f"{heading.marks} Unreleased".lstrip() + self._newline]


def _resembles(text: str, others: Sequence[str]) -> bool:
    """Compared by word, and only as far as is needed to recognise an entry."""
    words = text.split()[:50]
    matchers = (SequenceMatcher(None, words, other.split()[:50]) for other in others[:50])
    return any(each.quick_ratio() >= _ALIKE and each.ratio() >= _ALIKE for each in matchers)


def _place_for(lines: list[str], low: int, high: int, wanted: Heading) -> int:
    """A new release goes above the others; any other section at the end of its parent."""
    releases = [one.start for one in _within(lines, low, high) if one.is_release]
    return releases[0] if releases and wanted.is_release else text_end(lines, low, high)


def _position(lines: list[str], low: int, high: int, source: list[str], start: int) -> int:
    """After the entry that it follows in the source; first if it is first there; else last."""
    section_start = max((one.end for one in find_headings(source) if one.end <= start), default=0)
    earlier = [text for text in source[section_start:start] if text.strip()]
    if earlier and earlier[-1] in lines[low:high]:
        position = lines.index(earlier[-1], low) + 1
        while position < high and lines[position][:1] in " \t" and lines[position].strip():
            position += 1
        return position
    bullets = [index for index in range(low, high) if BULLET.match(lines[index])]
    return bullets[0] if bullets and not earlier else text_end(lines, low, high)


def _links(lines: list[str]) -> dict[str, int]:
    """Where each label is defined."""
    return {found[1]: index for index, text in enumerate(lines) if (found := LINK.match(text))}


def _link_position(known: dict[str, int], source: list[str], index: int) -> int | None:
    """Beside its nearest neighbour in the source's list that the line has; else after them all."""
    for neighbours, offset in (reversed(source[:index]), 1), (source[index + 1 :], 0):
        for found in takewhile(bool, map(LINK.match, neighbours)):
            if found and found[1] in known:
                return known[found[1]] + offset
    return max(known.values()) + 1 if known else None


def _insert(lines: list[str], position: int, block: list[str], newline: str) -> None:
    """Insert `block`, with a blank line on each side except where it continues a list."""

    def gap(above: list[str], below: list[str]) -> list[str]:
        if not (above and below and above[-1].strip() and below[0].strip()):
            return []
        in_list = BULLET.match(above[-1]) or above[-1][:1] in " \t"
        is_tight = BULLET.match(below[0]) and (in_list or below is not block or is_packed)
        return [] if is_tight or (LINK.match(above[-1]) and LINK.match(below[0])) else [newline]

    is_packed = any(BULLET.match("".join(lines[h.end : h.end + 1])) for h in find_headings(lines))
    lines[position:position] = [
        *gap(lines[:position], block),
        *block,
        *gap(block, lines[position:]),
    ]


def _path(headings: list[Heading], position: int) -> list[Heading]:
    """The headings that `position` is under, from its release's down. A title is not one."""
    path: list[Heading] = []
    for heading in headings:
        if heading.end <= position:
            path = [*(outer for outer in path if outer.level < heading.level), heading]
    releases = [index for index, heading in enumerate(path) if heading.is_release]
    return path[releases[0] :] if releases else path[-1:]


def _within(lines: list[str], low: int, high: int) -> list[Heading]:
    return [heading for heading in find_headings(lines) if low <= heading.start < high]


def _find(lines: list[str], block: list[str]) -> int | None:
    return next((i for i in range(len(lines)) if lines[i : i + len(block)] == block), None)
