"""From everything known about a commit's CI to one answer, and what to do about it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from typing import Any

from backline.ci_logs.compare import Origin
from backline.phrases import counted
from backline.planning.ci import causes
from backline.planning.ci.baseline import Baseline
from backline.planning.ci.checks import Attempt, Outcome, histories
from backline.planning.ci.diagnosis import Cause, Diagnosis
from backline.planning.ci.failures import crashes
from backline.planning.ci.situation import OWN_CHECK, Reason, Rerun, Situation
from backline.planning.ci.wording import some_of

History = tuple[Attempt, ...]
VERSION = 2
"""The stored format. Version 1 could call a failure preexisting without a fingerprint."""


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
    check_histories = [causes.effective_history(history) for history in histories(others).values()]
    baseline = Baseline(situation)
    found = [one for past in check_histories if (one := causes.diagnose(past, situation, baseline))]
    counted = [past for past in check_histories if not causes.is_advisory(past[-1].name, situation)]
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
    check_histories: Sequence[History], found: Sequence[Diagnosis], situation: Situation
) -> list[Diagnosis]:
    """Checks that should have run but never reported."""
    is_running = any(one.cause is Cause.RUNNING for one in found)
    missing = set(situation.required) - {past[-1].name for past in check_histories} - {OWN_CHECK}
    gaps = [causes.absent(name, situation, is_running) for name in sorted(missing)]
    if reasons := [f"{one[:1].upper()}{one[1:]}." for one in causes.switched_off(situation)]:
        gaps.append(Diagnosis("", Cause.NEVER_RAN, tuple(reasons)))
    elif not gaps and all(past[-1].outcome is Outcome.SKIPPED for past in check_histories):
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


def headline(found: Sequence[Diagnosis], branch: str, *, flaky: int, passed: int) -> str:
    """The verdict in one sentence."""
    checks = Counter(one.cause for one in found if one.name)
    new, old = _tests(found, Origin.NEW), _tests(found, Origin.PREEXISTING)
    unknown = _tests(found, Origin.UNKNOWN)
    waits = [one for one in found if one.cause is Cause.WAITING]
    awaited = ", ".join(map(str, sorted({each for one in waits for each in one.registrations})))
    has_merged = all(each.merged_at for one in waits for each in one.registrations)
    unresolved = checks[Cause.UNRESOLVABLE]
    stopped, asking = checks[Cause.STOPPED_EARLY], checks[Cause.NEEDS_ACTION]
    moved = list(dict.fromkeys(name for one in found for name in one.since_last_pass))
    parts = [
        (new, counted(new, "new failure")),
        (unresolved, f"{_checks(unresolved)} {'does' if unresolved == 1 else 'do'} not resolve"),
        (checks[Cause.OLD_VERSION], f"{_checks(checks[Cause.OLD_VERSION])} tested the old version"),
        (waits and not has_merged, f"waiting for the registration of {awaited}"),
        (waits and has_merged, f"{_checks(len(waits))} ran before {awaited} could be installed"),
        (old, f"{old:,} also {'fails' if old == 1 else 'fail'} on {branch}"),
        (flaky, f"{flaky} flaky"),
        (unknown, f"{counted(unknown, 'failure')} of unknown cause"),
        (asking, f"{_checks(asking)} {'needs' if asking == 1 else 'need'} action"),
        (checks[Cause.STUCK], f"{_checks(checks[Cause.STUCK])} stuck"),
        (checks[Cause.NEVER_RAN], f"{_checks(checks[Cause.NEVER_RAN])} never ran"),
        (stopped, f"{_checks(stopped)} stopped early, so later tests never ran"),
        *((True, _as_clause(said)) for one in found if not one.name for said in one.evidence),
        (moved, f"since this commit last passed: {some_of(moved, 3)}"),
        (checks[Cause.RUNNING], f"{_checks(checks[Cause.RUNNING])} still running"),
    ]
    said = [phrase for applies, phrase in parts if applies]
    if not any(one.blocks for one in found):
        said.insert(0, f"{_checks(passed)} passed")
    sentence = "; ".join(said)
    return sentence[:1].upper() + sentence[1:]


def _checks(number: int) -> str:
    return counted(number, "check")


def _as_clause(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:].removesuffix(".")


def _tests(found: Sequence[Diagnosis], origin: Origin) -> int:
    """Count failures. A test that fails in several jobs counts once."""
    most: Counter[tuple[object, ...]] = Counter()
    for n, one in enumerate(found):
        own: Counter[tuple[object, ...]] = Counter()
        for failure in one.failures:
            own[failure.test or (n,)] += failure.count if failure.cause is origin else 0
        if not one.failures and one.cause.value == origin.value:
            own[(n,)] = 1
        most |= own
    return most.total()
