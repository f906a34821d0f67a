"""Versions that are not registered yet, laid over the registries."""

from collections.abc import Iterable, Mapping
from typing import Any

import rtoml

from backline.julia.bounds import ANY, as_compat
from backline.julia.project import Project
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.files import INDEX_FILE, MemoryFiles
from backline.julia.registry.package import JULIA, Package
from backline.julia.registry.ranges import registered_ranges
from backline.julia.registry.registry import Listing, Registry
from backline.julia.version import Version, dotted

_LABEL = "the planned release"


def with_registered(catalog: Catalog, projects: Iterable[Project]) -> Catalog:
    """The catalog as it will be once these are registered."""
    index, files = {}, dict[str, bytes]()
    for project in projects:
        index[project.uuid] = {"name": project.name, "path": project.uuid}
        files |= _files(str(project.uuid), project.version or Version(0), _tables_of(project))
    files[INDEX_FILE] = rtoml.dumps({"name": "planned", "packages": index}).encode()
    return Catalog([*catalog.registries, Registry(MemoryFiles(_LABEL, files))])


def planned_from(project: Project, version: Version) -> Listing:
    """A version with this project file's dependencies, for `Catalog.extended`."""
    return _listing(str(project.name), version, _tables_of(project))


def planned_like_newest(package: Package, version: Version) -> Listing:
    """A version with the dependencies of the package's newest, for `Catalog.extended`."""
    needs = package.needs_of(package.versions[-1]) if package.versions else {}
    named = {package.names[uuid]: (uuid, need) for uuid, need in needs.items()}
    tables = _tables(
        {name: uuid for name, (uuid, need) in named.items() if not need.weak and uuid != JULIA},
        {name: uuid for name, (uuid, need) in named.items() if need.weak},
        {name: as_compat(need.allowed) for name, (_, need) in named.items() if need.allowed != ANY},
    )
    return _listing(package.name, version, tables)


def _listing(name: str, version: Version, tables: Mapping[str, Any]) -> Listing:
    return Listing(MemoryFiles(_LABEL, _files(name, version, tables)), name, name)


def _files(folder: str, version: Version, tables: Mapping[str, Any]) -> dict[str, bytes]:
    versions = {"Versions": {str(version): {"git-tree-sha1": "0" * 40}}}
    by_range = {name: {dotted(version.triple): table} for name, table in tables.items()}
    return {
        f"{folder}/{name}.toml": rtoml.dumps(table).encode()
        for name, table in (versions | by_range).items()
    }


def _tables_of(project: Project) -> dict[str, Any]:
    return _tables(project.deps, project.weakdeps, project.compat)


def _tables(
    deps: Mapping[str, str], weakdeps: Mapping[str, str], compat: Mapping[str, str]
) -> dict[str, Any]:
    def bounds(names: Iterable[str]) -> Mapping[str, list[str]]:
        bounded = (name for name in names if name in compat)
        return {name: list(map(str, registered_ranges(compat[name]))) for name in bounded}

    return {
        "Deps": dict(deps),
        "Compat": bounds([*deps, JULIA]),
        "WeakDeps": dict(weakdeps),
        "WeakCompat": bounds(weakdeps),
    }
