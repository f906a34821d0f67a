"""The rules for one file: resolving its conflict, and judging a merge that had none."""

from collections.abc import Sequence
from dataclasses import dataclass
from posixpath import dirname, join
from typing import Self

from backline.caching import cached_property
from backline.errors import InputError
from backline.git.diffs import Edit, edits_between, split_lines
from backline.git.merge import (
    CONTENTS,
    MODIFY_DELETE,
    Trees,
    Unmerged,
)
from backline.git.repository import TreeEntry
from backline.git.sandbox import Sandbox
from backline.git.search import read_text
from backline.git.text_merge import Merged, Note, Versions
from backline.julia.manifest import is_manifest_file
from backline.julia.manifest_merge import merge_manifest
from backline.julia.project import PROJECT_FILE_NAMES, is_project_file, parse_project
from backline.julia.project_merge import (
    changes_only_layout,
    changes_own_keys,
    is_valid_project,
    merge_project,
    version_in,
)
from backline.planning.backport.headings import is_changelog
from backline.planning.backport.results import Place, Rule
from backline.planning.backport.rules.changelog import merge_changelog
from backline.planning.backport.rules.duplicates import repetition, union_fault
from backline.planning.backport.rules.lines import LineMerge, merge_lines
from backline.planning.backport.rules.placement import Placement


@dataclass(frozen=True)
class ResolvedFile:
    """No content means that the file is absent."""

    content: bytes | None
    places: tuple[Place, ...]

    @classmethod
    def by(cls, rule: Rule, path: str, merged: Merged) -> Self:
        places = (Place(path, rule, note.detail, note.line) for note in merged.notes)
        return cls(merged.content, tuple(places))


@dataclass(frozen=True)
class Fault:
    """What is wrong with a file that git merged without a conflict, and a better merge."""

    reason: str
    remedy: tuple[Rule, Merged] | None = None


class Rules:
    """`files` are all that git gave up on, so that one process can compare them all."""

    def __init__(self, sandbox: Sandbox, trees: Trees, files: Sequence[Unmerged]) -> None:
        self._sandbox, self._trees, self._files = sandbox, trees, files
        self._line_merges: dict[Unmerged, LineMerge] = {}

    def resolve(self, file: Unmerged) -> ResolvedFile | None:
        path = file.path
        if file.kinds == {MODIFY_DELETE} and file.ours is None:
            return _leave_absent(path)
        # Any other kind is about names or modes, or the repository forbids merging the file.
        if file.kinds != {CONTENTS} or not (file.ours and file.theirs):
            return None
        if (versions := self._versions(file)) is None:
            return None
        if is_project_file(path) and not changes_only_layout(versions.base, versions.source):
            merged = merge_project(versions, self._siblings)
            return ResolvedFile.by(Rule.PROJECT, path, merged) if merged else None
        if is_manifest_file(path):
            return ResolvedFile.by(Rule.MANIFEST, path, merge_manifest(versions))
        if is_changelog(path):
            return self._resolve_changelog(file, versions)
        return self._resolve_lines(file)

    def line_merge(self, file: Unmerged) -> LineMerge | None:
        """How far the file merges line by line. None unless both sides have it as text."""
        if file not in self._line_merges and (versions := self._text_versions(file)):
            base = split_lines(versions.base)
            self._line_merges[file] = merge_lines(file.path, base, *self._edits[file])
        return self._line_merges.get(file)

    def _resolve_lines(self, file: Unmerged) -> ResolvedFile | None:
        merge = self.line_merge(file) if file.base else None
        return ResolvedFile(merge.content, merge.places) if merge and not merge.unresolved else None

    def _resolve_changelog(self, file: Unmerged, versions: Versions) -> ResolvedFile | None:
        placement = self._placement(file.path, versions)
        if merged := merge_changelog(versions, self._edits[file][1], placement):
            return ResolvedFile.by(Rule.CHANGELOG, file.path, merged)
        resolved = self._resolve_lines(file)
        content = resolved and resolved.content
        if content and (placement.misplaced_entry(content) or placement.foreign_heading(content)):
            return None
        return resolved

    def judge(self, file: Unmerged, result: TreeEntry, *, is_union: bool) -> Fault | None:
        """What is wrong with `result`, if anything, and how a rule would fix it."""
        is_copy = file.theirs is None or file.theirs.sha == result.sha
        if is_copy and not (file.theirs and (is_union or is_changelog(file.path))):
            return None
        versions, content = self._versions(file), self._text(result)
        if versions is None or content is None:
            return None
        fault = (union_fault if is_union else repetition)(versions, content)
        if is_changelog(file.path):
            return self._judge_changelog(file, versions, content, fault)
        if is_project_file(file.path):
            if not fault and is_valid_project(versions.line) and not is_valid_project(content):
                fault = "git's merge is not a valid project file"
            is_fixable = fault and (is_union or not is_valid_project(content))
            if is_fixable and (merged := merge_project(versions, self._siblings)):
                return Fault(str(fault), (Rule.PROJECT, merged))
        return Fault(fault) if fault else None

    def _judge_changelog(
        self, file: Unmerged, versions: Versions, content: bytes, repeated: str | None
    ) -> Fault | None:
        assert file.blobs
        placement = self._placement(file.path, versions)
        fault = placement.misplaced_entry(content)
        if not fault and (heading := placement.foreign_heading(content)):
            fault = f'git added "{heading.text}", which belongs to another line'
            # Notes on "1.9" as a whole do not pass for a release of this line, as "1.9.0" would.
            if str(heading.version).count(".") == 1:
                return Fault(fault)
        if not (fault := fault or repeated):
            if later := placement.later_release_amended():
                return Fault(
                    f'the entry is under "{later.text}", and not this line\'s next release'
                )
            past = placement.past_release_amended()
            return Fault(f'the entry is under "{past.text}", a past release') if past else None
        [edits] = edits_between(self._sandbox, [(file.blobs[0], file.blobs[2])])
        merged = merge_changelog(versions, edits, placement) if placement.added else None
        if merged is None:
            return Fault(fault)
        # A reworded entry stays where the line has it.
        return None if merged.content == content else Fault(fault, (Rule.CHANGELOG, merged))

    def _placement(self, changelog: str, versions: Versions) -> Placement:
        folder = dirname(changelog)
        found = (
            version_in(self._sandbox.read_file(self._trees.ours, join(folder, name)))
            for name in PROJECT_FILE_NAMES
        )
        version = next(filter(None, found), None)
        return Placement(versions, version)

    def keep_own_keys(self, file: Unmerged, result: TreeEntry) -> Merged | None:
        """Merge by key a project that git merged, if git let the source's version in."""
        if not is_project_file(file.path):
            return None
        line, merged = self._text(file.ours), self._text(result)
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

    def _text_versions(self, file: Unmerged) -> Versions | None:
        return self._versions(file) if file.blobs else None

    def _text(self, entry: TreeEntry | None) -> bytes | None:
        if entry is None:
            return b""
        return read_text(self._sandbox, entry.sha) if entry.is_file else None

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


def _leave_absent(path: str) -> ResolvedFile | None:
    absent = Merged(None, (Note("the target has no such file, so this change to it is left out"),))
    if is_manifest_file(path):
        return ResolvedFile.by(Rule.MANIFEST, path, absent)
    return ResolvedFile.by(Rule.CHANGELOG, path, absent) if is_changelog(path) else None
