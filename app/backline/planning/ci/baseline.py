"""The runs that a failing check is compared with."""

from collections.abc import Iterable

from backline.planning.ci.checks import Attempt, Outcome, histories
from backline.planning.ci.situation import Situation


class Baseline:
    """The newest result of each check on the line."""

    def __init__(self, situation: Situation) -> None:
        self._situation = situation
        self._attempts = [one for past in histories(situation.base or ()).values() for one in past]

    def result_for(self, attempt: Attempt) -> Attempt | None:
        return _newest(self._results(attempt))

    def last_pass_for(self, attempt: Attempt) -> Attempt | None:
        return last_pass(self._results(attempt))

    def _results(self, attempt: Attempt) -> list[Attempt]:
        named = [one for one in self._attempts if one.name == attempt.name and one.has_result]
        own = [one for one in named if one.source == attempt.source]
        # A workflow may have been renamed, but a name that several share identifies nothing.
        return own or (named if len({one.source for one in named}) == 1 else [])

    def is_fresh(self, base: Attempt, attempt: Attempt) -> bool:
        return attempt.started_at - base.started_at <= self._situation.policy.base_max_age

    def needs_control(self, attempt: Attempt) -> bool:
        """One that is recent has been tried, whatever came of it."""
        tried = any(one.is_control and self.is_fresh(one, attempt) for one in self._attempts)
        return self._situation.base is not None and not tried


def last_pass(attempts: Iterable[Attempt]) -> Attempt | None:
    return _newest(one for one in attempts if one.outcome is Outcome.PASSED)


def _newest(attempts: Iterable[Attempt]) -> Attempt | None:
    return max(attempts, key=lambda one: (one.started_at, one.id), default=None)
