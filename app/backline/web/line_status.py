"""Each line's status as one word, for the overview and the badges."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date

from sqlalchemy import and_, case, func, or_, select

from backline.features.compat.apply import review
from backline.julia.ci_config.channels import resolve_channel
from backline.julia.version import parse_version
from backline.planning.compat.findings import Kind, State
from backline.store.tables.compat import FindingRow, LineRow, PlanRow, ProposalRow, ProposalState
from backline.store.tables.core import JobRow, JobState, PullRow, RepositoryRow, RepositoryState
from backline.web.access import View
from backline.web.api.compat import COVERING_PROPOSAL, IS_EARLY, IS_PRESSING

_NO_ACTION = ("unchecked", "optional", "current")
_WORST_FIRST = (
    *("stopped", "needed", "blocked", "inconsistent", "open"),
    *("uninstallable", "old-julia", "declined", "expected", *_NO_ACTION),
)
_IS_STALE = or_(
    RepositoryRow.state != RepositoryState.ACTIVE,
    RepositoryRow.config_error.is_not(None),
    RepositoryRow.id.in_(select(PlanRow.repository_id).where(PlanRow.error.is_not(None))),
    RepositoryRow.id.in_(
        select(JobRow.repository_id).filter_by(state=JobState.FAILED, kind=review.name)
    ),
)


@dataclass
class LineStatus:
    branch: str
    active: bool
    statuses: set[str]
    current_julias: Mapping[str, bool]
    """Whether it resolves on each claimed Julia, from the long-term support release on."""
    is_stale: bool
    """Its repository is no longer being planned, so what is stored may have changed."""
    folded_as: str
    has_branch: bool
    open_pulls: int = 0

    @property
    def status(self) -> str:
        return "stale" if self.is_stale else min(self.statuses, key=_WORST_FIRST.index)

    @property
    def needs_no_action(self) -> bool:
        return self.status in _NO_ACTION

    @property
    def is_collapsed(self) -> bool:
        """Not active or without a branch, and with nothing for anyone to do."""
        is_urgent = self.open_pulls or self.statuses & {"stopped", "needed", "open"}
        return not (is_urgent or (self.active and self.has_branch))


def _current(resolves: Mapping[str, bool], today: date) -> dict[str, bool]:
    oldest = parse_version(resolve_channel("lts", today, None))
    return {julia: works for julia, works in resolves.items() if parse_version(julia) >= oldest}


def _without_findings(resolves: Mapping[str, bool], current: Mapping[str, bool]) -> str:
    if not resolves:
        return "unchecked"
    if not any(resolves.values()):
        return "uninstallable"
    return "current" if any(current.values()) else "old-julia"


def line_statuses(view: View) -> dict[int, dict[str, LineStatus]]:
    """By repository id and branch, newest line first. Three queries."""
    run, place = view.session.execute, (LineRow.repository_id, LineRow.branch)
    is_visible, today = view.sees(LineRow.repository_id), view.context.clock().date()
    found: dict[int, dict[str, LineStatus]] = defaultdict(dict)
    lines = select(LineRow, _IS_STALE).join_from(LineRow, RepositoryRow).where(is_visible)
    for row, is_stale in run(lines.order_by(LineRow.position)):
        current = _current(row.details["resolves"], today)
        at_best = "stopped" if row.error else _without_findings(row.details["resolves"], current)
        line_status = LineStatus(
            row.branch, row.active, {at_best}, current, bool(is_stale), row.folded_as, not row.tag
        )
        found[row.repository_id][row.branch] = line_status
    is_declined = ProposalRow.state == ProposalState.DECLINED
    status = case(
        (ProposalRow.state == ProposalState.OPEN, "open"),
        (is_declined & IS_EARLY, State.OPTIONAL.value),
        (is_declined & (FindingRow.state == State.NEEDED), "declined"),
        (IS_EARLY, "expected"),
        (and_(IS_PRESSING, FindingRow.kind == Kind.INCONSISTENT), Kind.INCONSISTENT.value),
        (IS_PRESSING, FindingRow.state),
        else_=State.OPTIONAL.value,
    )
    findings = select(*place, status).join_from(FindingRow, LineRow).where(is_visible)
    findings = findings.outerjoin(ProposalRow, ProposalRow.id == COVERING_PROPOSAL).distinct()
    for owner, branch, word in run(findings):
        if line := found[owner].get(branch):
            line.statuses.add(word)
    target = (PullRow.repository_id, PullRow.base)
    is_open = (view.sees(PullRow.repository_id), PullRow.state == "open")
    for owner, branch, count in run(
        select(*target, func.count()).where(*is_open).group_by(*target)
    ):
        if line := found[owner].get(branch):
            line.open_pulls = count
    return found
