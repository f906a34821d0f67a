"""Carrying out a person's choice to leave a file out, or to take the source's version of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from backline.errors import InputError
from backline.git.commits import changed_entries
from backline.git.diffs import renames_between
from backline.git.repository import TreeEntry
from backline.git.sandbox import Sandbox
from backline.phrases import did_you_mean
from backline.planning.backport.changes import Change
from backline.planning.backport.results import Place, Resolution, Rule, Side


@dataclass(frozen=True)
class Remainder:
    """`change` is without the chosen files. `taken` are to be written over its result."""

    change: Change
    taken: dict[str, TreeEntry | None]
    places: tuple[Place, ...]


@dataclass(frozen=True)
class _File:
    """One that a change touches. Either side may have renamed it, so it has up to three paths."""

    old_path: str
    new_path: str
    line_path: str
    old: TreeEntry | None
    new: TreeEntry | None

    @property
    def paths(self) -> set[str]:
        return {self.old_path, self.new_path, self.line_path}

    def is_named_by(self, resolution: Resolution) -> bool:
        name = resolution.path.removeprefix("./").rstrip("/")
        return any(path == name or path.startswith(f"{name}/") for path in self.paths)


def set_aside(
    sandbox: Sandbox, change: Change, tree: str, resolutions: Sequence[Resolution]
) -> Remainder:
    """Split a change that is to be picked onto `tree` into the chosen files and the rest."""
    undone: dict[str, TreeEntry | None] = {}
    taken: dict[str, TreeEntry | None] = {}
    places = []
    for file in _files(sandbox, change, tree) if resolutions else ():
        if not (choices := [each for each in resolutions if file.is_named_by(each)]):
            continue
        undone |= {file.new_path: None, file.old_path: file.old}
        # A choice for a file overrides one for its folder.
        if max(choices, key=lambda each: len(each.path)).side is Side.TARGET:
            places.append(Place(file.line_path, Rule.REQUESTED, "left out, as asked"))
            continue
        path = file.line_path if file.old_path == file.new_path else file.new_path
        taken |= {file.line_path: None, path: file.new}
        detail = "the source's whole file was taken, as asked" if file.new else "deleted, as asked"
        places.append(Place(path, Rule.REQUESTED, detail))
    if undone:
        rest = sandbox.write_entries(change.commit.tree, undone)
        change = replace(change, commit=replace(change.commit, tree=rest))
    return Remainder(change, taken, tuple(places))


def check_resolutions(
    sandbox: Sandbox, changes: Iterable[Change], tree: str, resolutions: Sequence[Resolution]
) -> None:
    """Refuse a path that none of the changes touches, or that is given for both sides."""
    if not resolutions:
        return
    files = [file for change in changes for file in _files(sandbox, change, tree)]
    for resolution in resolutions:
        if not any(file.is_named_by(resolution) for file in files):
            hint = did_you_mean(resolution.path, (file.line_path for file in files))
            raise InputError(resolution.path, f"is not a file that the change touches{hint}")
        if len({each.side for each in resolutions if each.path == resolution.path}) > 1:
            raise InputError(resolution.path, "cannot be both left out and taken from the source")


def _files(sandbox: Sandbox, change: Change, tree: str) -> list[_File]:
    trees = change.trees(sandbox, tree)
    sides = {path: pair for path, *pair in changed_entries(sandbox, trees.base, trees.theirs)}
    by_source = renames_between(sandbox, trees.base, trees.theirs)
    is_all_there = all(sandbox.objects.read(f"{tree}:{p}") for p, (old, _) in sides.items() if old)
    by_line = {} if is_all_there else renames_between(sandbox, trees.base, tree)
    new_paths = set(by_source.values())
    return [
        _File(path, (new := by_source.get(path, path)), by_line.get(path, path), old, sides[new][1])
        for path, (old, _) in sides.items()
        if path not in new_paths
    ]
