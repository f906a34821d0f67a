"""What a line will need once the registrations that are pending now have been merged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from backline.errors import InputError
from backline.features.pending.overlay import Overlay, Pending, with_pending
from backline.planning.compat.findings import Finding, Kind, LinePlan, State
from backline.planning.compat.planner import Planner, Query
from backline.service.registries import RegistryUnavailableError
from backline.service.repo import Repo


@dataclass(frozen=True)
class Answer:
    """A finding, and the pending registrations that it rests on."""

    finding: Finding
    pending: tuple[Pending, ...] = ()


class Outlook:
    """For one job."""

    def __init__(self, repo: Repo, planner: Planner, overlay: Overlay) -> None:
        self._repo = repo
        self._overlay = overlay
        self._planner = planner
        self._planners: dict[tuple[int, ...], Planner] = {(): planner}

    def early_findings(self, plan: LinePlan) -> list[Answer]:
        """Pressing findings that the line does not have yet, or has in another state."""
        known = {(finding.key, finding.state) for finding in plan.findings}

        def pressing(planner: Planner) -> list[Finding]:
            (line,) = planner.plan(branches=[plan.branch]).lines
            return [
                finding
                for finding in line.findings
                if (finding.state is State.NEEDED or finding.kind is Kind.STRANDED)
                and (finding.key, finding.state) not in known
            ]

        return self._resting_on(self._overlay.of(plan.closure), pressing)

    def answers(self, plan: LinePlan, query: Query) -> list[Answer]:
        """What a command asks for. Pending registrations count only if it cannot be done today."""

        def asked(planner: Planner) -> list[Finding]:
            return query.answers(planner.plan_line(plan.branch, query))

        try:
            today = [Answer(finding) for finding in asked(self._planner)]
        except InputError:
            # The version may be one that is pending, even if all is well with it.
            pending = self._pending(plan)
            asked(self.planner_with(pending))
            return self._resting_on(pending, asked)
        if all(answer.finding.edits for answer in today):
            return today
        later = self._resting_on(self._pending(plan), asked)
        return later if _mendable(later) > _mendable(today) else today

    def asked_about(self, plan: LinePlan, query: Query) -> tuple[LinePlan, list[Pending]]:
        """The query's own plan, and the pending registration of the version that it names."""
        try:
            return self._planner.plan_line(plan.branch, query, in_depth=False), []
        except InputError:
            pending = self._pending(plan)
            found = self.planner_with(pending).plan_line(plan.branch, query, in_depth=False)
            return found, [p for p in pending if query.upstream and p.name == query.upstream.name]

    def foreseeing(self, plan: LinePlan) -> Planner:
        """With all that is pending for this line."""
        return self.planner_with(self._overlay.of(plan.closure))

    def planner_with(self, pending: Sequence[Pending]) -> Planner:
        key = tuple(sorted({each.number for each in pending}))
        if key not in self._planners:
            catalog = with_pending(self._planner.catalog, pending)
            self._planners[key] = self._repo.closing(self._planner.against(catalog))
        return self._planners[key]

    def _pending(self, plan: LinePlan) -> list[Pending]:
        """All of them: to answer without one could close the pull request that rests on it."""
        pending = self._overlay.of(plan.closure)
        if self._overlay.lacks(plan.closure):
            raise RegistryUnavailableError
        return pending

    def _resting_on(
        self, pending: list[Pending], find: Callable[[Planner], list[Finding]]
    ) -> list[Answer]:
        """Leaves each registration out in turn, and keeps it only if that changes the findings."""

        def gist(chosen: Sequence[Pending]) -> object:
            planner = self.planner_with(chosen)
            try:
                found = find(planner)
            except InputError:
                return None
            finally:
                # Or every trial's solvers would stay in memory until the job ends.
                planner.close()
            return [(each.key, each.state, each.edits, each.blockers) for each in found]

        expected = gist(pending) if pending else None
        if not expected:
            return []
        for each in list(pending):
            others = [other for other in pending if other is not each]
            if others and gist(others) == expected:
                pending = others
        return [Answer(finding, tuple(pending)) for finding in find(self.planner_with(pending))]


def _mendable(answers: Sequence[Answer]) -> int:
    return sum(bool(answer.finding.edits) for answer in answers)
