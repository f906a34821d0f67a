"""The policy for one upstream of one package: is it stranded or behind, and how urgently?"""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from backline.julia.bounds import ANY, VersionSet
from backline.julia.project import Bound, Project
from backline.julia.registry.package import Package
from backline.julia.resolver.problem import Pin
from backline.julia.stdlibs import Julia
from backline.julia.version import Version, dotted
from backline.julia.workspace import Workspace
from backline.planning.compat import wording
from backline.planning.compat.edits import lagging, plan_edits, protection
from backline.planning.compat.findings import Finding, Kind, State, Want
from backline.planning.compat.port import Port, PortKind
from backline.planning.compat.prover import Prover, Remedy
from backline.planning.lines.activity import Activity


@dataclass(frozen=True)
class Surroundings:
    """What the policy needs to know beyond the line itself."""

    activity: Activity
    default: Workspace | None
    successor: Callable[[Project, str, VersionSet], str | None]
    port: Callable[[Sequence[Want]], Port]


class UpstreamJudge:
    def __init__(self, prover: Prover, around: Surroundings, upstream: Package) -> None:
        self._prover = prover
        self._around = around
        self._upstream = upstream
        self._admitted = prover.workspace.admitted(upstream.uuid)

    def unasked(self, *, behind: bool = True) -> list[Finding]:
        if not self._where_it_matters(self._prover.working):
            return []
        versions = self._upstream.versions
        admitted = self._admitted.mask(versions)
        found = [
            self._stranded(versions[admitted.bit_length() - 1]) if admitted else None,
            self._behind() if behind and self._around.activity.is_checked_for_lag else None,
        ]
        return [finding for finding in found if finding]

    def asked(self, version: Version, *, quiet: bool) -> Finding | None:
        """About one version. `quiet`: only if the policy would speak of it by itself."""
        julias = self._supported(version, self._prover.working)
        if not julias and not quiet:
            julias = self._supported_at_all(version, self._prover.working)
        if not julias:
            return None if quiet else self._on_a_broken_julia(version)
        excluding = self._excluding_outside_deps(version)
        if not self._admitted.admits(version) or (excluding and not self._is_dependency):
            ceiling = min(bound.allowed.ceiling for bound in excluding or self._own_bounds)
            is_news = self._around.activity.is_checked_for_lag and version.triple >= ceiling
            return self._behind_on(version, julias) if is_news or not quiet else None
        if self.installs_on(version):
            is_wanted = excluding and (self._around.activity.is_checked_for_lag or not quiet)
            return self._behind_on(version, julias) if is_wanted else None
        successor = self._successor(self._pin(version).allowed)
        if quiet and successor:
            return None
        return self._stranded_on(version, julias, successor, quiet=quiet)

    def installs_on(self, version: Version) -> list[Julia]:
        """Where the package, as it stands, can be installed with this version."""
        return self._prover.resolving(self._prover.working, self._pin(version))

    @property
    def _is_dependency(self) -> bool:
        return self._upstream.uuid in self._prover.workspace.dependencies

    @property
    def _own_bounds(self) -> list[Bound]:
        return self._prover.workspace.bounds.get(self._upstream.uuid, [])

    def _excluding_outside_deps(self, version: Version) -> list[Bound]:
        """The entries for `[extras]`, tests and docs that stand in the way of this version."""
        workspace = self._prover.workspace
        return [
            bound
            for project in workspace.projects
            for bound in project.bounds()
            if bound.uuid == self._upstream.uuid
            and bound not in self._own_bounds
            and not bound.allowed.admits(version)
            # A test that wants something newer does not stop users from having an older one.
            and (bound.allowed.floor < version.triple or project is workspace.primary)
        ]

    def _stranded(self, version: Version) -> Finding | None:
        julias, pin = self._supported(version, self._prover.working), self._pin(version)
        # Most versions have a successor, and finding one is cheaper than resolving.
        if not julias or self._successor(pin.allowed):
            return None
        if any(self._prover.ask(julia, pin).resolves() for julia in reversed(julias)):
            return None
        return self._stranded_on(version, julias, None, quiet=True)

    def _stranded_on(
        self, version: Version, julias: list[Julia], successor: str | None, *, quiet: bool
    ) -> Finding:
        remedy = self._prover.remedy(julias, self._pin(version))
        # Users are stranded whatever the tests can install, so those hold nothing up here.
        tested = self._with_tests(remedy, version)
        if tested.edits and not (quiet and self._protections(tested)):
            remedy = tested
        elif remedy.edits and tested is not remedy:
            reasons = tested.notes[1:] or [f"They need more: {self._protections(tested)[0]}."]
            remedy = replace(remedy, notes=(wording.UNTESTED, *reasons))
        doubts = self._protections(remedy)
        if not self._is_dependency:
            doubts.append(f"{self._prover.name} does not depend on {self._upstream.name}")
        elif successor:
            doubts.append(f"{successor} admits this version too")
        elif any(self._admitted.admits(v) and v > version for v in self._upstream.versions):
            doubts.append("the line admits newer versions than this one")
        state = State.BLOCKED if not remedy.edits else State.OPTIONAL if doubts else State.NEEDED
        finding = self._finding(Kind.STRANDED, state, version, remedy, doubts)
        if not self._is_dependency:
            summary = wording.not_together(self._prover.name, self._want(version))
            return replace(finding, summary=summary)
        return replace(finding, impact=self._impact(version, julias, is_last=not successor))

    def _impact(
        self, version: Version, julias: Sequence[Julia], *, is_last: bool
    ) -> tuple[str, ...]:
        if not self._where_it_matters(julias):
            return ()
        ours = self._prover.package.version
        line = " ".join([self._prover.name, *([dotted(ours.line)] if ours else [])])
        anything = Pin(self._upstream.name, self._upstream.uuid, ANY)
        newest = [v for j in julias if (v := self._prover.newest_installable(anything, j))]
        sentences = []
        if is_last:
            on_series = not self._successor(VersionSet.prefixed(version.series))
            sentences.append(wording.last_line(line, self._want(version), on_series=on_series))
        if all(each < version for each in newest):
            sentences.append(wording.kept_on(line, self._upstream.name, newest, is_named=is_last))
        return tuple(sentences)

    def _successor(self, wanted: VersionSet) -> str | None:
        return self._around.successor(self._prover.package, self._upstream.uuid, wanted)

    def _behind(self) -> Finding | None:
        versions = self._upstream.versions
        above = versions[bisect_left(versions, self._admitted.ceiling) :]
        newer = [v for v in above if v.is_release and self._is_newer_series(v)]
        usable = [v for v in newer if self._supported(v, self._prover.working)]
        if not usable:
            return self._behind_on_other_julias(newer[-1]) if newer else None
        # Such a line can follow the default branch unasked, so aim where that has gone.
        followed = [v for v in usable if self._default_admits(self._upstream.uuid, v)]
        aims = followed if followed and self._around.activity.takes_bumps else usable
        finding = self._behind_on(aims[-1], self._supported(aims[-1], self._prover.working))
        if not finding.edits and (nearer := self._newest_within_reach(aims[:-1])):
            return self._behind_on(nearer, self._supported(nearer, self._prover.working))
        return finding

    def _behind_on_other_julias(self, version: Version) -> Finding:
        """The edits, if any, are those that asking for this version would make."""
        summary = wording.summary(Kind.BEHIND, self._prover.name, self._want(version))
        finding = self._on_a_broken_julia(version)
        return replace(finding, kind=Kind.BEHIND, state=State.OPTIONAL, summary=summary)

    def _behind_on(self, version: Version, julias: list[Julia]) -> Finding:
        pin, excluding = self._pin(version), self._excluding_outside_deps(version)
        is_admitted = self._admitted.admits(version)
        if is_admitted and (working := self._prover.resolving(julias, pin)):
            remedy = self._prover.excluded_by(excluding, working, pin)
            remedy = self._wanting(remedy, [self._want(version)])
        else:
            remedy = self._prover.remedy(julias, pin)
        is_too_old = any(version.triple < b.allowed.floor for b in (*excluding, *self._own_bounds))
        if is_too_old and remedy.edits:
            remedy = Remedy(tuple(julias), remedy.proof)
        remedy = self._with_tests(remedy, version)
        doubts = self._protections(remedy) or (
            ["the package's users are not affected"]
            if is_admitted
            else self._reasons_not_to_follow(version, remedy)
        )
        state = State.OPTIONAL if doubts else State.NEEDED if remedy.edits else State.BLOCKED
        state = State.BLOCKED if is_too_old else state
        finding = self._finding(Kind.BEHIND, state, version, remedy, doubts)
        if is_admitted:
            own = {package.file for package in self._prover.workspace.packages}
            places = dict.fromkeys("[extras]" if b.file in own else b.file for b in excluding)
            summary = wording.excluded_in(self._prover.name, self._want(version), list(places))
            return replace(finding, summary=summary)
        return replace(finding, impact=self._impact(version, julias, is_last=False))

    def _with_tests(self, remedy: Remedy, version: Version) -> Remedy:
        """With the edits that the tests need too, or none if they cannot have the version.

        Green on the old version would prove nothing.
        """
        if not remedy.edits:
            return remedy
        if self._excluding_outside_deps(version):
            remedy = self._wanting(remedy, [self._want(version)])
        tests = self._prover.remedy_for_tests(remedy.julias, self._pin(version), remedy.edits)
        if tests is None:
            return remedy
        if tests.edits:
            return self._wanting(remedy, tests.wants)
        return replace(tests, proof=remedy.proof, notes=(wording.UNTESTED, *tests.proof.sentences))

    def _wanting(self, remedy: Remedy, more: Sequence[Want]) -> Remedy:
        wants = tuple(dict.fromkeys((*remedy.wants, *more)))
        return replace(remedy, wants=wants, edits=plan_edits(self._prover.workspace, wants))

    def _reasons_not_to_follow(self, version: Version, remedy: Remedy) -> list[str]:
        if not self._around.activity.takes_bumps:
            return ["the line does not hold the newest release, and is not in lines.maintain"]
        installed = self._prover.workspace.dependencies
        wants = [want for want in remedy.wants if want.uuid in installed] or [self._want(version)]
        for want in wants:
            if not self._default_admits(want.uuid, want.version):
                return [f"the default branch does not admit {want.name} {want.version}"]
        return {
            PortKind.BOUNDS_ONLY: [],
            PortKind.NEEDS_PORT: ["the default branch changed code to get there"],
            PortKind.NOT_YET: ["the default branch's history does not show how it got there"],
        }[self._around.port(wants).kind]

    def _on_a_broken_julia(self, version: Version) -> Finding:
        """The version supports no Julia on which the line resolves today."""
        claimed = list(self._prover.problems)
        julias = self._supported_at_all(version, claimed)
        if not julias:
            return self._out_of_reach(version, claimed)
        remedy = self._prover.remedy(julias, self._pin(version))
        excluding = self._excluding_outside_deps(version)
        if remedy.edits and any(version.triple < bound.allowed.floor for bound in excluding):
            remedy = Remedy(tuple(julias), remedy.proof)
        elif remedy.edits and excluding:
            remedy = self._wanting(remedy, [self._want(version)])
        state = State.OPTIONAL if remedy.edits else State.BLOCKED
        return self._finding(Kind.UNINSTALLABLE, state, version, remedy, [])

    def _out_of_reach(self, version: Version, julias: Sequence[Julia]) -> Finding:
        """The version supports none of these Julias."""
        package, target = self._prover.name, self._want(version)
        kind = Kind.STRANDED if self._admitted.admits(version) else Kind.BEHIND
        summary = wording.summary(kind, package, target)
        supported = self._upstream.supported_julias(version)
        unsupported = [julia.label for julia in julias if not supported.admits(julia.version)]
        return Finding(
            kind,
            State.BLOCKED,
            summary if self._is_dependency else wording.not_together(package, target),
            target,
            package=package,
            notes=(wording.needs_other_julia(target, supported, unsupported),)
            if unsupported
            else (),
        )

    def _newest_within_reach(self, versions: Sequence[Version]) -> Version | None:
        allowed = VersionSet.of(VersionSet.prefixed(v.triple).intervals[0] for v in versions)
        pin = Pin(self._upstream.name, self._upstream.uuid, allowed)
        julias = self._where_it_matters(self._prover.working)
        return self._prover.newest_reachable(pin, julias) if versions else None

    def _protections(self, remedy: Remedy) -> list[str]:
        touched = lagging(self._prover.workspace, remedy.wants)
        reasons = (protection(bound, want.version) for bound, want in touched)
        return list(dict.fromkeys(filter(None, reasons)))[:1]

    def _default_admits(self, uuid: str, version: Version) -> bool:
        default = self._around.default and self._around.default.part_for(self._prover.package.uuid)
        if default is None or uuid not in default.dependencies:
            return False
        return not default.admitted(uuid).intersection(VersionSet.prefixed(version.series)).is_empty

    def _is_newer_series(self, version: Version) -> bool:
        return VersionSet.prefixed(version.series).floor >= self._admitted.ceiling

    def _where_it_matters(self, julias: Sequence[Julia]) -> list[Julia]:
        """Where it comes from the registry, and (if it is weak) weak dependencies exist."""
        uuid = self._upstream.uuid
        return [
            julia
            for julia in julias
            if uuid not in julia.stdlibs
            and (not self._is_dependency or uuid in self._prover.problems[julia].mentioned)
        ]

    def _supported(self, version: Version, julias: Sequence[Julia]) -> list[Julia]:
        return self._supported_at_all(version, self._where_it_matters(julias))

    def _supported_at_all(self, version: Version, julias: Sequence[Julia]) -> list[Julia]:
        supported = self._upstream.supported_julias(version)
        return [julia for julia in julias if supported.admits(julia.version)]

    def _want(self, version: Version) -> Want:
        return Want(self._upstream.uuid, self._upstream.name, version)

    def _pin(self, version: Version) -> Pin:
        return Pin.exactly(self._upstream.name, self._upstream.uuid, version)

    def _finding(
        self, kind: Kind, state: State, version: Version, remedy: Remedy, doubts: Sequence[str]
    ) -> Finding:
        package, target = self._prover.name, self._want(version)
        notes = [wording.only_when_asked(doubt) for doubt in doubts if remedy.edits]
        finding = remedy.as_finding(kind, state, wording.summary(kind, package, target), notes)
        return replace(finding, package=package, target=target)
