"""The runs that a failing check is compared with, and which dependencies changed in between."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from backline.planning.ci.checks import Attempt, Outcome, histories
from backline.planning.ci.dependency_changes import (
    VersionChange,
    lists_the_same_versions,
    version_changes,
)
from backline.planning.ci.situation import Registration, Situation
from backline.planning.ci.wording import some_of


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
        """Whether a control run would help. Not if there is a recent one, whatever its result."""
        tried = any(one.is_control and self.is_fresh(one, attempt) for one in self._attempts)
        return self._situation.base is not None and not tried


def last_pass(attempts: Iterable[Attempt]) -> Attempt | None:
    return _newest(one for one in attempts if one.outcome is Outcome.PASSED)


def _newest(attempts: Iterable[Attempt]) -> Attempt | None:
    return max(attempts, key=lambda one: (one.started_at, one.id), default=None)


@dataclass(frozen=True)
class Drift:
    changes: tuple[VersionChange, ...] = ()
    registered: tuple[Registration, ...] = ()
    """Those that the failing run is known to have installed come first."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(str, self.changes or self.registered))

    def sentences(self, opening: str) -> tuple[str, ...]:
        """Empty if nothing is known to have changed. `opening` says which run passed."""
        said = [f"Installed versions changed: {some_of(self.changes)}."] if self.changes else []
        if self.registered:
            said.append(f"Registered in between: {some_of(self.registered)}.")
        return (opening, *said) if said else ()


def drift(passed: Attempt, failed: Attempt, registered: Iterable[Registration]) -> Drift:
    if lists_the_same_versions(passed.log, failed.log):
        return Drift()
    changes = version_changes(passed.log, failed.log)
    between = {
        one
        for one in registered
        if one.merged_at and passed.started_at < one.merged_at <= failed.started_at
    }
    installed = {(one.name, one.new) for one in changes}
    ordered = sorted(between, key=lambda one: ((one.name, str(one.version)) not in installed, one))
    return Drift(changes, tuple(ordered))


def turned_red(situation: Situation) -> Iterator[tuple[Attempt, Attempt]]:
    """For each failing check: its last pass and its failure, on this commit and on the base."""
    baseline = Baseline(situation)
    for history in histories(situation.attempts).values():
        for attempt in [one for one in history if one.outcome is Outcome.FAILED][-1:]:
            if passed := last_pass(history):
                yield passed, attempt
            base, passed = baseline.result_for(attempt), baseline.last_pass_for(attempt)
            if base and passed and base.outcome is Outcome.FAILED:
                yield passed, base
