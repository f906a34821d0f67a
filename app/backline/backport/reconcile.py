"""Settling, file by file, what git gave up on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from backline.backport.adjacent import merge_adjacent
from backline.backport.changelog import merge_changelog
from backline.backport.headings import is_changelog
from backline.backport.manifests import merge_manifest
from backline.backport.projects import changes_only_layout, changes_own_keys, merge_project
from backline.backport.results import Place, Rule
from backline.backport.texts import Merged, Note, Versions
from backline.errors import InputError
from backline.julia.manifest import is_manifest_file
from backline.julia.project import PROJECT_FILE_NAMES, is_project_file, parse_project
from backline.vcs.commits import changed_paths
from backline.vcs.diffs import Edit, edits_between, split_lines
from backline.vcs.merge import (
    CONTENTS,
    MODIFY_DELETE,
    MOVED_DIRECTORY,
    Merge,
    Merger,
    Trees,
    Unmerged,
)
from backline.vcs.repository import TreeEntry
from backline.vcs.sandbox import Sandbox

#: A larger file's conflict is left to a person.
MAX_FILE_BYTES = 2_000_000


@dataclass(frozen=True)
class Reconciliation:
    """`tree` has conflict markers in the files that are `left`."""

    tree: str
    places: tuple[Place, ...]
    left: tuple[Unmerged, ...]


def reconcile(sandbox: Sandbox, merger: Merger, trees: Trees, merge: Merge) -> Reconciliation:
    places = []
    if moved := [file.path for file in merge.unmerged if MOVED_DIRECTORY in file.kinds]:
        merge = merger.merge(trees, follow_directories=True)
        detail = "put here because its directory was moved"
        places += [Place(path, Rule.MOVED_DIRECTORY, detail) for path in moved]
    rules = _Rules(sandbox, trees, merge.unmerged)
    settled = {file.path: found for file in merge.unmerged if (found := rules.settle(file))}
    left = tuple(file for file in merge.unmerged if file.path not in settled)
    # Or a version bump would reach some of the line's packages and not the others.
    unmerged = {file.path for file in merge.unmerged}
    for path in changed_paths(sandbox, trees.ours, merge.tree):
        is_project = is_project_file(path) and path not in unmerged
        if is_project and (merged := rules.keep_own_keys(path, merge.tree)):
            settled[path] = Rule.PROJECT, merged
    for path, (rule, merged) in settled.items():
        places += [Place(path, rule, note.detail, note.line) for note in merged.notes]
    files = {path: merged.content for path, (_, merged) in settled.items()}
    tree = sandbox.write_tree(merge.tree, files) if files else merge.tree
    return Reconciliation(tree, tuple(places), left)


class _Rules:
    def __init__(self, sandbox: Sandbox, trees: Trees, files: Sequence[Unmerged]) -> None:
        self._sandbox, self._trees, self._files = sandbox, trees, files

    def settle(self, file: Unmerged) -> tuple[Rule, Merged] | None:
        if file.kinds == {MODIFY_DELETE} and file.ours is None:
            return _leave_absent(file.path)
        # Any other kind is about names or modes, or the repository forbids merging the file.
        if file.kinds != {CONTENTS} or not (file.ours and file.theirs):
            return None
        if (versions := self._versions(file)) is None:
            return None
        if is_project_file(file.path) and not changes_only_layout(versions.base, versions.source):
            merged = merge_project(versions, self._siblings)
            return (Rule.PROJECT, merged) if merged else None
        if is_manifest_file(file.path):
            return Rule.MANIFEST, merge_manifest(versions)
        line_edits, source_edits = self._edits[file]
        if is_changelog(file.path) and (merged := merge_changelog(versions, source_edits)):
            return Rule.CHANGELOG, merged
        merged = merge_adjacent(split_lines(versions.base), line_edits, source_edits)
        return (Rule.ADJACENT, merged) if merged and file.base else None

    def keep_own_keys(self, path: str, tree: str) -> Merged | None:
        """Merge by key a project that git merged, if git let the source's version in."""
        line, merged = (self._sandbox.read_file(one, path) for one in (self._trees.ours, tree))
        if line and merged and changes_own_keys(line, merged, self._siblings):
            return merge_project(Versions(line, line, merged), self._siblings)
        return None

    def _versions(self, file: Unmerged) -> Versions | None:
        base, line, source = (self._text(entry) for entry in (file.base, file.ours, file.theirs))
        if base is None or line is None or source is None:
            return None
        if not file.base and file.ours and file.theirs and file.ours.mode != file.theirs.mode:
            return None
        return Versions(base, line, source)

    def _text(self, entry: TreeEntry | None) -> bytes | None:
        if entry is None:
            return b""
        found = self._sandbox.objects.read(entry.sha, MAX_FILE_BYTES + 1) if entry.is_file else None
        is_text = found and len(found.content) <= MAX_FILE_BYTES and b"\0" not in found.content
        return found.content if found and is_text else None

    @cached_property
    def _edits(self) -> dict[Unmerged, tuple[list[Edit], list[Edit]]]:
        """The line's edits and the source's, in each file that is text on every side."""
        files, pairs = [], []
        for file in self._files:
            if file.blobs and self._versions(file):
                files.append(file)
                pairs += [(file.blobs[0], side) for side in file.blobs[1:]]
        edits = edits_between(self._sandbox, pairs)
        return dict(zip(files, zip(edits[::2], edits[1::2], strict=True), strict=True))

    @cached_property
    def _siblings(self) -> dict[str, str]:
        """The version of each package on the line."""
        versions = {}
        for entry in self._sandbox.list_files(self._trees.ours, PROJECT_FILE_NAMES):
            # Packages under a test folder are fixtures, often named after real dependencies.
            if not is_project_file(entry.path) or "test" in entry.path.split("/"):
                continue
            try:
                project = parse_project(self._text(entry) or b"", entry.path)
            except InputError:
                continue
            if project.name and project.version:
                versions[project.name] = ".".join(map(str, project.version.triple))
        return versions


def _leave_absent(path: str) -> tuple[Rule, Merged] | None:
    absent = Merged(None, (Note("the target has no such file, so this change to it is left out"),))
    if is_manifest_file(path):
        return Rule.MANIFEST, absent
    return (Rule.CHANGELOG, absent) if is_changelog(path) else None
