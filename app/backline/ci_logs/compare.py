"""Which of a log's failures also occur on the base.

A failure counts as preexisting only if its fingerprint matches one of the base's.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import product
from typing import Any

from backline.ci_logs.summary import Failure, Identity, LogSummary, SetPath


class Origin(StrEnum):
    NEW = "new"
    PREEXISTING = "preexisting"
    CRASH = "crash"
    RESOLVER = "resolver"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Triaged:
    test: SetPath
    """Empty where the run as a whole failed."""
    count: int
    cause: Origin
    excerpt: str = ""
    doubt: str = ""
    """Why it is unknown although the base fails there too, as a sentence."""

    def as_json(self) -> dict[str, Any]:
        return {"test": list(self.test), "count": self.count, "cause": self.cause.value}


_NO_ASSERTION = ""
_OTHER_VALUES = "The base fails the same assertion, but with other values."
_UNIDENTIFIED = "The base fails there too, but the logs do not show that it fails in the same way."


def compare(
    head: LogSummary, base: LogSummary | None, *, excuse_crashes: bool = True
) -> tuple[Triaged, ...]:
    """Give each failure a cause. A test set appears once for each cause among its failures.

    Without `excuse_crashes`, a crash is compared like any failure: use that if a rerun crashed too.
    """
    found: list[Triaged] = []
    unmatched = [_Unmatched(failure) for failure in base.failures] if base else []
    for failure in head.failures:
        if failure.crashed and excuse_crashes:
            found.append(Triaged(failure.test, failure.count, Origin.CRASH, failure.excerpt))
        else:
            has_run = base is not None and _ran(failure, base)
            candidates = [
                candidate for candidate in unmatched if _same_set(failure, candidate.failure)
            ]
            found.extend(_compare_set(failure, candidates, has_run))
    if head.resolver:
        found.append(Triaged((), 1, Origin.RESOLVER, head.resolver.excerpt))
    if head.lost_runner or (head.crash and excuse_crashes):
        found.append(Triaged((), 1, Origin.CRASH, head.lost_runner or head.crash or ""))
    elif ending := head.crash or head.error:
        cause = Origin.NEW if base and _is_clean(base) else Origin.UNKNOWN
        found.append(Triaged((), 1, cause, ending))
    if head.cut:
        found.append(Triaged((), 1, Origin.UNKNOWN, "The log was too large to read whole."))
    return tuple(found)


class _Unmatched:
    """One of the base's failures, as a budget: each occurrence can match only one of the head's."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure
        self._exact = Counter(
            {(one.assertion, one.values): one.count for one in failure.identities}
        )
        self._by_assertion = Counter({_NO_ASSERTION: failure.unidentified})
        for one in failure.identities:
            self._by_assertion[one.assertion] += one.count

    def take_same(self, one: Identity, wanted: int) -> int:
        taken = self.take(one.assertion, min(wanted, self._exact[one.assertion, one.values]))
        self._exact[one.assertion, one.values] -= taken
        return taken

    def take(self, assertion: str, wanted: int) -> int:
        taken = min(wanted, self._by_assertion[assertion])
        self._by_assertion[assertion] -= taken
        return taken

    @property
    def assertions(self) -> list[str]:
        return list(self._by_assertion)


def _compare_set(
    failure: Failure, candidates: Sequence[_Unmatched], has_run: bool
) -> list[Triaged]:
    """Match exact fingerprints first. A failure that is only similar stays unknown."""
    found: dict[Origin, Triaged] = {}

    def assign(cause: Origin, count: int, excerpt: str = "", doubt: str = "") -> int:
        if count:
            first = Triaged(failure.test, 0, cause, excerpt or failure.excerpt, doubt)
            first = found.get(cause, first)
            found[cause] = replace(first, count=first.count + count)
        return count

    left = {one: one.count for one in failure.identities}
    for one, candidate in product(left, candidates):
        left[one] -= assign(Origin.PREEXISTING, candidate.take_same(one, left[one]), one.excerpt)
    for one, candidate in product(left, candidates):
        for assertion, doubt in ((one.assertion, _OTHER_VALUES), (_NO_ASSERTION, _UNIDENTIFIED)):
            left[one] -= assign(
                Origin.UNKNOWN, candidate.take(assertion, left[one]), one.excerpt, doubt
            )
    vague = failure.unidentified
    for candidate in candidates:
        for assertion in candidate.assertions:
            vague -= assign(Origin.UNKNOWN, candidate.take(assertion, vague), doubt=_UNIDENTIFIED)
    otherwise = Origin.NEW if has_run else Origin.UNKNOWN
    for one, count in left.items():
        assign(otherwise, count, one.excerpt)
    assign(otherwise, vague)
    return list(found.values())


def _same_set(one: Failure, other: Failure) -> bool:
    if one.placed and other.placed:
        return one.test == other.test
    return one.test[-1:] == other.test[-1:]


def _ran(failure: Failure, base: LogSummary) -> bool:
    """Whether the base got far enough that this failure would have shown."""
    test = failure.test
    if _is_clean(base) or any(_contains(outer, test) for outer in base.passed):
        return True
    halted = [other.test for other in base.failures if other.crashed or other.aborted]
    if (
        not test
        or base.cut
        or any(_contains(outer, test) for outer in (*halted, *base.interrupted))
    ):
        return False
    if failure.runner in base.finished:
        return True
    # Julia prints a table when its outermost set ends; if that fails, no later set runs.
    tables = [other for other in base.failures if other.placed and other.test]
    if base.stopped and not base.thrown_at:
        return any(other.test == test for other in tables)
    roots = {other.test[0] for other in tables}
    return test[0] in roots if failure.placed else bool(roots) and not (halted or base.stopped)


def _contains(outer: SetPath, inner: SetPath) -> bool:
    return inner[: len(outer)] == outer


def _is_clean(log: LogSummary) -> bool:
    return log.is_understood and not (log.is_troubled or log.cut or log.stopped)
