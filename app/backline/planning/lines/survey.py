"""Loading what planning needs to know of a repository: its lines, its default branch, its tags."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path

from backline import tomlfile
from backline.errors import InputError
from backline.git.mirror import Mirror
from backline.git.repository import Ref, Repository
from backline.julia.project import PROJECT_FILE_NAMES, Project, is_project_file, parse_project
from backline.julia.version import Version
from backline.julia.workspace import Workspace, find_workspace
from backline.phrases import did_you_mean
from backline.planning.lines.branches import LineRules, number_in


@dataclass(frozen=True)
class Line:
    branch: str
    commit: str
    date: datetime
    workspace: Workspace | None
    """None where the branch holds no Julia package, or `error` says why it cannot be read."""
    error: str | None = None
    retired: bool = False
    """By the repository's configuration."""

    @property
    def version(self) -> Version | None:
        return self.workspace.primary.version if self.workspace else None

    @property
    def number(self) -> tuple[int, ...]:
        """Major and minor from the project file; failing that, from the branch's name."""
        return self.version.line if self.version else number_in(self.branch)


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
    default: Line | None
    lines: tuple[Line, ...]
    """Newest first. The default branch is never one of them."""

    def line(self, branch: str) -> Line:
        """Any branch, whether or not it is named like a line."""
        for line in (*self.lines, self.default):
            if line and line.branch == branch:
                return line
        if branch not in self.branches:
            raise InputError(
                branch, f"there is no such branch{did_you_mean(branch, self.branches)}"
            )
        return _read_line(self.reader, self.branches[branch], LineRules())


def survey(
    repository: Repository, default_branch: str | None = None, rules: LineRules | None = None
) -> Survey:
    rules = rules or LineRules()
    branches, reader = repository.branches(), WorkspaceReader(repository)
    default_branch = default_branch or repository.default_branch(branches)
    default = branches.get(default_branch or "")
    candidates = [
        (precedence, _read_line(reader, ref, rules))
        for ref in branches.values()
        if ref is not default and (precedence := rules.precedence(ref.name)) is not None
    ]
    return Survey(
        repository,
        reader,
        branches,
        repository.tags(),
        _read_line(reader, default, LineRules()) if default else None,
        _one_branch_per_line(candidates),
    )


def _read_line(reader: WorkspaceReader, ref: Ref, rules: LineRules) -> Line:
    try:
        workspace, error = reader.at(ref.commit), None
    except InputError as problem:
        workspace, error = None, str(problem)
    return Line(ref.name, ref.commit, ref.date, workspace, error, rules.retires(ref.name))


def _one_branch_per_line(candidates: list[tuple[int, Line]]) -> tuple[Line, ...]:
    def merit(candidate: tuple[int, Line]) -> tuple[object, ...]:
        precedence, line = candidate
        named_for_it = number_in(line.branch) == line.number
        return (-precedence, named_for_it, line.version or Version(0), line.date, line.branch)

    best: dict[object, Line] = {}
    for _, line in sorted(candidates, key=merit):
        # A branch that cannot be read displaces nothing, and its error must be seen.
        best[line.branch if line.error or not line.number else line.number] = line
    return tuple(sorted(best.values(), key=lambda line: (line.number, line.branch), reverse=True))
