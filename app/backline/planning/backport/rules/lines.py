"""Merging any text file, one conflicting region at a time. No I/O here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from backline.git.diffs import Edit
from backline.git.text_merge import (
    Lines,
    Region,
    common_length,
    find_regions,
    merge_adjacent,
    merge_deletions,
    merge_ignoring_space,
)
from backline.planning.backport.results import Place, Rule
from backline.planning.backport.rules.version_line import find_version_line

# The first that has an answer wins.
_MERGES = (
    (Rule.ADJACENT, merge_adjacent, "this edit touches lines that differ on the target"),
    (Rule.DELETION, merge_deletions, "the target had already deleted some of these lines"),
    (Rule.WHITE_SPACE, merge_ignoring_space, "the sides differ in white space here"),
)


@dataclass(frozen=True)
class LineMerge:
    """In the regions that are `unresolved`, `content` has the target's text."""

    content: bytes
    places: tuple[Place, ...]
    unresolved: tuple[Region, ...]
    #: Every region that git would stop at, resolved or not.
    conflicts: tuple[Region, ...]


def merge_lines(
    path: str, base: Sequence[bytes], line_edits: Sequence[Edit], source_edits: Sequence[Edit]
) -> LineMerge:
    source_edits, places = _without_version_bump(path, base, line_edits, source_edits)
    result: list[bytes] = []
    unresolved, conflicts, position = [], [], 0
    for region in find_regions(base, line_edits, source_edits):
        result += base[position : region.start]
        position = region.start + len(region.base)
        lines = region.line if region.line_edits else region.source
        if region.is_conflict:
            conflicts.append(region)
            if resolved := _resolve(path, region):
                lines, place = resolved
                places.append(
                    replace(place, line=len(result) + common_length(lines, region.line) + 1)
                )
            else:
                unresolved.append(region)
        result += lines
    result += base[position:]
    if not (places or unresolved):
        places = [Place(path, Rule.ADJACENT, "both sides' edits were applied")]
    return LineMerge(b"".join(result), tuple(places), tuple(unresolved), tuple(conflicts))


def _resolve(path: str, region: Region) -> tuple[Lines, Place] | None:
    for rule, merge, detail in _MERGES:
        if (lines := merge(region)) is not None:
            return lines, Place(path, rule, detail)
    return None


def _without_version_bump(
    path: str, base: Sequence[bytes], line_edits: Sequence[Edit], source_edits: Sequence[Edit]
) -> tuple[Sequence[Edit], list[Place]]:
    """The source's edits but for one to the project's version alone: a line keeps its own."""
    old = find_version_line(path, base)
    for edit in source_edits if old else ():
        bumped = find_version_line(path, [*base[: edit.start], *edit.lines])
        is_one_line = edit.end - edit.start == len(edit.lines) == 1 and edit not in line_edits
        if old and bumped and is_one_line and old.position == bumped.position == edit.start:
            place = Place(path, Rule.VERSION, f"kept the target's version, not {bumped.version}")
            return [other for other in source_edits if other != edit], [place]
    return source_edits, []
