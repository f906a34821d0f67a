"""Check runs and commit statuses, as one type."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from backline.ci_logs.summary import LogSummary

_MARKER = re.compile(
    r"\[(?:(?:skip|only)[ -][\w ,./-]{1,40}|(?:ci|actions)[ -]skip|no ci)\]|^skip-checks: ?true\b",
    re.IGNORECASE | re.MULTILINE,
)
_BUILT_IN = re.compile(
    r"\[(?:skip[ -](?:ci|actions)|(?:ci|actions)[ -]skip|no ci)\]|skip-checks.*", re.IGNORECASE
)


class Outcome(StrEnum):
    PENDING = "pending"
    SKIPPED = "skipped"
    CANCELLED = "cancelled"
    PASSED = "passed"
    FAILED = "failed"

    @classmethod
    def of(cls, word: str | None) -> "Outcome":
        """From a status's `state` or a check run's `conclusion` (None until it completes)."""
        match word:
            case None | "pending":
                return cls.PENDING
            case "success":
                return cls.PASSED
            case "skipped" | "neutral":
                return cls.SKIPPED
            case "cancelled" | "stale" | "action_required":
                return cls.CANCELLED
        # Including any word that GitHub adds later.
        return cls.FAILED


@dataclass(frozen=True)
class Attempt:
    name: str
    id: int
    """GitHub's id, which increases from one attempt of a check to the next."""
    outcome: Outcome
    started_at: datetime
    """When it started or, until then, when it was first seen."""
    source: str = ""
    """What tells apart checks of one name: the App, and the workflow. Not the commit or the run."""
    url: str | None = None
    log: LogSummary | None = None
    status_only: bool = False
    """Its provider gives us no logs at all, as opposed to this one being missing."""
    can_rerun: bool = False
    is_control: bool = False
    """It ran on the unmodified line, in order to be compared with."""
    needs_action: bool = False
    """It ran and asks a person to act, as the DCO app does. Its outcome is `CANCELLED`."""

    @property
    def check(self) -> tuple[str, str]:
        return (self.name, self.source)

    @property
    def has_result(self) -> bool:
        return self.outcome in (Outcome.PASSED, Outcome.FAILED)

    @property
    def has_failed(self) -> bool:
        return self.outcome in (Outcome.FAILED, Outcome.CANCELLED)


def histories(attempts: Iterable[Attempt]) -> dict[tuple[str, str], tuple[Attempt, ...]]:
    """Each check's attempts, oldest first.

    Of several reports of one attempt, the latest is kept.
    """
    by_check: defaultdict[tuple[str, str], dict[int, Attempt]] = defaultdict(dict)
    for attempt in sorted(set(attempts), key=_progress):
        by_check[attempt.check][attempt.id] = attempt
    return {check: tuple(seen.values()) for check, seen in by_check.items()}


def _progress(attempt: Attempt) -> tuple[object, ...]:
    rank = list(Outcome).index(attempt.outcome)
    # The repr breaks ties between conflicting reports, so that their order does not matter.
    return (attempt.check, attempt.id, rank, bool(attempt.log), attempt.started_at, repr(attempt))


def skip_markers(*texts: str, custom: bool = True) -> tuple[str, ...]:
    """The markers in a commit's message, or a pull request's title, that switch jobs off.

    Without `custom`, only those that the providers themselves obey.
    """
    found = {marker for text in texts for marker in _MARKER.findall(text)}
    return tuple(sorted(marker for marker in found if custom or _BUILT_IN.fullmatch(marker)))
