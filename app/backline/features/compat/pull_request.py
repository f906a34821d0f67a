"""Opening, updating or closing one line's compat pull request, as `policy` decides."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from sqlalchemy import select

from backline.errors import InputError
from backline.features.compat.bounds_check import pull_admitting
from backline.features.compat.config import CompatConfig
from backline.features.compat.load import RepositoryPlan
from backline.features.compat.policy import (
    Action,
    Facts,
    Hold,
    OpenPull,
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
from backline.planning.compat.findings import LinePlan
from backline.planning.compat.proposal import CompatRequest, ProposedFinding
from backline.service import markdown
from backline.service.activity import record_advice
from backline.service.comments import say_if_allowed
from backline.service.digests import digest
from backline.service.pushing import PushRefusedError, needs_remaking
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.tables.compat import FindingRow, LineRow, ProposalState


@dataclass(frozen=True)
class Outcome:
    action: Action
    number: int | None = None
    problem: str | None = None
    remark: str = ""
    """Plain sentences: why it was closed, or which label or reviewer was refused."""
    is_noteworthy: bool = True
    """False if nothing was done and the problem, if any, was known."""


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
            row.asks = requests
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
        stored = self._row.asks
        return [*(old for old in stored if not any(new.replaces(old) for new in asked)), *asked]

    def _desired(self, plan: LinePlan, requests: Sequence[CompatRequest]) -> DesiredPull | None:
        history = self._proposals.history(self._branch)
        automatic = automatic_findings(plan.findings, self._proposable_keys(), history)
        if wanted := wanted_findings(self._plans.forecast, plan, automatic, requests):
            return desired_pull(self._repo, self._plans, self._branch, wanted, requests)
        return None

    def _proposable_keys(self) -> Collection[str]:
        """New findings may be proposed without a command. Those already proposed stay so."""
        covered = [subject.key for subject in self._row.subjects] if self._row.number else []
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
        row.subjects, row.decorated = subjects, True
        row.asks = [*requests_in(adopted.body or ""), *row.asks]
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
        reason = (
            ""
            if desired
            else why_not_needed(self._plans.forecast, self._branch, plan, row.subjects)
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
            same_edits=_edits(desired.subjects) == _edits(row.subjects),
            same_commits=trees[0] == trees[1]
            and git.is_ancestor(base, head)
            and not needs_remaking(self._repo, head),
            same_wording=desired.wording == row.wording,
        )

    def _publish(self, desired: DesiredPull, *, with_push: bool) -> None:
        row, pull, subjects = self._row, self._pull, desired.subjects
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
            self._pull.set_draft_if_allowed(desired.is_draft)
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
