"""A question for the resolver: these projects, on this Julia."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import NamedTuple

from backline.caching import cached_property
from backline.julia.bounds import VersionSet
from backline.julia.project import Bound, Project
from backline.julia.stdlibs import Julia
from backline.julia.version import Version


class Requirement(NamedTuple):
    """A project file of ours has this package in `[deps]`."""

    file: str
    name: str
    uuid: str


class Pin(NamedTuple):
    """The package must be installed, within `allowed`."""

    name: str
    uuid: str
    allowed: VersionSet

    @classmethod
    def exactly(cls, name: str, uuid: str, version: Version) -> "Pin":
        return cls(name, uuid, VersionSet.prefixed(version.triple))


class Sibling(NamedTuple):
    name: str
    version: Version


@dataclass(frozen=True)
class Problem:
    julia: Julia
    siblings: Mapping[str, Sibling]
    """By UUID: local packages, which are never taken from a registry."""
    requirements: tuple[Requirement, ...]
    bounds: tuple[Bound, ...]
    """Each binds its package only if that is installed."""
    optional: tuple[Requirement, ...] = ()
    """Weak dependencies."""
    refusal: str | None = None
    """Why Pkg rejects one of the project files before it resolves anything."""

    @cached_property
    def direct(self) -> list[str]:
        """The UUIDs of the requirements, by name."""
        return [each.uuid for each in sorted(self.requirements, key=attrgetter("name"))]

    @cached_property
    def mentioned(self) -> frozenset[str]:
        """The UUIDs of the requirements and the weak dependencies."""
        return frozenset([each.uuid for each in (*self.requirements, *self.optional)])

    def without(self, uuids: Collection[str]) -> "Problem":
        if self.mentioned.isdisjoint(uuids):
            return self
        return replace(
            self,
            requirements=tuple(each for each in self.requirements if each.uuid not in uuids),
            bounds=tuple(each for each in self.bounds if each.uuid not in uuids),
            optional=tuple(each for each in self.optional if each.uuid not in uuids),
        )


def pose(projects: Collection[Project], julia: Julia) -> Problem:
    """Install these projects together. `[extras]` play no part."""
    siblings, bounds = {}, []
    requirements: list[Requirement] = []
    optional: list[Requirement] = []
    for project in projects:
        if project.name and project.uuid:
            siblings[project.uuid] = Sibling(project.name, project.version or Version(0))
        weak = project.weakdeps if julia.has_weak_dependencies else {}
        for name, uuid in {**project.deps, **weak}.items():
            (optional if name in weak else requirements).append(
                Requirement(project.file, name, uuid)
            )
            if (bound := project.bound(name)) and not julia.ignores_bounds_on(uuid):
                bounds.append(bound)
    refusal = unmet_julia_bound(projects, julia) if julia.enforces_own_julia_bound else None
    return Problem(julia, siblings, tuple(requirements), tuple(bounds), tuple(optional), refusal)


def unmet_julia_bound(projects: Iterable[Project], julia: Julia) -> str | None:
    for project in projects:
        if not project.julia.admits(julia.version):
            entry = f'julia = "{project.compat["julia"]}"'
            return f"{project.file} has {entry}, which does not admit Julia {julia.version}."
    return None


def unreadable_weak_bound(projects: Iterable[Project], julia: Julia) -> str | None:
    """Before `[weakdeps]`, Pkg rejects a checkout that bounds a name which is only listed there."""
    for project in projects:
        weak_only = project.weakdeps.keys() - project.deps.keys() - project.extras.keys()
        if not julia.has_weak_dependencies and (names := weak_only & project.compat.keys()):
            return (
                f"{project.file} bounds {min(names)}, which is only in [weakdeps]. "
                f"Julia {julia.label} refuses that unless it is in [extras] too."
            )
    return None
