"""A registry in memory, holding what a release has yet to register."""

from collections.abc import Iterable, Mapping
from typing import Any

import rtoml

from backline.julia.project import Project
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.files import INDEX_FILE, MemoryFiles
from backline.julia.registry.ranges import registered_ranges
from backline.julia.registry.registry import Registry


def with_registered(catalog: Catalog, projects: Iterable[Project]) -> Catalog:
    """The catalog as it will be once these are registered."""
    index, tables = {}, {}
    for project in projects:
        index[project.uuid] = {"name": project.name, "path": project.uuid}
        for name, table in _tables(project).items():
            tables[f"{project.uuid}/{name}.toml"] = {str(project.version): table}
    tables[INDEX_FILE] = {"name": "planned", "packages": index}
    files = {path: rtoml.dumps(table).encode() for path, table in tables.items()}
    return Catalog([*catalog.registries, Registry(MemoryFiles("the planned release", files))])


def _tables(project: Project) -> dict[str, Any]:
    def bounds(names: Iterable[str]) -> Mapping[str, list[str]]:
        bounded = (name for name in names if name in project.compat)
        return {name: list(map(str, registered_ranges(project.compat[name]))) for name in bounded}

    return {
        "Versions": {"git-tree-sha1": "0" * 40},
        "Deps": dict(project.deps),
        "Compat": bounds([*project.deps, "julia"]),
        "WeakDeps": dict(project.weakdeps),
        "WeakCompat": bounds(project.weakdeps),
    }
