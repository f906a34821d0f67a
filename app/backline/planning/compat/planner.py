"""The plan for a repository: every line's findings, by the policy in docs/how-it-decides.md."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Self

from backline.caching import cached_property
from backline.errors import InputError
from backline.julia.project import Project
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.package import Package
from backline.julia.resolver.resolver import Resolver
from backline.julia.stdlibs import Julia, claimed_julias, find_julia, known_julias
from backline.julia.target import Target
from backline.julia.version import Version
from backline.julia.workspace import Workspace
from backline.phrases import listed
from backline.planning.compat import wording
from backline.planning.compat.consistency import find_inconsistency
from backline.planning.compat.demand import Demand, find_demand
from backline.planning.compat.edits import lagging, protection
from backline.planning.compat.findings import Asked, Finding, Kind, LinePlan, Plan, State
from backline.planning.compat.packages import LineJudge
from backline.planning.compat.port import PortKind
from backline.planning.compat.port_history import PortFinder, ProjectLog
from backline.planning.compat.prover import Prover
from backline.planning.compat.ranking import Signs, has_recent_backport, prioritize, without_repeats
from backline.planning.compat.successors import find_successor
from backline.planning.compat.upstreams import Surroundings
from backline.planning.compat.waiting import find_waiting
from backline.planning.lines.activity import DORMANT_AFTER, ActivityJudge
from backline.planning.lines.releases import Releases
from backline.planning.lines.survey import Line, Survey
from backline.planning.lines.tags import LineNumber


@dataclass(frozen=True)
class Query:
    upstream: Target | None = None
    julia: str | None = None

    def answers(self, plan: LinePlan) -> list[Finding]:
        """The findings of this query's plan that someone who asked for a bump means."""
        if not (self.upstream or self.julia):
            return [finding for finding in plan.findings if finding.state is State.NEEDED]
        found = [
            f
            for f in plan.findings
            if (f.target if self.upstream else f.kind is Kind.UNINSTALLABLE)
        ]
        if plan.asked is None or plan.asked.works_on or any(not f.is_secondary for f in found):
            # Mending a side package is no answer while the one that was asked about is blocked.
            return found if not refusals(found) else [f for f in found if not f.edits]
        return [finding for finding in plan.findings if finding.kind is Kind.INCONSISTENT]

    def satisfied(self, plan: LinePlan) -> Asked | None:
        """Set if the package that is asked about needs no edit."""
        has_own = any(not finding.is_secondary for finding in self.answers(plan))
        return plan.asked if plan.asked and plan.asked.works_on and not has_own else None


def refusals(answers: Iterable[Finding]) -> list[Finding]:
    """The answers that make a bump impossible. A side package that is blocked does not."""
    return [finding for finding in answers if not finding.edits and not finding.is_secondary]


class Planner:
    """Holds solvers, so it is for one thread, and worth closing."""

    def __init__(
        self,
        survey: Survey,
        catalog: Catalog,
        *,
        ignore: Collection[str] = (),
        now: datetime | None = None,
    ) -> None:
        self.survey = survey
        self.catalog = catalog
        self.resolver = Resolver(catalog)
        self._ignore = ignore
        self._now = now or datetime.now(UTC)
        self._releases: dict[str | None, Releases] = {}
        self._log = ProjectLog(survey)
        self._ports: dict[str, PortFinder] = {}
        self._demand: dict[str, Mapping[LineNumber, Demand]] = {}
        self.activity = ActivityJudge(survey, self.releases, self._count_dependents, self._now)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.resolver.close()

    def against(self, catalog: Catalog) -> "Planner":
        """The same repository with other registrations. Close it too."""
        other = Planner(self.survey, catalog, ignore=self._ignore, now=self._now)
        other._ports, other._demand = self._ports, self._demand
        return other

    @cached_property
    def lines(self) -> list[Line]:
        """Those with a branch, and those worth listing that have only a tag. Newest first."""
        try:
            tag_only = self.activity.tag_only_lines()
        except InputError:
            # The registry's entry is broken, which each line's own plan reports.
            if not self.survey.lines:
                raise
            tag_only = []
        lines = (*self.survey.lines, *tag_only, *filter(None, [self.survey.default_as_line]))
        return sorted(lines, key=Line.sort_key, reverse=True)

    def plan(
        self,
        query: Query | None = None,
        *,
        branches: Collection[str] | None = None,
        progress: Callable[[str], None] = lambda _: None,
    ) -> Plan:
        """What the policy says by itself, of all lines or of those on `branches`."""
        plans = []
        for line in self.lines:
            if branches is None or line.branch in branches:
                progress(f"Planning {line.branch}")
                plans.append(self._plan(line, query or Query(), quiet=True))
        return Plan(tuple(plans))

    def plan_line(
        self, branch: str, query: Query | None = None, *, in_depth: bool = True
    ) -> LinePlan:
        """For someone who asked: any branch, retired or not, and any upstream, ignored or not."""
        return self._plan(
            self.survey.line(branch), query or Query(), quiet=False, in_depth=in_depth
        )

    def bounds_only_targets(self, branch: str) -> list[Target]:
        """What the line lacks and could install, and the default branch took with no port."""
        line = replace(self.survey.line(branch), maintained=True, retired=False)
        targets = []
        for finding in self._plan(line, Query(), quiet=True).findings:
            if finding.kind is Kind.BEHIND and finding.edits and (target := finding.target):
                wants = [each for each in finding.wants if line.depends_on(each.uuid)]
                if wants and self.ports(line).find(wants).kind is PortKind.BOUNDS_ONLY:
                    targets.append(Target(target.name, str(target.version)))
        return list(dict.fromkeys(targets))

    def releases(self, package: Project) -> Releases:
        key = package.uuid
        if key not in self._releases:
            self._releases[key] = self.survey.releases(package, self.catalog)
        return self._releases[key]

    def demand(self, package: Project, line: LineNumber | None = None) -> Demand:
        """For a `line` of the package; by default, the one that its version belongs to."""
        uuid = package.uuid or ""
        if uuid not in self._demand:
            lines = filter(None, (*self.survey.lines, self.survey.default))
            ours = {each for line in lines if line.workspace for each in line.workspace.local}
            registered = self.catalog.package(uuid)
            self._demand[uuid] = find_demand(self.catalog, registered, ours) if registered else {}
        line = line or (package.version.line if package.version else ())
        return self._demand[uuid].get(line) or Demand(self.catalog, uuid)

    def _count_dependents(self, package: Project, line: LineNumber) -> int:
        return len(self.demand(package, line).dependents)

    def ports(self, line: Line) -> PortFinder:
        if line.commit not in self._ports:
            self._ports[line.commit] = PortFinder(self.survey, line, self._log)
        return self._ports[line.commit]

    def target(self, target: Target, line: Line) -> tuple[Package, Version]:
        projects = line.workspace.projects if line.workspace else ()
        uuid = target.uuid(self.catalog, projects)
        if line.workspace and uuid in line.workspace.local:
            raise InputError(target.name, f"is a package of {line.branch} itself, not an upstream")
        package = self.catalog.package(uuid)
        if package is None:
            raise InputError(target.name, f"is not in {self.catalog.description}")
        return package, target.newest_in(package)

    def _plan(self, line: Line, query: Query, *, quiet: bool, in_depth: bool = False) -> LinePlan:
        default, workspace = self.survey.default, line.workspace
        if default and default.error:
            # Every line is judged against the default branch, so this stops them all.
            raise InputError(default.branch, default.error)
        julia = find_julia(query.julia) if query.julia is not None else None
        target = self.target(query.upstream, line) if query.upstream and workspace else None
        primary = workspace.primary if workspace else None
        plan = LinePlan(
            line.branch,
            line.commit,
            primary.name if primary else None,
            line.shown_version,
            active=False,
            activity="cannot be read",
            closure=frozenset({*workspace.siblings, *workspace.dependencies} if workspace else ()),
            notes=() if workspace else ("No Project.toml on it names a Julia package.",),
            maintained=line.maintained,
            tag=line.tag,
        )
        if line.error:
            return replace(plan, error=line.error, notes=())
        try:
            activity = self.activity.of(line)
            plan = replace(
                plan, active=activity.active, dormant=activity.dormant, activity=activity.reason
            )
            if primary:
                plan = replace(plan, dependents=len(self.demand(primary).dependents))
            if workspace is None or (line.retired and quiet):
                return plan
            around = Surroundings(
                activity,
                default.workspace if default else None,
                partial(find_successor, line, self.survey, self.catalog),
                self.ports(line).find,
            )
            provers, unjudged = self._provers(workspace, julia or self._only_julia(line))
            missing = self._missing_release(line, workspace.primary)
            judge = LineJudge(provers, around)
            upstreams = list(self._upstreams(workspace))
            if target is None:
                found = judge.unasked(upstreams)
            else:
                is_ignored = quiet and target[0].name in self._ignore
                found = [] if is_ignored else judge.asked(*target, quiet=quiet)
            found = [self._held_back(each, line) for each in found]
            findings = [self._in_depth(each, line, workspace, asked=in_depth) for each in found]
            is_ranked = self._is_worth_ranking(line, plan)
            findings = [
                self._prioritized(f, line, workspace) if is_ranked or f.state is State.NEEDED else f
                for f in findings
            ]
            findings = without_repeats(findings)
            findings += filter(None, [find_inconsistency(workspace)])
            return replace(
                plan,
                findings=tuple(sorted(findings, key=_urgency)),
                resolves=provers[0].verdicts,
                packages=tuple((prover.name, prover.verdicts) for prover in provers),
                asked=judge.outcome(target) if target or julia else None,
                upstreams=_names_in_registries(upstreams),
                closure=plan.closure.union(*(prover.closure() for prover in provers)),
                warnings=(*unjudged, *missing),
                notes=(
                    *unjudged,
                    *self._notes(workspace, provers),
                    *missing,
                    *_julia_notes(judge.first_for(target and target[0]), julia),
                ),
            )
        except InputError as error:
            # The fault may lie in the registry entry of any package that was opened.
            return replace(plan, error=str(error), closure=plan.closure | self.resolver.opened)

    def _only_julia(self, line: Line) -> Julia | None:
        """An unregistered standard library reaches users only with the Julia that ships it."""
        if not (line.julia and line.workspace) or str(line.workspace.primary.uuid) in self.catalog:
            return None
        claimed = claimed_julias(line.workspace.primary.julia)
        return next((julia for julia in claimed if julia.version.line == line.julia), None)

    def _provers(self, branch: Workspace, julia: Julia | None) -> tuple[list[Prover], list[str]]:
        """With a note for each side package that cannot be read, here or on the default branch."""
        default, provers = self.survey.default, list[Prover]()
        notes = [f"{each.name} is not judged: {each.reason}." for each in branch.unreadable]
        for prover in Prover.for_each(self.resolver, branch, julia):
            error = default and default.workspace and default.workspace.error_of(prover.name)
            if not (default and error):
                provers.append(prover)
            elif provers:
                notes.append(f"{prover.name} is not judged: on {default.branch}, {error}.")
            else:
                raise InputError(default.branch, str(error))
        return provers, notes

    def _notes(self, workspace: Workspace, provers: Sequence[Prover]) -> list[str]:
        unregistered = [each for prover in provers for each in prover.unregistered]
        uuids = {each.uuid for each in unregistered}
        notes = [
            *workspace.warnings,
            *(warning for package in workspace.packages for warning in package.warnings(uuids)),
            *(each.note(self.catalog) for each in unregistered),
            *(caveat for p in provers for julia in p.working if (caveat := p.caveat(julia))),
        ]
        return list(dict.fromkeys(notes))

    def _missing_release(self, line: Line, package: Project) -> list[str]:
        """A patch release from here would undo that release's changes."""
        later = line.version and self.releases(package).newest_above(line.version, line.number)
        if not later:
            return []
        if line.tag:
            return [f"{later} is registered but has no tag, so {line.tag} lacks its changes."]
        return [f"{later} is released, but the branch says {line.version} and may lack it."]

    def _held_back(self, finding: Finding, line: Line) -> Finding:
        """The repository's own reasons not to act on a needed finding."""
        ignored = [
            each.name
            for each in (finding.target, *finding.wants)
            if each and each.name in self._ignore
        ]
        reasons = {
            "the default branch belongs to Dependabot or CompatHelper": line is self.survey.default,
            "the line has no branch": line.tag is not None,
            "the branch only follows the newest tag": line.follows_tags,
            "the configuration retires the line": line.retired,
            f"the configuration ignores {listed(ignored)}": bool(ignored),
        }
        reason = next((reason for reason, holds in reasons.items() if holds), None)
        if finding.state is not State.NEEDED or reason is None:
            return finding
        notes = (*finding.notes, wording.only_when_asked(reason))
        return replace(finding, state=State.OPTIONAL, notes=notes)

    def _in_depth(self, finding: Finding, line: Line, branch: Workspace, *, asked: bool) -> Finding:
        """The dearer analysis, for what is needed or was asked about."""
        ours = branch.part(p for p in branch.packages if p.name == finding.package)
        if finding.kind is Kind.STRANDED and finding.impact:
            finding = replace(finding, waiting=find_waiting(self.catalog, ours, finding))
        if finding.edits and (asked or finding.state is State.NEEDED):
            wants = [want for want in finding.wants if want.uuid in branch.dependencies]
            finding = replace(finding, port=self.ports(line).find_and_try(wants))
        return finding

    def _is_worth_ranking(self, line: Line, plan: LinePlan) -> bool:
        """A line without a branch needs a sign that anyone wants it."""
        if line.tag and not line.maintained and self.activity.is_continued_on_default(line):
            return False
        if line.tag and line.release and not plan.dependents:
            return not plan.dormant and self.survey.is_backport(line.release)
        return not (plan.dormant or line.follows_tags)

    def _prioritized(self, finding: Finding, line: Line, branch: Workspace) -> Finding:
        package = next(each for each in branch.packages if each.name == finding.package)
        number = package.version.line if package.version else line.number
        backport = has_recent_backport(self.releases(package).tags, number, self._now)
        wants = [want for want in finding.wants if want.uuid in branch.dependencies]
        port = partial(self.ports(line).kind, wants) if wants else None
        idle_since = line.date.year if self._now - line.date > DORMANT_AFTER else None
        reasons = (protection(bound, want.version) for bound, want in lagging(branch, wants))
        protected = None if finding.state is State.NEEDED else next(filter(None, reasons), None)
        signs = Signs(line.branch, self.demand(package), backport, port, idle_since, protected)
        return replace(finding, priority=prioritize(finding, signs))

    def _upstreams(self, workspace: Workspace) -> Iterator[Package]:
        for uuid, name in sorted(workspace.dependencies.items(), key=lambda item: item[1]):
            if name not in self._ignore and (package := self.catalog.package(uuid)):
                yield package


def _names_in_registries(upstreams: Iterable[Package]) -> tuple[str, ...]:
    """Without those that every Julia ships."""
    return tuple(
        package.name
        for package in upstreams
        if not all(package.uuid in julia.stdlibs for julia in known_julias())
    )


def _julia_notes(prover: Prover, only: Julia | None) -> list[str]:
    if prover.problems:
        return [only.caveat] if only and only.caveat else []
    if only:
        return [f"{prover.name} does not claim Julia {only.label}."]
    oldest, *_, newest = known_julias()
    known = f"from {oldest.label} to {newest.label}"
    return [f"{prover.name} claims no Julia {known}, so nothing can be proved."]


def _urgency(finding: Finding) -> tuple[int, int, bool]:
    states = (State.NEEDED, State.BLOCKED, State.OPTIONAL)
    return states.index(finding.state), list(Kind).index(finding.kind), finding.is_secondary
