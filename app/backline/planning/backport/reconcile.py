"""Resolving, file by file, what git gave up on and what it merged wrongly."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from backline.git.commits import changed_entries
from backline.git.merge import CONTENTS, MOVED_DIRECTORY, Merge, Merger, Trees, Unmerged
from backline.git.repository import TreeEntry
from backline.git.sandbox import Sandbox
from backline.git.text_merge import Merged, Note
from backline.planning.backport.conflicts import describe_conflicts
from backline.planning.backport.headings import is_changelog
from backline.planning.backport.results import FileConflict, PickWarning, Place, Rule
from backline.planning.backport.rules.files import ResolvedFile, Rules
from backline.planning.backport.rules.moved_code import follow_moved_code


@dataclass(frozen=True)
class Reconciliation:
    """`tree` has conflict markers in the files that are `left`, which `conflicts` describe."""

    tree: str
    places: tuple[Place, ...]
    left: tuple[Unmerged, ...]
    conflicts: tuple[FileConflict, ...]
    warnings: tuple[PickWarning, ...]
    #: What would have been warned of, had a rule not fixed it.
    fixed: tuple[PickWarning, ...]


def reconcile(
    sandbox: Sandbox, merger: Merger, trees: Trees, merge: Merge, unions: Sequence[Unmerged] = ()
) -> Reconciliation:
    """`unions` are the files that only `merge=union` kept from conflicting."""
    places = []
    if moved := [file.path for file in merge.unmerged if MOVED_DIRECTORY in file.kinds]:
        merge = merger.merge(trees, follow_directories=True)
        detail = "put here because its directory was moved"
        places += [Place(path, Rule.MOVED_DIRECTORY, detail) for path in moved]
    rules = Rules(sandbox, trees, merge.unmerged)
    resolved = {file.path: found for file in merge.unmerged if (found := rules.resolve(file))}
    left = tuple(file for file in merge.unmerged if file.path not in resolved)
    by_path = {file.path: file for file in unions}
    by_git = list(_merged_by_git(sandbox, trees, merge, by_path))
    warnings, fixed = [], []
    for file, result in by_git:
        fault = rules.judge(file, result, is_union=file.path in by_path)
        if fault and fault.remedy:
            rule, merged = fault.remedy
            resolved[file.path] = ResolvedFile.by(rule, file.path, _because(fault.reason, merged))
            fixed.append(PickWarning(file.path, fault.reason))
        elif fault:
            warnings.append(PickWarning(file.path, fault.reason))
    if merge.unmerged or moved or fixed:
        # Otherwise a version bump would reach some of the line's packages and not the others.
        for file, result in by_git:
            if file.path not in resolved and (kept := rules.keep_own_keys(file, result)):
                resolved[file.path] = ResolvedFile.by(Rule.PROJECT, file.path, kept)
    if relocated := follow_moved_code(sandbox, trees, merge.tree, rules, resolved, left):
        resolved, left = resolved | relocated, ()
    places += [place for file in resolved.values() for place in file.places]
    files = {path: file.content for path, file in resolved.items()}
    tree = sandbox.write_tree(merge.tree, files) if files else merge.tree
    conflicts = describe_conflicts((file, rules.line_merge(file)) for file in left)
    return Reconciliation(tree, tuple(places), left, conflicts, tuple(warnings), tuple(fixed))


def _merged_by_git(
    sandbox: Sandbox, trees: Trees, merge: Merge, unions: Mapping[str, Unmerged]
) -> Iterator[tuple[Unmerged, TreeEntry]]:
    """The files that git merged without a conflict: their three versions, and its result."""
    sources = {path: sides for path, *sides in changed_entries(sandbox, trees.base, trees.theirs)}
    results = {path: sides for path, *sides in changed_entries(sandbox, trees.ours, merge.tree)}
    unmerged = {file.path for file in merge.unmerged}
    # The line may keep its changelog under another name.
    renamed = [path for path in sources if is_changelog(path) and path not in results]
    for path, (ours, result) in results.items():
        is_renamed = path not in sources and is_changelog(path) and len(renamed) == 1
        base, theirs = sources.get(renamed[0] if is_renamed else path, (None, None))
        if ours and result and path not in unmerged:
            file = Unmerged(path, frozenset([CONTENTS]), base, ours, theirs)
            yield unions.get(path, file), result
    # A union that drops the source's edit leaves the file as it was.
    for path, file in unions.items():
        if file.ours and path not in results and path not in unmerged:
            yield file, file.ours


def _because(fault: str, merged: Merged) -> Merged:
    first, *rest = merged.notes or (Note("the target's file is kept"),)
    return Merged(merged.content, (Note(f"{fault}; instead, {first.detail}", first.line), *rest))
