"""Carrying a change's changelog entries over, and none of their neighbours."""

from collections.abc import Sequence

from backline.backport.headings import (
    BULLET,
    LINK,
    Heading,
    find_headings,
    read_lines,
    text_end,
    written_like,
)
from backline.backport.texts import Merged, Note, Versions
from backline.vcs.diffs import Edit

_UNRELEASED = "unreleased"


class _LostError(Exception):
    """A new heading does not count as one where it must go, as below an unclosed code fence."""


def merge_changelog(versions: Versions, edits: Sequence[Edit]) -> Merged | None:
    """Add what `edits`, the source's, add. None if they reword something that the line lacks."""
    newline = "\r\n" if b"\r\n" in versions.line else "\n"
    base, lines, source = (
        [text.rstrip("\r\n") + newline for text in read_lines(content)] for content in versions
    )
    if newline == "\r\n" and versions.line.count(b"\n") != versions.line.count(b"\r\n"):
        return None
    firsts = []
    shift = 0
    for edit in edits:
        start, end = edit.start + shift, edit.start + shift + len(edit.lines)
        shift += len(edit.lines) - (edit.end - edit.start)
        old, new = base[edit.start : edit.end], source[start:end]
        firsts += [text for text in new if text.strip() and text not in old][:1]
        # The last line counts as changed when it only gains its line ending.
        if old and new[: len(old)] == old:
            start, old = start + len(old), []
        if not any(text.strip() for text in old):
            try:
                _add(lines, source, start, end, newline)
            except _LostError:
                return None
        elif (found := _find(lines, old)) is not None:
            lines[found : found + len(old)] = new
        elif new and _find(lines, new) is None:
            return None
    notes = [
        Note("this entry was carried over", lines.index(text) + 1)
        for text in firsts
        if text in lines
    ]
    return Merged(
        written_like(versions.line, lines), tuple(notes) or (Note("no entry had to be added"),)
    )


def _add(lines: list[str], source: list[str], start: int, end: int, newline: str) -> None:
    """Add `source[start:end]`, a section at a time."""
    headings = find_headings(source)
    cuts = [heading for heading in headings if start <= heading.start < end]
    starts = [start, *(heading.end for heading in cuts)]
    ends = [*(heading.start for heading in cuts), end]
    for first, last in zip(starts, ends, strict=True):
        filled = [index for index in range(first, last) if source[index].strip()]
        if not filled:
            continue
        entry = source[filled[0] : filled[-1] + 1]
        if all(LINK.match(text) for text in entry if text.strip()):
            _add_links(lines, entry, newline)
            continue
        low, high = _section(lines, source, _path(headings, filled[0]), newline)
        if _find(lines[low:high], entry) is None:
            _insert(lines, _position(lines, low, high, source, filled[0]), entry, newline)


def _add_links(lines: list[str], links: list[str], newline: str) -> None:
    known = [index for index, text in enumerate(lines) if LINK.match(text)]
    if missing := [text for text in links if text not in lines]:
        _insert(lines, known[-1] + 1 if known else len(lines), missing, newline)


def _section(
    lines: list[str], source: list[str], path: list[Heading], newline: str
) -> tuple[int, int]:
    """The range of the text directly under these headings, which are made where missing."""
    low, high = 0, len(lines)
    for wanted in path:
        if (found := _counterpart(_within(lines, low, high), wanted)) is None:
            position = _place_for(lines, low, high, wanted)
            _insert(lines, position, _heading_text(source, wanted, newline), newline)
            if not (made := _within(lines, position, len(lines))):
                raise _LostError
            found = made[0]
        later = _within(lines, found.end, len(lines))
        low = found.end
        high = next((one.start for one in later if one.level <= found.level), len(lines))
    return low, next((heading.start for heading in _within(lines, low, high)), high)


def _key(heading: Heading) -> str:
    """A release is the same whatever date or link its heading has."""
    return heading.version or (_UNRELEASED if heading.is_unreleased else heading.text.lower())


def _counterpart(headings: list[Heading], wanted: Heading) -> Heading | None:
    for heading in headings:
        if _key(heading) == _key(wanted):
            return heading
    # Entries of a release that the line does not have belong to the line's next one.
    unreleased = (heading for heading in headings if _key(heading) == _UNRELEASED)
    return next(unreleased, None) if wanted.is_release else None


def _heading_text(source: list[str], heading: Heading, newline: str) -> list[str]:
    if _key(heading) == _UNRELEASED or not heading.is_release:
        return source[heading.start : heading.end]
    if heading.is_underlined:
        return ["Unreleased" + newline, heading.marks * 10 + newline]
    return [f"{heading.marks} Unreleased".lstrip() + newline]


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
