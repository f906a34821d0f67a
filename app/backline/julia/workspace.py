"""All the packages of one repository on one branch, and the projects that test and document them.

`[workspace]` and `[sources]` are hints, not requirements: older monorepos have neither.
"""

import posixpath
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import NamedTuple

from backline.errors import InputError
from backline.julia.bounds import ANY, VersionSet
from backline.julia.project import PROJECT_FILE_NAMES, Bound, BrokenProjectError, Project

# A package below one of these is a fixture or a tool, unless a real package depends on it.
_SCAFFOLDING = frozenset(
    {"test", "tests", "testdata", "fixtures", "doc", "docs", "tutorials", "example", "examples"}
    | {"bench", "benchmark", "benchmarks", "perf", "deps", "gen", "res", "scripts"}
    | {"template", "templates", "vendor"}
)


class Unreadable(NamedTuple):
    """A side package whose own project file is broken, or that of a sibling which it installs."""

    name: str
    uuid: str | None
    file: str
    error: InputError

    @property
    def reason(self) -> str:
        lead = "" if self.file == self.error.source else "it installs the package of "
        return f"{lead}{self.error}"


@dataclass(frozen=True, eq=False)
class Workspace:
    packages: tuple[Project, ...]
    """The primary one comes first."""
    environments: tuple[Project, ...] = ()
    """Test, docs and similar projects."""
    warnings: tuple[str, ...] = ()
    """About environments that cannot be read."""
    others: tuple[Project, ...] = ()
    """For a `part`: the branch's projects that are not in it."""
    unreadable: tuple[Unreadable, ...] = ()
    """These are not among `packages`, and none of those installs them."""

    @property
    def primary(self) -> Project:
        return self.packages[0]

    @property
    def projects(self) -> tuple[Project, ...]:
        return self.packages + self.environments

    @cached_property
    def siblings(self) -> dict[str, Project]:
        return {package.uuid: package for package in self.packages if package.uuid}

    @cached_property
    def local(self) -> frozenset[str]:
        """The UUIDs of the siblings, readable or not."""
        return frozenset((*self.siblings, *(each.uuid for each in self.unreadable if each.uuid)))

    def error_of(self, name: str | None) -> InputError | None:
        """Why the package of this name is not among `packages`."""
        return next((each.error for each in self.unreadable if each.name == name), None)

    def newly_broken(self, before: "Workspace | None") -> InputError | None:
        """The fault of a side package's file that was sound, or absent, at an earlier commit."""
        known = {each.error.source for each in before.unreadable} if before else ()
        errors = (each.error for each in self.unreadable)
        return next((error for error in errors if error.source not in known), None)

    @cached_property
    def dependencies(self) -> dict[str, str]:
        """The names, by UUID, of what the packages depend on, weakly too, beyond each other."""
        return {
            uuid: name
            for package in self.packages
            for name, uuid in (*package.deps.items(), *package.weakdeps.items())
            if uuid not in self.local
        }

    @cached_property
    def installed(self) -> frozenset[str]:
        """The UUIDs of what the packages depend on strongly."""
        deps = ((p, *dependency) for p in self.packages for dependency in p.deps.items())
        return frozenset(uuid for package, name, uuid in deps if name not in package.weakdeps)

    @cached_property
    def bounds(self) -> dict[str, list[Bound]]:
        """By UUID, the bounds that bind those who install the packages."""
        found: dict[str, list[Bound]] = {}
        for package in self.packages:
            for bound in package.bounds():
                if bound.name in package.deps or bound.name in package.weakdeps:
                    found.setdefault(bound.uuid, []).append(bound)
        return found

    def admitted(self, uuid: str) -> VersionSet:
        """What all the packages admit together."""
        if uuid not in self._admitted:
            allowed = (bound.allowed for bound in self.bounds.get(uuid, ()))
            self._admitted[uuid] = reduce(VersionSet.intersection, allowed, ANY)
        return self._admitted[uuid]

    @cached_property
    def _admitted(self) -> dict[str, VersionSet]:
        return {}

    def part(self, packages: Iterable[Project]) -> "Workspace":
        """These packages, the siblings that they install, and their test and docs projects."""
        chosen = dict.fromkeys(each for package in packages for each in self.needed_by(package))
        own = [each for each in self.environments if self._owners[each] in (None, *chosen)]
        others = [each for each in self.projects if each not in chosen and each not in own]
        return Workspace(tuple(chosen), tuple(own), (), tuple(others), self.unreadable)

    def part_for(self, uuid: str | None) -> "Workspace":
        """The part for one package; everything, if this branch does not have that package."""
        if uuid not in self._parts:
            package = self.siblings.get(uuid or "")
            self._parts[uuid] = self.part([package]) if package else self
        return self._parts[uuid]

    @cached_property
    def _parts(self) -> dict[str | None, "Workspace"]:
        return {}

    @cached_property
    def _owners(self) -> dict[Project, Project | None]:
        return {each: self.owner_of(each.file) for each in self.environments}

    def owner_of(self, path: str) -> Project | None:
        """The innermost package whose folder holds this file."""
        owners = (p for p in self.packages if p.folder == "." or path.startswith(f"{p.folder}/"))
        return max(owners, key=lambda package: package.file.count("/"), default=None)

    def test_dependencies(self, package: Project) -> list[tuple[Project, str]]:
        """What `Pkg.test` adds, as project files and names: test/Project.toml wins over targets."""
        folder = posixpath.normpath(f"{package.folder}/test")
        if project := next((each for each in self.environments if each.folder == folder), None):
            return [(project, name) for name in project.deps]
        return [(package, name) for name in package.test_target]

    def needed_by(self, package: Project) -> list[Project]:
        """The package, and the siblings that installing it brings along."""
        needed = [package]
        for each in needed:
            strong = (uuid for name, uuid in each.deps.items() if name not in each.weakdeps)
            needed += [s for u in strong if (s := self.siblings.get(u)) and s not in needed]
        return needed


def find_workspace(paths: Collection[str], read: Callable[[str], Project]) -> Workspace | None:
    """From the paths of a branch's project files. None if it holds no package.

    A broken file is raised only if it is, or may be, the primary package's or one that it installs.
    """
    files = _by_folder(paths)
    broken: dict[str, BrokenProjectError] = {}

    def attempt(folder: str) -> list[Project]:
        try:
            return [read(files[folder])]
        except BrokenProjectError as error:
            if folder == ".":
                raise
            broken[folder] = error
            return []

    main = (each for folder in files if not _is_scaffolding(folder) for each in attempt(folder))
    packages = _first_of_each_uuid(project for project in main if project.is_package)
    for package in packages:
        for name, folder in package.source_paths.items():
            is_new = all(package.deps.get(name) != other.uuid for other in packages)
            if name in package.deps and folder in files and is_new:
                packages += [p for p in attempt(folder) if p.uuid == package.deps[name]]
    for error in broken.values():
        if _may_be_primary(error, packages, broken.values()):
            raise error
    if not packages:
        return None
    ranks = {package: _rank(package, packages, broken.values()) for package in packages}
    packages.sort(key=ranks.__getitem__)
    sound = {folder: file for folder, file in files.items() if folder not in broken}
    environments, warnings = _environments(sound, packages, read)
    whole = Workspace(tuple(packages), tuple(environments), tuple(warnings))
    return _without_unreadable(whole, broken.values()) if broken else whole


def _may_be_primary(
    error: BrokenProjectError, packages: list[Project], broken: Collection[BrokenProjectError]
) -> bool:
    """Whether it could come first by `_rank`, if it needs every package that its text mentions."""
    if any(p.folder == "." or any(error.is_meant_by(p, n) for n in p.deps) for p in packages):
        return False
    brings = sum(package.uuid in error.mentioned for package in packages) + len(broken) - 1
    return all((True, False, -brings, error.source) < _rank(p, packages, broken) for p in packages)


def _without_unreadable(whole: Workspace, broken: Collection[BrokenProjectError]) -> Workspace:
    """A package that installs a broken sibling goes too, or it would get the registry's."""
    unreadable = [Unreadable(each.name, each.uuid, each.source, each) for each in broken]
    packages = []
    for package in whole.packages:
        needed = (
            error
            for each in whole.needed_by(package)
            for name, uuid in each.deps.items()
            if name not in each.weakdeps and uuid not in whole.siblings
            for error in broken
            if error.is_meant_by(each, name)
        )
        if (error := next(needed, None)) is None:
            packages.append(package)
        elif package is whole.primary:
            raise error
        else:
            unreadable.append(Unreadable(str(package.name), package.uuid, package.file, error))
    environments = whole.part(packages).environments
    return Workspace(tuple(packages), environments, whole.warnings, (), tuple(unreadable))


def _by_folder(paths: Collection[str]) -> dict[str, str]:
    """Shallowest first."""
    ordered = sorted(
        paths, key=lambda p: (p.count("/"), PROJECT_FILE_NAMES.index(posixpath.basename(p)), p)
    )
    files: dict[str, str] = {}
    for path in ordered:
        files.setdefault(posixpath.dirname(path) or ".", path)
    return files


def _is_scaffolding(folder: str) -> bool:
    parts = [] if folder == "." else folder.split("/")
    return any(part in _SCAFFOLDING or part.startswith(".") for part in parts)


def _first_of_each_uuid(packages: Iterable[Project]) -> list[Project]:
    found: dict[str | None, Project] = {}
    for package in packages:
        found.setdefault(package.uuid, package)
    return list(found.values())


def _rank(
    package: Project, packages: list[Project], broken: Collection[BrokenProjectError]
) -> tuple[bool, bool, int, str]:
    """The root package is primary; without one, the package that brings in most of the others."""
    uuids = {other.uuid for other in packages}
    has_root = any(other.folder == "." for other in packages)
    is_needed = any(package.uuid in other.deps.values() for other in packages)
    is_needed |= any(package.uuid in error.mentioned for error in broken)
    brings = len(uuids.intersection(package.deps.values()))
    brings += sum(error.is_meant_by(package, name) for error in broken for name in package.deps)
    if has_root:
        return (package.folder != ".", False, 0, package.file)
    return (True, is_needed, -brings, package.file)


def _environments(
    files: dict[str, str], packages: list[Project], read: Callable[[str], Project]
) -> tuple[list[Project], list[str]]:
    taken = {package.folder for package in packages}
    homes = {".", *taken}
    expected = {posixpath.normpath(f"{home}/{kind}") for home in homes for kind in ("test", "docs")}
    expected.update(member for package in packages for member in package.members)
    uuids = {package.uuid for package in packages}
    environments, warnings = [], []
    for folder, file in files.items():
        if folder in taken:
            continue
        try:
            project = read(file)
        except InputError as error:
            # Test suites keep broken project files on purpose, so only the expected ones matter.
            if folder in expected:
                warnings.append(f"{error}. Its bounds are left alone.")
            continue
        uses_ours = not project.is_package and not uuids.isdisjoint(project.deps.values())
        if folder in expected or uses_ours:
            environments.append(project)
    return environments, warnings
