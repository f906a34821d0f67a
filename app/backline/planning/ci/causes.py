"""One cause for each check that is not plainly green."""

from collections.abc import Iterator
from dataclasses import replace

from backline.julia.ci_config.jobs import matches
from backline.julia.version import Version, dotted, parse_version
from backline.planning.ci.baseline import Baseline
from backline.planning.ci.checks import Attempt, Outcome
from backline.planning.ci.dependency_changes import version_changes
from backline.planning.ci.diagnosis import Cause, Diagnosis
from backline.planning.ci.failures import diagnose_failure
from backline.planning.ci.situation import ALWAYS_ADVISORY, Bump, Situation
from backline.planning.ci.wording import duration

RERUN_ASKED = "A rerun has been asked for."


def is_advisory(name: str, situation: Situation) -> bool:
    patterns = (*ALWAYS_ADVISORY, *situation.policy.advisory)
    return name not in situation.required and matches(name, patterns)


def effective_history(history: tuple[Attempt, ...]) -> tuple[Attempt, ...]:
    """Drop trailing attempts that were skipped or cancelled: they do not undo an earlier result."""
    decisive = [n for n, one in enumerate(history) if one.has_result or one.needs_action]
    is_running = history[-1].outcome is Outcome.PENDING
    return history if is_running or not decisive else history[: decisive[-1] + 1]


def diagnose(
    history: tuple[Attempt, ...], situation: Situation, baseline: Baseline
) -> Diagnosis | None:
    attempt = history[-1]
    if is_advisory(attempt.name, situation):
        evidence = (f"It is not required, so it blocks nothing ({attempt.outcome}).",)
        advisory = Diagnosis(attempt.name, Cause.ADVISORY, evidence, attempt, blocks=False)
        return None if attempt.outcome in (Outcome.PASSED, Outcome.SKIPPED) else advisory
    if attempt.outcome is Outcome.PASSED:
        return _old_version(attempt, situation) or _recovered(history)
    if attempt.outcome is Outcome.PENDING:
        return _pending(attempt, situation)
    if attempt.outcome is Outcome.FAILED or (attempt.log and attempt.log.lost_runner):
        return _with_rerun_under_way(diagnose_failure(history, situation, baseline), situation)
    if attempt.outcome is Outcome.SKIPPED and attempt.name not in situation.required:
        return Diagnosis(attempt.name, Cause.SKIPPED, ("It was skipped.",), attempt, blocks=False)
    if attempt.needs_action:
        evidence = ("It ran, and asks for an action that its own page describes.",)
        return Diagnosis(attempt.name, Cause.NEEDS_ACTION, evidence, attempt)
    how = (
        "is required, but was skipped"
        if attempt.outcome is Outcome.SKIPPED
        else "was cancelled, or awaits approval"
    )
    return Diagnosis(attempt.name, Cause.NEVER_RAN, (f"It {how}.",), attempt)


def absent(name: str, situation: Situation, others_are_running: bool) -> Diagnosis:
    """A required check that has not reported; without a name, any check at all."""
    subject = "It is required, but has not reported" if name else "No check has tested this commit"
    due = situation.pushed_at + situation.policy.missing_after
    if situation.now < due or others_are_running:
        review_at = due if situation.now < due else None
        return Diagnosis(name, Cause.RUNNING, (f"{subject} yet.",), review_at=review_at)
    return Diagnosis(name, Cause.NEVER_RAN, (f"{subject}.",))


def switched_off(situation: Situation) -> Iterator[str]:
    """Why jobs may be missing without any check saying so."""
    if situation.draft and situation.draft_skips_jobs:
        yield "some jobs do not run on a draft"
    for marker in sorted(set(situation.markers)):
        yield f"{marker} switches jobs off"


def tested_version(attempt: Attempt, bump: Bump) -> Version | None:
    listed = dict(attempt.log.installed).get(bump.name) if attempt.log else None
    try:
        return parse_version(listed) if listed else None
    except ValueError:
        return None


def _old_version(attempt: Attempt, situation: Situation) -> Diagnosis | None:
    julia = attempt.log and attempt.log.julia and dotted(parse_version(attempt.log.julia).line)
    evidence = {
        f"It passed with {bump.name} {tested}, not {bump.version}."
        for bump in situation.bumps
        if (tested := tested_version(attempt, bump)) and tested < bump.version
        if not (julia and bump.julias) or julia in bump.julias
    }
    found = Diagnosis(attempt.name, Cause.OLD_VERSION, tuple(sorted(evidence)), attempt)
    return found if evidence else None


def _recovered(history: tuple[Attempt, ...]) -> Diagnosis | None:
    # A resolver that fails and then succeeds was waiting for something, not flaky.
    failed = [one.log for one in history if one.outcome is Outcome.FAILED]
    # Nor is a test flaky if it passed with another version of a dependency.
    if any(not ((log and log.resolver) or version_changes(log, history[-1].log)) for log in failed):
        evidence = ("It failed, then passed on this same commit.",)
        return Diagnosis(history[-1].name, Cause.FLAKY, evidence, history[-1], blocks=False)
    return None


def _pending(attempt: Attempt, situation: Situation) -> Diagnosis:
    due = attempt.started_at + situation.policy.stuck_after
    if situation.now < due:
        return Diagnosis(attempt.name, Cause.RUNNING, ("It is running.",), attempt, review_at=due)
    evidence = (f"It has been pending for {duration(situation.now - attempt.started_at)}.",)
    return Diagnosis(attempt.name, Cause.STUCK, evidence, attempt)


def _with_rerun_under_way(found: Diagnosis, situation: Situation) -> Diagnosis:
    attempt = found.attempt
    asked = [
        rerun.at
        for rerun in situation.reruns
        if attempt and (rerun.check, rerun.attempt) == (attempt.check, attempt.id)
    ]
    if not asked:
        return found
    due = max(asked) + situation.policy.stuck_after
    if situation.now >= due:
        evidence = (*found.evidence, "A rerun was asked for, and never reported.")
        cause = Cause.STUCK if found.cause in (Cause.FLAKY, Cause.WAITING) else found.cause
        return replace(found, cause=cause, evidence=evidence, wants_rerun=None)
    evidence = (*found.evidence, RERUN_ASKED)
    return replace(found, evidence=evidence, wants_rerun=None, is_rerunning=True, review_at=due)
