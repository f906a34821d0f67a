"""What the dashboard shows, from what the other features have stored, and finding its issue."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from sqlalchemy import select
from sqlalchemy.orm import Session

from backline.features.candidates import queries
from backline.features.candidates.queries import Listed
from backline.features.compat.load import LIVE
from backline.features.compat.status import STEPS_SHOWN, is_urgent, ranked_steps, settled_findings
from backline.features.dashboard.body import Body
from backline.features.dashboard.restore import hidden_list
from backline.features.release.reporting import headline
from backline.github import issues
from backline.github.issues import Issue
from backline.planning.backport.facts import NEEDS_A_PERSON, UNFINISHED
from backline.planning.candidates.ranking import OFFERED
from backline.service.comments import could_be_ours
from backline.service.markdown import Markdown
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.tables.backport import BackportRow
from backline.store.tables.compat import FindingRow, LineRow, PlanRow, ProposalRow
from backline.store.tables.core import JobRow, JobState
from backline.store.tables.dashboard import DashboardRow
from backline.store.tables.release import FOLLOWED, ReleaseRow, UnreleasedRow

LANE = "dashboard"
TITLE = "Backline dashboard"
#: Of each kind, on each line.
SHOWN = 10
#: How far back a dashboard is looked for that Backline opened under another name.
OTHERS_SEARCHED = 1000


@dataclass
class LineSteps:
    version: str | None = None
    error: str | None = None
    warnings: list[str] = field(default_factory=list)
    compat: list[FindingRow] = field(default_factory=list)
    """What a command can start, best first."""
    has_top_step: bool = False
    """One of those is urgent, or among the repository's best."""
    stuck: list[FindingRow] = field(default_factory=list)
    """Urgent, but blocked or not registered yet."""
    proposals: list[ProposalRow] = field(default_factory=list)
    backports: list[tuple[BackportRow, Markdown]] = field(default_factory=list)
    """Those that need a person first, each with its state in words."""
    follow_ups: list[Listed] = field(default_factory=list)
    candidates: list[Listed] = field(default_factory=list)
    releases: list[tuple[ReleaseRow, Markdown]] = field(default_factory=list)
    unreleased: UnreleasedRow | None = None

    @property
    def is_idle(self) -> bool:
        return self == LineSteps(self.version)

    @property
    def is_minor(self) -> bool:
        """It has only compat edits, and other lines have better ones."""
        return bool(self.compat) and self == LineSteps(self.version, compat=self.compat)

    @property
    def backport_all(self) -> str | None:
        rows = [each.row for each in self.candidates if each.row.pull]
        return queries.backport_command(rows) if len({row.pull for row in rows}) > 1 else None


def content(repo: Repo, row: DashboardRow) -> Markdown:
    own = {"repository_id": repo.id}
    with repo.context.database.read() as session:
        failed = select(JobRow.kind, JobRow.error).filter_by(**own, state=JobState.FAILED)
        # A command's failure is reported to whoever gave it.
        failed = failed.where(JobRow.comment_id.is_(None), JobRow.lane != LANE).distinct()
        text = render(
            "dashboard/issue.md",
            row=row,
            is_workflow=repo.context.is_workflow,
            config_error=repo.row.config_error,
            plan=session.get(PlanRow, repo.id),
            failed=session.execute(failed.order_by(JobRow.kind, JobRow.error).limit(SHOWN)).all(),
            lines=_lines(session, repo.id),
            shown=SHOWN,
        )
        hidden = hidden_list(session, repo.id) if repo.context.is_workflow else ""
    return Markdown(f"{text}\n\n{hidden}".strip())


def _lines(session: Session, repository_id: int) -> dict[str, LineSteps]:
    """By branch: the live lines, newest first, and any other that has something in hand."""
    own = {"repository_id": repository_id}
    rows = session.scalars(select(LineRow).filter_by(**own).order_by(LineRow.position)).all()
    lines: dict[str, LineSteps] = defaultdict(LineSteps)
    for row in rows:
        if row.error or (row.active and not row.tag and not row.dormant):
            lines[row.branch].error = row.error
    _add_compat(session, repository_id, list(rows), lines)
    _add_backports(session, repository_id, lines)
    releases = select(ReleaseRow).filter_by(**own).where(ReleaseRow.state.in_(FOLLOWED))
    for release in session.scalars(releases.order_by(ReleaseRow.id)):
        lines[release.branch].releases.append((release, headline(release)))
    waiting = select(UnreleasedRow).filter_by(**own).where(UnreleasedRow.next_version.is_not(None))
    for each in session.scalars(waiting):
        if each.total and each.branch in lines and not lines[each.branch].releases:
            lines[each.branch].unreleased = each
    for row in rows:
        if row.branch in lines:
            lines[row.branch].version = row.version
            lines[row.branch].warnings = row.details["warnings"]
    order = [*(row.branch for row in rows), *sorted(lines)]
    return {branch: lines[branch] for branch in order if branch in lines}


def _add_compat(
    session: Session, repository_id: int, rows: list[LineRow], lines: dict[str, LineSteps]
) -> None:
    stored = select(FindingRow).where(FindingRow.line_id.in_([row.id for row in rows]))
    findings = session.scalars(stored.order_by(FindingRow.key)).all()
    proposed = select(ProposalRow).filter_by(repository_id=repository_id).order_by(ProposalRow.id)
    proposals = session.scalars(proposed).all()
    for rank, (row, finding) in enumerate(ranked_steps(rows, findings, proposals)):
        is_top = rank < STEPS_SHOWN or is_urgent(finding, row)
        if is_top or row.branch in lines:
            lines[row.branch].compat.append(finding)
            lines[row.branch].has_top_step |= is_top
    settled = settled_findings(proposals)
    for row in (row for row in rows if row.branch in lines):
        line = lines[row.branch]
        urgent = (each for each in findings if is_urgent(each, row) and each not in line.compat)
        line.stuck = [each for each in urgent if (row.branch, each.key) not in settled]
    for proposal in proposals:
        if proposal.state in LIVE and (proposal.number or proposal.problem):
            lines[proposal.line].proposals.append(proposal)


def _add_backports(session: Session, repository_id: int, lines: dict[str, LineSteps]) -> None:
    asked = select(BackportRow).filter_by(repository_id=repository_id)
    asked = asked.order_by(BackportRow.state.not_in(NEEDS_A_PERSON), BackportRow.number)
    for row in session.scalars(asked.where(BackportRow.state.in_(UNFINISHED))):
        state = " ".join(render("backport/state.md", row=row).split())
        lines[row.target].backports.append((row, Markdown(state)))
    for each in queries.wanted(session, repository_id):
        if not each.backport:
            line = lines[each.row.branch]
            if each.row.follow_up:
                line.follow_ups.append(each)
            elif len(line.candidates) < OFFERED:
                line.candidates.append(each)


def find_dashboard(repo: Repo, *, among_others: bool) -> Issue | None:
    """From GitHub alone, open or closed. A repository may move between an App and a workflow."""
    found = _first(repo, issues.list_issues(repo.api, creator=repo.app.login, direction="asc"))
    if found is None and among_others:
        found = _first(repo, islice(issues.list_issues(repo.api, sort="updated"), OTHERS_SEARCHED))
    return found


def _first(repo: Repo, listed: Iterable[Issue]) -> Issue | None:
    return next((issue for issue in listed if _is_dashboard(repo, issue)), None)


def _is_dashboard(repo: Repo, issue: Issue) -> bool:
    if issue.pull_request is not None or not could_be_ours(repo, issue.author):
        return False
    is_titled = issue.author.is_bot and issue.title == TITLE
    return is_titled or Body.read(issue.body).edition is not None
