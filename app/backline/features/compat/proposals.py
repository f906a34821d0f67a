"""Each line's compat pull request: what it is now, and what it should hold."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import quote, unquote

from pydantic import TypeAdapter, ValidationError
from sqlalchemy import select

from backline.errors import InputError
from backline.features.compat.config import CompatConfig
from backline.features.compat.forecast import ConditionalFinding, Forecast
from backline.features.compat.load import LIVE, RepositoryPlan
from backline.features.compat.policy import ProposalHistory
from backline.julia.target import Target
from backline.julia.version import parse_version
from backline.phrases import listed
from backline.planning.compat.bump import Bump, commit_bump, plan_bump
from backline.planning.compat.confirmation import confirmed
from backline.planning.compat.edits import still_excluding
from backline.planning.compat.findings import Finding, LinePlan, State, Want
from backline.planning.compat.planner import Planner, Query
from backline.planning.compat.proposal import CompatRequest, ProposedFinding
from backline.planning.lines.survey import WorkspaceReader
from backline.service import markdown
from backline.service.core.pulls import follow
from backline.service.digests import digest
from backline.service.managed_pull import ManagedPull, PullState
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.tables.compat import ProposalRow, ProposalState
from backline.store.tables.core import PullRow

FEATURE = "compat"
_REQUESTS = TypeAdapter(list[CompatRequest])
_REQUESTS_LINE = re.compile(r"^<!-- backline:compat requests (\S+) -->\r?$", re.MULTILINE)
MAX_GATES = 20
MAX_WAITING = 30
DRAFT = "draft"


class Proposals:
    """A repository's compat pull requests, for one job. Change a row, then `save` it."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._managed: dict[ProposalRow, ManagedPull] = {}
        with repo.context.database.read() as session:
            own = select(ProposalRow).filter_by(repository_id=repo.id).order_by(ProposalRow.id)
            self._rows = list(session.scalars(own))
            still_open = select(PullRow.number).filter_by(repository_id=repo.id, state="open")
            self._open_numbers = set(session.scalars(still_open))

    def refresh(self) -> None:
        """Record closes, merges, retargets and reopenings, and adopt what a crash left."""
        for row in self._having(*LIVE):
            if row.head and self.pull_of(row).load():
                self.record_state(row)
        for row in self._having(ProposalState.DECLINED, ProposalState.WITHDRAWN):
            if row.number in self._open_numbers:
                self._record_reopening(row)

    def pull_of(self, row: ProposalRow) -> ManagedPull:
        if row not in self._managed:
            known = [each.number for each in self._rows]
            self._managed[row] = ManagedPull(
                self._repo, FEATURE, row.line, row.head or "", row.number, row.pushed, known=known
            )
        return self._managed[row]

    @property
    def open_lines(self) -> list[str]:
        return [row.line for row in self._having(ProposalState.OPEN)]

    @property
    def wanted_lines(self) -> list[str]:
        return [row.line for row in self._having(ProposalState.WANTED)]

    def live(self, line: str) -> ProposalRow:
        """The line's open or wanted proposal; failing that, a new one that is not saved yet."""
        for row in self._having(ProposalState.OPEN, ProposalState.WANTED, line=line):
            return row
        empty: dict[str, list[object]] = {"asks": [], "subjects": [], "pushed": []}
        return ProposalRow(
            repository_id=self._repo.id, line=line, state=ProposalState.WANTED, **empty
        )

    def history(self, line: str) -> ProposalHistory:
        def subjects(state: ProposalState) -> list[ProposedFinding]:
            return [each for row in self._having(state, line=line) for each in row.subjects]

        return ProposalHistory(subjects(ProposalState.DECLINED), subjects(ProposalState.MERGED))

    def forget_declined(self, line: str, asked: Sequence[ProposedFinding]) -> None:
        """A command overrides an earlier close."""
        upstreams = {subject.upstream for subject in asked}
        for row in self._having(ProposalState.DECLINED, line=line):
            row.subjects = [each for each in row.subjects if each.upstream not in upstreams]
            self.save(row)

    def save(self, row: ProposalRow, *, with_pull: bool = False) -> None:
        """`with_pull` also stores the pull request, as GitHub has just shown it."""
        managed = self.pull_of(row)
        row.head, row.number, row.pushed = managed.head or None, managed.number, managed.pushed
        with self._repo.context.transaction() as tx:
            tx.session.add(row)
            if with_pull and managed.pull:
                follow(tx, self._repo.id, managed.pull, FEATURE)
        if row not in self._rows:
            self._rows.append(row)

    def record_state(self, row: ProposalRow) -> None:
        """Store the state in which the row's pull request has just been seen."""
        state = self.pull_of(row).state
        # GitHub closes a pull request whose base is deleted, so nobody has declined that one.
        if state is PullState.CLOSED and (row.closing or row.line not in self._repo.branches):
            row.state = ProposalState.WITHDRAWN
        elif state in (PullState.CLOSED, PullState.RETARGETED):
            row.state = ProposalState.DECLINED
        else:
            row.state = ProposalState(str(state))
        self.save(row, with_pull=True)

    def discard(self, row: ProposalRow) -> None:
        if row in self._rows:
            self._rows.remove(row)
            with self._repo.context.database.write() as session:
                session.delete(row)

    def _having(self, *states: ProposalState, line: str | None = None) -> list[ProposalRow]:
        return [row for row in self._rows if row.state in states and line in (None, row.line)]

    def _record_reopening(self, row: ProposalRow) -> None:
        current, managed = self.live(row.line), self.pull_of(row)
        if (
            current.state != ProposalState.OPEN
            and managed.load()
            and managed.state is PullState.OPEN
        ):
            row.kept, row.closing = row.kept or row.state == ProposalState.WITHDRAWN, False
            row.asks = [*row.asks, *current.asks]
            self.record_state(row)
            self.discard(current)


@dataclass(frozen=True)
class DesiredPull:
    """What a line's compat pull request should hold now."""

    subjects: list[ProposedFinding]
    wants: list[Want]
    bump: Bump
    commit: str
    title: str
    body: str

    @property
    def advice(self) -> str:
        """The part of the body that requests a person to finish or check the port."""
        return render("compat/port_advice.md", bump=self.bump)

    @property
    def is_draft(self) -> bool:
        return self.bump.lacks_port

    @property
    def key(self) -> str:
        """Identifies the findings and their edits on GitHub."""
        return digest(sorted((subject.key, subject.edits) for subject in self.subjects))

    @property
    def wording(self) -> str:
        """Digests of the texts, by which a later job sees which of them must be rewritten."""
        return " ".join([digest(self.title), digest(self.body), *[DRAFT] * self.is_draft])


def wanted_findings(
    forecast: Forecast,
    plan: LinePlan,
    automatic: Sequence[Finding],
    requests: Sequence[CompatRequest],
) -> list[ConditionalFinding]:
    answers = [ConditionalFinding(finding) for finding in automatic]
    for request in requests:
        # It was valid when it was made, so its target has since been yanked or withdrawn.
        with suppress(InputError):
            answers += forecast.edits_for(plan, request)
    return list({answer.finding.key: answer for answer in reversed(answers)}.values())[::-1]


def desired_pull(
    repo: Repo,
    plans: RepositoryPlan,
    branch: str,
    answers: Sequence[ConditionalFinding],
    requests: Sequence[CompatRequest],
) -> DesiredPull:
    findings = [answer.finding for answer in answers]
    pending = list({each.url: each for answer in answers for each in answer.pending}.values())
    planner = plans.forecast.planner_with(pending)
    move = repo.config(CompatConfig).move or any(request.move for request in requests)
    bump = plan_bump(planner, branch, findings, move=move, port_as=repo.identity)
    commit = commit_bump(repo.git, bump, repo.identity)
    committed = planner.survey.reader.at(commit)
    follow_ups = (each for f in findings for each in plans.follow_ups.of(planner, branch, f))
    body = render(
        "compat/pull_request.md",
        bump=bump,
        findings=findings,
        proofs=[confirmed(planner.resolver, committed, f) for f in findings if committed],
        pending=pending,
        caveats=plans.plan_of(branch).notes,
        follow_ups=list({each["upstream"]: each for each in follow_ups}.values()),
        askers=sorted({request.by for request in requests}),
        max_gates=MAX_GATES,
        max_waiting=MAX_WAITING,
    )
    return DesiredPull(
        [ProposedFinding.of(finding) for finding in findings],
        [want for finding in findings for want in finding.wants],
        bump,
        commit,
        markdown.title(f"[{bump.branch}] {bump.title}"),
        markdown.body(body),
    )


def why_not_needed(
    forecast: Forecast, branch: str, plan: LinePlan | None, subjects: Sequence[ProposedFinding]
) -> str:
    """Plain sentences on why none of the findings of a pull request still holds."""
    if plan is None:
        return f"The branch {branch} is gone, or has become the default branch."
    reasons = [_why_gone(forecast.planner_with_all(plan), plan, subject) for subject in subjects]
    return " ".join(dict.fromkeys(reasons)) or f"{branch} no longer needs it."


def _why_gone(planner: Planner, plan: LinePlan, subject: ProposedFinding) -> str:
    workspace = planner.survey.line(plan.branch).workspace
    projects = {project.file: project for project in workspace.projects} if workspace else {}
    name = f"{subject.upstream} {subject.version}" if subject.upstream else "The repair"
    package = None
    if subject.upstream:
        with suppress(InputError):
            uuid = Target(subject.upstream).uuid(planner.catalog, projects.values())
            package = planner.catalog.package(uuid)
    release = package.releases.get(parse_version(subject.version or "0")) if package else None
    if release and release.yanked:
        return f"{name} was yanked."
    if package and subject.version and release is None:
        return f"{name} is not registered, and no registry pull request for it is open."
    if blockers := _blockers(planner, plan, subject):
        return f"{name} is now blocked by {listed(blockers)}."
    if all(
        file in projects and projects[file].compat.get(entry) != old
        for file, entry, old, _ in subject.edits
    ):
        return f"Someone has already changed these bounds on {plan.branch}."
    return f"{name} no longer calls for this change on {plan.branch}."


def _blockers(planner: Planner, plan: LinePlan, subject: ProposedFinding) -> Sequence[str]:
    """Planned afresh, as the line's own plan lacks pending and requested versions."""
    if subject.upstream:
        query = Query(Target(subject.upstream, subject.version))
        with suppress(InputError):
            plan = planner.plan_line(plan.branch, query, in_depth=False)
    return next((each.blockers for each in plan.findings if each.key == subject.key), ())


def findings_met_by(repo: Repo, plan: LinePlan, commit: str | None) -> list[ProposedFinding]:
    """The needed findings whose edits a commit makes: what an adopted pull request covers."""
    try:
        after = WorkspaceReader(repo.git).at(commit) if commit else None
    except InputError:
        return []
    needed = (finding for finding in plan.findings if finding.state is State.NEEDED)
    return [
        ProposedFinding.of(f)
        for f in needed
        if after and not still_excluding(after, f.wants, f.edits)
    ]


def requests_line(requests: list[CompatRequest]) -> str:
    """An invisible copy of the stored requests, from which a lost database can recover them."""
    copy = quote(_REQUESTS.dump_json(requests))
    return f"<!-- backline:compat requests {copy} -->" if requests else ""


def requests_in(body: str) -> list[CompatRequest]:
    """Editing our description takes write access, as `/compat` does. A damaged copy is ignored."""
    copies = _REQUESTS_LINE.findall(body)
    try:
        requests = _REQUESTS.validate_json(unquote(copies[-1])) if copies else []
        # `query` raises if the upstream is malformed.
        return [each for each in requests if each.query]
    except (ValidationError, InputError):
        return []
