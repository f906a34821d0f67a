"""The registry as clauses, in one incremental SAT solver.

Each package has a `Ladder` of variables. A range of versions is then two literals, and a registry
row is a clause or two however many versions it covers. Our own bounds and pins are assumptions, so
one formula answers many questions.

Packages are loaded lazily, because most of a closure is needed only by very old versions. A package
is assumed absent until that assumption shows up in an unsatisfiable core. The answer is the same as
with the whole closure.
"""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from pysat.solvers import Minisat22

from backline.errors import InputError
from backline.julia.bounds import VersionSet
from backline.julia.registry.package import JULIA
from backline.julia.resolver.ladder import TRUE, Ladder
from backline.julia.resolver.universe import Node, Universe, runs
from backline.julia.version import Version

MAX_CONFLICTS = 200_000
"""For one question. Real ones take a few dozen at most; this many take some seconds."""

_CONFLICTS_PER_TURN = 2_000
"""The solver holds the GIL, so it runs in slices to let webhooks and heartbeats through."""

_REMEMBERED = 32
"""How many recent answers of each kind are kept."""


class Edge(NamedTuple):
    """All that the versions of one package ask of another, or of Julia."""

    package: str
    dependency: str


class Formula:
    def __init__(self, universe: Universe, siblings: Iterable[str]) -> None:
        self.universe = universe
        # Questions are many and easy, and the stronger solvers spend more on each.
        self._solver = Minisat22(bootstrap_with=[[TRUE]])
        self._clauses: list[list[int]] = []
        self._variables = count(TRUE + 1)
        self.all_edges, self.all_caps = self._new_variable(), self._new_variable()
        self.old_series_capped = self._new_variable()
        """Assumed, this lets a package lose its ceilings only in its newest series."""
        self.siblings = {uuid: self._new_variable() for uuid in sorted(siblings)}
        """Packages that a question may supply itself. One that does not assumes this literal,
        which makes third parties install the package from the registry."""
        self.core: frozenset[int] = frozenset()
        """After a failed `solve`: assumptions that cannot hold together."""
        self._held = deque[frozenset[int]](maxlen=_REMEMBERED)
        self._cores = deque[frozenset[int]](maxlen=_REMEMBERED)
        self._model_wanted_of: Sequence[int] | None = None
        """The last question, if it was answered from memory and so left no model."""
        self._edges: dict[tuple[str, str], int] = {}
        self._caps: dict[str, int] = {}
        self._ladders: dict[str, Ladder] = {}
        self._absent: dict[str, int] = {}
        """For each package that is wanted but not loaded, the literal that keeps it out."""
        self._within: dict[str, dict[VersionSet, int]] = defaultdict(dict)
        self._dependents: dict[str, list[Node]] = defaultdict(list)
        self._sibling_versions: dict[str, dict[Version, int]] = defaultdict(dict)

    def close(self) -> None:
        self._solver.delete()

    @property
    def size(self) -> int:
        """In variables."""
        return int(self._solver.nof_vars())

    def solve(self, assumptions: Sequence[int]) -> bool:
        """Callers often ask less than has just held, or more than has just failed."""
        assumed = frozenset((TRUE, *assumptions))
        if any(map(assumed.issubset, self._held)):
            self._model_wanted_of = tuple(assumptions)
            return True
        if known := next(filter(assumed.issuperset, self._cores), None):
            self.core = known
            return False
        if answer := self._search(assumptions):
            self._held.appendleft(assumed)
        else:
            self._cores.appendleft(self.core)
        return answer

    def model(self) -> Sequence[int]:
        """After a successful `solve`. A variable that is made later is not in it."""
        if self._model_wanted_of is not None:
            self._search(self._model_wanted_of)
        model: list[int] = self._solver.get_model()
        return model

    def ladder(self, uuid: str) -> Ladder:
        if uuid not in self._ladders:
            self._load(uuid)
        return self._ladders[uuid]

    def at_least(self, uuid: str, index: int) -> int:
        return self.ladder(uuid)[index]

    def within(self, uuid: str, allowed: VersionSet) -> int:
        """A literal that keeps a package inside `allowed`, if it is installed."""
        known = self._within[uuid]
        if (literal := known.get(allowed)) is None:
            literal = known[allowed] = self._new_variable()
            if uuid in self._ladders:
                self._add_limit(self.universe.node(uuid), allowed, literal)
        return literal

    def edge(self, package: str, dependency: str) -> int:
        """A literal that enforces this edge."""
        if (package, dependency) not in self._edges:
            self._edges[package, dependency] = self._member_of(self.all_edges)
        return self._edges[package, dependency]

    def cap(self, uuid: str) -> int:
        """Without this literal, a package's bounds keep their floors and lose their ceilings."""
        if uuid not in self._caps:
            self._caps[uuid] = self._member_of(self.all_caps)
        return self._caps[uuid]

    def sibling_at(self, uuid: str, version: Version) -> int:
        """A literal that holds third parties to this version of a package of ours."""
        known = self._sibling_versions[uuid]
        if version not in known:
            known[version] = self._new_variable()
            for dependent in self._dependents[uuid]:
                self._add_constant_edge(dependent, uuid, version, known[version])
        return known[version]

    def _search(self, assumptions: Sequence[int]) -> bool:
        self._model_wanted_of, conflicts = None, 0
        while conflicts < MAX_CONFLICTS:
            answer = self._solve_loaded(assumptions)
            if answer is None:
                conflicts += _CONFLICTS_PER_TURN
            elif answer or not self._load_missed():
                return answer
        raise InputError("resolver", f"gave up at its limit of {MAX_CONFLICTS:,} conflicts")

    def _solve_loaded(self, assumptions: Sequence[int]) -> bool | None:
        """None if the solver's turn ended first."""
        if self._clauses:
            self._solver.append_formula(self._clauses)
            self._clauses.clear()
        self._solver.conf_budget(_CONFLICTS_PER_TURN)
        answer: bool | None = self._solver.solve_limited([*assumptions, *self._absent.values()])
        return answer

    def _load_missed(self) -> bool:
        """After a failure: load the packages whose absence it rests on, if there are any."""
        self.core = frozenset(self._solver.get_core() or ())
        missed = [uuid for uuid, literal in self._absent.items() if literal in self.core]
        for uuid in missed:
            self._load(uuid)
        return bool(missed)

    def _new_variable(self) -> int:
        return next(self._variables)

    def _member_of(self, group: int) -> int:
        literal = self._new_variable()
        self._clauses.append([-group, literal])
        return literal

    def _load(self, root: str) -> None:
        """Add a package, and with it those that it will most likely install."""
        # All are read before any is added, so that a broken entry leaves the formula whole.
        nodes = {root: self.universe.node(root)}
        queue = [root]
        for uuid in queue:
            for likely in nodes[uuid].likely:
                if not (likely in nodes or likely in self._ladders or likely in self.siblings):
                    nodes[likely] = self.universe.node(likely)
                    queue.append(likely)
        for node in nodes.values():
            self._add_ladder(node)
            for dependent in self._dependents[node.uuid]:
                self._add_edge(dependent, node)
        for node in nodes.values():
            for uuid in node.needs:
                self._connect(node, uuid)

    def _add_ladder(self, node: Node) -> None:
        rungs = Ladder(len(node.versions), self._variables, self._clauses)
        self._ladders[node.uuid] = rungs
        if absent := self._absent.pop(node.uuid, None):
            self._clauses.append([-absent])
        for allowed, literal in self._within.get(node.uuid, {}).items():
            self._add_limit(node, allowed, literal)
        if node.versions and (newest := bisect_left(node.versions, node.versions[-1].series)):
            cap = self.cap(node.uuid)
            self._clauses.append([-self.old_series_capped, cap, -rungs[0], rungs[newest]])

    def _add_limit(self, node: Node, allowed: VersionSet, literal: int) -> None:
        excluded = node.everything & ~allowed.mask(node.versions)
        self._clauses += [[-literal, *run] for run in self._outside(node, excluded)]

    def _connect(self, node: Node, uuid: str) -> None:
        if uuid == JULIA:
            self._add_constant_edge(node, JULIA, self.universe.julia.version, TRUE)
            return
        self._dependents[uuid].append(node)
        if uuid in self._sibling_versions:
            for version, literal in self._sibling_versions[uuid].items():
                self._add_constant_edge(node, uuid, version, literal)
        if uuid in self._ladders:
            self._add_edge(node, self.universe.node(uuid))
        else:
            self._add_absent_edge(node, uuid)

    def _registry_edge(self, package: str, dependency: str) -> int:
        """A literal that holds if the edge is enforced and leads to a registered version."""
        edge = self.edge(package, dependency)
        if dependency not in self.siblings:
            return edge
        both = self._new_variable()
        self._clauses.append([-edge, -self.siblings[dependency], both])
        return both

    def _add_absent_edge(self, node: Node, uuid: str) -> None:
        """Until it is loaded, rule out the versions that would install it."""
        if needing := sum(need.versions for need in node.needs[uuid] if not need.weak):
            if uuid not in self._absent:
                self._absent[uuid] = self._new_variable()
            guard = (-self._registry_edge(node.uuid, uuid), -self._absent[uuid])
            self._clauses += [[*guard, *run] for run in self._outside(node, needing)]

    def _add_edge(self, node: Node, target: Node) -> None:
        rules, off = node.rules_for(target), -self._registry_edge(node.uuid, target.uuid)
        ours, theirs = self._ladders[node.uuid], self._ladders[target.uuid]
        clauses = self._clauses
        for start, end, floor in rules.floors:
            clauses.append([off, -ours[start], ours[end], theirs[floor]])
        for start, end, floor in rules.weak_floors:
            clauses.append([off, -ours[start], ours[end], -theirs[0], theirs[floor]])
        uncapped = -self.cap(node.uuid) if rules.ceilings else TRUE
        for start, end, low, high in rules.ceilings:
            clauses.append([off, uncapped, -ours[start], ours[end], -theirs[low], theirs[high]])

    def _add_constant_edge(self, node: Node, uuid: str, version: Version, condition: int) -> None:
        for need in node.needs[uuid]:
            if not need.allowed.admits(version):
                cap = self.cap(node.uuid) if version.triple > need.allowed.floor else TRUE
                guard = (-self.edge(node.uuid, uuid), -condition, -cap)
                self._clauses += [[*guard, *run] for run in self._outside(node, need.versions)]

    def _outside(self, node: Node, versions: int) -> Iterable[tuple[int, int]]:
        """For each run of the mask, two literals of which one holds outside it."""
        rungs = self._ladders[node.uuid]
        return [(-rungs[start], rungs[end]) for start, end in runs(versions)]
