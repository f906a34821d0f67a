"""Judging each package of a line by itself, and reporting a trouble that several share once."""

from collections.abc import Sequence
from dataclasses import replace

from backline.julia.registry.package import Package
from backline.julia.resolver.problem import Pin
from backline.julia.stdlibs import Julia
from backline.julia.version import Version
from backline.planning.compat import wording
from backline.planning.compat.consistency import is_consistent
from backline.planning.compat.edits import plan_edits
from backline.planning.compat.findings import Asked, Finding, Kind, State, Want
from backline.planning.compat.prover import Prover
from backline.planning.compat.upstreams import Surroundings, UpstreamJudge


class LineJudge:
    def __init__(self, provers: Sequence[Prover], around: Surroundings) -> None:
        """`provers` are in the order of `Prover.for_each`."""
        self._provers = provers
        self._root = provers[0]
        self._claiming_first = sorted(provers, key=lambda prover: not prover.problems)
        self._around = around
        # The `inconsistent` finding speaks for the others.
        self._sound = [p for p in provers if p.problems and is_consistent(p.workspace)]

    def unasked(self, upstreams: Sequence[Package]) -> list[Finding]:
        findings = self._uninstallable()
        for upstream in upstreams:
            findings += self._unasked_about(upstream)
        return _with_sharers_named(findings)

    def asked(self, upstream: Package, version: Version, *, quiet: bool) -> list[Finding]:
        first, findings = self.first_for(upstream), list[Finding]()
        for prover in self._sound:
            is_concerned = _names(prover, upstream) or (prover is first and not quiet)
            if is_concerned and (prover is first or self._is_judged_apart(prover)):
                if _join(findings, prover, version):
                    continue
                judge = UpstreamJudge(prover, self._around, upstream)
                if finding := judge.asked(version, quiet=quiet):
                    _add(findings, replace(finding, is_secondary=prover is not first), prover)
        return _with_sharers_named(findings)

    def outcome(self, target: tuple[Package, Version] | None) -> Asked | None:
        """Where the package that is asked about needs no edit."""
        prover = self.first_for(target and target[0])
        if not prover.problems:
            return None
        julias, want = prover.working, None
        if target:
            upstream, version = target
            julias = UpstreamJudge(prover, self._around, upstream).installs_on(version)
            want = Want(upstream.uuid, upstream.name, version)
        certain = [julia for julia in julias if prover.is_certain(julia)]
        labels = tuple(julia.label for julia in certain or julias)
        return Asked(prover.name, want, labels, bool(certain))

    def first_for(self, upstream: Package | None) -> Prover:
        """The root package, unless only a side package has to do with this upstream."""
        concerned = (each for each in self._claiming_first if upstream and _names(each, upstream))
        return next(concerned, self._root)

    def _is_judged_apart(self, prover: Prover) -> bool:
        """Whether its upstreams are judged. A sibling that the root installs goes with the root."""
        is_in_root = prover is not self._root and prover.package in self._root.workspace.packages
        return bool(prover.working) and not (is_in_root and self._root.working)

    def _unasked_about(self, upstream: Package) -> list[Finding]:
        first, findings = self.first_for(upstream), list[Finding]()
        for prover in self._sound:
            if upstream.uuid in prover.workspace.dependencies and self._is_judged_apart(prover):
                judge = UpstreamJudge(prover, self._around, upstream)
                # A line's packages move to one version of an upstream together.
                aim = next((each.version for each in findings if each.kind is Kind.BEHIND), None)
                own = judge.unasked(behind=aim is None)
                if aim and not _join(findings, prover, aim):
                    behind = judge.asked(aim, quiet=True)
                    own += [behind] if behind and behind.kind is Kind.BEHIND else []
                for finding in own:
                    _add(findings, replace(finding, is_secondary=prover is not first), prover)
        return findings

    def _uninstallable(self) -> list[Finding]:
        findings: list[Finding] = []
        for prover in self._sound:
            failing = [julia for julia in prover.problems if julia not in prover.working]
            for index, other in enumerate(findings):
                shared = [julia for julia in failing if self._covers(other, prover, julia)]
                failing = [julia for julia in failing if julia not in shared]
                if shared and len(shared) == len(other.julias):
                    findings[index] = replace(other, also=(*other.also, prover.name))
            own = _repairs(prover, failing)
            findings += [replace(each, is_secondary=prover is not self._root) for each in own]
        return findings

    def _covers(self, finding: Finding, prover: Prover, julia: Julia) -> bool:
        """Whether another package's finding already says what to do about this failure."""
        if julia.label not in finding.julias:
            return False
        if finding.edits:
            return prover.ask(julia, edits=finding.edits).resolves()
        return _needs(prover, finding)


def _repairs(prover: Prover, failing: Sequence[Julia]) -> list[Finding]:
    """One finding for each set of Julias that the same repair serves."""
    findings = []
    for remedy in prover.remedies(failing):
        state = State.OPTIONAL if remedy.edits else State.BLOCKED
        summary = wording.uninstallable(prover.name, [julia.label for julia in remedy.julias])
        finding = remedy.as_finding(Kind.UNINSTALLABLE, state, summary)
        findings.append(replace(finding, package=prover.name))
    return findings


def _names(prover: Prover, upstream: Package) -> bool:
    """Whether the package, a sibling that it installs, or their tests or docs list the upstream."""
    return any(
        upstream.uuid in listing.values()
        for project in prover.workspace.projects
        for listing in (project.deps, project.weakdeps, project.extras)
    )


def _needs(prover: Prover, finding: Finding) -> bool:
    return any(package.name in finding.packages for package in prover.workspace.packages)


def _join(findings: list[Finding], prover: Prover, version: Version) -> bool:
    """Add the package to a finding about this version whose edits are all that it needs too."""
    for index, finding in enumerate(findings):
        target = finding.target
        if target and target.version == version and _is_mended_by(finding, target, prover):
            findings[index] = replace(finding, also=(*finding.also, prover.name))
            return True
    return False


def _is_mended_by(finding: Finding, target: Want, prover: Prover) -> bool:
    julias = [julia for julia in prover.working if julia.label in finding.julias]
    if not (finding.edits and julias):
        return False
    # The resolver does not see a bound for [extras], so compare the package's own with the edits.
    edited = {(edit.file, edit.name) for edit in finding.edits}
    own = prover.package.bound(target.name)
    if own and not own.allowed.admits(target.version) and (own.file, own.name) not in edited:
        return False
    pin = Pin.exactly(target.name, target.uuid, target.version)
    return (
        set(plan_edits(prover.workspace, finding.wants)) <= set(finding.edits)
        and prover.resolving(julias, pin, edits=finding.edits) == julias
        and not prover.resolving(julias, pin)
    )


def _add(findings: list[Finding], new: Finding, prover: Prover) -> None:
    """Add the finding, or its package to an earlier one that says the same."""
    for index, old in enumerate(findings):
        if (old.kind, old.target) != (new.kind, new.target):
            continue
        if old.edits:
            is_shared = bool(new.edits) and set(new.edits) <= set(old.edits)
        else:
            is_same = not new.edits and bool(old.blockers) and new.blockers == old.blockers
            is_shared = is_same or _needs(prover, old)
        if is_shared:
            findings[index] = replace(old, also=(*old.also, prover.name))
            return
    findings.append(new)


def _with_sharers_named(findings: Sequence[Finding]) -> list[Finding]:
    return [
        replace(each, notes=(*each.notes, wording.likewise(each.also))) if each.also else each
        for each in findings
    ]
