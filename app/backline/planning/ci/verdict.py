"""From everything known about a commit's CI to one answer, and what to do about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from backline.planning.ci import causes
from backline.planning.ci.baseline import Baseline
from backline.planning.ci.checks import Attempt, Outcome, histories
from backline.planning.ci.diagnosis import Cause, Diagnosis
from backline.planning.ci.failed import crashes
from backline.planning.ci.headline import headline
from backline.planning.ci.situation import OWN_CHECK, Reason, Rerun, Situation

History = tuple[Attempt, ...]
VERSION = 2
"""Of the stored form. Version 1 excused failures that it had not identified."""


class State(StrEnum):
    """Worst first. Only the last is green."""

    FAILING = "failing"
    WAITING = "waiting"
    PENDING = "pending"
    UNKNOWN = "unknown"
    INCOMPLETE = "incomplete"
    ALREADY_FAILING = "already failing"
    GREEN = "green"


_STATES = {
    Cause.NEW: State.FAILING,
    Cause.UNRESOLVABLE: State.FAILING,
    Cause.OLD_VERSION: State.FAILING,
    Cause.WAITING: State.WAITING,
    Cause.RUNNING: State.PENDING,
    Cause.UNKNOWN: State.UNKNOWN,
    Cause.NEEDS_ACTION: State.INCOMPLETE,
    Cause.STUCK: State.INCOMPLETE,
    Cause.NEVER_RAN: State.INCOMPLETE,
    Cause.STOPPED_EARLY: State.INCOMPLETE,
    Cause.FLAKY: State.INCOMPLETE,
    Cause.ALREADY_FAILING: State.ALREADY_FAILING,
}


@dataclass(frozen=True)
class Verdict:
    state: State
    sentence: str
    checks: tuple[Diagnosis, ...]
    """Every check that is not plainly green, most pressing first."""
    passed: tuple[str, ...]
    notes: tuple[str, ...]
    """Whether each bumped version was seen to be tested."""
    rerun_now: tuple[Rerun, ...]
    run_control: bool
    """A run of the unmodified line would settle something that is now in doubt."""
    review_at: datetime | None
    """Judge again then, even if nothing has happened."""

    def as_json(self) -> dict[str, Any]:
        return {
            "version": VERSION,
            "state": self.state.value,
            "sentence": self.sentence,
            "checks": [check.as_json() for check in self.checks],
            "passed": list(self.passed),
            "notes": list(self.notes),
            "wants_control": self.run_control,
        }


def judge(situation: Situation) -> Verdict:
    others = (attempt for attempt in situation.attempts if attempt.name != OWN_CHECK)
    pasts = [causes.standing(history) for history in histories(others).values()]
    baseline = Baseline(situation)
    found = [one for past in pasts if (one := causes.diagnose(past, situation, baseline))]
    counted = [past for past in pasts if not causes.is_advisory(past[-1].name, situation)]
    found.extend(_gaps(counted, found, situation))
    found, reruns = _grant_reruns(found, situation)
    found.sort(key=lambda one: list(Cause).index(one.cause))
    blocked = [one.attempt for one in found if one.blocks]
    passed = [past[-1] for past in counted if past[-1].outcome is Outcome.PASSED]
    passed = [attempt for attempt in passed if attempt not in blocked]
    flaky = {one.attempt.check for one in found if one.attempt and one.cause is Cause.FLAKY}
    flaky |= {past[-1].check for past in counted if _had_a_stray_crash(past)}
    return Verdict(
        state=min(map(_state, found), key=list(State).index, default=State.GREEN),
        sentence=headline(found, situation.base_name, flaky=len(flaky), passed=len(passed)),
        checks=tuple(found),
        passed=tuple(attempt.name for attempt in passed),
        notes=tuple(_bump_notes([past[-1] for past in counted], situation)),
        rerun_now=reruns,
        run_control=any(one.wants_control for one in found),
        review_at=min((one.review_at for one in found if one.review_at), default=None),
    )


def _state(found: Diagnosis) -> State:
    if not found.blocks:
        return State.GREEN
    state = _STATES[found.cause]
    return State.PENDING if found.is_rerunning and state is not State.FAILING else state


def _gaps(
    pasts: Sequence[History], found: Sequence[Diagnosis], situation: Situation
) -> list[Diagnosis]:
    """What should have run, and has left no check to say that it did not."""
    is_running = any(one.cause is Cause.RUNNING for one in found)
    missing = set(situation.required) - {past[-1].name for past in pasts} - {OWN_CHECK}
    gaps = [causes.absent(name, situation, is_running) for name in sorted(missing)]
    if reasons := [f"{one[:1].upper()}{one[1:]}." for one in causes.switched_off(situation)]:
        gaps.append(Diagnosis("", Cause.NEVER_RAN, tuple(reasons)))
    elif not gaps and all(past[-1].outcome is Outcome.SKIPPED for past in pasts):
        gaps.append(causes.absent("", situation, is_running))
    return gaps


def _grant_reruns(
    found: Sequence[Diagnosis], situation: Situation
) -> tuple[list[Diagnosis], tuple[Rerun, ...]]:
    spent = {rerun.check for rerun in situation.reruns if rerun.reason is Reason.FLAKY}
    settled, reruns = [], []
    for one in found:
        attempt, reason = one.attempt, one.wants_rerun
        if attempt and reason:
            if refusal := _refusal(attempt, reason, spent, situation.policy.rerun_budget):
                one = replace(one, evidence=(*one.evidence, refusal))
            else:
                reruns.append(Rerun(*attempt.check, attempt.id, reason, situation.now))
                spent |= {attempt.check} if reason is Reason.FLAKY else set()
                # The same words as once it has been asked for, so the comment needs no edit.
                evidence = (*one.evidence, causes.RERUN_ASKED)
                review_at = situation.now + situation.policy.stuck_after
                one = replace(one, evidence=evidence, is_rerunning=True, review_at=review_at)
        settled.append(one)
    return settled, tuple(reruns)


def _refusal(
    attempt: Attempt, reason: Reason, spent: set[tuple[str, str]], budget: int
) -> str | None:
    if not attempt.can_rerun:
        return "Backline cannot rerun this check; rerun it by hand."
    if reason is Reason.FLAKY and attempt.check in spent:
        return "It has had its one automatic rerun."
    if reason is Reason.FLAKY and len(spent) >= budget:
        return "The automatic reruns for this commit are used up."
    return None


def _had_a_stray_crash(past: History) -> bool:
    """Beside other failures, a crash is flaky unless it came back."""
    *earlier, last = past
    before = set().union(*map(crashes, earlier))
    return last.outcome is Outcome.FAILED and last.log is not None and before != crashes(last)


def _bump_notes(attempts: Sequence[Attempt], situation: Situation) -> Iterator[str]:
    for bump in sorted(set(situation.bumps)):
        versions = list(filter(None, (causes.tested_version(one, bump) for one in attempts)))
        if not versions:
            yield f"No log says which version of {bump.name} was tested."
        elif max(versions) >= bump.version:
            yield f"{bump.name} {max(versions)} was tested."
        else:
            yield f"{bump.name} {bump.version} was not tested; {max(versions)} was."
