"""Bringing one line's compat pull request in step: load, let `manners` decide, apply."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import partial

from sqlalchemy import select

from backline.errors import InputError
from backline.features.bumps.check import pull_admitting
from backline.features.compat.config import CompatConfig
from backline.features.compat.desired_pull import DRAFT, Wish, gather, make_wish, why_unwanted
from backline.features.compat.planning import Planning
from backline.features.compat.policy import (
    Action,
    Hold,
    OpenPull,
    Situation,
    Subject,
    decide,
    unasked,
)
from backline.features.compat.proposals import Proposals
from backline.features.compat.requests import Ask
from backline.git.repository import Ref
from backline.github import pulls
from backline.github.drafts import set_draft
from backline.github.errors import RefusedError
from backline.planning.compat.findings import LinePlan
from backline.service.advice import record_advice
from backline.service.comments import say_if_allowed
from backline.service.core.branches import delete_afterwards, delete_if_unused
from backline.service.digests import digest
from backline.service.pushing import PushRefusedError, needs_remaking, push
from backline.service.refusals import record_refusal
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
    is_news: bool = True
    """False if nothing was done and the problem, if any, was known."""


class Reconciler:
    def __init__(self, repo: Repo, planning: Planning, proposals: Proposals, branch: str) -> None:
        self._repo = repo
        self._planning = planning
        self._proposals = proposals
        self._branch = branch
        self._config = repo.config(CompatConfig)
        self._row = proposals.live(branch)

    def run(self, ask: Ask | None = None) -> Outcome:
        """An `ask` that cannot be met raises `InputError`, and is not kept."""
        row, known_problem = self._row, self._row.problem
        plan = self._plan()
        if plan is not None and plan.error:
            return Outcome(Action.LEAVE, row.number, is_news=False)
        earlier = [Ask(**stored) for stored in row.asks]
        asks = [*(old for old in earlier if not ask.replaces(old)), ask] if ask else earlier
        try:
            wish = self._wish(plan, asks) if plan else None
        except InputError as error:
            if ask:
                raise
            return self._held(str(error), known_problem)
        if ask and wish:
            row.asks = [asdict(each) for each in asks]
            self._proposals.undecline(self._branch, wish.subjects)
        is_taken = row.number is None and self._head() not in (None, *row.pushed)
        if wish and (row.head is None or is_taken):
            self._proposals.find_head(row)
        try:
            return self._apply(plan, wish, known_problem)
        except (PushRefusedError, RefusedError) as refusal:
            return self._held(str(refusal), known_problem)

    def _plan(self) -> LinePlan | None:
        if self._branch not in self._repo.branches or self._branch == self._repo.default_branch:
            return None
        return self._planning.plan_of(self._branch)

    def _wish(self, plan: LinePlan, asks: Sequence[Ask]) -> Wish | None:
        own = unasked(plan.findings, self._news(), self._proposals.history(self._branch))
        answers = gather(self._planning.outlook, plan, own, asks)
        return (
            make_wish(self._repo, self._planning, self._branch, answers, asks) if answers else None
        )

    def _news(self) -> Collection[str]:
        """The findings that may be proposed unasked. What a pull request holds stays in it."""
        covered = [subject["key"] for subject in self._row.subjects] if self._row.number else []
        if not self._config.automatic:
            return covered
        line = select(LineRow.id).filter_by(repository_id=self._repo.id, branch=self._branch)
        keys = select(FindingRow.key).where(FindingRow.is_news, FindingRow.line_id.in_(line))
        with self._repo.context.database.read() as session:
            return [*covered, *session.scalars(keys)]

    def _apply(self, plan: LinePlan | None, wish: Wish | None, known: str | None) -> Outcome:
        row = self._row
        is_unprompted = row.number is None and not row.asks
        other = (
            pull_admitting(self._repo, row.line, wish.wants, wish.bump.edits)
            if wish and is_unprompted
            else None
        )
        situation = Situation(
            wanted=wish is not None,
            asked=bool(row.asks),
            under_cap=len(self._proposals.open_lines) < self._config.max_open,
            is_duplicate=other is not None,
            pull=self._open_pull(wish) if row.state == ProposalState.OPEN else None,
        )
        decision = decide(situation)
        subjects = [Subject.load(subject) for subject in row.subjects]
        reason = "" if wish else why_unwanted(self._planning.outlook, self._branch, plan, subjects)
        if decision.hold is Hold.DUPLICATE:
            return self._held(f"Waiting: #{other} already makes this change.", known)
        if decision.hold:
            return self._hold(decision.hold, wish, reason, known)
        row.problem, row.closing, remark = None, False, ""
        if decision.action is Action.CLOSE:
            self._close(remark := reason)
        elif wish and decision.action is not Action.LEAVE:
            self._publish(wish, with_push=decision.action is not Action.REWORD)
        if row.state == ProposalState.WANTED:
            self._discard()
        else:
            remark = remark or self._decorate()
            self._proposals.save(row)
            # What is left of a port is known only for the commit that we made.
            self._advise(wish.advice if wish else "", row.pushed[-1] if row.pushed else None)
        is_news = bool(remark) or decision.action not in (Action.LEAVE, Action.REWORD)
        return Outcome(decision.action, row.number, remark=remark, is_news=is_news)

    def _open_pull(self, wish: Wish | None) -> OpenPull:
        row, git, head = self._row, self._repo.git, self._head()
        is_theirs = head is not None and head not in row.pushed
        if wish is None or head is None:
            return OpenPull(is_theirs, row.kept)
        trees = git.run("rev-parse", f"{head}^{{tree}}", f"{wish.commit}^{{tree}}").text.split()
        base = self._repo.branches[self._branch].commit
        return OpenPull(
            has_persons_commits=is_theirs,
            reopened_by_person=row.kept,
            same_edits=_edits(wish.subjects) == _edits([Subject.load(s) for s in row.subjects]),
            same_commits=trees[0] == trees[1]
            and git.is_ancestor(base, head)
            and not needs_remaking(self._repo, head),
            same_wording=wish.wording == row.wording,
        )

    def _head(self) -> str | None:
        ref = self._repo.branches.get(self._row.head or "")
        return ref.commit if ref else None

    def _publish(self, wish: Wish, *, with_push: bool) -> None:
        row = self._row
        assert row.head is not None
        if row.number is None:
            row.subjects, row.wording = _stored(wish), wish.wording
        if with_push:
            # Recorded first, so that after a crash the branch is still known to be ours.
            row.pushed = list(dict.fromkeys(filter(None, [self._head(), wish.commit])))
            self._proposals.save(row)
            push(self._repo, wish.commit, row.head, expected=self._head())
            row.pushed = [wish.commit]
        if row.number is None:
            pull = self._open(
                pulls.NewPull(row.head, row.line, wish.title, wish.body, wish.is_draft)
            )
        else:
            pull = self._reword(row.number, wish)
        row.number, row.state = pull.number, ProposalState.OPEN
        row.subjects, row.wording = _stored(wish), wish.wording
        self._proposals.save(row, pull)

    def _open(self, new: pulls.NewPull) -> pulls.Pull:
        try:
            return pulls.open_pull(self._repo.api, new)
        except RefusedError as refusal:
            # Some plans have no drafts in private repositories.
            if not new.draft or "draft" not in refusal.reason.lower():
                raise
            return pulls.open_pull(self._repo.api, replace(new, draft=False))

    def _reword(self, number: int, wish: Wish) -> pulls.Pull:
        api, written = self._repo.api, self._row.wording or ""
        # Only when our own mind has changed: one that a person marked ready stays so.
        if wish.is_draft != (DRAFT in written.split()):
            try:
                set_draft(api, self._repo.context.settings.api_url, number, wish.is_draft)
            except RefusedError as error:
                record_refusal(self._repo, "compat", f"The draft state of #{number}", error)
        fields = _reworded(wish, written)
        return pulls.edit_pull(api, number, **fields) if fields else pulls.get_pull(api, number)

    def _decorate(self) -> str:
        """Labels and reviewers, once. One that GitHub refuses does not stop the others."""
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
        say_if_allowed(
            self._repo, row.number, "closing", render("compat/closing.md", reason=reason)
        )
        if ref := self._own_branch():
            delete_afterwards(self._repo, ref.name, ref.commit)
        pull = pulls.edit_pull(self._repo.api, row.number, state="closed")
        row.state = ProposalState.WITHDRAWN
        self._proposals.save(row, pull)

    def _discard(self) -> None:
        """It never had a pull request, but may have been pushed."""
        ref = self._own_branch()
        if ref:
            with suppress(PushRefusedError):
                delete_if_unused(self._repo, ref.name, ref.commit)
        self._proposals.discard(self._row)

    def _own_branch(self) -> Ref | None:
        """None if somebody else has pushed to it."""
        ref = self._repo.branches.get(self._row.head or "")
        return ref if ref and ref.commit in self._row.pushed else None

    def _hold(self, hold: Hold, wish: Wish | None, reason: str, known: str | None) -> Outcome:
        number = self._row.number
        if number is None:
            limit = f"compat.max_open ({self._config.max_open})"
            return self._held(f"Waiting: open compat pull requests have reached {limit}.", known)
        notice = render("compat/left_alone.md", wish=wish, reason=reason)
        self._advise(notice, self._head())
        say_if_allowed(self._repo, number, "left alone", notice)
        state = "needs other edits now" if hold is Hold.OUTDATED else "is no longer needed"
        return self._held(f"#{number} {state}, but a person has pushed to it.", known)

    def _advise(self, advice: str, head: str | None) -> None:
        if self._row.number and head:
            record_advice(self._repo, self._row.number, "compat", head, advice)

    def _held(self, problem: str, known: str | None) -> Outcome:
        self._row.problem = problem
        self._proposals.save(self._row)
        return Outcome(Action.LEAVE, self._row.number, problem, is_news=problem != known)


def _edits(subjects: Sequence[Subject]) -> set[tuple[str, ...]]:
    return {edit for subject in subjects for edit in subject.edits}


def _stored(wish: Wish) -> list[dict[str, object]]:
    return [asdict(subject) for subject in wish.subjects]


def _reworded(wish: Wish, written: str | None) -> dict[str, str]:
    """Only what we would now put differently, so that a person's new title outlives a new body."""
    texts = {"title": wish.title, "body": wish.body}
    return {name: text for name, text in texts.items() if digest(text) not in (written or "")}
