"""Dependencies that no registry has. Their own bounds are unknown, so they cannot be resolved."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from backline.julia.project import Project
from backline.julia.registry.catalog import Catalog
from backline.julia.stdlibs import stdlib_names


class Unregistered(NamedTuple):
    file: str
    name: str
    uuid: str
    has_source: bool
    """`[sources]` tells Pkg where to get it."""

    def note(self, catalog: Catalog) -> str:
        lead = f"{self.file}: {self.name} is not in {catalog.description}"
        if self.has_source:
            return f"{lead} and comes from [sources]. The rest is judged without it."
        return (
            f"{lead}, so Pkg cannot install this package unless another registry has it. "
            "The rest is judged without it."
        )


def find_unregistered(
    projects: Iterable[Project], catalog: Catalog, local: Collection[str | None]
) -> list[Unregistered]:
    """`local` has the UUIDs of the packages that lie in the repository."""
    return [
        Unregistered(project.file, name, uuid, name in sources)
        for project in projects
        for sources in [{*project.source_urls, *project.source_paths}]
        for name, uuid in {**project.deps, **project.weakdeps}.items()
        if uuid not in catalog and uuid not in stdlib_names() and uuid not in local
    ]
