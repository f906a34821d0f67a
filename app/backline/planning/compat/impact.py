"""Who can install a version of an upstream, and in what order the others must release.

Everything here comes from the registries: each package is judged at a registered version.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from backline.errors import InputError
from backline.julia.bounds import ANY, as_compat
from backline.julia.project import Bound, Project
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.overlay import planned_from, planned_like_newest
from backline.julia.registry.package import JULIA, Package
from backline.julia.resolver.blockers import fewest_blockers
from backline.julia.resolver.explain import explain
from backline.julia.resolver.problem import Pin, Problem, Requirement, Sibling
from backline.julia.resolver.repair import fewest_to_widen
from backline.julia.resolver.resolver import Question, Resolver
from backline.julia.stdlibs import LONG_TERM_SUPPORT, Julia, claimed_julias, newest_release
from backline.julia.target import Target
from backline.julia.version import Version, parse_version
from backline.phrases import counted, listed
from backline.planning.compat.edits import full_leeway
from backline.planning.compat.findings import Want

_MAX_VARIABLES = 30_000
"""Each answer costs time in proportion to the whole formula, so a larger one is started afresh."""


class Readiness(StrEnum):
    READY = "ready"
    CAPPED = "capped"
    BLOCKED = "blocked"


class Stage(StrEnum):
    """How far the upstream's version has come."""

    PLANNED = "planned"
    PENDING = "pending"
    REGISTERED = "registered"


class Upcoming(NamedTuple):
    """The version that is asked about, and a catalog that has it."""

    catalog: Catalog
    want: Want
    stage: Stage


class Release(NamedTuple):
    """A registered version of a package."""

    uuid: str
    name: str
    version: Version


@dataclass(frozen=True)
class Verdict:
    """Whether one release can be installed with the upstream's version, and what that takes."""

    release: Release
    state: Readiness
    julia: str | None = None
    """The Julia that it was judged on."""
    bounds: tuple[str, ...] = ()
    """The fewest of its own bounds that must be widened, once any blockers have released."""
    blockers: tuple[Release, ...] = ()
    """The fewest others that must raise their ceilings, each on top of this version."""
    cause: str | None = None
    """For one that is blocked with no blockers: why nobody's wider bounds would help."""

    @property
    def blocker_names(self) -> list[str]:
        return sorted(each.name for each in self.blockers)

    @property
    def needs(self) -> str:
        return describe_needs(self.bounds, self.blocker_names, self.cause)

    def as_json(self) -> dict[str, Any]:
        return {
            "name": self.release.name,
            "state": self.state.value,
            "blockers": self.blocker_names,
            "version": str(self.release.version),
            "julia": self.julia,
            "bounds": list(self.bounds),
            "cause": self.cause,
        }


@dataclass(frozen=True)
class Impact:
    upstream: Want
    dependents: tuple[Verdict, ...]
    """Those that were asked about, in that order."""
    others: tuple[Verdict, ...]
    """Their blockers that were not asked about: no dependents, or older series of one."""
    problem: str | None = None
    """Why the version cannot be installed even by itself, which blocks every dependent."""

    def having(self, state: Readiness) -> list[Verdict]:
        return [each for each in self.dependents if each.state is state]

    @property
    def summary(self) -> str:
        if not self.dependents:
            return f"No registered package depends on {self.upstream.name}."
        ready, capped, blocked = (len(self.having(state)) for state in Readiness)
        return (
            f"{counted(len(self.dependents), 'dependent')}: {ready:,} ready, "
            f"{capped:,} capped by their own bounds, {blocked:,} blocked."
        )

    @cached_property
    def releasing(self) -> list[Verdict]:
        """Those that must release: for their own bounds, or because others wait for them."""
        verdicts = (*self.dependents, *self.others)
        blocking = {blocker for each in verdicts for blocker in each.blockers}
        return [each for each in verdicts if each.bounds or each.release in blocking]

    @property
    def groups(self) -> dict[str, list[Verdict]]:
        """All that are not simply ready, under headings. The most awaited come first in each."""
        by_demand = sorted(self.releasing, key=lambda v: -self.waiting_counts[v.release.name])
        groups = {
            f"Wave {number}": [each for each in by_demand if each.release.name in wave]
            for number, wave in enumerate(self.waves, 1)
        }
        rest = [each for each in self.dependents if each not in self.releasing]
        groups["Only waiting, with no release to make"] = [each for each in rest if each.blockers]
        groups["Beyond the help of wider bounds"] = [each for each in rest if each.cause]
        return {title: verdicts for title, verdicts in groups.items() if verdicts}

    @cached_property
    def waiting_counts(self) -> Counter[str]:
        """By each blocker's name, how many dependents wait for it."""
        return Counter(name for each in self.dependents for name in each.blocker_names)

    @cached_property
    def waves(self) -> list[list[str]]:
        waits_for: dict[str, set[str]] = defaultdict(set)
        for each in self.releasing:
            waits_for[each.release.name].update(each.blocker_names)
        return order_in_waves(waits_for)

    def as_json(self) -> dict[str, Any]:
        return {
            "upstream": self.upstream.name,
            "version": str(self.upstream.version),
            "dependents": [each.as_json() for each in self.dependents],
            "waves": self.waves,
            "problem": self.problem,
            "others": [each.as_json() for each in self.others],
        }


def describe_needs(bounds: Sequence[str], blockers: Sequence[str], cause: str | None) -> str:
    """What stands between a package and the version, as a phrase."""
    steps = [
        *([f"waits for {listed(blockers)}"] if blockers else []),
        *([f"must widen {listed(bounds)}"] if bounds else []),
    ]
    if cause:
        return cause.removeprefix("It ").removesuffix(".")
    return ", then ".join(steps) or "installs with it, but its bounds hold others back"


def order_in_waves(waits_for: Mapping[str, Collection[str]]) -> list[list[str]]:
    """Each comes after all that it waits for. Those that wait for each other share a wave."""
    awaited = {name: _all_awaited(name, waits_for) for name in waits_for}
    left = {
        name: {each for each in others if name not in awaited[each]}
        for name, others in awaited.items()
    }
    waves = []
    while left:
        waves.append(sorted(name for name, others in left.items() if others.isdisjoint(left)))
        for name in waves[-1]:
            del left[name]
    return waves


def _all_awaited(name: str, waits_for: Mapping[str, Collection[str]]) -> set[str]:
    queue = list(waits_for[name])
    for each in queue:
        queue += [other for other in waits_for[each] if other not in queue]
    return set(queue)


def find_version(
    catalog: Catalog, package: Package, target: Target, projects: Sequence[Project] = ()
) -> Upcoming:
    """The version that `target` means. If none is registered, it is planned."""
    own = next((each.version for each in projects if each.uuid == package.uuid), None)
    if own and target.allowed.admits(own) and Version(*own.triple) not in package.releases:
        version = Version(*own.triple)
    elif target.version is None or any(map(target.allowed.admits, package.releases)):
        want = Want(package.uuid, package.name, target.newest_in(package))
        return Upcoming(catalog, want, Stage.REGISTERED)
    else:
        version = parse_version(target.version)
    planned = _with_planned(catalog, package, version, projects)
    return Upcoming(planned, Want(package.uuid, package.name, version), Stage.PLANNED)


def _with_planned(
    catalog: Catalog, package: Package, version: Version, projects: Sequence[Project]
) -> Catalog:
    """As if this version were registered, with its newest version's dependencies.

    If `projects` has its project file, that decides, and the siblings there are registered too.
    """
    own = next((each for each in projects if each.uuid == package.uuid), None)
    if own is None:
        return catalog.extended([(package.uuid, planned_like_newest(package, version))])
    planned = [(package.uuid, planned_from(own, version))]
    for sibling in projects:
        if sibling is not own and sibling.uuid and sibling.version:
            planned.append((sibling.uuid, planned_from(sibling, Version(*sibling.version.triple))))
    return catalog.extended(planned)


def dependents_of(catalog: Catalog, uuid: str) -> list[Release]:
    """The newest version of each package that names this one, by name."""
    found = (Release(each.uuid, each.name, each.version) for each in catalog.dependents(uuid))
    return sorted(found, key=lambda each: (each.name, each.uuid))


def find_impact(
    catalog: Catalog,
    upstream: Want,
    releases: Sequence[Release],
    *,
    julia: Julia | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Impact:
    """Judge these releases, and then whoever they wait for."""
    verdicts: dict[Release, Verdict] = {}
    queue = _similar_together(catalog, releases)
    with Resolver(catalog) as resolver:
        judge = _Judge(resolver, upstream, julia)
        problem = judge.problem()
        for done, release in enumerate(queue):
            progress(f"Resolving {release.name} ({done + 1:,} of {len(queue):,})")
            verdicts[release] = judge.verdict(release)
            queue += [each for each in verdicts[release].blockers if each not in queue]
            resolver.close_larger_than(_MAX_VARIABLES)
    asked = tuple(verdicts.pop(release) for release in dict.fromkeys(releases))
    others = sorted(verdicts.values(), key=lambda each: (each.release.name, each.release.version))
    return Impact(upstream, asked, tuple(others), problem)


def _similar_together(catalog: Catalog, releases: Iterable[Release]) -> list[Release]:
    """Neighbours in this order share dependencies, and so a formula."""
    needs = {r: newest.needs if (newest := catalog.newest(r.uuid)) else {} for r in releases}
    users = Counter(uuid for each in needs.values() for uuid in each)
    return sorted(needs, key=lambda r: sorted((-users[uuid], uuid) for uuid in needs[r]))


class _Judge:
    def __init__(self, resolver: Resolver, upstream: Want, only: Julia | None) -> None:
        self._resolver = resolver
        self._upstream = upstream
        self._only = only
        self._pin = Pin.exactly(upstream.name, upstream.uuid, upstream.version)

    def problem(self) -> str | None:
        """Why the upstream's version cannot be installed by itself, if it cannot."""
        itself = Release(self._upstream.uuid, self._upstream.name, self._upstream.version)
        alone = (Problem(julia, {}, (), ()) for julia in self._julias(itself))
        questions = [self._resolver.ask(problem, self._pin) for problem in alone]
        if not questions or any(question.resolves() for question in questions):
            return None
        return " ".join(explain(questions[0]).sentences)

    def verdict(self, release: Release) -> Verdict:
        try:
            return self._verdict(release)
        except InputError as error:
            # A broken registry entry stops only those that lead to it.
            return Verdict(release, Readiness.BLOCKED, cause=str(error))

    def _verdict(self, release: Release) -> Verdict:
        package = self._package(release.uuid)
        problems = [_pose(package, release.version, julia) for julia in self._julias(release)]
        if not problems:
            return Verdict(release, Readiness.BLOCKED, cause=self._no_julia(release))
        newest, *fallback = problems
        verdict = self._judge(release, self._resolver.ask(newest, self._pin))
        is_simple = verdict.state is not Readiness.BLOCKED and {*verdict.bounds} <= {self._pin.name}
        # One that cannot be installed on the newest Julia even today is judged where it can be.
        if is_simple or not fallback or self._installs(newest) or not self._installs(fallback[0]):
            return verdict
        return self._judge(release, self._resolver.ask(fallback[0], self._pin))

    def _judge(self, release: Release, question: Question) -> Verdict:
        blocked = Verdict(release, Readiness.BLOCKED, question.problem.julia.label)
        if question.fault:
            return replace(blocked, cause=question.fault)
        loosened = question.loosened(full_leeway)
        if (own := fewest_to_widen(question, full_leeway, loosened.assumptions())) is not None:
            state = Readiness.CAPPED if own else Readiness.READY
            return replace(blocked, state=state, bounds=_names(own))
        blocker_set = fewest_blockers(question, full_leeway)
        # The version's own bounds are given, so they are no blocker.
        if blocker_set is None or self._upstream.uuid in blocker_set.blockers:
            return replace(blocked, cause=" ".join(explain(loosened).sentences))
        own = fewest_to_widen(question, full_leeway, blocker_set.assumptions) or ()
        chosen = question.newest_of(
            dict.fromkeys(blocker_set.blockers, ANY), blocker_set.assumptions
        )
        blockers = (self._newest_in_series(uuid, each.version) for uuid, each in chosen.items())
        # An exact pin on a blocker would shut out the very release that is awaited.
        awaited = {uuid: each.version.next_patch() for uuid, each in chosen.items()}
        pins = (b for b in question.problem.bounds if b.uuid in awaited)
        own += tuple(b for b in pins if b not in own and not b.allowed.admits(awaited[b.uuid]))
        return replace(blocked, bounds=_names(own), blockers=tuple(blockers))

    def _julias(self, release: Release) -> list[Julia]:
        """The newest that both it and the upstream's version support, and then Julia's LTS."""
        claim = self._package(release.uuid).supported_julias(release.version)
        supported = self._package(self._upstream.uuid).supported_julias(self._upstream.version)
        julias = claimed_julias(claim.intersection(supported), self._only)
        released = [each for each in julias if each.version.line <= newest_release().line] or julias
        long_term = [each for each in released[:-1] if each.version.line == LONG_TERM_SUPPORT]
        return [*released[-1:], *long_term]

    def _no_julia(self, release: Release) -> str:
        upstream = self._upstream
        own = self._package(release.uuid).supported_julias(release.version)
        theirs = self._package(upstream.uuid).supported_julias(upstream.version)
        claims = f"It supports Julia {own}, and {upstream.name} needs {theirs}"
        if self._only:
            return f"{claims}, so they do not share Julia {self._only.label}."
        if own.intersection(theirs).is_empty:
            return f"{claims}."
        return f"{claims}, so they do not share any Julia that Backline knows."

    def _installs(self, problem: Problem) -> bool:
        return self._resolver.ask(problem).resolves()

    def _newest_in_series(self, uuid: str, version: Version) -> Release:
        package = self._package(uuid)
        return Release(
            uuid, package.name, max(v for v in package.versions if v.series == version.series)
        )

    def _package(self, uuid: str) -> Package:
        package = self._resolver.catalog.package(uuid)
        assert package is not None
        return package


def _pose(package: Package, version: Version, julia: Julia) -> Problem:
    """The release as a project of ours, so that its bounds can be widened one by one."""
    label = f"{package.name} {version}"
    requirements, optional, bounds = list[Requirement](), list[Requirement](), []
    for uuid, need in package.needs_of(version, weak=julia.has_weak_dependencies).items():
        if uuid != JULIA:
            name = package.names[uuid]
            (optional if need.weak else requirements).append(Requirement(label, name, uuid))
            if need.allowed != ANY and not julia.ignores_bounds_on(uuid):
                bounds.append(Bound(label, name, uuid, as_compat(need.allowed), need.allowed))
    itself = {package.uuid: Sibling(package.name, version)}
    return Problem(julia, itself, tuple(requirements), tuple(sorted(bounds)), tuple(optional))


def _names(bounds: Iterable[Bound]) -> tuple[str, ...]:
    return tuple(sorted(bound.name for bound in bounds))
