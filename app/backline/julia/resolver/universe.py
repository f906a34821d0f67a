"""The packages that one Julia can install: its standard libraries, else the registries'."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from backline.julia.bounds import ANY
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.package import JULIA, Need, Needs, Package
from backline.julia.stdlibs import Julia, stdlib_names
from backline.julia.version import Version


@dataclass(frozen=True)
class Node:
    uuid: str
    name: str
    versions: tuple[Version, ...]
    needs: Needs
    package: Package | None
    """None for a standard library, or for a package that is registered nowhere."""
    strong: tuple[str, ...] = ()
    """What any of its versions installs."""
    unknown: tuple[str, ...] = ()
    """What any of its versions mentions, and neither Julia nor a registry has."""

    @property
    def everything(self) -> int:
        return (1 << len(self.versions)) - 1


class Reach(NamedTuple):
    uuids: frozenset[str]
    """All that can come to be installed, and the unknown UUIDs that these mention."""
    fault: str | None
    """Why Pkg gives up before it tries to resolve, whichever versions it would choose."""


class Universe:
    def __init__(self, catalog: Catalog, julia: Julia) -> None:
        self.catalog = catalog
        self.julia = julia
        self._nodes: dict[str, Node] = {}
        self.opened: set[str] = set()
        self._reaches: dict[tuple[frozenset[str], frozenset[str]], Reach] = {}

    def knows(self, uuid: str) -> bool:
        return uuid in self.julia.stdlibs or uuid in self.catalog

    def node(self, uuid: str) -> Node:
        if uuid not in self._nodes:
            self.opened.add(uuid)
            self._nodes[uuid] = self._load(uuid)
        return self._nodes[uuid]

    def likely_dependencies(self, node: Node) -> list[str]:
        """What the newest version that supports this Julia installs."""
        julia = self.julia.version
        unsupported = (n.versions for n in node.needs.get(JULIA, ()) if not n.allowed.admits(julia))
        newest = 1 << (node.everything & ~sum(unsupported)).bit_length() >> 1
        return [
            uuid
            for uuid in node.strong
            if any(need.versions & newest and not need.weak for need in node.needs[uuid])
        ]

    def reach(self, roots: Iterable[str], siblings: Collection[str]) -> Reach:
        """Follows strong dependencies of every version, as any of them may be chosen."""
        key = (frozenset(roots), frozenset(siblings))
        if key not in self._reaches:
            self._reaches[key] = self._reach(*key)
        return self._reaches[key]

    def _reach(self, roots: frozenset[str], siblings: frozenset[str]) -> Reach:
        queue = sorted(roots - siblings)
        seen, unknown, faults = {*queue, *siblings}, set(), []
        for uuid in queue:
            node = self.node(uuid)
            for dependency in node.strong:
                if dependency not in seen:
                    seen.add(dependency)
                    queue.append(dependency)
            for missing in node.unknown:
                if missing not in siblings:
                    unknown.add(missing)
                    faults.append(self._unknown_dependency(node, missing))
            if stray := self._stray_compat(node):
                faults.append(
                    f"The registry bounds {stray} for versions of {node.name} "
                    "that do not depend on it, which is an error on Julia 1.6."
                )
        return Reach(frozenset(seen | unknown), faults[0] if faults else None)

    def dependents_first(self, roots: Sequence[str], siblings: Collection[str]) -> dict[str, int]:
        """A rank for all that can be installed, lower for dependents, as far as cycles allow."""
        rank: dict[str, int] = {}
        seen = set(siblings)
        stack = [("", iter(reversed(roots)))]
        while stack:
            uuid = next((each for each in stack[-1][1] if each not in seen), None)
            if uuid is None:
                rank[stack.pop()[0]] = -len(rank)
            else:
                seen.add(uuid)
                stack.append((uuid, iter(self.node(uuid).strong)))
        return rank

    def _load(self, uuid: str) -> Node:
        needs: Needs
        if stdlib := self.julia.stdlibs.get(uuid):
            needs = {dependency: [Need(1, ANY)] for dependency in stdlib.deps}
            version = stdlib.version or self.julia.version
            return Node(uuid, stdlib.name, (version,), needs, None, stdlib.deps)
        package = self.catalog.package(uuid)
        if package is None:
            return Node(uuid, stdlib_names().get(uuid, uuid), (), {}, None)
        needs = package.needs if self.julia.has_weak_dependencies else package.strong_needs
        strong, unknown = [], []
        for dependency, each in needs.items():
            if dependency != JULIA:
                if not all(need.weak for need in each):
                    strong.append(dependency)
                if not self.knows(dependency):
                    unknown.append(dependency)
        return Node(uuid, package.name, package.versions, needs, package, (*strong,), (*unknown,))

    def _stray_compat(self, node: Node) -> str | None:
        return node.package.stray_compat if node.package and self.julia.label == "1.6" else None

    def _unknown_dependency(self, node: Node, missing: str) -> str:
        name = node.package.names[missing] if node.package else missing
        return (
            f"Some versions of {node.name} depend on {name} ({missing}), which is not in "
            f"{self.catalog.description}. Pkg refuses that whichever version it would choose."
        )
