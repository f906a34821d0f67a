"""Plain phrases, shared by `triage`, the comment and the page. Whoever shows them escapes them."""

from collections.abc import Sequence
from datetime import timedelta

from backline.ci_logs.compare import Origin
from backline.ci_logs.summary import LogSummary
from backline.phrases import counted, listed

MAX_NAMED = 12
ORIGIN_WORDS = {
    Origin.NEW: "new",
    Origin.RESOLVER: "resolver",
    Origin.UNKNOWN: "not compared",
    Origin.CRASH: "crashed",
    Origin.PREEXISTING: "also on the base",
}
"""What to call the failures of each cause, the most pressing first."""


def duration(span: timedelta) -> str:
    """Coarse, so that a comment which holds it seldom needs an edit."""
    if span >= timedelta(days=2):
        return counted(span.days, "day")
    hours = span // timedelta(hours=1)
    return counted(hours, "hour") if hours > 0 else "less than an hour"


def set_name(test: Sequence[str]) -> str:
    return " > ".join(test) or "outside any test"


def some_of(things: Sequence[object], most: int = MAX_NAMED) -> str:
    rest = [f"{len(things) - most:,} more"] if len(things) > most else []
    return listed([*map(str, things[:most]), *rest])


def never_ran(log: LogSummary) -> list[str]:
    """Sentences about the tests that a failure kept from running. Empty if all of them ran."""
    if log.stopped:
        return [log.stopped]
    aborted = [set_name(failure.test) for failure in log.failures if failure.aborted]
    if not aborted:
        return []
    it = "it" if len(aborted) == 1 else "them"
    return [f"An error ended {some_of(aborted, 3)}, so any later tests in {it} never ran."]
