"""Trying a change on a line, and measuring how much of it is there."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from functools import cache, partial

from backline.caching import cached_property
from backline.git.commits import Commit, changed_paths
from backline.git.diffs import (
    edits_between,
    hunks_between,
    hunks_between_each,
    renames_between,
    split_lines,
)
from backline.git.merge import Merger
from backline.git.sandbox import Sandbox
from backline.git.text_merge import Versions, left_to_do
from backline.julia.project import is_project_file
from backline.julia.project_merge import has_unapplied_keys
from backline.planning.backport.changes import Change
from backline.planning.backport.patches import (
    Patch,
    PatchLine,
    count_lines,
    count_texts,
    substantive,
    weight,
)


class Patches:
    """A cache of the patches between trees."""

    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._known: dict[tuple[str, str], Patch] = {}

    def between(self, old: str, new: str) -> Patch:
        if (old, new) not in self._known:
            self._known[old, new] = Patch.of(hunks_between(self._sandbox, old, new))
        return self._known[old, new]

    def of(self, change: Change) -> Patch:
        trees = change.trees(self._sandbox, "")
        return self.between(trees.base, trees.theirs)

    def of_each(self, changes: Iterable[Change]) -> list[Patch]:
        """In one process."""
        sides = (change.trees(self._sandbox, "") for change in changes)
        pairs = [(trees.base, trees.theirs) for trees in sides]
        new = [pair for pair in pairs if pair not in self._known]
        self._known |= zip(new, map(Patch.of, hunks_between_each(self._sandbox, new)), strict=True)
        return [self._known[pair] for pair in pairs]


class Trial:
    """A change, and what git made of picking it onto `tree`."""

    def __init__(
        self, sandbox: Sandbox, merger: Merger, patches: Patches, change: Change, tree: str
    ) -> None:
        self._sandbox, self._merger, self._patches = sandbox, merger, patches
        self.change, self.trees = change, change.trees(sandbox, tree)
        self.as_git = merger.merge(self.trees)
        #: With the conflicts that `merge=union` hides.
        self.merge = merger.merge(self.trees, union=False) if self.as_git.has_union else self.as_git

    @cached_property
    def source_paths(self) -> set[str]:
        return substantive(changed_paths(self._sandbox, self.trees.base, self.trees.theirs))

    @cached_property
    def renames(self) -> dict[str, str]:
        """The line's name for each of the change's files that it keeps elsewhere."""
        base, line = self.trees.base, self.trees.ours
        read = self._sandbox.objects.read
        if all(read(f"{line}:{path}") or not read(f"{base}:{path}") for path in self.source_paths):
            return {}
        moved = renames_between(self._sandbox, base, line)
        return {path: moved[path] for path in self.source_paths & moved.keys()}

    @cached_property
    def paths(self) -> set[str]:
        """The change's files, as the line calls them."""
        return self.on_line(self.source_paths)

    @cached_property
    def conflicts(self) -> set[str]:
        """Without a changelog or a version line, which conflict whether or not the fix is there."""
        unmerged = {file.path for file in self.merge.unmerged}
        return unmerged & substantive(unmerged | self.source_paths)

    @cached_property
    def applies(self) -> bool:
        """git has work to do in the change's own files, and does it without a conflict."""
        edited = set(changed_paths(self._sandbox, self.trees.ours, self.merge.tree))
        return not self.conflicts and bool(edited & substantive(edited | self.source_paths))

    def on_line(self, paths: Collection[str]) -> set[str]:
        return {self.renames.get(path, path) for path in paths}

    @cached_property
    def patch(self) -> Patch:
        """Of the change's own files, as the line calls them."""
        return self._patches.of(self.change).only(self.source_paths).renamed(self.renames)

    def share_anywhere(self, found: Patch) -> float:
        wanted = self.patch
        anywhere = dict.fromkeys(wanted.paths | found.paths, "")
        return wanted.renamed(anywhere).share_in(found.renamed(anywhere))

    def share_in_place(self, landed: Commit) -> float:
        """How much of the change was where it belongs, just after `landed`."""
        wanted, tree = self.patch, landed.tree
        merge = self._merger.merge(self.change.trees(self._sandbox, tree), union=False)
        unmerged = self.on_line({file.path for file in merge.unmerged})
        undone = self._patches.between(tree, merge.tree).renamed(self.renames)
        undone = undone.only(self.paths - unmerged)
        added, removed = undone.added.copy(), undone.removed.copy()
        # git also stops where the line has the edit, and differs next to it.
        texts = {
            self.renames.get(file.path, file.path): blobs
            for file in merge.unmerged
            if (blobs := file.blobs)
        }
        pairs = [(base, side) for base, *sides in texts.values() for side in sides]
        edits = iter(edits_between(self._sandbox, pairs))
        for (path, (base, *_)), made, asked in zip(texts.items(), edits, edits, strict=True):
            old = self._sandbox.objects.read(base) if base else None
            lines = split_lines(old.content if old else b"")
            unadded, unremoved = left_to_do(lines, made, asked)
            added.update(count_lines(path, unadded))
            removed.update(count_lines(path, unremoved))
        others = wanted.only(unmerged - texts.keys())
        lines_wanted = wanted.added or wanted.removed
        left = added + others.added if wanted.added else removed + others.removed
        return 1 - weight(left & lines_wanted) / weight(lines_wanted) if lines_wanted else 0.0

    def lacks_project_changes(self) -> bool:
        """Whether the line lacks a dependency or a bound that the change brings with its code."""
        base, line, source = self.trees.base, self.trees.ours, self.trees.theirs
        for path in filter(is_project_file, changed_paths(self._sandbox, base, source)):
            old, own, new = (self._sandbox.read_file(side, path) for side in (base, line, source))
            if old and own and new and has_unapplied_keys(Versions(old, own, new)):
                return True
        return False

    def builds_on(self, found: Patch) -> bool:
        """Whether `found` is an earlier change: its lines were all there before this one."""
        added = found.only(self.paths).added
        is_other = bool(added) and not self.patch.share_in(found)
        before = self._counter(self.trees.base)
        return is_other and all(before(line) >= count for line, count in added.items())

    def is_partly_in_place(self) -> bool:
        """Whether git had less to do than the change does."""
        done = self._patches.between(self.trees.ours, self.merge.tree)
        return done.only(substantive(done.paths)).size < self.patch.size

    def is_as_before(self, landed: Change) -> bool:
        """Whether the lines that `landed` shares with the change are all as they were before it."""
        wanted = self.patch
        found = self._patches.of(landed).renamed(self.renames).only(self.paths)
        added, removed = wanted.added & found.added, wanted.removed & found.removed
        # A line that only moved, or was indented, says nothing either way.
        added, removed = added - removed, removed - added
        before = self._counter(landed.trees(self._sandbox, "").base)
        now = self._counter(self.trees.ours)
        if any(now(line) > before(line) for line in added if line.text[:1] != b"\0"):
            return False
        if removed:
            return all(now(line) >= before(line) for line in removed)
        # Added lines may have been rewritten since. They are gone if nothing is in their place.
        return bool(added) and all(
            b"\n".join(line[1:] for line in hunk.lines if line[:1] != b"+")
            in (self._sandbox.read_file(self.trees.ours, hunk.path) or b"")
            and (self.applies or any(line[:1] == b" " for line in hunk.lines))
            for hunk in found.hunks
        )

    def _counter(self, tree: str) -> Callable[[PatchLine], int]:
        """How often `tree` has a line of the change's files. Each file is read when asked about."""
        source_names = {self.renames.get(path, path): path for path in self.source_paths}

        @cache
        def texts(name: str) -> Counter[bytes]:
            read = partial(self._sandbox.read_file, tree)
            return count_texts((read(name) or read(source_names[name]) or b"").split(b"\n"))

        return lambda line: texts(line.path)[line.text]
