"""The policy for one upstream on one line: is it stranded or behind, and does that need anyone."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from backline.compat import wording
from backline.compat.edits import lagging, plan_edits, protection
from backline.compat.findings import Finding, Kind, State, Want
from backline.compat.port import Port, PortKind
from backline.compat.prover import Prover, Remedy
from backline.compat.releases import Activity
from backline.julia.bounds import VersionSet
from backline.julia.registry.package import Package
from backline.julia.resolver.problem import Pin
from backline.julia.stdlibs import Julia
from backline.julia.version import Version
from backline.julia.workspace import Workspace


@dataclass(frozen=True)
class Surroundings:
    """What the policy needs to know beyond the line itself."""

    activity: Activity
    default: Workspace | None
    successor: Callable[[str, Version], str | None]
    port: Callable[[Sequence[Want]], Port]


class UpstreamJudge:
    def __init__(self, prover: Prover, around: Surroundings, upstream: Package) -> None:
        self._prover = prover
        self._around = around
        self._upstream = upstream
        self._admitted = prover.workspace.admitted(upstream.uuid)

    def unasked(self) -> list[Finding]:
        if not self._where_it_matters(self._prover.working):
            return []
        found = [self._stranded(), self._behind() if self._around.activity.active else None]
        return [finding for finding in found if finding]

    def asked(self, version: Version, *, quiet: bool) -> Finding | None:
        """About one version. `quiet`: only if the policy would speak of it by itself."""
        julias = self._supported(version, self._prover.working)
        if not julias:
            return None if quiet else self._on_a_broken_julia(version)
        if self._prover.can_install(self._pin(version), julias):
            return None
        if not self._admitted.admits(version):
            is_news = self._around.activity.active and version.triple >= self._admitted.ceiling
            return self._behind_on(version, julias) if is_news or not quiet else None
        successor = self._around.successor(self._upstream.uuid, version)
        return None if quiet and successor else self._stranded_on(version, julias, successor)

    def _stranded(self) -> Finding | None:
        admitted = [v for v in self._upstream.versions if self._admitted.admits(v)]
        return self.asked(admitted[-1], quiet=True) if admitted else None

    def _stranded_on(self, version: Version, julias: list[Julia], successor: str | None) -> Finding:
        # Users are stranded whatever the tests can install, so those block nothing here.
        remedy = self._remedy(version, julias, tests_block=False)
        doubts = self._protections(remedy)
        if successor:
            doubts.append(f"{successor} admits this version too")
        elif any(self._admitted.admits(v) and v > version for v in self._upstream.versions):
            doubts.append("the line admits newer versions than this one")
        state = State.BLOCKED if not remedy.edits else State.OPTIONAL if doubts else State.NEEDED
        return self._finding(Kind.STRANDED, state, version, remedy, doubts)

    def _behind(self) -> Finding | None:
        versions = self._upstream.versions
        above = versions[bisect_left(versions, self._admitted.ceiling) :]
        newer = [v for v in above if v.is_release and self._is_newer_series(v)]
        usable = [v for v in newer if self._supported(v, self._prover.working)]
        if not usable:
            return self._out_of_reach(newer[-1], State.OPTIONAL) if newer else None
        # The newest release can follow the default branch unasked, so aim where that has gone.
        followed = [v for v in usable if self._default_admits(self._upstream.uuid, v)]
        aims = followed if followed and self._around.activity.holds_newest_release else usable
        finding = self._behind_on(aims[-1], self._supported(aims[-1], self._prover.working))
        if not finding.edits and (nearer := self._newest_within_reach(aims[:-1])):
            return self._behind_on(nearer, self._supported(nearer, self._prover.working))
        return finding

    def _behind_on(self, version: Version, julias: list[Julia]) -> Finding:
        remedy = self._remedy(version, julias, tests_block=True)
        doubts = self._protections(remedy) or self._reasons_not_to_follow(version, remedy)
        state = State.OPTIONAL if doubts else State.NEEDED if remedy.edits else State.BLOCKED
        if not remedy.edits and version.triple < self._admitted.floor:
            state, doubts = State.BLOCKED, []
        return self._finding(Kind.BEHIND, state, version, remedy, doubts)

    def _remedy(self, version: Version, julias: list[Julia], *, tests_block: bool) -> Remedy:
        """With the tests in view: green on the old version would prove nothing."""
        pin = self._pin(version)
        remedy = self._prover.remedy(julias, pin)
        if not remedy.edits:
            return remedy
        tests = self._prover.remedy_for_tests(remedy.julias, pin, remedy.edits)
        if tests is None:
            return remedy
        if tests.edits:
            wants = (*remedy.wants, *tests.wants)
            return replace(remedy, wants=wants, edits=plan_edits(self._prover.workspace, wants))
        if tests_block:
            return replace(tests, proof=remedy.proof, notes=(wording.UNTESTED,))
        return replace(remedy, notes=(wording.UNTESTED, *tests.proof.sentences))

    def _reasons_not_to_follow(self, version: Version, remedy: Remedy) -> list[str]:
        if not self._around.activity.holds_newest_release:
            return ["the line does not hold the newest release"]
        installed = self._prover.workspace.dependencies
        wants = [want for want in remedy.wants if want.uuid in installed] or [self._want(version)]
        for want in wants:
            if not self._default_admits(want.uuid, want.version):
                return [f"the default branch does not admit {want.name} {want.version}"]
        if self._around.port(wants).kind is not PortKind.BOUNDS_ONLY:
            return ["the default branch changed code to get there"]
        return []

    def _on_a_broken_julia(self, version: Version) -> Finding:
        """The version supports no Julia on which the line resolves today."""
        julias = self._supported(version, list(self._prover.problems))
        if not julias:
            return self._out_of_reach(version, State.BLOCKED)
        remedy = self._prover.remedy(julias, self._pin(version))
        state = State.OPTIONAL if remedy.edits else State.BLOCKED
        return self._finding(Kind.UNINSTALLABLE, state, version, remedy, [])

    def _out_of_reach(self, version: Version, state: State) -> Finding:
        name, supported = self._upstream.name, self._upstream.supported_julias(version)
        kind = Kind.STRANDED if self._admitted.admits(version) else Kind.BEHIND
        note = wording.needs_other_julia(name, version, supported)
        return Finding(
            kind, state, wording.summary(kind, name, version), self._want(version), notes=(note,)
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
        default = self._around.default
        if default is None or uuid not in default.dependencies:
            return False
        return not default.admitted(uuid).intersection(VersionSet.prefixed(version.series)).is_empty

    def _is_newer_series(self, version: Version) -> bool:
        return VersionSet.prefixed(version.series).floor >= self._admitted.ceiling

    def _where_it_matters(self, julias: Sequence[Julia]) -> list[Julia]:
        """Where it comes from the registry, and (if it is weak) weak dependencies exist."""
        uuid = self._upstream.uuid
        is_direct = uuid in self._prover.workspace.dependencies
        return [
            julia
            for julia in julias
            if uuid not in julia.stdlibs
            and (not is_direct or self._prover.problems[julia].mentions(uuid))
        ]

    def _supported(self, version: Version, julias: Sequence[Julia]) -> list[Julia]:
        supported = self._upstream.supported_julias(version)
        return [j for j in self._where_it_matters(julias) if supported.admits(j.version)]

    def _want(self, version: Version) -> Want:
        return Want(self._upstream.uuid, self._upstream.name, version)

    def _pin(self, version: Version) -> Pin:
        return Pin.exactly(self._upstream.name, self._upstream.uuid, version)

    def _finding(
        self, kind: Kind, state: State, version: Version, remedy: Remedy, doubts: Sequence[str]
    ) -> Finding:
        name = self._upstream.name
        notes = [wording.only_when_asked(doubt) for doubt in doubts if remedy.edits]
        finding = remedy.as_finding(kind, state, wording.summary(kind, name, version), notes)
        return replace(finding, target=self._want(version))
