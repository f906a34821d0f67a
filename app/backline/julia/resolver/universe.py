"""The packages that one Julia can install: its standard libraries, else the registries'."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from backline.caching import cached_property
from backline.julia.bounds import ANY
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.package import JULIA, Need, Needs, Package
from backline.julia.stdlibs import Julia, stdlib_names
from backline.julia.version import Version

Run = tuple[int, int]
"""A stretch of candidates: the first place, and the one after the last."""


class Rules(NamedTuple):
    """What one package's versions require of a dependency, as indexes into their candidates.

    Each tuple begins with the run of the package's own versions that it applies to.
    """

    floors: Sequence[tuple[int, ...]]
    """The dependency is installed, at this place or above."""
    weak_floors: Sequence[tuple[int, ...]]
    """The same, if it is installed at all."""
    ceilings: Sequence[tuple[int, ...]]
    """The dependency stays out of this run, which lies above its floor."""


def rules_of(needs: Iterable[Need], candidates: Sequence[Version]) -> Rules:
    """Rows mostly differ in only their floor or only their ceiling, so those are kept apart."""
    floors, weak_floors, ceilings = (defaultdict[tuple[int, ...], int](int) for _ in range(3))
    everything = (1 << len(candidates)) - 1
    for need in needs:
        lowest = bisect_left(candidates, need.allowed.floor)
        if lowest or not need.weak:
            (weak_floors if need.weak else floors)[(lowest,)] |= need.versions
        for run in runs(everything >> lowest << lowest & ~need.allowed.mask(candidates)):
            ceilings[run] |= need.versions
    return Rules(_by_run(floors), _by_run(weak_floors), _by_run(ceilings))


@lru_cache(maxsize=16384)
def runs(mask: int) -> Sequence[Run]:
    """Each stretch of set bits."""
    found = []
    while mask:
        lowest = mask & -mask
        carried = mask + lowest
        found.append((lowest.bit_length() - 1, (carried & -carried).bit_length() - 1))
        mask &= carried
    return tuple(found)


def _by_run(masks: Mapping[tuple[int, ...], int]) -> Sequence[tuple[int, ...]]:
    return tuple([run + demand for demand, mask in masks.items() for run in runs(mask)])


@dataclass(frozen=True)
class _Derived:
    """What has been worked out from a package's needs. Julias that read those alike share it."""

    rules: dict[tuple[str, Julia | None], Rules] = field(default_factory=dict)
    installed_by: dict[int, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Node:
    """A package as one Julia sees it."""

    julia: Julia
    uuid: str
    name: str
    versions: tuple[Version, ...]
    needs: Needs
    package: Package | None = None
    """None for a standard library, or for a package that is registered nowhere."""
    unknown: tuple[str, ...] = ()
    """What any of its versions mentions, and neither Julia nor a registry has."""
    derived: _Derived = field(default_factory=_Derived)

    @cached_property
    def everything(self) -> int:
        return (1 << len(self.versions)) - 1

    @cached_property
    def strong(self) -> tuple[str, ...]:
        """What any of its versions installs."""
        return self.installed_by(self.everything)

    @cached_property
    def likely(self) -> tuple[str, ...]:
        """What its newest version that supports this Julia installs."""
        julias = self.needs.get(JULIA, ())
        unsupported = sum(n.versions for n in julias if not n.allowed.admits(self.julia.version))
        return self.installed_by(1 << (self.everything & ~unsupported).bit_length() >> 1)

    @cached_property
    def stray_compat(self) -> str | None:
        """A bound on a package that is not a dependency. It is an error only on Julia 1.6."""
        return self.package.stray_compat if self.package and self.julia.label == "1.6" else None

    def binding(self, uuid: str) -> Sequence[Need]:
        """Its needs of one dependency, without the bounds that this Julia ignores."""
        if self.julia.ignores_bounds_on(uuid):
            return [need._replace(allowed=ANY) for need in self.needs[uuid]]
        return self.needs[uuid]

    def rules_for(self, target: "Node") -> Rules:
        # A standard library's version differs from one Julia to the next.
        known, key = self.derived.rules, (target.uuid, None if target.package else self.julia)
        if key not in known:
            known[key] = rules_of(self.binding(target.uuid), target.versions)
        return known[key]

    def installed_by(self, versions: int) -> tuple[str, ...]:
        known = self.derived.installed_by
        if versions not in known:
            known[versions] = tuple(
                uuid
                for uuid, needs in self.needs.items()
                if uuid != JULIA and any(n.versions & versions and not n.weak for n in needs)
            )
        return known[versions]


class Reach(NamedTuple):
    uuids: frozenset[str]
    """All that can come to be installed, and the unknown UUIDs that these mention."""
    fault: str | None
    """Why Pkg gives up before it tries to resolve, whichever versions it would choose."""
    siblings: frozenset[str]
    """The siblings that any of these depends on, weakly or not."""
    installed_siblings: frozenset[str]
    """Those that any depends on strongly."""

    def joined(self, other: "Reach") -> "Reach":
        return Reach(
            self.uuids | other.uuids,
            self.fault or other.fault,
            self.siblings | other.siblings,
            self.installed_siblings | other.installed_siblings,
        )


_NODES = WeakKeyDictionary[Catalog, dict[Julia, dict[str, Node]]]()
"""Nodes never change, so all who read one catalog share them, for as long as it lives."""
_DERIVED = WeakKeyDictionary[Catalog, dict[tuple[str, bool], _Derived]]()


class Universe:
    def __init__(self, catalog: Catalog, julia: Julia) -> None:
        self.catalog = catalog
        self.julia = julia
        self.opened: set[str] = set()
        self._nodes = _NODES.setdefault(catalog, {}).setdefault(julia, {})
        self._derived = _DERIVED.setdefault(catalog, {})
        self._reaches: dict[tuple[frozenset[str], frozenset[str]], Reach] = {}
        self._strong: dict[str, tuple[str, ...]] = {}
        self._faulty: set[str] = set()
        self._mentioning: dict[str, list[str]] = defaultdict(list)

    def unknown(self, uuids: Iterable[str]) -> frozenset[str]:
        """Those that neither this Julia nor a registry has."""
        return self.catalog.lacking(frozenset(uuids).difference(self.julia.stdlibs))

    def node(self, uuid: str) -> Node:
        self.opened.add(uuid)
        return self._nodes.get(uuid) or self._nodes.setdefault(uuid, self._load(uuid))

    def reach(
        self, roots: Collection[str], siblings: Collection[str], more: Collection[str] = ()
    ) -> Reach:
        """Follows strong dependencies of every version, as any of them may be chosen.

        `more` are further roots. They vary from question to question, so each is walked by itself.
        """
        found = self._remembered(roots, siblings)
        for uuid in more:
            if uuid not in found.uuids:
                found = found.joined(self._remembered([uuid], siblings))
        # Of several faults, the nearest to any root is named.
        return self._remembered([*roots, *more], siblings) if found.fault else found

    def _remembered(self, roots: Iterable[str], siblings: Collection[str]) -> Reach:
        key = (frozenset(roots).difference(siblings), frozenset(siblings))
        if key not in self._reaches:
            self._reaches[key] = self._reach(*key)
        return self._reaches[key]

    def _reach(self, roots: frozenset[str], siblings: frozenset[str]) -> Reach:
        # A plan asks this thousands of times, so the loop does only set operations.
        seen, frontier, faulty = set[str](), roots, list[Node]()
        installed = set[str]()
        while frontier:
            seen |= frontier
            for uuid in sorted(frontier.difference(self._strong)):
                self._index(self.node(uuid))
            faulty += map(self.node, sorted(frontier & self._faulty))
            strong = frozenset[str]().union(*map(self._strong.__getitem__, frontier))
            installed |= strong & siblings
            frontier = strong - seen - siblings
        faults = (fault for node in faulty for fault in self._faults(node, siblings))
        uuids = siblings.union(seen, *(node.unknown for node in faulty))
        mentioned = frozenset(s for s in siblings if not seen.isdisjoint(self._mentioning[s]))
        return Reach(uuids, next(faults, None), mentioned, frozenset(installed))

    def _index(self, node: Node) -> None:
        self._strong[node.uuid] = node.strong
        if node.unknown or node.stray_compat:
            self._faulty.add(node.uuid)
        for uuid in node.needs:
            self._mentioning[uuid].append(node.uuid)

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
        julia = self.julia
        needs: Needs
        if stdlib := julia.stdlibs.get(uuid):
            needs = {dependency: [Need(1, ANY)] for dependency in stdlib.deps}
            return Node(julia, uuid, stdlib.name, (stdlib.version or julia.version,), needs)
        package = self.catalog.package(uuid)
        if package is None:
            return Node(julia, uuid, stdlib_names().get(uuid, uuid), (), {})
        needs = package.needs if julia.has_weak_dependencies else package.strong_needs
        unknown = tuple(filter(self.unknown(needs.keys() - {JULIA}).__contains__, needs))
        derived = self._derived.setdefault((uuid, julia.has_weak_dependencies), _Derived())
        return Node(julia, uuid, package.name, package.versions, needs, package, unknown, derived)

    def _faults(self, node: Node, siblings: Collection[str]) -> Iterator[str]:
        for missing in node.unknown:
            if node.package and missing not in siblings:
                yield (
                    f"Some versions of {node.name} depend on {node.package.names[missing]} "
                    f"({missing}), which is not in {self.catalog.description}. "
                    "Pkg refuses that whichever version it would choose."
                )
        if node.stray_compat:
            yield (
                f"The registry bounds {node.stray_compat} for versions of {node.name} "
                "that do not depend on it, which is an error on Julia 1.6."
            )
