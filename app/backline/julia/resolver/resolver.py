"""`Resolver.ask` returns a `Question`, which says whether a problem resolves, and to what."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from heapq import heappop, heappush
from typing import NamedTuple, Self

from backline.julia.bounds import VersionSet
from backline.julia.project import Bound
from backline.julia.registry.catalog import Catalog
from backline.julia.resolver.formula import TRUE, Formula
from backline.julia.resolver.problem import Pin, Problem
from backline.julia.resolver.search import best_in_turn, first_possible
from backline.julia.resolver.universe import Universe
from backline.julia.stdlibs import Julia
from backline.julia.version import Version


class Installed(NamedTuple):
    name: str
    version: Version


Solution = Mapping[str, Installed]
"""By UUID, with the standard libraries and without the siblings."""

Leeway = Callable[[Bound], VersionSet | None]
"""The most that a bound may come to admit; None if it may not be edited."""


class Resolver:
    """Keeps a formula for each Julia, and each set of siblings that third parties install.

    For one thread at a time.
    """

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._universes: dict[Julia, Universe] = {}
        self._formulas: dict[tuple[Julia, frozenset[str]], Formula] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._formulas:
            self._formulas.popitem()[1].close()

    def close_larger_than(self, variables: int) -> None:
        """For a long run of unrelated questions. Formulas with siblings go at any size."""
        for key, formula in list(self._formulas.items()):
            if formula.siblings or formula.size > variables:
                self._formulas.pop(key).close()

    @property
    def opened(self) -> set[str]:
        """Every package that any question has led to, whether or not it could be read."""
        return {uuid for universe in self._universes.values() for uuid in universe.opened}

    def universe(self, julia: Julia) -> Universe:
        if julia not in self._universes:
            self._universes[julia] = Universe(self.catalog, julia)
        return self._universes[julia]

    def ask(self, problem: Problem, *pins: Pin) -> "Question":
        julia = problem.julia
        roots = [pin.uuid for pin in pins] + [each.uuid for each in problem.requirements]
        # Other siblings enter as assumptions, so a line's packages share a formula.
        siblings = self.universe(julia).reach(roots, problem.siblings).installed_siblings
        if (julia, siblings) not in self._formulas:
            self._formulas[julia, siblings] = Formula(self.universe(julia), siblings)
        return Question(self._formulas[julia, siblings], problem, pins)


class Question:
    def __init__(self, formula: Formula, problem: Problem, pins: Sequence[Pin]) -> None:
        self.formula = formula
        self.problem = problem
        self.pins = tuple(pins)
        direct = sorted(problem.requirements, key=lambda each: each.name)
        wanted = [pin.uuid for pin in pins] + [each.uuid for each in direct]
        self.roots = [uuid for uuid in dict.fromkeys(wanted) if uuid not in problem.siblings]
        self.presence = {root: formula.installed(root) for root in self.roots}
        self.reach = formula.universe.reach(self.roots, problem.siblings)
        self.context = [
            formula.sibling_at(uuid, problem.siblings[uuid].version)
            for uuid in sorted(self.reach.siblings)
        ]
        limits: list[Bound | Pin] = [*problem.bounds, *pins]
        self.limits = {each: self._limit(each) for each in limits}
        """The literal that enforces each bound and pin."""

    @cached_property
    def fault(self) -> str | None:
        """Why Pkg gives up before it tries to resolve, if it does."""
        if self.problem.refusal:
            return self.problem.refusal
        universe = self.formula.universe
        for file, name, uuid in (*self.problem.requirements, *self.problem.optional):
            if uuid not in self.problem.siblings and not universe.knows(uuid):
                where = universe.catalog.description
                return f"{file} depends on {name} ({uuid}), which is not in {where}."
        return self.reach.fault

    def editable(self, leeway: Leeway) -> Mapping[Bound, VersionSet]:
        """The bounds that may be widened. A sibling's version is fixed, so its bounds never are."""
        bounds = (b for b in self.problem.bounds if b.uuid not in self.problem.siblings)
        return {bound: widest for bound in bounds if (widest := leeway(bound))}

    def loosened(self, leeway: Leeway) -> "Question":
        widest = self.editable(leeway)
        bounds = (b._replace(allowed=widest.get(b, b.allowed)) for b in self.problem.bounds)
        return Question(self.formula, replace(self.problem, bounds=tuple(bounds)), self.pins)

    def resolves(self) -> bool:
        return self.fault is None and self.formula.solve(self.assumptions())

    def solution(self) -> Solution | None:
        return self._newest() if self.resolves() else None

    def assumptions(self, *, caps: bool = True) -> list[int]:
        """Everything, or all but third parties' ceilings."""
        formula, limits = self.formula, self.limits.values()
        third_parties = [formula.all_edges, formula.all_caps] if caps else [formula.all_edges]
        return list(
            dict.fromkeys((*third_parties, *self.context, *self.presence.values(), *limits))
        )

    def _newest(self) -> Solution:
        """Call straight after a successful solve. Picks the newest direct dependencies, then the
        rest.

        Dependents choose before their dependencies, or a new leaf would push its users back to very
        old versions that had no bounds. Nothing is installed unless a chosen version needs it.
        """
        formula, assumptions = self.formula, self.assumptions()
        rank = formula.universe.dependents_first(self.roots, self.problem.siblings)
        queue = sorted((False, rank[uuid], uuid) for uuid in self.roots)
        seen, solution = {*self.roots, *self.problem.siblings}, {}
        model = formula.model()
        while queue:
            node = formula.universe.node(heappop(queue)[2])
            rungs = formula.rungs(node.uuid)
            place, model = first_possible(formula, assumptions, rungs[::-1], model)
            index = len(rungs) - 1 - place
            assumptions.append(rungs[index])
            solution[node.uuid] = Installed(node.name, node.versions[index])
            for uuid in node.installed_by(1 << index):
                if uuid not in seen:
                    seen.add(uuid)
                    heappush(queue, (True, rank[uuid], uuid))
        return solution

    def newest(self, uuid: str, within: VersionSet) -> Version | None:
        """Of one of the roots, which the question holds `within` this. None if it fails."""
        versions, assumptions = self.formula.universe.node(uuid).versions, self.assumptions()
        top = within.mask(versions).bit_length() - 1
        if top >= 0 and self.formula.solve([*assumptions, self.formula.at_least(uuid, top)]):
            return versions[top]
        if not self.formula.solve(assumptions):
            return None
        return self.newest_of({uuid: within}, assumptions)[uuid].version

    def newest_of(self, packages: Mapping[str, VersionSet], assumptions: Sequence[int]) -> Solution:
        """The newest of each in turn. The assumptions must install each within its given set."""
        nodes = [self.formula.universe.node(uuid) for uuid in packages]
        ends = [packages[node.uuid].mask(node.versions).bit_length() for node in nodes]
        choices = [
            self.formula.rungs(n.uuid)[:end][::-1] for n, end in zip(nodes, ends, strict=True)
        ]
        places = best_in_turn(self.formula, assumptions, choices)
        return {
            node.uuid: Installed(node.name, node.versions[end - 1 - place])
            for node, end, place in zip(nodes, ends, places, strict=True)
        }

    def _limit(self, limit: Bound | Pin) -> int:
        if sibling := self.problem.siblings.get(limit.uuid):
            return TRUE if limit.allowed.admits(sibling.version) else -TRUE
        return self.formula.within(limit.uuid, limit.allowed)
