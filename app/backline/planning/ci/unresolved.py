"""A check whose resolver failed: is it only early, or is it wrong?"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from backline.ci_logs.summary import ResolverError
from backline.julia.bounds import ANY, VersionSet, parse_ranges
from backline.julia.version import Version
from backline.planning.ci.checks import Attempt
from backline.planning.ci.diagnosis import Cause, Diagnosis
from backline.planning.ci.situation import Reason, Registration, Situation

# Package servers trail the registry, so a job that starts just after a merge can still miss it.
SERVER_LAG = timedelta(minutes=30)


def diagnose_unresolved(attempt: Attempt, error: ResolverError, situation: Situation) -> Diagnosis:
    needed = tuple(
        registration
        for registration in _latest_news(situation.registrations)
        if (_could_mend(registration, error) or (registration.is_proved and not error.clash))
        and (not registration.merged_at or attempt.started_at < registration.merged_at + SERVER_LAG)
    )
    blockers = tuple(sorted(set(situation.resolution.blockers) - {one.name for one in needed}))
    if blockers or not needed:
        evidence = (_complaint(error), *situation.resolution.explanation)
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
        (_complaint(error), *news),
        attempt,
        registrations=needed,
        wants_rerun=Reason.REGISTRATION if due and due <= situation.now else None,
        review_at=due if due and due > situation.now else None,
    )


def _latest_news(registrations: tuple[Registration, ...]) -> list[Registration]:
    ordered = sorted(registrations, key=lambda one: (one, bool(one.merged_at), repr(one)))
    return list({(one.name, one.version): one for one in ordered}.values())


def is_the_only_fit(
    registration: Registration, error: ResolverError, registered: Iterable[Version]
) -> bool:
    """Whether the error itself shows that this version is needed: no earlier one would do."""
    earlier = (replace(registration, version=v) for v in registered if v < registration.version)
    return _could_mend(registration, error) and not any(_could_mend(e, error) for e in earlier)


def _could_mend(registration: Registration, error: ResolverError) -> bool:
    ranges = [text for name, text in error.requirements if name == registration.name]
    is_admitted = all(_admitted(text).admits(registration.version) for text in ranges)
    # In a clash the project contradicts itself, which no registration changes.
    return bool(ranges) and is_admitted and error.clash is None


def _admitted(text: str) -> VersionSet:
    try:
        return parse_ranges(text.strip("[]").split(","))
    except ValueError:
        return ANY


def _complaint(error: ResolverError) -> str:
    if error.clash:
        return f"{error.package} {error.clash} is outside the project's own bound."
    return f"Pkg found no version of {error.package} that fits."
