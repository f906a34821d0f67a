"""What a line will need once pending registrations are merged, and what a command asks of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from backline.errors import InputError
from backline.features.compat.pending import Pending, PendingRegistrations, with_pending
from backline.planning.compat.findings import Finding, Kind, LinePlan, State
from backline.planning.compat.planner import Planner, Query
from backline.planning.compat.proposal import CompatRequest
from backline.service.registries import RegistryUnavailableError
from backline.service.repo import Repo


@dataclass(frozen=True)
class ConditionalFinding:
    """A finding, and the pending registrations that it depends on."""

    finding: Finding
    pending: tuple[Pending, ...] = ()


class Forecast:
    """Plans lines as if pending registrations were merged. It lives for one job."""

    def __init__(self, repo: Repo, planner: Planner, overlay: PendingRegistrations) -> None:
        self._repo = repo
        self._overlay = overlay
        self._planner = planner
        self._planners: dict[tuple[int, ...], Planner] = {(): planner}

    def upcoming_findings(self, plan: LinePlan) -> list[ConditionalFinding]:
        """Urgent findings that pending registrations will add, or move to another state."""
        known = {(finding.key, finding.state) for finding in plan.findings}

        def urgent(planner: Planner) -> list[Finding]:
            (line,) = planner.plan(branches=[plan.branch]).lines
            return [
                finding
                for finding in line.findings
                if (finding.state is State.NEEDED or finding.kind is Kind.STRANDED)
                and (finding.key, finding.state) not in known
            ]

        return self._with_required(self._overlay.of(plan.closure), urgent)

    def answers(self, plan: LinePlan, query: Query) -> list[ConditionalFinding]:
        """What a command asks for. Pending registrations count only if it cannot be done today."""

        def asked(planner: Planner) -> list[Finding]:
            return query.answers(planner.plan_line(plan.branch, query))

        try:
            today = [ConditionalFinding(finding) for finding in asked(self._planner)]
        except InputError:
            # The version may be pending. If it is unknown even then, this raises again.
            pending = self._pending(plan)
            asked(self.planner_with(pending))
            return self._with_required(pending, asked)
        if all(answer.finding.edits for answer in today):
            return today
        later = self._with_required(self._pending(plan), asked)
        return later if _count_with_edits(later) > _count_with_edits(today) else today

    def edits_for(self, plan: LinePlan, request: CompatRequest) -> list[ConditionalFinding]:
        """A stored request's findings that have edits, given the line's own `plan`."""
        if request.is_bare:
            needed = request.query.answers(plan)
            return [ConditionalFinding(each) for each in needed if each.upstream in request.needed]
        return [each for each in self.answers(plan, request.query) if each.finding.edits]

    def asked_about(self, plan: LinePlan, query: Query) -> tuple[LinePlan, list[Pending]]:
        """The query's own plan, and the pending registration of the version that it names."""
        try:
            return self._planner.plan_line(plan.branch, query, in_depth=False), []
        except InputError:
            pending = self._pending(plan)
            found = self.planner_with(pending).plan_line(plan.branch, query, in_depth=False)
            return found, [p for p in pending if query.upstream and p.name == query.upstream.name]

    def planner_with_all(self, plan: LinePlan) -> Planner:
        """A planner that sees every pending registration of this line's dependencies."""
        return self.planner_with(self._overlay.of(plan.closure))

    def planner_with(self, pending: Sequence[Pending]) -> Planner:
        key = tuple(sorted({each.number for each in pending}))
        if key not in self._planners:
            catalog = with_pending(self._planner.catalog, pending)
            self._planners[key] = self._repo.closing(self._planner.against(catalog))
        return self._planners[key]

    def _pending(self, plan: LinePlan) -> list[Pending]:
        """Raises if one cannot be fetched, as a pull request that needs it would be closed."""
        pending = self._overlay.of(plan.closure)
        if self._overlay.lacks(plan.closure):
            raise RegistryUnavailableError
        return pending

    def _with_required(
        self, pending: list[Pending], find: Callable[[Planner], list[Finding]]
    ) -> list[ConditionalFinding]:
        """The findings, with only those registrations whose absence would change them."""

        def summary(chosen: Sequence[Pending]) -> object:
            planner = self.planner_with(chosen)
            try:
                found = find(planner)
            except InputError:
                return None
            finally:
                # Otherwise every trial's solvers would stay in memory until the job ends.
                planner.close()
            return [(each.key, each.state, each.edits, each.blockers) for each in found]

        expected = summary(pending) if pending else None
        if not expected:
            return []
        for each in list(pending):
            others = [other for other in pending if other is not each]
            if others and summary(others) == expected:
                pending = others
        return [
            ConditionalFinding(finding, tuple(pending))
            for finding in find(self.planner_with(pending))
        ]


def _count_with_edits(answers: Sequence[ConditionalFinding]) -> int:
    return sum(bool(answer.finding.edits) for answer in answers)
