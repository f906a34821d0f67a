"""A project folder on disk, resolved as Pkg would resolve it there."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from backline import tomlfile
from backline.errors import InputError
from backline.julia.project import PROJECT_FILE_NAMES, BrokenProjectError, Project, parse_project
from backline.julia.resolver.problem import Pin, Problem, pose, unreadable_weak_bound
from backline.julia.stdlibs import Julia
from backline.julia.version import Version

# Until this release, Pkg dropped a nameless project's bounds on all but its registered [deps].
_BINDS_NAMELESS_PROJECTS = Version(1, 10, 7)


@dataclass(frozen=True)
class Environment:
    project: Project
    workspace: tuple[Project, ...]
    """The project and all others of its workspace, if it is in one."""
    by_folder: Mapping[str, Project]
    """The workspace's projects, and those that their `[sources]` point to."""
    broken: tuple[BrokenProjectError, ...] = ()
    """Those of them that cannot be read. Each stops only the projects that need it."""
    is_alone: bool = False
    """Leave out the workspace's other members, as those who install the package do."""

    def resolves_workspace(self, julia: Julia) -> bool:
        has_others = len(self.workspace) > 1 or bool(self.broken)
        return julia.has_workspaces and not self.is_alone and has_others

    def projects_on(self, julia: Julia) -> list[Project]:
        """The projects resolved together.

        Before workspaces: this one and its local dependencies.
        """
        chosen = list(self.workspace) if self.resolves_workspace(julia) else [self.project]
        siblings = {each.uuid: each for each in self.workspace if each.is_package}
        for project in chosen:
            for name, uuid in project.deps.items():
                local = self.by_folder.get(project.source_paths.get(name, "")) or siblings.get(uuid)
                for error in () if local else self.broken:
                    if error.is_meant_by(project, name):
                        raise error
                if local and all(local.uuid != other.uuid for other in chosen):
                    chosen.append(local)
        return chosen

    def problem(self, julia: Julia, pins: Sequence[Pin]) -> Problem:
        projects = self.projects_on(julia)
        problem = pose(projects, julia)
        bounds = list(problem.bounds)
        # Whatever is asked for directly is bound by name, even from [extras].
        direct = {each.uuid for each in problem.requirements} | {pin.uuid for pin in pins}
        direct -= julia.stdlibs.keys()
        for project in self.workspace if self.resolves_workspace(julia) else [self.project]:
            bounds += [b for b in project.bounds() if b.uuid in direct and b not in bounds]
        if not self.project.is_package and julia.version < _BINDS_NAMELESS_PROJECTS:
            # Julia 1.6 and 1.7 still held standard libraries to their bounds.
            kept = direct | julia.stdlibs.keys() if julia.version.line < (1, 8) else direct
            bounds = [b for b in bounds if b.file != self.project.file or b.uuid in kept]
        refusal = problem.refusal or unreadable_weak_bound(projects, julia)
        return dataclasses.replace(problem, bounds=tuple(bounds), refusal=refusal)


def read_environment(location: Path) -> Environment:
    """`location` is a project's folder, or its project file."""
    folder = location.parent if location.name in PROJECT_FILE_NAMES else location
    project = _read_folder(os.path.normpath(folder))
    if project is None:
        cause = "has no Project.toml" if folder.is_dir() else "is not a folder"
        raise InputError(str(location), cause)
    by_folder = {project.folder: project}
    workspace = [_workspace_root(project)]
    broken: dict[str, BrokenProjectError] = {}
    for member in workspace:
        by_folder.setdefault(member.folder, member)
        for listed in member.members:
            # Pkg skips a listed member that has no project file.
            found = project if _same(listed, project.folder) else _attempt(listed, broken)
            if found and not any(_same(found.folder, other.folder) for other in workspace):
                workspace.append(found)
    _follow_sources(by_folder, broken)
    return Environment(project, tuple(workspace), by_folder, tuple(broken.values()))


def _attempt(folder: str, broken: dict[str, BrokenProjectError]) -> Project | None:
    try:
        return _read_folder(folder)
    except BrokenProjectError as error:
        broken[folder] = error
        return None


def _follow_sources(by_folder: dict[str, Project], broken: dict[str, BrokenProjectError]) -> None:
    queue = list(by_folder.values())
    for project in queue:
        for name, path in project.source_paths.items():
            if name not in project.deps:
                continue
            found = next((each for each in queue if _same(each.folder, path)), None)
            if found is None and (found := _attempt(path, broken)):
                queue.append(found)
            if path in broken:
                continue
            if found is None or found.uuid != project.deps[name]:
                raise InputError(project.file, f"[sources] expects the package {name} in {path}")
            by_folder[path] = found


def _workspace_root(project: Project) -> Project:
    for parent in Path(project.folder).resolve().parents:
        folder = parent if Path(project.folder).is_absolute() else os.path.relpath(parent)
        try:
            above = _read_folder(str(folder))
        except InputError:
            # A broken file further up need not concern us, unless it means to hold a workspace.
            if any(b"workspace" in _content(parent / name) for name in PROJECT_FILE_NAMES):
                raise
            continue
        if above and any(_same(member, project.folder) for member in above.members):
            return _workspace_root(above)
    return project


def _read_folder(folder: str) -> Project | None:
    for name in PROJECT_FILE_NAMES:
        if (file := Path(folder, name)).is_file():
            return parse_project(_content(file), file.as_posix())
    return None


def _content(file: Path) -> bytes:
    if not file.is_file():
        return b""
    with file.open("rb") as stream:
        return stream.read(tomlfile.MAX_FILE_BYTES + 1)


def _same(first: str, second: str) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)
