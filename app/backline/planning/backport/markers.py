"""Finding conflict markers that a draft still has."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from backline.git.commits import changed_paths, read_commit
from backline.git.diffs import split_lines
from backline.git.repository import Repository

_FENCE = re.compile(rb"(?:<{7,}|>{7,}|\|{7,})(?: .*)?|[<>]{2,} backline-(?:target|source)\b.*")
_DIVIDER = b"======="


@dataclass(frozen=True)
class Marker:
    path: str
    line: int


def remaining_markers(repository: Repository, base: str, head: str) -> tuple[Marker, ...]:
    """The markers in `head` that `base` does not have, whatever `.gitattributes` says."""
    old, new = (read_commit(repository, revision).tree for revision in (base, head))
    paths = sorted(changed_paths(repository, old, new))
    before = {path: _markers(repository.read_file(old, path)) for path in paths}
    after = {path: _markers(repository.read_file(new, path)) for path in paths}
    # A file that is about conflicts may have been renamed.
    moved = [_texts(before[path]) for path in paths if before[path] and not after[path]]
    found = []
    for path in paths:
        known = Counter(_texts(before[path]))
        if not known and _texts(after[path]) in moved:
            continue
        for number, text in after[path]:
            if known[text]:
                known[text] -= 1
            else:
                found.append(Marker(path, number))
    return tuple(found)


def untouched_conflicts(
    repository: Repository, draft: str, head: str, conflicts: Collection[str]
) -> tuple[str, ...]:
    """Those of a draft's `conflicts` that nobody has changed by `head`.

    A binary or deleted file cannot hold markers, so this is the only sign that it is unsettled.
    """
    old, new = (read_commit(repository, revision).tree for revision in (draft, head))
    return tuple(sorted(set(conflicts).difference(changed_paths(repository, old, new))))


def _markers(content: bytes | None) -> list[tuple[int, bytes]]:
    if content is None or b"\0" in content[:8000]:
        return []
    lines = [text.rstrip(b"\r\n") for text in split_lines(content)]
    return [
        (index + 1, text)
        for index, text in enumerate(lines)
        if _FENCE.fullmatch(text) or (text == _DIVIDER and not _underlines(lines, index))
    ]


def _underlines(lines: list[bytes], index: int) -> bool:
    """Whether this is the rule under (or over) a heading that begins its paragraph."""
    around = [b"", b"", *lines[max(index - 2, 0) : index]][-2:]
    second_above, above = (text.strip() for text in around)
    is_over = not above and lines[index + 2 : index + 3] == [_DIVIDER]
    return is_over or (
        bool(above) and not _FENCE.fullmatch(above) and second_above in (b"", _DIVIDER)
    )


def _texts(markers: list[tuple[int, bytes]]) -> list[bytes]:
    return [text for _, text in markers]
