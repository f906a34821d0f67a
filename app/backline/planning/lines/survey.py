"""Loading what planning needs to know of a repository: its lines, its default branch, its tags."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from backline import tomlfile
from backline.caching import cached_property
from backline.errors import InputError
from backline.git.mirror import Mirror
from backline.git.repository import Ref, Repository
from backline.julia.project import PROJECT_FILE_NAMES, Project, is_project_file, parse_project
from backline.julia.registry.catalog import Catalog
from backline.julia.version import Version, dotted
from backline.julia.workspace import Workspace, find_workspace
from backline.phrases import did_you_mean
from backline.planning.lines.branch_lookup import NoSuchBranchError, find_branch, is_line_number
from backline.planning.lines.branches import (
    LineRules,
    number_in,
    subpackage_in,
    with_number,
)
from backline.planning.lines.evidence import Evidence, EvidenceFinder
from backline.planning.lines.line import Line
from backline.planning.lines.releases import Releases, find_releases, package_tags
from backline.planning.lines.tag_matching import (
    corrected_by_tags,
    follows_tags,
    has_moved_on,
    tags_by_package,
    with_release,
    without_branch,
)
from backline.planning.lines.tags import (
    ReleaseTag,
    ReleaseTags,
    starts_with,
)

__all__ = ["Line", "Survey", "WorkspaceReader", "survey"]


def _project_blobs(repository: Repository, commit: str) -> dict[str, str]:
    entries = repository.list_files(commit, PROJECT_FILE_NAMES)
    return {each.path: each.sha for each in entries if each.is_file and is_project_file(each.path)}


@lru_cache(maxsize=1024)
def _mirrored_blobs(git_dir: Path, commit: str, timeout: float) -> Mapping[str, str]:
    """Job after job looks at every line, and most lines never move."""
    return _project_blobs(Repository(git_dir, timeout=timeout), commit)


class WorkspaceReader:
    """Reads any commit's workspace. Branches share most project files, so each is parsed once."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._projects: dict[tuple[str, str], Project] = {}

    def blobs(self, commit: str) -> dict[str, str]:
        repository = self._repository
        if isinstance(repository, Mirror) and re.fullmatch("[0-9a-f]{40}", commit):
            return dict(_mirrored_blobs(repository.git_dir, commit, repository.timeout))
        return _project_blobs(repository, commit)

    def at(self, commit: str) -> Workspace | None:
        return self.of(self.blobs(commit))

    def of(self, blobs: Mapping[str, str]) -> Workspace | None:
        return find_workspace(blobs, lambda path: self._project(path, blobs[path]))

    def is_readable(self, path: str, blob: str) -> bool:
        try:
            self._project(path, blob)
        except InputError:
            return False
        return True

    def _project(self, path: str, blob: str) -> Project:
        if (path, blob) not in self._projects:
            found = self._repository.objects.read(blob, tomlfile.MAX_FILE_BYTES + 1)
            if found is None:
                raise InputError(path, "its content is missing from the clone")
            self._projects[path, blob] = parse_project(found.content, path)
        return self._projects[path, blob]


@dataclass(frozen=True)
class Survey:
    repository: Repository
    reader: WorkspaceReader
    branches: Mapping[str, Ref]
    tags: Mapping[str, Ref]
    rules: LineRules
    default: Line | None
    lines: tuple[Line, ...]
    """Those that have a branch, newest first. The default branch is never one of them."""
    release_tags: Mapping[str | None, ReleaseTags]
    """The repository's own under None, and each subpackage's under its name."""

    def line(self, branch: str) -> Line:
        """Any branch, or the name under which a line that has only a tag would get its branch."""
        for line in (*self.lines, self.default):
            if line and line.branch == branch:
                return line
        if branch in self.branches:
            return _read_line(self.reader, self.branches[branch], LineRules())
        if (named := self._branchless_named(branch)) and (line := self.tag_only_line(*named)):
            return line
        raise NoSuchBranchError(
            branch, f"there is no such branch{did_you_mean(branch, self.branches)}"
        )

    def releases(self, package: Project, catalog: Catalog) -> Releases:
        """Dated by the tags that are known to be the package's own."""
        workspace = self.default.workspace if self.default else None
        is_root = workspace is not None and workspace.primary.uuid == package.uuid
        tags = self.release_tags.get(None if is_root else package.name)
        return find_releases(package, catalog, tags or package_tags(self.tags, package))

    def is_backport(self, tag: ReleaseTag) -> bool:
        return self.release_tags[tag.package].is_backport(tag)

    def workspace_at(self, branch: str, commit: str) -> Workspace | None:
        """What belongs to the branch's line at another commit. The branch may have been deleted."""
        workspace = self.reader.at(commit)
        name = next((line.package for line in self.lines if line.branch == branch), None)
        if workspace and (error := workspace.error_of(name)):
            raise error
        own = [each for each in workspace.packages if each.name == name] if workspace else []
        return workspace.part(own) if workspace and own else workspace

    def find(self, word: str) -> Line:
        """What a person means by a branch's name, a line's number, or its newest tag."""
        try:
            return self.line(find_branch(word, self.branches, self.rules))
        except NoSuchBranchError:
            for line in self.lines:
                is_root_line = line.package is None and line.number == number_in(word)
                is_its_tag = line.release is not None and line.release.ref.name == word
                if is_its_tag or (is_root_line and is_line_number(word)):
                    return line
            if (named := self._branchless_named(word)) and (found := self.tag_only_line(*named)):
                return found
            raise

    def at_tag(self, word: str) -> Line | None:
        """A line that has only a tag, whatever its project file says: enough to pick onto."""
        named = self._branchless_named(word)
        return self._line_at(*named) if named else None

    @cached_property
    def default_as_line(self) -> Line | None:
        """In a repository of stable branches alone, the default one is an older line too."""
        default = self.default
        if default is None or default.workspace or self.rules.precedence(default.branch) is None:
            return None
        line = with_release(self.repository, default, self.release_tags)
        return line if line.release and self.is_backport(line.release) else None

    @cached_property
    def branchless(self) -> list[ReleaseTag]:
        """The newest release of each line that no branch holds, or only the default branch."""
        return without_branch(self.release_tags, self.lines)

    def tag_only_line(self, tag: ReleaseTag, branch: str | None = None) -> Line | None:
        """The line of a `branchless` tag. None if the tagged commit says that it is another."""
        line = self._line_at(tag, branch)
        narrowed = line.of_subpackage(tag.package) if tag.package else line
        return narrowed if narrowed and narrowed.number == tag.line else None

    def new_branch_name(self, tag: ReleaseTag) -> str:
        """Like the newest line that is named in one of the usual ways, such as `backport-0.40`."""
        usual = (with_number(name, tag.line) for name in self._usual_names(len(tag.line)))
        plain = "-".join(filter(None, ("release", tag.package, dotted(tag.line))))
        choices = (*(() if tag.package else usual), plain, f"{plain}.x")
        free = (name for name in choices if name not in self.branches and name not in self.tags)
        return next(free, f"{plain}-line")

    def _usual_names(self, width: int) -> Iterator[str]:
        for line in self.lines:
            is_usual = LineRules().precedence(line.branch) is not None
            if is_usual and number_in(line.branch) == line.number and len(line.number) == width:
                yield line.branch

    def _line_at(self, tag: ReleaseTag, branch: str | None) -> Line:
        ref = replace(tag.ref, name=branch or self.new_branch_name(tag))
        return replace(_read_line(self.reader, ref, self.rules), release=tag, tag=tag.ref.name)

    def _branchless_named(self, word: str) -> tuple[ReleaseTag, str | None] | None:
        """The tag that is meant and, if `word` is a name for its branch, that name."""
        is_number = is_line_number(word)
        is_name = not is_number and LineRules().precedence(word) is not None
        if is_number and (tag := self._tag_of_any_package(word)):
            return tag, None
        for tag in self.branchless:
            is_meant = tag.package is None and tag.line == number_in(word)
            if is_meant and is_name:
                return tag, word
            if (is_meant and is_number) or word in (tag.ref.name, self.new_branch_name(tag)):
                return tag, None
        return None

    def _tag_of_any_package(self, number: str) -> ReleaseTag | None:
        """Without a root package or plain tags, no package has a better claim to a bare number."""
        workspace = self.default.workspace if self.default else None
        if workspace is None or workspace.primary.folder == ".":
            return None
        fitting = [tag for tag in self.branchless if tag.line == number_in(number)]
        fitting = [tag for tag in fitting if not tag.prefix] or fitting
        if len({tag.ref.commit for tag in fitting}) > 1:
            raise InputError(number, f"could mean {' or '.join(t.ref.name for t in fitting)}")
        return fitting[0] if fitting else None


def survey(
    repository: Repository, default_branch: str | None = None, rules: LineRules | None = None
) -> Survey:
    rules = rules or LineRules()
    branches, tags, reader = repository.branches(), repository.tags(), WorkspaceReader(repository)
    default_ref = branches.get(default_branch or repository.default_branch(branches) or "")
    default = _read_line(reader, default_ref, LineRules()) if default_ref else None
    others = [ref for ref in branches.values() if ref is not default_ref]
    ranked = list(_lines_by_name(reader, others, rules))
    release_tags = tags_by_package(repository, tags, [default, *(line for _, line in ranked)])
    ranked = [(rank, with_release(repository, line, release_tags)) for rank, line in ranked]
    ranked = corrected_by_tags(repository, ranked, release_tags[None])
    if default_ref and default:
        named = {line.branch for _, line in ranked}
        found = EvidenceFinder(repository, default_ref, release_tags).find(
            [ref for ref in others if ref.name not in named],
            without_branch(release_tags, [line for _, line in ranked]),
        )
        shown = ((each.strength, _line_by_evidence(reader, each, rules)) for each in found)
        ranked += [
            (strength, line)
            for strength, line in shown
            if not (_is_trunk(line, default) or has_moved_on(repository, line, release_tags[None]))
        ]
    lines = tuple(
        replace(line, follows_tags=follows_tags(repository, line, default, release_tags[None]))
        for line in _one_branch_per_line(ranked)
    )
    return Survey(repository, reader, branches, tags, rules, default, lines, release_tags)


def _read_line(reader: WorkspaceReader, ref: Ref, rules: LineRules) -> Line:
    try:
        workspace, error = reader.at(ref.commit), None
    except InputError as problem:
        workspace, error = None, str(problem)
    name = ref.name
    return Line(
        name, ref.commit, ref.date, workspace, error, rules.retires(name), rules.maintains(name)
    )


def _lines_by_name(
    reader: WorkspaceReader, branches: Iterable[Ref], rules: LineRules
) -> Iterator[tuple[int, Line]]:
    """Each with its precedence."""
    for ref in branches:
        package, precedence = subpackage_in(ref.name), rules.precedence(ref.name)
        if package and (line := _read_line(reader, ref, rules).of_subpackage(package)):
            yield precedence or 0, line
        elif precedence is not None:
            yield precedence, _read_line(reader, ref, rules)


def _line_by_evidence(reader: WorkspaceReader, evidence: Evidence, rules: LineRules) -> Line:
    """A subpackage's line, unless the root package was released here or the name is its."""
    line, named = _read_line(reader, evidence.branch, rules), number_in(evidence.branch.name)
    if own := [tag for tag in evidence.releases if tag.package is None]:
        return replace(line, release=max(own, key=lambda tag: tag.number))
    tag = max(evidence.releases, key=lambda tag: tag.ref.date)
    is_named_for_root = bool(named) and starts_with(line.number, named)
    if is_named_for_root and str(tag.package).lower() not in line.branch.lower():
        return line
    return replace(line, release=tag).of_subpackage(str(tag.package)) or line


def _is_trunk(line: Line, default: Line) -> bool:
    """`master` is a line only while the default branch prepares a later major version."""
    is_left_behind = default.number_of(line.package)[:1] > line.number[:1]
    return line.branch in ("main", "master") and not is_left_behind


def _one_branch_per_line(candidates: list[tuple[int, Line]]) -> list[Line]:
    def merit(candidate: tuple[int, Line]) -> tuple[object, ...]:
        precedence, line = candidate
        named_for_it = number_in(line.branch) == line.number
        return (-precedence, named_for_it, line.version or Version(0), line.date, line.branch)

    best: dict[object, Line] = {}
    for _, line in sorted(candidates, key=merit):
        # A branch that cannot be read displaces nothing, and its error must be seen.
        best[line.branch if line.error or not line.number else (line.package, line.number)] = line
    return sorted(best.values(), key=Line.sort_key, reverse=True)
