"""The `review` job: plan a repository, then open, update or close each line's pull request."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial

from sqlalchemy import select, update

from backline.errors import InputError
from backline.features.compat.bounds_check import pull_admitting
from backline.features.compat.config import CompatConfig
from backline.features.compat.forecast import CompatRequest, ConditionalFinding
from backline.features.compat.load import RepositoryPlan, plan_repository
from backline.features.compat.policy import (
    Action,
    Facts,
    Hold,
    OpenPull,
    ProposedFinding,
    automatic_findings,
    decide,
)
from backline.features.compat.proposals import (
    DRAFT,
    FEATURE,
    DesiredPull,
    Proposals,
    desired_pull,
    findings_met_by,
    requests_in,
    requests_line,
    wanted_findings,
    why_not_needed,
)
from backline.github import pulls
from backline.github.errors import RefusedError
from backline.phrases import listed
from backline.planning.compat.findings import Finding, Kind, LinePlan, State
from backline.service import markdown
from backline.service.activity import record_advice
from backline.service.comments import say_if_allowed
from backline.service.digests import digest
from backline.service.jobs.model import repository_job
from backline.service.pushing import PushRefusedError, needs_remaking
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.tables.compat import FindingRow, LineRow, PlanRow, ProposalState
from backline.store.tables.core import ActivityRow

REGISTRATION = "registration"
_VERBS = {
    Action.OPEN: "Opened",
    Action.UPDATE: "Updated",
    Action.REBUILD: "Rebuilt",
    Action.REWORD: "Updated the description of",
    Action.CLOSE: "Closed",
    Action.LEAVE: "Nothing to change in",
}


@dataclass(frozen=True)
class Outcome:
    action: Action
    number: int | None = None
    problem: str | None = None
    remark: str = ""
    """Plain sentences: why it was closed, or which label or reviewer was refused."""
    is_noteworthy: bool = True
    """False if nothing was done and the problem, if any, was known."""


@repository_job("compat.review")
def review(repo: Repo) -> None:
    """Plan the repository, reconcile its pull requests, and say so on the activity page."""
    unanswered = select(ActivityRow.id).filter_by(
        repository_id=repo.id, kind=REGISTRATION, outcome=None
    )
    with repo.context.database.read() as session:
        registrations = session.scalars(unanswered).all()
    try:
        plans, proposals = load_and_plan(repo)
    except InputError as error:
        with repo.context.database.write() as session:
            # The page shows a broken configuration by itself.
            shown = None if repo.row.config_error else str(error)
            session.execute(update(PlanRow).filter_by(repository_id=repo.id).values(error=shown))
            answer = update(ActivityRow).where(ActivityRow.id.in_(registrations))
            session.execute(answer.values(outcome=f"Nothing: {error}"))
        return
    outcomes = {} if repo.is_watched else _reconcile(repo, plans, proposals)
    changes = [
        describe(branch, outcome) for branch, outcome in outcomes.items() if outcome.is_noteworthy
    ]
    with repo.context.transaction() as tx:
        if registrations:
            answer = update(ActivityRow).where(ActivityRow.id.in_(registrations))
            tx.session.execute(answer.values(outcome=_summarise(repo, plans, outcomes)))
        elif changes:
            tx.record(repo.id, "review", "The repository was looked at again", " ".join(changes))


def load_and_plan(repo: Repo) -> tuple[RepositoryPlan, Proposals]:
    # This fetches. Fetched after the pull requests, a branch might hold a merge they do not show.
    repo.read_config()
    proposals = Proposals(repo)
    proposals.refresh()
    plans = plan_repository(repo)
    if plans.is_outdated:
        repo.context.enqueue(review(repo.id))
    return plans, proposals


def describe(branch: str, outcome: Outcome) -> str:
    if outcome.problem or outcome.number is None:
        return f"{branch}: {outcome.problem or 'nothing to propose.'}"
    return f"{_VERBS[outcome.action]} #{outcome.number} against {branch}. {outcome.remark}".strip()


def _reconcile(repo: Repo, plans: RepositoryPlan, proposals: Proposals) -> dict[str, Outcome]:
    needed = [
        branch
        for branch, plan in plans.planned.items()
        if any(finding.state is State.NEEDED for finding in plan.findings)
    ]
    # Open ones first, since closing one makes room under the cap.
    branches = dict.fromkeys([*proposals.open_lines, *needed, *proposals.wanted_lines])
    return {branch: Reconciler(repo, plans, proposals, branch).run() for branch in branches}


def _summarise(repo: Repo, plans: RepositoryPlan, outcomes: Mapping[str, Outcome]) -> str:
    """What came of a registration, or why nothing did."""
    reported = {b: outcome for b, outcome in outcomes.items() if outcome.number or outcome.problem}
    sentences = [describe(branch, outcome) for branch, outcome in reported.items()]
    for branch, plan in plans.planned.items():
        if branch not in reported:
            reasons = [plan.error, *(_why_nothing(repo, finding) for finding in plan.findings)]
            reasons += map(_upcoming_sentence, plans.upcoming.get(branch, ()))
            sentences += [f"{branch}: {reason}" for reason in reasons if reason]
    return " ".join(sentences) or "Nothing: no line needs a change."


def _upcoming_sentence(answer: ConditionalFinding) -> str:
    finding, pending = answer.finding, [f"{p.name} {p.version}" for p in answer.pending]
    return f"with {listed(pending)}, {finding.upstream} {finding.version} will be {finding.state}."


def _why_nothing(repo: Repo, finding: Finding) -> str | None:
    subject = f"{finding.upstream} {finding.version}"
    subject += f", for {finding.package}," if finding.is_secondary and finding.blockers else ""
    if finding.state is State.NEEDED and repo.is_watched:
        return f"would open a pull request for {subject}."
    if finding.state is State.NEEDED:
        return f"{subject} is needed, and waits for a command."
    if finding.kind is Kind.STRANDED and finding.blockers:
        return f"{subject} is blocked by {listed(finding.blockers)}."
    return None


class Reconciler:
    """Makes one line's pull request match what its findings and commands call for."""

    def __init__(
        self, repo: Repo, plans: RepositoryPlan, proposals: Proposals, branch: str
    ) -> None:
        self._repo = repo
        self._plans = plans
        self._proposals = proposals
        self._branch = branch
        self._config = repo.config(CompatConfig)
        self._row = proposals.live(branch)
        self._pull = proposals.pull_of(self._row)
        self._known_problem = self._row.problem
        self._origin: str | None = None

    def run(self, asked: Sequence[CompatRequest] = (), origin: str | None = None) -> Outcome:
        """`origin` identifies the command. Raises `InputError` if `asked` cannot be met."""
        row, plan, self._origin = self._row, self._plan(), origin
        if plan is not None and plan.error:
            return Outcome(Action.LEAVE, row.number, is_noteworthy=False)
        requests = self._requests(asked)
        try:
            desired = self._desired(plan, requests) if plan else None
            if plan and desired and self._adopt_or_reserve(plan, desired, is_asked=bool(requests)):
                if row.state != ProposalState.OPEN:
                    problem = f"#{self._pull.number} was already opened for this."
                    return Outcome(Action.LEAVE, problem=problem, is_noteworthy=False)
                requests = self._requests(asked)
                desired = self._desired(plan, requests)
        except InputError as error:
            if asked:
                raise
            return self._record_problem(str(error))
        if asked and desired:
            row.asks = [asdict(each) for each in requests]
            self._proposals.forget_declined(self._branch, desired.subjects)
        try:
            return self._apply(plan, desired)
        except (PushRefusedError, RefusedError) as refusal:
            return self._record_problem(str(refusal))

    def _plan(self) -> LinePlan | None:
        if self._branch not in self._repo.branches or self._branch == self._repo.default_branch:
            return None
        return self._plans.plan_of(self._branch)

    def _requests(self, asked: Sequence[CompatRequest]) -> list[CompatRequest]:
        stored = [CompatRequest(**each) for each in self._row.asks]
        return [*(old for old in stored if not any(new.replaces(old) for new in asked)), *asked]

    def _desired(self, plan: LinePlan, requests: Sequence[CompatRequest]) -> DesiredPull | None:
        history = self._proposals.history(self._branch)
        automatic = automatic_findings(plan.findings, self._proposable_keys(), history)
        if wanted := wanted_findings(self._plans.forecast, plan, automatic, requests):
            return desired_pull(self._repo, self._plans, self._branch, wanted, requests)
        return None

    def _proposable_keys(self) -> Collection[str]:
        """New findings may be proposed without a command. Those already proposed stay so."""
        covered = [subject["key"] for subject in self._row.subjects] if self._row.number else []
        if not self._config.automatic:
            return covered
        line = select(LineRow.id).filter_by(repository_id=self._repo.id, branch=self._branch)
        keys = select(FindingRow.key).where(FindingRow.is_news, FindingRow.line_id.in_(line))
        with self._repo.context.database.read() as session:
            return [*covered, *session.scalars(keys)]

    def _adopt_or_reserve(self, plan: LinePlan, desired: DesiredPull, *, is_asked: bool) -> bool:
        """Find a branch if one is needed. True if GitHub turns out to have our pull request."""
        row, pull = self._row, self._pull
        if pull.number or (pull.head and not pull.has_foreign_commits):
            return False
        pull.head = self._config.branch_prefix + self._branch
        # A command overrides an earlier close, unless it is being retried and that was its own.
        pull.key = self._origin if is_asked else desired.key
        recorded = pull.known
        pull.known = () if self._origin else recorded
        if (adopted := pull.reserve()) is None:
            return False
        if pull.number in recorded:
            return True
        is_same = pull.key and pull.marker in (adopted.body or "")
        subjects = desired.subjects if is_same else findings_met_by(self._repo, plan, pull.tip)
        row.subjects, row.decorated = [asdict(each) for each in subjects], True
        row.asks = [*map(asdict, requests_in(adopted.body or "")), *row.asks]
        self._proposals.record_state(row)
        return True

    def _apply(self, plan: LinePlan | None, desired: DesiredPull | None) -> Outcome:
        row, duplicate = self._row, None
        if desired and row.number is None and not row.asks:
            duplicate = pull_admitting(self._repo, row.line, desired.wants, desired.bump.edits)
        facts = Facts(
            wanted=desired is not None,
            asked=bool(row.asks),
            under_cap=len(self._proposals.open_lines) < self._config.max_open,
            is_duplicate=duplicate is not None,
            pull=self._compare(desired) if row.state == ProposalState.OPEN else None,
        )
        decision = decide(facts)
        subjects = [ProposedFinding.load(subject) for subject in row.subjects]
        reason = (
            "" if desired else why_not_needed(self._plans.forecast, self._branch, plan, subjects)
        )
        if decision.hold is Hold.DUPLICATE:
            return self._record_problem(f"Waiting: #{duplicate} already makes this change.")
        if decision.hold:
            return self._hold(decision.hold, desired, reason)
        row.problem, row.closing, remark = None, False, ""
        if decision.action is Action.CLOSE:
            self._close(remark := reason)
        elif desired and decision.action is not Action.LEAVE:
            self._publish(desired, with_push=decision.action is not Action.REWORD)
        if row.state == ProposalState.WANTED:
            self._discard()
        else:
            remark = remark or self._add_labels_and_reviewers()
            self._proposals.save(row)
            # What is left of a port is known only for the commit that we made.
            self._advise(desired.advice if desired else "", row.pushed[-1] if row.pushed else None)
        is_noteworthy = bool(remark) or decision.action not in (Action.LEAVE, Action.REWORD)
        return Outcome(decision.action, row.number, remark=remark, is_noteworthy=is_noteworthy)

    def _compare(self, desired: DesiredPull | None) -> OpenPull:
        row, git, head = self._row, self._repo.git, self._pull.tip
        if desired is None or head is None:
            return OpenPull(self._pull.has_foreign_commits, row.kept)
        trees = git.run("rev-parse", f"{head}^{{tree}}", f"{desired.commit}^{{tree}}").text.split()
        base = self._repo.branches[self._branch].commit
        return OpenPull(
            has_foreign_commits=self._pull.has_foreign_commits,
            reopened_by_person=row.kept,
            same_edits=_edits(desired.subjects)
            == _edits([ProposedFinding.load(s) for s in row.subjects]),
            same_commits=trees[0] == trees[1]
            and git.is_ancestor(base, head)
            and not needs_remaking(self._repo, head),
            same_wording=desired.wording == row.wording,
        )

    def _publish(self, desired: DesiredPull, *, with_push: bool) -> None:
        row, pull, subjects = self._row, self._pull, [asdict(each) for each in desired.subjects]
        pull.key = self._origin or desired.key
        if pull.number is None:
            # Stored with the push, for a retry that adopts the pull request.
            row.subjects, row.wording = subjects, desired.wording
        if with_push:
            pull.push(desired.commit, lambda: self._proposals.save(row))
        if pull.number is None:
            pull.open(desired.title, self._body(desired), draft=desired.is_draft)
        else:
            self._reword(desired)
        row.state, row.subjects, row.wording = ProposalState.OPEN, subjects, desired.wording
        self._proposals.save(row, with_pull=True)

    def _reword(self, desired: DesiredPull) -> None:
        """Write only what we would now put differently, so that a person's other edits stay."""
        written = (self._row.wording or "").split()
        if desired.is_draft != (DRAFT in written):
            self._pull.set_draft(desired.is_draft)
        self._pull.update(
            title=None if digest(desired.title) in written else desired.title,
            body=None if digest(desired.body) in written else self._body(desired),
        )

    def _body(self, desired: DesiredPull) -> str:
        hidden = f"{requests_line(self._row.asks)}\n{self._pull.marker}"
        return markdown.body(desired.body, hidden.strip())

    def _add_labels_and_reviewers(self) -> str:
        """Done once. Returns what GitHub refused, which does not stop the rest."""
        row, api, refusals = self._row, self._repo.api, []
        if row.decorated or row.number is None:
            return ""
        steps = [partial(pulls.request_review, api, row.number, r) for r in self._config.reviewers]
        if self._config.labels:
            steps.insert(0, partial(pulls.add_labels, api, row.number, self._config.labels))
        for step in steps:
            try:
                step()
            except RefusedError as refusal:
                refusals.append(
                    f"GitHub refused the label or reviewer {step.args[-1]!r}: {refusal.reason}"
                )
        row.decorated = True
        return " ".join(refusals)

    def _close(self, reason: str) -> None:
        row = self._row
        assert row.number is not None
        row.closing = True
        self._proposals.save(row)
        notice = render("compat/closing.md", reason=reason)
        say_if_allowed(self._repo, row.number, "closing", notice)
        self._pull.close()
        self._proposals.record_state(row)

    def _discard(self) -> None:
        """It never had a pull request, but may have been pushed."""
        if self._pull.pushed:
            with suppress(PushRefusedError):
                self._pull.delete_branch()
        self._proposals.discard(self._row)

    def _hold(self, hold: Hold, desired: DesiredPull | None, reason: str) -> Outcome:
        number = self._row.number
        if number is None:
            limit = f"compat.max_open ({self._config.max_open})"
            return self._record_problem(f"Waiting: open compat pull requests have reached {limit}.")
        notice = render("compat/left_alone.md", desired=desired, reason=reason)
        self._advise(notice, self._pull.tip)
        say_if_allowed(self._repo, number, "left alone", notice)
        state = "needs other edits now" if hold is Hold.OUTDATED else "is no longer needed"
        return self._record_problem(f"#{number} {state}, but a person has pushed to it.")

    def _advise(self, advice: str, head: str | None) -> None:
        if self._row.number and head:
            record_advice(self._repo, self._row.number, FEATURE, head, advice)

    def _record_problem(self, problem: str) -> Outcome:
        self._row.problem = problem
        self._proposals.save(self._row)
        is_new = problem != self._known_problem
        return Outcome(Action.LEAVE, self._row.number, problem, is_noteworthy=is_new)


def _edits(subjects: Sequence[ProposedFinding]) -> set[tuple[str, ...]]:
    return {edit for subject in subjects for edit in subject.edits}
