"""`Resolver.ask` returns a `Question`, which says whether a problem resolves, and to what."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from typing import NamedTuple, Self

from backline.caching import cached_property
from backline.julia.bounds import VersionSet
from backline.julia.project import Bound
from backline.julia.registry.catalog import Catalog
from backline.julia.resolver.formula import Formula
from backline.julia.resolver.ladder import TRUE
from backline.julia.resolver.problem import Pin, Problem
from backline.julia.resolver.search import best_in_turn, first_possible
from backline.julia.resolver.universe import Reach, Universe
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
    """Keeps the formulas, which is mostly one for each Julia. For one thread at a time."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._universes: dict[Julia, Universe] = {}
        self._formulas: dict[Universe, list[Formula]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._formulas:
            for formula in self._formulas.popitem()[1]:
                formula.close()

    def close_larger_than(self, variables: int) -> None:
        """For a long run of unrelated questions. Formulas with siblings go at any size."""
        for formulas in self._formulas.values():
            for formula in [each for each in formulas if each.siblings or each.size > variables]:
                formulas.remove(formula)
                formula.close()

    @property
    def opened(self) -> set[str]:
        """Every package that any question has led to, whether or not it could be read."""
        return {uuid for universe in self._universes.values() for uuid in universe.opened}

    def universe(self, julia: Julia) -> Universe:
        if julia not in self._universes:
            self._universes[julia] = Universe(self.catalog, julia)
        return self._universes[julia]

    def ask(self, problem: Problem, *pins: Pin) -> "Question":
        universe = self.universe(problem.julia)
        reach = universe.reach(problem.direct, problem.siblings, [pin.uuid for pin in pins])
        formulas, needed = self._formulas.setdefault(universe, []), reach.installed_siblings
        formula = next((each for each in formulas if each.siblings.keys() >= needed), None)
        if formula is None:
            # With room for all of the siblings, it serves the line's other packages too.
            formulas.append(formula := Formula(universe, problem.siblings if needed else ()))
        return Question(formula, problem, pins, reach)


class Question:
    def __init__(
        self, formula: Formula, problem: Problem, pins: Sequence[Pin], reach: Reach
    ) -> None:
        self.formula = formula
        self.problem = problem
        self.pins = tuple(pins)
        self.reach = reach
        wanted = [*(pin.uuid for pin in pins), *problem.direct]
        self.roots = [uuid for uuid in dict.fromkeys(wanted) if uuid not in problem.siblings]
        self.presence = {root: formula.ladder(root)[0] for root in self.roots}
        self.context = [
            formula.sibling_at(uuid, problem.siblings[uuid].version)
            for uuid in sorted(reach.siblings)
        ]
        registered = reach.uuids.intersection(formula.siblings).difference(problem.siblings)
        self.context += map(formula.siblings.__getitem__, sorted(registered))
        self._limited: list[Bound | Pin] = [*problem.bounds, *pins]
        within, siblings = formula.within, problem.siblings
        self._limits = [
            self._on_sibling(each) if each.uuid in siblings else within(each.uuid, each.allowed)
            for each in self._limited
        ]

    @cached_property
    def limits(self) -> Mapping[Bound | Pin, int]:
        """The literal that enforces each bound and pin."""
        return dict(zip(self._limited, self._limits, strict=True))

    @cached_property
    def fault(self) -> str | None:
        """Why Pkg gives up before it tries to resolve, if it does."""
        if self.problem.refusal:
            return self.problem.refusal
        universe = self.formula.universe
        if unknown := universe.unknown(self.problem.mentioned).difference(self.problem.siblings):
            listed = (*self.problem.requirements, *self.problem.optional)
            file, name, uuid = next(each for each in listed if each.uuid in unknown)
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
        problem = replace(self.problem, bounds=tuple(bounds))
        return Question(self.formula, problem, self.pins, self.reach)

    def resolves(self) -> bool:
        return self.fault is None and self.formula.solve(self.assumptions())

    def solution(self) -> Solution | None:
        return self._newest() if self.resolves() else None

    def assumptions(self, *, caps: bool = True) -> list[int]:
        """Everything, or all but third parties' ceilings."""
        formula, limits = self.formula, self._limits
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
            rungs = formula.ladder(node.uuid).descending(node.everything)
            place, model = first_possible(formula, assumptions, rungs, model)
            index = len(rungs) - 1 - place
            assumptions.append(rungs[place])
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
        masks = {node.uuid: packages[node.uuid].mask(node.versions) for node in nodes}
        choices = [self.formula.ladder(uuid).descending(mask) for uuid, mask in masks.items()]
        places = best_in_turn(self.formula, assumptions, choices)
        return {
            node.uuid: Installed(node.name, node.versions[mask.bit_length() - 1 - place])
            for node, mask, place in zip(nodes, masks.values(), places, strict=True)
        }

    def _on_sibling(self, limit: Bound | Pin) -> int:
        return TRUE if limit.allowed.admits(self.problem.siblings[limit.uuid].version) else -TRUE
