"""Putting one package's questions to the resolver, across the Julia versions that it claims."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from backline.julia.bounds import VersionSet
from backline.julia.project import Bound, Project
from backline.julia.resolver.blockers import BlockingBound, find_blocking_bounds
from backline.julia.resolver.explain import explain
from backline.julia.resolver.problem import (
    Pin,
    Problem,
    Requirement,
    pose,
    unmet_julia_bound,
    unreadable_weak_bound,
)
from backline.julia.resolver.proof import Proof
from backline.julia.resolver.repair import Repair, find_repair
from backline.julia.resolver.resolver import Question, Resolver
from backline.julia.stdlibs import Julia, claimed_julias
from backline.julia.unregistered import find_unregistered
from backline.julia.version import Version, dotted
from backline.julia.workspace import Workspace
from backline.planning.compat import wording
from backline.planning.compat.edits import full_leeway, plan_edits, routine_leeway, with_edits
from backline.planning.compat.findings import Edit, Finding, Kind, State, Verdicts, Want


@dataclass(frozen=True)
class Remedy:
    """Either edits, proved on `julias`, or what stands in their way."""

    julias: tuple[Julia, ...]
    proof: Proof
    wants: tuple[Want, ...] = ()
    edits: tuple[Edit, ...] = ()
    installs: tuple[Want, ...] = ()
    blocking_bounds: tuple[BlockingBound, ...] = ()
    blockers: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    old_series: tuple[tuple[str, str], ...] = ()
    """The blockers whose newer series are of no use, each with the one that needs a release."""
    beyond_edits: tuple[str, ...] = ()
    """Where no third party's ceiling is to blame: why it fails even with our bounds widened."""

    def obstacles(self) -> list[str]:
        if self.edits:
            return []
        return wording.obstacles(
            self.blocking_bounds, self.blockers, dict(self.old_series), self.beyond_edits
        )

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
            blocking_bounds=self.blocking_bounds,
            proof=self.proof,
            notes=(*self.notes, *self.obstacles(), *notes),
            installs=tuple((each.name, str(each.version)) for each in self.installs),
        )


class Prover:
    """For one package of a branch, by default the root, with the siblings that it installs."""

    def __init__(
        self,
        resolver: Resolver,
        branch: Workspace,
        only: Julia | None = None,
        package: Project | None = None,
    ) -> None:
        self.resolver = resolver
        self.package = package or branch.primary
        self.name = str(self.package.name)
        self.workspace = branch.part_for(self.package.uuid)
        packages, catalog = self.workspace.packages, resolver.catalog
        self.unregistered = find_unregistered(packages, catalog, branch.local)
        self._siblings = branch.local
        # A sibling that is only a weak dependency is not installed, and need not be registered.
        absent = self._siblings - self.workspace.siblings.keys()
        left_out = {
            *(each.uuid for each in self.unregistered),
            *(u for u in absent if u not in catalog),
        }
        self.problems: dict[Julia, Problem] = {
            julia: pose(packages, julia).without(left_out)
            for julia in claimed_julias(_claim(branch, self.package), only)
        }

    @classmethod
    def for_each(
        cls, resolver: Resolver, branch: Workspace, only: Julia | None = None
    ) -> list["Prover"]:
        """The root package first, and each of the others after the siblings that it needs."""
        others = sorted(branch.packages[1:], key=lambda package: len(branch.needed_by(package)))
        return [cls(resolver, branch, only, package) for package in (branch.primary, *others)]

    @cached_property
    def working(self) -> list[Julia]:
        """The claimed Julias on which the package resolves as it stands."""
        return self.resolving(self.problems)

    @property
    def verdicts(self) -> Verdicts:
        return tuple(
            (julia.label, julia in self.working)
            for julia in self.problems
            if julia not in self.working or self.is_certain(julia)
        )

    def is_certain(self, julia: Julia) -> bool:
        """Whether resolving on this Julia shows that Pkg installs the package."""
        return all(each.has_source for each in self.unregistered) and not self.caveat(julia)

    def caveat(self, julia: Julia) -> str | None:
        """A fault that stops either a checkout or a release on this Julia, but not both."""
        packages = self.workspace.packages
        return unmet_julia_bound(packages, julia) or unreadable_weak_bound(packages, julia)

    def ask(self, julia: Julia, *pins: Pin, edits: Iterable[Edit] = ()) -> Question:
        problem = self.problems[julia]
        return self.resolver.ask(with_edits(problem, edits) if edits else problem, *pins)

    def resolving(
        self, julias: Iterable[Julia], *pins: Pin, edits: Sequence[Edit] = ()
    ) -> list[Julia]:
        return [julia for julia in julias if self.ask(julia, *pins, edits=edits).resolves()]

    def newest_installable(self, pin: Pin, julia: Julia) -> Version | None:
        """The newest version within the pin that can be installed with the package as it stands."""
        question, within = self.ask(julia, pin), pin.allowed
        if question.fault:
            return None
        for bound in question.problem.bounds:
            within = within.intersection(bound.allowed) if bound.uuid == pin.uuid else within
        return question.newest(pin.uuid, within)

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
            reach = universe.reach(problem.direct, problem.siblings, self.workspace.dependencies)
            found |= reach.uuids
        return frozenset(found)

    def remedy(self, julias: Sequence[Julia], *pins: Pin) -> Remedy:
        """For pins that fail on all of `julias`: the fewest edits that work on any, or blockers."""
        questions = [self.ask(julia, *pins) for julia in reversed(julias)]
        if repair := _smallest_repair(questions):
            return self._repaired(repair, julias)
        return _obstructed(questions, julias)

    def remedies(self, failing: Sequence[Julia]) -> list[Remedy]:
        """For Julias on which it does not resolve: each one's remedy, with equal ones joined."""
        found: dict[tuple[tuple[Edit, ...], tuple[str, ...]], Remedy] = {}
        for julia in failing:
            question = self.ask(julia)
            if repair := _smallest_repair([question]):
                # Only the first Julia's proof is shown, and it costs as much as the repair.
                remedy = found.get((plan_edits(self.workspace, _wants(repair)), ()))
                if not (remedy and self.resolving([julia], edits=remedy.edits)):
                    remedy = self._repaired(repair, [julia])
            else:
                remedy = _obstructed([question], [julia])
            key = (remedy.edits, remedy.blockers)
            first = found.get(key)
            found[key] = replace(first, julias=(*first.julias, julia)) if first else remedy
        return list(found.values())

    def excluded_by(self, bounds: Sequence[Bound], julias: Sequence[Julia], pin: Pin) -> Remedy:
        """For a pin that installs on `julias`, but that test or docs `bounds` exclude."""
        problem = self.problems[julias[-1]]
        question = self.resolver.ask(replace(problem, bounds=(*problem.bounds, *bounds)), pin)
        return Remedy(tuple(julias), explain(question))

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
            wants = _wants(repair)
            edits = plan_edits(self.workspace, wants)
            return Remedy(tuple(julias), explain(repair.question), wants, edits)
        return _obstructed(questions, julias)

    def _with_tests(self, julia: Julia) -> Problem | None:
        problem, universe = self.problems[julia], self.resolver.universe(julia)
        requirements, bounds = [], []
        for package in self.workspace.packages:
            for project, name in self.workspace.test_dependencies(package):
                uuid = project.uuid_of(name) or ""
                if uuid in universe.catalog and uuid not in {*self._siblings, *julia.stdlibs}:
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
        question, wants = repair.question, _wants(repair)
        edits = plan_edits(self.workspace, wants)
        # The proof is of the edits as they will be written, not of the search that found them.
        proved = self.resolving(julias, *question.pins, edits=edits)
        assert question.problem.julia in proved
        installs = _chosen(repair, repair.solution)
        return Remedy(tuple(proved), explain(question), wants, edits, installs)


def _claim(branch: Workspace, package: Project) -> VersionSet:
    """A side package claims no more than the siblings that it needs. Its default is the root's."""
    if package is branch.primary:
        return package.julia
    claim = package.julia if "julia" in package.compat else branch.primary.julia
    for sibling in branch.needed_by(package):
        claim = claim.intersection(sibling.julia)
    return claim


def _smallest_repair(questions: Sequence[Question]) -> Repair | None:
    return find_repair(questions, routine_leeway) or find_repair(questions, full_leeway)


def _wants(repair: Repair) -> tuple[Want, ...]:
    return _chosen(repair, (bound.uuid for bound in repair.widened))


def _chosen(repair: Repair, uuids: Iterable[str]) -> tuple[Want, ...]:
    return tuple(Want(uuid, *repair.solution[uuid]) for uuid in dict.fromkeys(uuids))


def _obstructed(questions: Sequence[Question], julias: Sequence[Julia]) -> Remedy:
    """The fewest third parties whose releases would help, on whichever Julia that is."""
    question, blocking_bounds = find_blocking_bounds(questions, full_leeway)
    remedy = Remedy(tuple(julias), explain(question))
    pinned = {pin.name for pin in question.pins}
    if own := tuple(each for each in blocking_bounds if each.name in pinned):
        # A registered version keeps its bounds, so nobody's release can help.
        return replace(remedy, blocking_bounds=own)
    if blocking_bounds:
        blockers = tuple(dict.fromkeys(each.name for each in blocking_bounds))
        old_series = _old_series(question, blocking_bounds)
        return replace(
            remedy, blocking_bounds=blocking_bounds, blockers=blockers, old_series=old_series
        )
    if question.fault:
        return remedy
    widened = explain(question.loosened(full_leeway), caps=False)
    # Our own bounds were only the first obstacle, if the proof of the rest is another one.
    is_new = {s.sentence for s in widened.steps if not s.ours} - set(remedy.proof.sentences)
    return replace(
        remedy,
        blockers=_lacking(question, widened),
        beyond_edits=widened.sentences if is_new or widened.clash != remedy.proof.clash else (),
    )


def _old_series(
    question: Question, blocking_bounds: Sequence[BlockingBound]
) -> tuple[tuple[str, str], ...]:
    nodes = map(question.formula.universe.node, question.reach.uuids)
    newest = {node.name: node.versions[-1].series for node in nodes if node.versions}
    return tuple(
        (each.name, dotted(each.version.series))
        for each in blocking_bounds
        if each.version.series != newest[each.name]
    )


def _lacking(question: Question, widened: Proof) -> tuple[str, ...]:
    """When no raised ceiling would help: the package that lacks a version that is wanted."""
    not_third_parties = {
        *(sibling.name for sibling in question.problem.siblings.values()),
        *(stdlib.name for stdlib in question.problem.julia.stdlibs.values()),
        *(pin.name for pin in question.pins),
    }
    return (widened.clash,) if widened.clash and widened.clash not in not_third_parties else ()
