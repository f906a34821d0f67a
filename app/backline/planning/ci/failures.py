"""Why a check failed, judged against its earlier attempts, the base and the registry."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from backline.ci_logs.compare import Origin, Triaged, compare
from backline.ci_logs.summary import LogSummary, ResolverError, SetPath
from backline.julia.bounds import ANY, VersionSet, parse_ranges
from backline.julia.version import Version
from backline.phrases import counted
from backline.planning.ci.baseline import Baseline, Drift, drift, last_pass
from backline.planning.ci.checks import Attempt, Outcome
from backline.planning.ci.dependency_changes import lists_the_same_versions, version_changes
from backline.planning.ci.diagnosis import Cause, Diagnosis
from backline.planning.ci.situation import Reason, Registration, Situation
from backline.planning.ci.wording import duration, never_ran, some_of

_CAUSES = {
    Origin.NEW: Cause.NEW,
    Origin.UNKNOWN: Cause.UNKNOWN,
    Origin.CRASH: Cause.FLAKY,
    Origin.PREEXISTING: Cause.ALREADY_FAILING,
}

# Package servers trail the registry, so a job that starts just after a merge can still miss it.
SERVER_LAG = timedelta(minutes=30)


def diagnose_failure(
    history: tuple[Attempt, ...], situation: Situation, baseline: Baseline
) -> Diagnosis:
    *earlier, attempt = history
    passed = last_pass(earlier)
    moved = drift(passed, attempt, situation.registered) if passed else Drift()
    # Only a failure straight after a pass can be flaky. Two in a row mean that something changed.
    has_just_passed = [one for one in earlier if one.has_result][-1:] == [passed]
    if attempt.log and attempt.log.resolver and not attempt.log.failures:
        found = diagnose_unresolved(attempt, attempt.log.resolver, situation)
    elif passed and has_just_passed and _could_be_chance(passed, attempt, moved, baseline):
        evidence = ("It passed earlier on this same commit.",)
        return Diagnosis(attempt.name, Cause.FLAKY, evidence, attempt, wants_rerun=Reason.FLAKY)
    else:
        found = _against_the_base(history, situation, baseline)
        if has_just_passed and not moved.changes:
            # Nothing shows that it ran with other versions, so a rerun may still tell.
            found = replace(found, wants_rerun=Reason.FLAKY)
    if passed is None:
        return found
    age = duration(attempt.started_at - passed.started_at)
    since = moved.sentences(f"It passed on this same commit {age} earlier.")
    return replace(found, evidence=(*since, *found.evidence), since_last_pass=moved.names)


def _could_be_chance(passed: Attempt, failed: Attempt, moved: Drift, baseline: Baseline) -> bool:
    if lists_the_same_versions(passed.log, failed.log):
        return True
    return baseline.is_fresh(passed, failed) and not moved.names


def _against_the_base(
    history: tuple[Attempt, ...], situation: Situation, baseline: Baseline
) -> Diagnosis:
    attempt = history[-1]
    base = baseline.result_for(attempt)
    is_fresh = base is not None and baseline.is_fresh(base, attempt)
    failures = _failures(history, base, is_fresh)
    origins = {failure.cause for failure in failures}
    cause = next((cause for origin, cause in _CAUSES.items() if origin in origins), Cause.UNKNOWN)
    can_judge = attempt.log is not None or attempt.status_only
    if not failures and can_judge and base and is_fresh and base.outcome is Outcome.PASSED:
        cause = Cause.NEW
    unrun = never_ran(attempt.log) if attempt.log else []
    if cause is Cause.ALREADY_FAILING and unrun:
        cause = Cause.STOPPED_EARLY
    changes = version_changes(base.log if base else None, attempt.log)
    rests_on_base = cause is Cause.UNKNOWN or Origin.PREEXISTING in origins
    lacks_base = not is_fresh or (Origin.UNKNOWN in origins and bool(attempt.log))
    # The base may fail too with today's versions, unless this change is what lets them in.
    has_drifted = cause is Cause.NEW and bool(changes) and not situation.bumps
    evidence = (
        *_about_log(attempt, failures),
        *unrun,
        _about_base(base, is_fresh, situation),
        *([f"Installed versions differ from that run's: {some_of(changes)}."] if changes else []),
        *(_why_the_base_fails(base, situation, baseline) if Origin.PREEXISTING in origins else ()),
    )
    return Diagnosis(
        attempt.name,
        cause,
        evidence,
        attempt,
        base,
        failures,
        changes,
        wants_rerun=Reason.FLAKY if Origin.CRASH in origins and cause is not Cause.NEW else None,
        wants_control=can_judge
        and (has_drifted or (rests_on_base and lacks_base))
        and baseline.needs_control(attempt),
    )


def _why_the_base_fails(
    base: Attempt | None, situation: Situation, baseline: Baseline
) -> tuple[str, ...]:
    passed = base and baseline.last_pass_for(base)
    if base is None or passed is None:
        return ()
    age = duration(base.started_at - passed.started_at)
    opening = f"It last passed on {situation.base_name} {age} before it failed there."
    return drift(passed, base, situation.registered).sentences(opening)


def crashes(attempt: Attempt) -> set[SetPath]:
    """The tests that crashed in it; the empty path if it died as a whole."""
    log = attempt.log or LogSummary()
    whole: set[SetPath] = {()} if log.crash or log.lost_runner else set()
    return whole | {failure.test for failure in log.failures if failure.crashed}


def _failures(
    history: tuple[Attempt, ...], base: Attempt | None, is_fresh: bool
) -> tuple[Triaged, ...]:
    *earlier, attempt = history
    if attempt.log is None:
        return ()
    base_log = base.log if base else None
    if base and base.outcome is Outcome.PASSED:
        # Its log may show failures that its tests provoke on purpose.
        base_log = LogSummary(succeeded=True)
    elif base_log and not base_log.is_troubled:
        # It failed for a reason that its log does not show, perhaps before these tests.
        base_log = replace(base_log, error="It failed.")
    came_back = any(crashes(attempt) <= crashes(one) for one in earlier)
    found = compare(attempt.log, base_log, excuse_crashes=not came_back)
    # A resolver error beside failing tests is some later step's, and not compared.
    doubtful = {Origin.RESOLVER} if is_fresh else {Origin.RESOLVER, Origin.NEW}
    return tuple(
        replace(one, cause=Origin.UNKNOWN) if one.cause in doubtful else one for one in found
    )


def _about_log(attempt: Attempt, failures: tuple[Triaged, ...]) -> list[str]:
    if attempt.log is None:
        return ["Judged by its status alone." if attempt.status_only else "There is no log."]
    phrases = {
        Origin.NEW: "{} here and not on the base.",
        Origin.UNKNOWN: "{} that cannot be compared with the base.",
        Origin.CRASH: "{} from a crashed process or a lost runner.",
        Origin.PREEXISTING: "{} that the base has too.",
    }
    counts = [
        phrase.format(counted(count, "failure"))
        for origin, phrase in phrases.items()
        if (count := sum(one.count for one in failures if one.cause is origin))
    ]
    doubts = dict.fromkeys(one.doubt for one in failures if one.doubt)
    if attempt.log.is_understood:
        return [*counts, *doubts] or ["Its log names no failing test."]
    return [*counts, "Its log could not be read: it shows no failure in a format that is known."]


def _about_base(base: Attempt | None, is_fresh: bool, situation: Situation) -> str:
    if situation.base is None:
        return "There is no earlier release to compare with."
    if base is None:
        return f"It has no result on {situation.base_name}."
    where = (
        f"in a control run of {situation.base_name}"
        if base.is_control
        else f"on {situation.base_name}"
    )
    sentence = f"It {base.outcome} {where} {duration(situation.now - base.started_at)} ago"
    if base.outcome is Outcome.FAILED and base.log is None:
        sentence += ", and that run has no log to compare tests with"
    return sentence + ("." if is_fresh else "; dependencies move, so that proves little.")


def diagnose_unresolved(attempt: Attempt, error: ResolverError, situation: Situation) -> Diagnosis:
    """Pkg could not resolve. Is the check waiting for a registration, or are the bounds wrong?"""
    needed = tuple(
        registration
        for registration in _latest_of_each(situation.registrations)
        if (_could_fix(registration, error) or (registration.is_proved and not error.clash))
        and (not registration.merged_at or attempt.started_at < registration.merged_at + SERVER_LAG)
    )
    blockers = tuple(sorted(set(situation.resolution.blockers) - {one.name for one in needed}))
    if blockers or not needed:
        evidence = (_error_sentence(error), *situation.resolution.explanation)
        return Diagnosis(attempt.name, Cause.UNRESOLVABLE, evidence, attempt, blockers=blockers)
    merges = [one.merged_at for one in needed if one.merged_at]
    due = None
    if len(merges) == len(needed):
        # GitHub's times are in whole seconds, so our own rerun can seem to precede the merge.
        missed_it_again = attempt.started_at >= max(merges) or any(
            rerun.check == attempt.check and rerun.attempt != attempt.id and rerun.at >= max(merges)
            for rerun in situation.reruns
        )
        due = max(merges) + (SERVER_LAG if missed_it_again else timedelta())
    news = [f"{one} {'has been' if one.merged_at else 'is not yet'} registered." for one in needed]
    return Diagnosis(
        attempt.name,
        Cause.WAITING,
        (_error_sentence(error), *news),
        attempt,
        registrations=needed,
        wants_rerun=Reason.REGISTRATION if due and due <= situation.now else None,
        review_at=due if due and due > situation.now else None,
    )


def _latest_of_each(registrations: tuple[Registration, ...]) -> list[Registration]:
    ordered = sorted(registrations, key=lambda one: (one, bool(one.merged_at), repr(one)))
    return list({(one.name, one.version): one for one in ordered}.values())


def is_the_only_fit(
    registration: Registration, error: ResolverError, registered: Iterable[Version]
) -> bool:
    """Whether the error itself shows that this version is needed: no earlier one would do."""
    earlier = (replace(registration, version=v) for v in registered if v < registration.version)
    return _could_fix(registration, error) and not any(_could_fix(e, error) for e in earlier)


def _could_fix(registration: Registration, error: ResolverError) -> bool:
    ranges = [text for name, text in error.requirements if name == registration.name]
    is_admitted = all(_admitted(text).admits(registration.version) for text in ranges)
    # In a clash the project contradicts itself, which no registration changes.
    return bool(ranges) and is_admitted and error.clash is None


def _admitted(text: str) -> VersionSet:
    try:
        return parse_ranges(text.strip("[]").split(","))
    except ValueError:
        return ANY


def _error_sentence(error: ResolverError) -> str:
    if error.clash:
        return f"{error.package} {error.clash} is outside the project's own bound."
    return f"Pkg found no version of {error.package} that fits."
