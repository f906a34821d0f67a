"""The three-way merge of `git cherry-pick`, without a work tree, on git 2.39 and newer."""

import shutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from backline.git.command import GitError
from backline.git.commits import read_folder
from backline.git.repository import TreeEntry
from backline.git.sandbox import Sandbox

CONTENTS = "CONFLICT (contents)"
MODIFY_DELETE = "CONFLICT (modify/delete)"
MOVED_DIRECTORY = "CONFLICT (directory rename suggested)"

# Conflict markers show these names.
_OURS, _THEIRS = "backline-target", "backline-source"
_ATTRIBUTES = ".gitattributes"
_UNION = b"merge=union"


@dataclass(frozen=True)
class Trees:
    """Apply to `ours` the change from `base` to `theirs`."""

    base: str
    ours: str
    theirs: str


@dataclass(frozen=True)
class Unmerged:
    """A file that git gave up on, and its versions. `kinds` are git's own fixed words."""

    path: str
    kinds: frozenset[str]
    base: TreeEntry | None
    ours: TreeEntry | None
    theirs: TreeEntry | None

    @property
    def blobs(self) -> tuple[str | None, str, str] | None:
        """Base, ours and theirs, if all are ordinary files. No base means that both added it."""
        base, ours, theirs = self.base, self.ours, self.theirs
        if ours and theirs and ours.is_file and theirs.is_file and (not base or base.is_file):
            return base.sha if base else None, ours.sha, theirs.sha
        return None


@dataclass(frozen=True)
class Merge:
    """Unless it is clean, `tree` holds conflict markers."""

    tree: str
    unmerged: tuple[Unmerged, ...] = ()
    #: The target has a `merge=union` attribute, under which a conflict passes for none.
    has_union: bool = False

    @property
    def is_clean(self) -> bool:
        return not self.unmerged


class Merger:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._laid_out: dict[str, bytes] = {}
        self._batched: dict[Trees, Merge] = {}

    def merge(
        self,
        trees: Trees,
        *,
        follow_directories: bool = False,
        union: bool = True,
        timeout: float | None = None,
    ) -> Merge:
        """`follow_directories` puts new files in a moved directory, where git would stop to ask.

        Without `union`, files with `merge=union` conflict as others do.
        """
        if trivial := _trivial(trees):
            return trivial
        if union and not follow_directories and trees in self._batched:
            return self._batched[trees]
        self._name_sides(trees)
        config = {"merge.directoryRenames": "true" if follow_directories else "conflict"}
        # cherry-pick obeys the target's attribute files. Finding them all would mean walking the
        # whole tree, so start with the known ones, and merge again if git touched a path under
        # another.
        attributes = self._attributes(trees.ours, [_ATTRIBUTES, *self._laid_out])
        while True:
            has_union = self._lay_out(attributes, union=union)
            output = self._sandbox.run(
                *("merge-tree", "--write-tree", "-z", "--messages", _OURS, _THEIRS),
                accept=(0, 1),
                config=config,
                timeout=timeout,
            )
            if not output.stdout:
                raise GitError("merge-tree", output.stderr)
            merge, mentioned = _parse(iter(output.text.split("\0")), is_clean=output.status == 0)
            needed = self._attributes(trees.ours, mentioned)
            if needed.keys() <= attributes.keys():
                return replace(merge, has_union=has_union)
            attributes |= needed

    def merge_each(self, ours: str, changes: Sequence[tuple[str, str]]) -> list[Merge]:
        """`merge` of each old and new tree into `ours`, in one process.

        `merge` then gives the same results, whose conflict markers name the sides by their hashes.
        """
        every = [Trees(base, ours, theirs) for base, theirs in changes]
        pending = {trees: self._sides(trees) for trees in every if not _trivial(trees)}
        attributes = self._attributes(ours, [_ATTRIBUTES, *self._laid_out])
        merges = {}
        while pending:
            has_union = self._lay_out(attributes, union=True)
            output = self._sandbox.run(
                *("merge-tree", "--write-tree", "--stdin", "--messages"),
                stdin="".join(f"{' '.join(sides)}\n" for sides in pending.values()).encode(),
                config={"merge.directoryRenames": "conflict"},
            )
            fields, mentioned = iter(output.text.split("\0")), set()
            for trees, sides in pending.items():
                merge, paths = _parse(fields, sides, is_clean=next(fields) == "1")
                merges[trees] = replace(merge, has_union=has_union)
                mentioned |= paths
            needed = self._attributes(ours, mentioned)
            if needed.keys() <= attributes.keys():
                break
            attributes |= needed
        self._batched |= merges
        return [_trivial(trees) or merges[trees] for trees in every]

    def _name_sides(self, trees: Trees) -> None:
        for name, commit in zip((_OURS, _THEIRS), self._sides(trees), strict=True):
            (self._sandbox.git_dir / "refs" / name).write_text(commit + "\n")

    def _sides(self, trees: Trees) -> list[str]:
        """git 2.39 has no `--merge-base`, so make a history whose merge base is the one we want."""
        base = self._sandbox.throwaway_commit(trees.base)
        for tree in (trees.ours, trees.theirs):
            self._sandbox.fetch_missing(trees.base, tree)
        return [self._sandbox.throwaway_commit(tree, base) for tree in (trees.ours, trees.theirs)]

    def _attributes(self, tree: str, paths: Iterable[str]) -> dict[str, str]:
        """The blobs, by path, of the attribute files that govern `paths`."""
        found = {}
        for folder in {folder for path in paths for folder in PurePosixPath(path).parents}:
            if folder.is_absolute() or ".." in folder.parts:
                continue
            name = f"{tree}:{folder}" if folder.parts else tree
            entry = read_folder(self._sandbox, name).get(_ATTRIBUTES)
            if entry and entry.is_file:
                found[str(folder / _ATTRIBUTES)] = entry.sha
        return found

    def _lay_out(self, attributes: Mapping[str, str], *, union: bool) -> bool:
        """Says whether any of the files has `merge=union`."""
        blobs = {path: self._sandbox.objects.read(sha) for path, sha in attributes.items()}
        files = {path: blob.content if blob else b"" for path, blob in blobs.items()}
        if not union:
            files = {path: text.replace(_UNION, b"merge=text") for path, text in files.items()}
        if files != self._laid_out:
            shutil.rmtree(self._sandbox.work_tree)
            self._sandbox.work_tree.mkdir()
            for path, content in files.items():
                file = self._sandbox.work_tree / path
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
            self._laid_out = files
        return any(_UNION in content for content in files.values())


def _trivial(trees: Trees) -> Merge | None:
    if trees.base == trees.ours:
        return Merge(trees.theirs)
    return Merge(trees.ours) if trees.theirs in (trees.base, trees.ours) else None


def _parse(
    fields: Iterator[str], sides: Sequence[str] = (_OURS, _THEIRS), *, is_clean: bool
) -> tuple[Merge, set[str]]:
    """The next merge in git's output, and every path that git said something about."""
    tree = next(fields)
    stages: dict[str, dict[str, TreeEntry]] = {}
    while row := next(fields, ""):
        details, _, path = row.partition("\t")
        mode, sha, stage = details.split()
        stages.setdefault(path, {})[stage] = TreeEntry(mode, sha, path)
    kinds: dict[str, set[str]] = {}
    for paths, kind in _messages(fields):
        for path in paths:
            kinds.setdefault(path, set()).update([kind] if kind.startswith("CONFLICT") else [])
        # Some conflicts, such as a directory that was split in two, leave no unmerged file.
        if not is_clean and kind.startswith("CONFLICT") and not stages.keys() & set(paths):
            stages[paths[0]] = {}
    if not is_clean and not stages:
        raise GitError("merge-tree", "it reported a conflict but named no file")
    unmerged = tuple(
        Unmerged(
            path.removesuffix(f"~{sides[0]}").removesuffix(f"~{sides[1]}"),
            frozenset(kinds.get(path, ())),
            *(versions.get(stage) for stage in "123"),
        )
        for path, versions in sorted(stages.items())
    )
    return Merge(tree, unmerged), set(kinds)


def _messages(fields: Iterator[str]) -> Iterator[tuple[list[str], str]]:
    # Advice about submodules may follow the last message.
    while (count := next(fields, "")).isdigit():
        paths = [next(fields) for _ in range(int(count))]
        kind, _prose = next(fields), next(fields)
        yield paths, kind
