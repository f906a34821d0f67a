"""Showing a conflict to a person, and saying which options would finish it. No I/O here."""

import re
from collections.abc import Iterable, Sequence

from backline.git.diffs import Edit
from backline.git.merge import CONTENTS, MODIFY_DELETE, Unmerged
from backline.git.text_merge import Region, apply_edits
from backline.phrases import counted
from backline.planning.backport.headings import is_changelog
from backline.planning.backport.results import (
    ConflictHunk,
    ConflictKind,
    FileConflict,
    Resolution,
    Side,
)
from backline.planning.backport.rules.lines import LineMerge

MAX_HUNKS, MAX_HUNKS_PER_FILE = 6, 3
MAX_LINES, MAX_WIDTH = 8, 160
#: More options than this are no quicker than a clone.
MAX_OFFERS = 10

_BINARY = "CONFLICT (binary)"
_SUPPORTING = re.compile(
    r"(?i)(^|/)(tests?|testing|__tests__|specs?|testdata|docs?|documentation|man|examples?"
    r"|bench(marks?)?|changes|changelog(\.d)?|\.github|\.buildkite|\.circleci|\.ci|ci)/"
    r"|(^|/)(test[_-][^/]*|conftest\.py|\.gitlab-ci\.yml|\.travis\.yml|\.?appveyor\.yml)$"
    r"|[._-](tests?|spec)\.\w+$|\.(md|rst|adoc)$"
)


def describe_conflicts(
    files: Iterable[tuple[Unmerged, LineMerge | None]],
) -> tuple[FileConflict, ...]:
    """One for each path. The first files get the hunks that there is room for."""
    found: dict[str, FileConflict] = {}
    room = MAX_HUNKS
    for file, merge in files:
        # A project file or a changelog may be refused although its lines would merge.
        regions = (merge.unresolved or merge.conflicts) if merge and CONTENTS in file.kinds else ()
        hunks = tuple(map(_hunk, regions[: min(room, MAX_HUNKS_PER_FILE)]))
        room -= len(hunks)
        kind = ConflictKind.LINES if regions else _kind(file, is_text=merge is not None)
        found.setdefault(file.path, FileConflict(file.path, kind, hunks, len(regions) - len(hunks)))
    return tuple(found.values())


def suggest_resolutions(conflicts: Sequence[FileConflict]) -> tuple[Resolution, ...]:
    """One for each file, or none at all if any of them needs a person's judgement.

    The fix itself is never left out, and the target's own work on a text file is never overwritten.
    """
    found = []
    for conflict in conflicts:
        if conflict.kind in (ConflictKind.BINARY, ConflictKind.DELETED_BY_SOURCE):
            found.append(Resolution(conflict.path, Side.SOURCE))
        elif is_supporting_file(conflict.path):
            found.append(Resolution(conflict.path, Side.TARGET))
    return tuple(found) if len(found) == len(conflicts) <= MAX_OFFERS else ()


def is_supporting_file(path: str) -> bool:
    """A test, documentation or CI: what a fix works without."""
    return is_changelog(path) or bool(_SUPPORTING.search(path))


def shown(lines: Sequence[bytes], limit: int = MAX_LINES) -> str:
    """The first lines as text, each cut to a width, and a count of the rest."""
    texts = [line.decode("utf-8", "replace").rstrip("\r\n") for line in lines[:limit]]
    texts = [text if len(text) <= MAX_WIDTH else f"{text[:MAX_WIDTH]}…" for text in texts]
    if len(lines) > limit:
        texts.append(f"… {counted(len(lines) - limit, 'more line')}")
    return "".join(f"{text}\n" for text in texts)


def _hunk(region: Region) -> ConflictHunk:
    """Of a long region, the part that the source edits."""
    edits, start, end = region.source_edits, 0, len(region.base)
    if end > MAX_LINES:
        start, end = max(edits[0].start - 2, 0), edits[-1].end + 2
    base = region.base[start:end]
    source = apply_edits(base, [Edit(e.start - start, e.end - start, e.lines) for e in edits])
    return ConflictHunk(region.line_start + 1, shown(region.line), shown(base), shown(source))


def _kind(file: Unmerged, *, is_text: bool) -> ConflictKind:
    if file.kinds == {MODIFY_DELETE}:
        return ConflictKind.DELETED_BY_SOURCE if file.ours else ConflictKind.NOT_ON_TARGET
    if file.blobs and file.kinds <= {CONTENTS, _BINARY} and file.blobs[1] != file.blobs[2]:
        return ConflictKind.LINES if is_text and _BINARY not in file.kinds else ConflictKind.BINARY
    return ConflictKind.OTHER
