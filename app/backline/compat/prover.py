"""Putting one line's questions to the resolver, across the Julia versions that it claims."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from backline.compat import wording
from backline.compat.edits import full_leeway, plan_edits, routine_leeway, with_edits
from backline.compat.findings import Edit, Finding, Kind, State, Want
from backline.julia.bounds import VersionSet
from backline.julia.resolver.explain import explain
from backline.julia.resolver.holdups import Holdup, find_holdups
from backline.julia.resolver.problem import Pin, Problem, Requirement, pose
from backline.julia.resolver.proof import Proof
from backline.julia.resolver.repair import Repair, find_repair
from backline.julia.resolver.resolver import Question, Resolver
from backline.julia.stdlibs import Julia, find_julia, known_julias
from backline.julia.version import Version, dotted
from backline.julia.workspace import Workspace


@dataclass(frozen=True)
class Remedy:
    """Either edits, proved on `julias`, or what stands in their way."""

    julias: tuple[Julia, ...]
    proof: Proof
    wants: tuple[Want, ...] = ()
    edits: tuple[Edit, ...] = ()
    installs: tuple[Want, ...] = ()
    holdups: tuple[Holdup, ...] = ()
    blockers: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def obstacles(self) -> list[str]:
        return wording.obstacles(self.holdups, self.blockers, bool(self.edits))

    def as_finding(
        self, kind: Kind, state: State, summary: str, notes: Sequence[str] = ()
    ) -> Finding:
        return Finding(
            kind,
            state,
            summary,
            julias=tuple(julia.label for julia in self.julias),
            edits=self.edits,
            wants=self.wants,
            blockers=self.blockers,
            holdups=self.holdups,
            proof=self.proof,
            notes=(*self.notes, *self.obstacles(), *notes),
            installs=tuple((each.name, str(each.version)) for each in self.installs),
        )


def claimed_julias(claim: VersionSet, only: Julia | None = None) -> list[Julia]:
    """One patch of each claimed minor version: the newest known if claimed, else the lowest."""
    found = []
    for julia in [only] if only else known_julias():
        patches = claim.intersection(VersionSet.prefixed(julia.version.line))
        if claim.admits(julia.version):
            found.append(julia)
        elif not patches.is_empty and (only is None or only in known_julias()):
            found.append(find_julia(dotted(patches.floor)))
    return found


class Prover:
    def __init__(self, resolver: Resolver, workspace: Workspace, only: Julia | None = None) -> None:
        self.resolver = resolver
        self.workspace = workspace
        self.problems: dict[Julia, Problem] = {
            julia: pose(workspace.packages_on(julia), julia)
            for julia in claimed_julias(workspace.primary.julia, only)
        }

    @cached_property
    def working(self) -> list[Julia]:
        """The claimed Julias on which the line resolves as it stands."""
        return self.resolving(self.problems)

    def ask(self, julia: Julia, *pins: Pin, edits: Iterable[Edit] = ()) -> Question:
        problem = self.problems[julia]
        return self.resolver.ask(with_edits(problem, edits) if edits else problem, *pins)

    def resolving(
        self, julias: Iterable[Julia], *pins: Pin, edits: Sequence[Edit] = ()
    ) -> list[Julia]:
        return [julia for julia in julias if self.ask(julia, *pins, edits=edits).resolves()]

    def can_install(self, pin: Pin, julias: Sequence[Julia]) -> bool:
        return any(self.ask(julia, pin).resolves() for julia in reversed(julias))

    def newest_reachable(self, pin: Pin, julias: Sequence[Julia]) -> Version | None:
        """The newest version within the pin that some edit of ours lets in."""
        for julia in reversed(julias):
            loosened = self.ask(julia, pin).loosened(full_leeway)
            if loosened.resolves():
                newest = loosened.newest_of({pin.uuid: pin.allowed}, loosened.assumptions())
                return newest[pin.uuid].version
        return None

    def closure(self) -> frozenset[str]:
        """Every package whose registry entry any of these answers can depend on."""
        found = {*self.workspace.siblings, *self.workspace.dependencies}
        for julia, problem in self.problems.items():
            universe = self.resolver.universe(julia)
            found |= universe.reach(self.workspace.dependencies, problem.siblings).uuids
        return frozenset(found)

    def remedy(self, julias: Sequence[Julia], *pins: Pin) -> Remedy:
        """For pins that fail on all of `julias`: the fewest edits that work on any, or blockers."""
        questions = [self.ask(julia, *pins) for julia in reversed(julias)]
        if repair := _smallest_repair(questions):
            return self._repaired(repair, julias)
        return _obstructed(questions, julias)

    def remedy_for_tests(
        self, julias: Sequence[Julia], pin: Pin, edits: Sequence[Edit]
    ) -> Remedy | None:
        """What more it takes for the tests to run with the pin; None if nothing, or no telling."""
        questions = []
        for julia in reversed(julias):
            problem = self._with_tests(julia)
            if problem is None:
                return None
            question = self.resolver.ask(with_edits(problem, edits), pin)
            if question.resolves():
                return None
            # Tests that cannot be installed even today are not this version's doing.
            if self.resolver.ask(problem).resolves():
                questions.append(question)
        if not questions:
            return None
        if repair := _smallest_repair(questions):
            wants = _chosen(repair, (bound.uuid for bound in repair.widened))
            edits = plan_edits(self.workspace, wants)
            return Remedy(tuple(julias), explain(repair.question), wants, edits)
        return _obstructed(questions, julias)

    def _with_tests(self, julia: Julia) -> Problem | None:
        problem, universe = self.problems[julia], self.resolver.universe(julia)
        requirements, bounds = [], []
        for package in self.workspace.packages_on(julia):
            for project, name in self.workspace.test_dependencies(package):
                uuid = project.uuid_of(name) or ""
                if uuid in universe.catalog and uuid not in {*problem.siblings, *julia.stdlibs}:
                    requirements.append(Requirement(project.file, name, uuid))
                    bounds += [b for b in [project.bound(name)] if b and b not in problem.bounds]
        if not requirements:
            return None
        return replace(
            problem,
            requirements=(*problem.requirements, *requirements),
            bounds=(*problem.bounds, *dict.fromkeys(bounds)),
        )

    def _repaired(self, repair: Repair, julias: Sequence[Julia]) -> Remedy:
        question = repair.question
        wants = _chosen(repair, (bound.uuid for bound in repair.widened))
        edits = plan_edits(self.workspace, wants)
        # The proof is of the edits as they will be written, not of the search that found them.
        proved = self.resolving(julias, *question.pins, edits=edits)
        assert question.problem.julia in proved
        installs = _chosen(repair, repair.solution)
        return Remedy(tuple(proved), explain(question), wants, edits, installs)


def _smallest_repair(questions: Sequence[Question]) -> Repair | None:
    return find_repair(questions, routine_leeway) or find_repair(questions, full_leeway)


def _chosen(repair: Repair, uuids: Iterable[str]) -> tuple[Want, ...]:
    return tuple(Want(uuid, *repair.solution[uuid]) for uuid in dict.fromkeys(uuids))


def _obstructed(questions: Sequence[Question], julias: Sequence[Julia]) -> Remedy:
    """The fewest third parties whose releases would help, on whichever Julia that is."""
    question, holdups = find_holdups(questions, full_leeway)
    blockers = tuple(dict.fromkeys(holdup.name for holdup in holdups)) or _lacking(question)
    return Remedy(tuple(julias), explain(question), holdups=holdups, blockers=blockers)


def _lacking(question: Question) -> tuple[str, ...]:
    """When no raised ceiling would help: the package that lacks a version that is wanted."""
    clash = explain(question.loosened(full_leeway), caps=False).clash
    not_third_parties = {
        *(sibling.name for sibling in question.problem.siblings.values()),
        *(stdlib.name for stdlib in question.problem.julia.stdlibs.values()),
    }
    is_our_floor = any(
        bound.uuid == pin.uuid and pin.allowed.ceiling <= bound.allowed.floor
        for bound in question.problem.bounds
        for pin in question.pins
    )
    return (clash,) if clash and clash not in not_third_parties and not is_our_floor else ()
