"""Planning a repository's lines, no more than is needed, and storing their findings."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from importlib.metadata import version
from urllib.parse import quote

from sqlalchemy import delete, insert, or_, select, update
from sqlalchemy.orm import Session

from backline.errors import InputError
from backline.features.compat.config import CompatConfig
from backline.features.compat.forecast import ConditionalFinding, Forecast
from backline.features.compat.pending import PendingRegistrations, open_registrations
from backline.features.compat.policy import (
    StoredFinding,
    new_after_upgrade,
    predates_package_findings,
)
from backline.julia.registry.catalog import Catalog
from backline.planning.compat.after_bump import follow_ups_of
from backline.planning.compat.findings import Finding, LinePlan, State
from backline.planning.compat.planner import Planner
from backline.planning.lines.survey import Line, Survey, survey
from backline.service.context import Transaction
from backline.service.core.registry_poll import Snapshot, snapshot, stored_states
from backline.service.digests import digest
from backline.service.lines_config import LinesConfig
from backline.service.repo import Repo
from backline.service.signals import LinesPlanned
from backline.store.base import Json, insert_new
from backline.store.tables.compat import (
    ClosureRow,
    FindingRow,
    LineRow,
    PendingRow,
    PlanRow,
    ProposalRow,
    ProposalState,
)

LIVE = (ProposalState.WANTED, ProposalState.OPEN)
PENDING_PREFIX = "pending:"
"""Starts the key of a finding that depends on pending registrations."""
RULES = 4
"""Increase it when the planning rules change, so that every line is planned again."""


class FollowUpFinder:
    """A finding's follow-ups, with permalinks. Cached, as the pull request needs them too."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._known: dict[object, list[Json]] = {}

    def of(self, planner: Planner, branch: str, finding: Finding) -> list[Json]:
        key = (branch, finding.target, finding.wants)
        if key not in self._known:
            found = follow_ups_of(planner, branch, finding, self._repo.config(CompatConfig).rules)
            self._known[key] = [self._linked(each.as_json()) for each in found]
        return self._known[key]

    def _linked(self, follow_ups: Json) -> Json:
        home = f"{self._repo.context.settings.github_url}/{self._repo.row.full_name}"
        for gate in follow_ups["gates"]:
            path = quote(gate["path"], errors="replace")
            link = f"{home}/blob/{follow_ups['commit']}/{path}#L{gate['line']}"
            gate["url"] = None if self._repo.is_watched else link
        return follow_ups


@dataclass(frozen=True)
class RepositoryPlan:
    """A repository's lines as this job has planned them."""

    planner: Planner
    forecast: Forecast
    follow_ups: FollowUpFinder
    planned: dict[str, LinePlan]
    """The lines that were planned just now."""
    upcoming: dict[str, list[ConditionalFinding]]
    """For those lines, what will be urgent once pending registrations are merged."""
    is_outdated: bool
    """A registry or its pull requests moved meanwhile, so another plan must follow."""

    def plan_of(self, branch: str) -> LinePlan:
        """The plan of any branch, even one that is not a line or was not planned in this job."""
        if branch not in self.planned or not self.planned[branch].packages:
            return self.planner.plan_line(branch, in_depth=False)
        return self.planned[branch]


def plan_repository(repo: Repo) -> RepositoryPlan:
    """Plan the lines that may have changed, and store their findings."""
    context, now = repo.context, repo.context.clock()
    with context.database.write() as session:
        insert_new(session, PlanRow, repository_id=repo.id)
        before = session.get_one(PlanRow, repo.id)
        pending = open_registrations(session)
    is_first = before.first_planned_at is None or before.first_planned_at < repo.row.added_at
    found = survey(repo.git, repo.default_branch, repo.config(LinesConfig).rules)
    registries = Snapshot({}, Catalog([]))
    if any(line and line.workspace for line in (*found.lines, found.default)):
        # What the first plan finds counts as old, so it must see the registries as they are now.
        registries = snapshot(context, fresh=is_first)
    ignore = repo.config(CompatConfig).ignore
    planner = repo.closing(Planner(found, registries.catalog, ignore=ignore, now=now))
    inputs = _inputs(repo, found, registries, now)
    due = None if is_first or inputs != before.inputs else _due_lines(repo, planner)
    plans = planner.plan(branches=due).lines
    forecast = Forecast(repo, planner, PendingRegistrations(context, registries.catalog, pending))
    follow_ups = FollowUpFinder(repo)
    upcoming = {
        plan.branch: forecast.upcoming_findings(plan)
        for plan in plans
        if plan.error is None and plan.tag is None
    }
    details = {
        plan.branch: _details(planner, follow_ups, plan, upcoming.get(plan.branch, []))
        for plan in plans
    }
    with context.transaction() as tx:
        first = now if is_first else before.first_planned_at
        about = {"first_planned_at": first, "planned_at": now, "inputs": inputs, "error": None}
        tx.session.execute(update(PlanRow).filter_by(repository_id=repo.id).values(about))
        # A poll that ran meanwhile has missed these lines, whose closures are only stored now.
        is_outdated = registries.states not in ({}, stored_states(context, tx.session))
        is_outdated |= _heads(pending) != _heads(open_registrations(tx.session))
        rows = _line_rows(tx.session, repo.id, [line.branch for line in planner.lines])
        is_upgrade = not (before.inputs or "").startswith(f"{RULES}:")
        for plan in plans:
            # On a line that only the new rules have found, nothing has just changed.
            is_old = is_first or (is_upgrade and rows[plan.branch].id is None)
            _store_line(tx, rows[plan.branch], plan, details[plan.branch], is_old)
        for row in rows.values():
            row.stale = is_outdated
        active = frozenset(name for name, row in rows.items() if row.active)
        tx.announce(LinesPlanned(repo.id, found, active & {line.branch for line in found.lines}))
    planned = {plan.branch: plan for plan in plans}
    return RepositoryPlan(planner, forecast, follow_ups, planned, upcoming, is_outdated)


def _heads(pending: Sequence[PendingRow]) -> list[tuple[str, str]]:
    return [(row.url, row.head_sha) for row in pending]


def _details(
    planner: Planner, follow_ups: FollowUpFinder, plan: LinePlan, upcoming: list[ConditionalFinding]
) -> dict[str, Json]:
    """What is stored of each finding, by key."""
    details = {}
    for finding in plan.findings:
        is_needed = finding.state is State.NEEDED
        more = follow_ups.of(planner, plan.branch, finding) if is_needed else []
        details[finding.key] = finding.as_json() | {"follow_ups": more, "pending": []}
    for answer in upcoming:
        pending = {"follow_ups": [], "pending": [each.as_json() for each in answer.pending]}
        details[PENDING_PREFIX + answer.finding.key] = answer.finding.as_json() | pending
    return details


def _inputs(repo: Repo, found: Survey, registries: Snapshot, now: datetime) -> str:
    heads = [(line.branch, line.commit) for line in (*found.lines, found.default) if line]
    # The ranking drifts with time and with packages outside the closure, but only slowly.
    week, release = now.isocalendar()[:2], _backline_version()
    inputs = digest(heads, found.tags, repo.row.config, [*registries.states], week, release)
    return f"{RULES}:{inputs}"


def _due_lines(repo: Repo, planner: Planner) -> set[str]:
    """Those that may have changed, and those that have or need a pull request."""
    needed = select(FindingRow.line_id).filter_by(state=State.NEEDED, is_news=True)
    proposed = select(ProposalRow.line).where(
        ProposalRow.repository_id == repo.id, ProposalRow.state.in_(LIVE)
    )
    is_due = or_(
        LineRow.stale,
        LineRow.error.is_not(None),
        LineRow.id.in_(needed),
        LineRow.branch.in_(proposed),
    )
    rows = select(LineRow.branch, LineRow.details).filter_by(repository_id=repo.id).where(~is_due)
    with repo.context.database.read() as session:
        activities = {branch: details["activity"] for branch, details in session.execute(rows)}
    # Time or a new dependent can retire a line, revive it, or bring it onto the list.
    return {
        line.branch
        for line in planner.lines
        if line.branch not in activities or activities[line.branch] != _activity(planner, line)
    }


def _activity(planner: Planner, line: Line) -> str | None:
    """None if a registry entry is broken, which planning the line will report."""
    with suppress(InputError):
        return planner.activity.of(line).reason
    return None


def _line_rows(session: Session, repository_id: int, branches: list[str]) -> dict[str, LineRow]:
    own = LineRow.repository_id == repository_id
    session.execute(delete(LineRow).where(own, LineRow.branch.not_in(branches)))
    rows = {row.branch: row for row in session.scalars(select(LineRow).where(own))}
    for position, branch in enumerate(branches):
        row = rows.setdefault(branch, LineRow(repository_id=repository_id, branch=branch))
        row.position = position
    return rows


def _store_line(
    tx: Transaction, row: LineRow, plan: LinePlan, findings: dict[str, Json], is_first: bool
) -> None:
    new_keys = set() if is_first else _new_keys(tx.session, row, plan, findings)
    row.commit, row.package, row.active, row.error = (
        plan.commit,
        plan.package,
        plan.active,
        plan.error,
    )
    row.version, row.dormant, row.tag = plan.version, plan.dormant, plan.tag
    row.details = {key: value for key, value in plan.as_json().items() if key != "findings"}
    tx.session.add(row)
    tx.session.flush()
    # A broken line keeps its findings, so that mending the file does not make them new.
    if plan.error is None or is_first:
        _store_findings(tx, row.id, findings, new_keys, is_first)
    own = ClosureRow.line_id == row.id
    if set(tx.session.scalars(select(ClosureRow.uuid).where(own))) != plan.closure:
        tx.session.execute(delete(ClosureRow).where(own))
        if plan.closure:
            entries = [{"line_id": row.id, "uuid": uuid} for uuid in plan.closure]
            tx.session.execute(insert(ClosureRow), entries)


def _new_keys(
    session: Session, row: LineRow, plan: LinePlan, findings: dict[str, Json]
) -> set[str]:
    """The findings that count as new if their state has changed. `row` holds the last plan."""
    if not predates_package_findings(row.details) or (
        len(plan.packages) == 1 and row.error is None
    ):
        return set(findings)
    stored = session.scalars(select(FindingRow).filter_by(line_id=row.id))
    earlier = [StoredFinding(each.details, each.is_news) for each in stored]
    return new_after_upgrade(findings, earlier, has_changed=row.stale or row.commit != plan.commit)


def _store_findings(
    tx: Transaction, line_id: int, findings: dict[str, Json], new_keys: set[str], is_first: bool
) -> None:
    old = {
        row.key: row for row in tx.session.scalars(select(FindingRow).filter_by(line_id=line_id))
    }
    for key, finding in findings.items():
        row = old.pop(key, None) or FindingRow(line_id=line_id, key=key, kind=finding["kind"])
        if is_first or row.state != finding["state"]:
            row.state, row.since = finding["state"], tx.now
            row.is_news = key in new_keys and not finding["pending"]
        row.upstream, row.version, row.details = finding["upstream"], finding["version"], finding
        row.score = finding["priority"] and finding["priority"]["score"]
        tx.session.add(row)
    for row in old.values():
        tx.session.delete(row)


@cache
def _backline_version() -> str:
    return version("backline")
