"""Comparing patches by their lines and paths, whatever their positions and white space."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, Self

from backline.git.diffs import Hunk
from backline.julia.manifest import is_manifest_file
from backline.julia.project import is_project_file
from backline.planning.backport.headings import fragment_name, is_changelog


class PatchLine(NamedTuple):
    path: str
    text: bytes


@dataclass(frozen=True)
class Patch:
    hunks: tuple[Hunk, ...]
    added: Counter[PatchLine]
    removed: Counter[PatchLine]

    @classmethod
    def of(cls, hunks: Iterable[Hunk]) -> Self:
        kept = tuple(hunks)
        return cls(kept, _lines(kept, b"+"), _lines(kept, b"-"))

    @property
    def paths(self) -> set[str]:
        return {hunk.path for hunk in self.hunks}

    @property
    def size(self) -> int:
        return self.added.total() + self.removed.total()

    def only(self, paths: set[str]) -> Self:
        if self.paths <= paths:
            return self
        return self.of(hunk for hunk in self.hunks if hunk.path in paths)

    def renamed(self, names: Mapping[str, str]) -> Self:
        if self.paths.isdisjoint(names):
            return self
        return self.of(replace(hunk, path=names.get(hunk.path, hunk.path)) for hunk in self.hunks)

    def share_in(self, other: "Patch") -> float:
        """How much of what this adds (or, adding nothing, removes) `other` does in the same files.

        Counted in bytes, so that a shared `end` or `}` weighs little.
        """
        wanted, found = (self.added, other.added) if self.added else (self.removed, other.removed)
        return weight(wanted & found) / weight(wanted) if wanted else 0.0

    def has_lines_of(self, other: "Patch") -> bool:
        if self.added == self.removed:
            # It only moves or indents lines, so white space is all that tells it from another.
            return _exact_lines(self.hunks) == _exact_lines(other.hunks)
        return (self.added, self.removed) == (other.added, other.removed)

    def undoes(self, other: "Patch") -> bool:
        return bool(self.size) and (self.added, self.removed) == (other.removed, other.added)


def is_bookkeeping(path: str) -> bool:
    """A file that unrelated changes all touch, and in which each line has its own version."""
    return is_changelog(path) or is_project_file(path) or is_manifest_file(path)


def substantive(paths: Iterable[str]) -> set[str]:
    """The paths that identify a change: its bookkeeping counts only if it has nothing else.

    A changelog fragment is bookkeeping here, as the line's next release deletes it.
    """
    every = set(paths)
    return set(filter(_identifies_a_change, every)) or every


@lru_cache(maxsize=10_000)
def _identifies_a_change(path: str) -> bool:
    return not (is_bookkeeping(path) or fragment_name(path))


def count_texts(lines: Iterable[bytes]) -> Counter[bytes]:
    """Without white space, and without blank lines."""
    return Counter(filter(None, map(b"".join, map(bytes.split, lines))))


def count_lines(path: str, lines: Iterable[bytes]) -> Counter[PatchLine]:
    return Counter({PatchLine(path, text): count for text, count in count_texts(lines).items()})


def weight(lines: Counter[PatchLine]) -> int:
    return sum(len(line.text) * count for line, count in lines.items())


def _exact_lines(hunks: Iterable[Hunk]) -> Counter[PatchLine]:
    return Counter(
        PatchLine(hunk.path, line) for hunk in hunks for line in hunk.lines if line[:1] != b" "
    )


def _lines(hunks: Iterable[Hunk], sign: bytes) -> Counter[PatchLine]:
    found: Counter[PatchLine] = Counter()
    for hunk in hunks:
        found.update(count_lines(hunk.path, (line[1:] for line in hunk.lines if line[:1] == sign)))
    return found
