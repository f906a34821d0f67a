"""What changed among a check's dependencies between a run that passed and one that failed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from backline.planning.ci.baseline import Baseline, last_pass
from backline.planning.ci.checks import Attempt, Outcome, histories
from backline.planning.ci.dependency_changes import (
    VersionChange,
    lists_the_same_versions,
    version_changes,
)
from backline.planning.ci.situation import Registration, Situation
from backline.planning.ci.wording import some_of


@dataclass(frozen=True)
class Drift:
    changes: tuple[VersionChange, ...] = ()
    registered: tuple[Registration, ...] = ()
    """Those that the failing run is known to have installed come first."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map(str, self.changes or self.registered))

    def sentences(self, opening: str) -> tuple[str, ...]:
        """None if nothing is known to have changed. `opening` says which run passed."""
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
