"""Applying an edit where the target keeps the code, in another file or elsewhere in the same.

The code must be in exactly one place on the target, and that place must not be a copy which the
source's side has too: the change left such a copy alone on purpose.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from posixpath import basename, splitext

from backline.git.commits import changed_entries
from backline.git.diffs import Edit, edits_between, split_lines
from backline.git.merge import CONTENTS, MODIFY_DELETE, Trees, Unmerged
from backline.git.sandbox import Sandbox
from backline.git.search import read_text
from backline.git.text_merge import Lines, apply_edits, respaced, without_space
from backline.planning.backport.patches import is_bookkeeping
from backline.planning.backport.results import Place, Rule
from backline.planning.backport.rules.files import ResolvedFile, Rules

#: A change that collides in more places than this did not merely meet moved code.
_MAX_EDITS = 30
_MAX_FILES = 50
#: Lines of context above and below an edit, in the order in which they are tried.
_CONTEXTS = ((3, 3), (2, 2), (1, 1), (3, 0), (0, 3), (1, 0), (0, 1), (0, 0))
#: Less text than this does not identify a piece of code.
_DISTINCTIVE_BYTES = 50


@dataclass(frozen=True)
class _Stray:
    """An edit of the source's that has no place in its own file. `base` is that file."""

    path: str
    base: Lines
    edit: Edit

    def passages(self) -> Iterator[tuple[int, int]]:
        """Ranges of `base` around the edit that are enough to recognise it by, longest first."""
        for above, below in _CONTEXTS:
            start, end = max(self.edit.start - above, 0), min(self.edit.end + below, len(self.base))
            is_anchored = self.edit.start < self.edit.end or start < self.edit.start < end
            size = sum(len(text.strip()) for text in self.base[start:end])
            if is_anchored and size >= _DISTINCTIVE_BYTES:
                yield start, end

    @property
    def search_text(self) -> bytes:
        """A line that each of the passages has."""
        start, end = self.edit.start, self.edit.end
        lines = self.base[start:end] or self.base[max(start - 1, 0) : end + 1]
        return max((text.strip() for text in lines), key=len, default=b"")


def follow_moved_code(
    sandbox: Sandbox,
    trees: Trees,
    tree: str,
    rules: Rules,
    earlier: Mapping[str, ResolvedFile],
    files: Sequence[Unmerged],
) -> dict[str, ResolvedFile]:
    """What to change in git's `tree` so that none of `files` conflicts. Empty if one still would.

    `earlier` are the files that other rules have resolved.
    """
    if not files or any(is_bookkeeping(file.path) for file in files):
        return {}
    absent = [file for file in files if file.kinds == {MODIFY_DELETE} and not file.ours]
    present = [file for file in files if file.kinds == {CONTENTS} and file.base]
    merges = {file: merge for file in present if (merge := rules.line_merge(file))}
    if len(absent) + len(merges) < len(files):
        return {}
    resolved = {**earlier, **{file.path: ResolvedFile(None, ()) for file in absent}}
    strays = _edits_to_absent(sandbox, absent)
    if strays is None:
        return {}
    for file, merge in merges.items():
        resolved[file.path] = ResolvedFile(merge.content, merge.places)
        base = _lines(sandbox, file.base.sha) if file.base else ()
        for region in merge.unresolved:
            strays += [
                _Stray(file.path, base, Edit(region.start + e.start, region.start + e.end, e.lines))
                for e in region.source_edits
            ]
    if len(strays) > _MAX_EDITS or not all(stray.search_text for stray in strays):
        return {}
    return _relocate(sandbox, trees, tree, strays, resolved)


def _edits_to_absent(sandbox: Sandbox, files: Sequence[Unmerged]) -> list[_Stray] | None:
    """None unless each of the files is text, and has edits."""
    pairs = [
        (file.base.sha, file.theirs.sha)
        for file in files
        if file.base and file.theirs and file.base.is_file and file.base.mode == file.theirs.mode
    ]
    if len(pairs) < len(files) or not all(_lines(sandbox, sha) for pair in pairs for sha in pair):
        return None
    strays = []
    for file, (old, _), edits in zip(files, pairs, edits_between(sandbox, pairs), strict=True):
        base = _lines(sandbox, old)
        strays += [_Stray(file.path, base, edit) for edit in edits]
    return strays


def _relocate(
    sandbox: Sandbox,
    trees: Trees,
    tree: str,
    strays: Sequence[_Stray],
    resolved: Mapping[str, ResolvedFile],
) -> dict[str, ResolvedFile]:
    paths = _files_to_search(sandbox, trees, strays)
    if len(paths) > _MAX_FILES:
        return {}
    now = {
        path: tuple(split_lines(resolved[path].content or b""))
        if path in resolved
        else _lines(sandbox, f"{tree}:{path}")
        for path in paths
    }
    search = _Search(sandbox, trees, now)
    moves: dict[str, list[tuple[Edit, str]]] = {}
    for stray in strays:
        if (found := search.locate(stray)) is None:
            return {}
        moves.setdefault(found[0], []).append((found[1], stray.path))
    files = dict(resolved)
    for path, moved in moves.items():
        moved.sort(key=lambda each: (each[0].start, each[0].end))
        if any(a.end >= b.start for (a, _), (b, _) in pairwise(moved)):
            return {}
        earlier = files[path].places if path in files else ()
        files[path] = _with_moves(path, now[path], moved, earlier)
    return files


def _files_to_search(sandbox: Sandbox, trees: Trees, strays: Sequence[_Stray]) -> list[str]:
    """The target's files of the same type that have a line of an edit, and differ from the base."""
    suffixes = tuple({splitext(each.path)[1] or basename(each.path) for each in strays})
    texts, found = {each.search_text for each in strays}, []
    for path, _, entry in changed_entries(sandbox, trees.base, trees.ours):
        if entry and entry.is_file and path.endswith(suffixes):
            content = read_text(sandbox, entry.sha) or b""
            found += [path] if any(text in content for text in texts) else []
    return found


def _with_moves(
    path: str, lines: Lines, moved: Sequence[tuple[Edit, str]], earlier: Sequence[Place]
) -> ResolvedFile:
    """`moved` are edits from the top, each with the file that the source made it in."""

    def after_moves(number: int) -> int:
        above = (edit for edit, _ in moved if edit.start + 1 < number)
        return number + sum(len(edit.lines) - (edit.end - edit.start) for edit in above)

    places = [replace(each, line=each.line and after_moves(each.line)) for each in earlier]
    for edit, origin in moved:
        where = "elsewhere in this file" if origin == path else f"in {origin}"
        detail = f"the target keeps this code here; the source has it {where}"
        places.append(Place(path, Rule.MOVED_CODE, detail, after_moves(edit.start + 1)))
    return ResolvedFile(b"".join(apply_edits(lines, [edit for edit, _ in moved])), tuple(places))


class _Search:
    """`now` are files of the target, with the edits that did not collide."""

    def __init__(self, sandbox: Sandbox, trees: Trees, now: Mapping[str, Lines]) -> None:
        self._trees, self._lines = trees, now
        self._now = {path: _keys(lines) for path, lines in now.items()}
        self._keys_in = cache(lambda tree, path: _keys(_lines(sandbox, f"{tree}:{path}")))

    def locate(self, stray: _Stray) -> tuple[str, Edit] | None:
        """The file to make the edit in, and the edit as it is to be made there."""
        for start, end in stray.passages():
            passage = _keys(stray.base[start:end])
            found = [(p, at) for p, keys in self._now.items() for at in _positions(keys, passage)]
            if not found:
                continue
            (path, position), *others = found
            own = int(path == stray.path)
            if others or self._count(self._trees.base, path, passage) > own:
                return None
            # A change that moves a block has just put it here itself.
            if not self._count(self._trees.ours, path, passage):
                return None
            return path, self._moved(stray, path, position - start, range(start, end))
        return None

    def _count(self, tree: str, path: str, passage: list[bytes]) -> int:
        return len(_positions(self._keys_in(tree, path), passage))

    def _moved(self, stray: _Stray, path: str, offset: int, passage: range) -> Edit:
        edit = stray.edit
        code = (index for index in passage if stray.base[index].strip())
        guide = min(code, key=lambda index: abs(index - edit.start))
        old, new = stray.base[guide], self._lines[path][guide + offset]
        lines = tuple(respaced(text, old, new) for text in edit.lines)
        return Edit(edit.start + offset, edit.end + offset, lines)


def _lines(sandbox: Sandbox, name: str) -> Lines:
    return tuple(split_lines(read_text(sandbox, name) or b""))


def _keys(lines: Lines) -> list[bytes]:
    return [without_space(text) for text in lines]


def _positions(keys: list[bytes], passage: list[bytes]) -> list[int]:
    starts = (index for index, key in enumerate(keys) if key == passage[0])
    return [index for index in starts if keys[index : index + len(passage)] == passage]
