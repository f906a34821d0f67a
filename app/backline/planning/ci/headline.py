"""The one sentence that a reviewer reads."""

from collections import Counter
from collections.abc import Sequence

from backline.ci_logs.compare import Origin
from backline.phrases import counted
from backline.planning.ci.diagnosis import Cause, Diagnosis
from backline.planning.ci.wording import some_of


def headline(found: Sequence[Diagnosis], branch: str, *, flaky: int, passed: int) -> str:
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
    """A test that fails in five jobs is one thing to mend, so it counts once."""
    most: Counter[tuple[object, ...]] = Counter()
    for n, one in enumerate(found):
        own: Counter[tuple[object, ...]] = Counter()
        for failure in one.failures:
            own[failure.test or (n,)] += failure.count if failure.cause is origin else 0
        if not one.failures and one.cause.value == origin.value:
            own[(n,)] = 1
        most |= own
    return most.total()
