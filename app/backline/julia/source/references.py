"""Which names of its dependencies a change makes a package begin to rely on."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import resources
from typing import NamedTuple

from backline.julia.project import Project
from backline.julia.source.files import JuliaFiles
from backline.julia.source.names import PROBES, Import, Names, Use
from backline.julia.source.syntax import Path


class Reference(NamedTuple):
    dependency: str
    path: Path
    """Below the dependency's own module."""
    by_export: bool
    """The path's first name stands bare, so it is the dependency's only if that exports it."""


class Site(NamedTuple):
    path: str
    line: int


@dataclass
class _Unit:
    """The package's own module, or one of its extensions. Each has its own `using`s."""

    code: "PackageCode"
    blobs: dict[str, str]

    def mentioning(self, word: str) -> Iterator[Names]:
        return self.code.files.mentioning(self.blobs.values(), word)

    @cached_property
    def imports(self) -> list[Import]:
        found = (names for word in ("using", "import") for names in self.mentioning(word))
        return list(dict.fromkeys(each for names in found for each in names.imports))

    @cached_property
    def opened(self) -> set[str]:
        return {self.expand(each.path)[0] for each in self.imports if each.opens}

    @cached_property
    def _aliases(self) -> dict[str, Path]:
        found = {
            alias: path
            for dependency in self.code.dependencies
            for names in self.mentioning(dependency)
            if dependency in names.words
            for alias, path in names.aliases.items()
            if path[0] == dependency
        }
        return found | {each.alias: each.path for each in self.imports}

    def expand(self, path: Path) -> Path:
        if path[0] in self.code.dependencies:
            return path
        return self._aliases.get(path[0], path[:1]) + path[1:]

    def references(self, use: Use) -> Iterator[Reference]:
        """What the use may mean. A bare name may yet turn out to be the package's own."""
        head, *rest = path = self.expand(use.path)
        if head in self.code.dependencies:
            found = [Reference(head, tuple(rest), by_export=False)] if rest else []
        elif use.path[0] in self._aliases or _is_julias(head, self.opened):
            found = []
        else:
            opened = sorted(self.opened.intersection(self.code.dependencies))
            found = [Reference(dependency, path, by_export=True) for dependency in opened]
        return (each for each in found if not _is_julias(each.path[-1], ()))

    def is_guarded(self, use: Use, dependency: str) -> bool:
        """Whether the code runs only after asking what the dependency's version has."""
        named = {self.expand((word,))[0] for word in use.conditions}
        if dependency in named and not PROBES.isdisjoint(use.conditions):
            return True
        return bool(use.conditions) and not self.code.switches.isdisjoint(use.conditions)


class PackageCode:
    """One package at one commit: `src`, `ext`, and whatever those include."""

    def __init__(self, files: JuliaFiles, tree: str, project: Project) -> None:
        self.files = files
        self.project = project
        self.dependencies = frozenset({*project.deps, *project.weakdeps, *project.extras})
        self._listing = files.listing(tree)

    @cached_property
    def units(self) -> list[_Unit]:
        home = "" if self.project.folder == "." else f"{self.project.folder}/"
        groups: dict[str, list[str]] = {}
        for path in self._listing:
            top, _, below = path.removeprefix(home).partition("/")
            if path.startswith(home) and top in ("src", "ext"):
                extension = below.partition("/")[0].removesuffix(".jl") if top == "ext" else ""
                groups.setdefault(extension, []).append(path)
        return [_Unit(self, self._with_includes(paths)) for paths in groups.values()]

    @cached_property
    def blobs(self) -> dict[str, str]:
        return {path: blob for unit in self.units for path, blob in unit.blobs.items()}

    @cached_property
    def switches(self) -> set[str]:
        return {name for probe in PROBES for each in self._with(probe) for name in each.switches}

    def defines(self, name: str) -> bool:
        return any(name in each.defined for each in self._with(name))

    def exports(self, name: str) -> bool:
        return any(name in each.exported for each in self._with(name))

    def references(self, paths: Iterable[str]) -> Iterator[tuple[Reference, Site]]:
        for path in sorted(paths):
            for unit in (unit for unit in self.units if path in unit.blobs):
                uses = self.files.names(unit.blobs[path]).uses
                for use in sorted(uses, key=lambda use: use.line):
                    for reference in unit.references(use):
                        if not unit.is_guarded(use, reference.dependency):
                            yield reference, Site(path, use.line)

    def paths_with(self, word: str) -> list[str]:
        return [path for path, blob in self.blobs.items() if self.files.mentions(blob, word)]

    def _with(self, word: str) -> Iterator[Names]:
        return self.files.mentioning(self.blobs.values(), word)

    def _with_includes(self, paths: list[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        while paths:
            path = paths.pop()
            if path in found or path not in self._listing:
                continue
            found[path] = blob = self._listing[path]
            if b"include(" in self.files.content(blob):
                folder = posixpath.dirname(path) or "."
                included = self.files.names(blob).includes
                paths += [posixpath.normpath(f"{folder}/{each}") for each in included]
        return found


def new_references(
    before: PackageCode | None, after: PackageCode, siblings: Iterable[PackageCode]
) -> dict[Reference, Site]:
    """Each with the first place that has it."""
    old = before.blobs if before else {}
    changed = {path for path, blob in after.blobs.items() if old.get(path) != blob}
    replaced = [path for path, blob in old.items() if after.blobs.get(path) != blob]
    found: dict[Reference, Site] = {}
    for reference, site in after.references(changed | _orphaned(after, changed, old, replaced)):
        found.setdefault(reference, site)
    history = _History(before, replaced)
    found = {reference: site for reference, site in found.items() if not history.recalls(reference)}
    others = list(siblings)

    @cache
    def is_ours(name: str) -> bool:
        return after.defines(name) or any(each.exports(name) for each in others)

    return {
        reference: site
        for reference, site in found.items()
        if not (reference.by_export and is_ours(reference.path[0])) and not history.finds(reference)
    }


def _orphaned(
    after: PackageCode, changed: set[str], old: Mapping[str, str], replaced: list[str]
) -> set[str]:
    """Files that use a name whose local definition was removed, so it may now be a dependency's."""
    gone = {name for path in replaced for name in after.files.names(old[path]).defined}
    gone.difference_update(*(after.files.names(after.blobs[path]).defined for path in changed))
    return {path for name in gone for path in after.paths_with(name)}


class _History:
    """What the package relied on before the change. Files are read only as questions need them."""

    def __init__(self, code: PackageCode | None, paths: list[str]) -> None:
        self._code = code
        self._read: set[str] = set()
        self._known: dict[tuple[str, Path], bool] = {}
        self._take(paths)

    def recalls(self, reference: Reference) -> bool:
        by_export = self._known.get((reference.dependency, reference.path))
        if by_export is None or self._code is None:
            return False
        return not (by_export and self._code.defines(reference.path[0]))

    def finds(self, reference: Reference) -> bool:
        for path in self._code.paths_with(reference.path[-1]) if self._code else ():
            if self.recalls(reference):
                break
            self._take([path])
        return self.recalls(reference)

    def _take(self, paths: list[str]) -> None:
        unread = set(paths) - self._read
        self._read |= unread
        for each, _ in self._code.references(unread) if self._code else ():
            key = (each.dependency, each.path)
            self._known[key] = each.by_export and self._known.get(key, True)


def _is_julias(name: str, opened: Iterable[str]) -> bool:
    table = _julia_exports()
    return any(name in table.get(module, ()) for module in ("Base", "Core", *opened))


@cache
def _julia_exports() -> Mapping[str, frozenset[str]]:
    content = resources.files(__package__).joinpath("julia_exports.txt").read_text("utf-8")
    rows = (row.split() for row in content.splitlines() if not row.startswith("#"))
    return {module: frozenset(names) for module, *names in rows}
