"""Everything that a verdict depends on. No collection's order or repeats matter."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum

from backline.julia.version import Version
from backline.planning.ci.checks import Attempt

ALWAYS_ADVISORY = ("codecov/*", "sonarcloud*", "sonarqube*")
OWN_CHECK = "backline"


@dataclass(frozen=True)
class Policy:
    advisory: tuple[str, ...] = ()
    """Patterns, beyond `ALWAYS_ADVISORY`."""
    rerun_budget: int = 3
    """Automatic reruns of flaky checks on one commit. No check gets more than one."""
    stuck_after: timedelta = timedelta(hours=12)
    missing_after: timedelta = timedelta(minutes=30)
    base_max_age: timedelta = timedelta(days=3)
    """A base result that is this much older than the failure cannot show that it is new."""


@dataclass(frozen=True, order=True)
class Registration:
    name: str
    version: Version
    url: str = field(default="", compare=False)
    merged_at: datetime | None = field(default=None, compare=False)
    """Keep passing it once it has merged: that is what turns the wait into a rerun."""
    is_proved: bool = field(default=False, compare=False)
    """It is known to be needed, whether or not Pkg's error names it."""

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


@dataclass(frozen=True)
class Resolution:
    """What our own resolver says of the head, with the pending registrations counted in."""

    explanation: tuple[str, ...] = ()
    blockers: tuple[str, ...] = ()


@dataclass(frozen=True, order=True)
class Bump:
    name: str
    version: Version
    julias: tuple[str, ...] = ()
    """If given, the only Julias ("1.10") on which that version can be installed at all."""


class Reason(StrEnum):
    FLAKY = "flaky"
    REGISTRATION = "registration"


@dataclass(frozen=True)
class Rerun:
    """An action to take. Once taken, store it and pass it back among `Situation.reruns`."""

    name: str
    source: str
    attempt: int
    reason: Reason
    at: datetime

    @property
    def check(self) -> tuple[str, str]:
        return (self.name, self.source)


@dataclass(frozen=True)
class Situation:
    branch: str
    pushed_at: datetime
    """When the head was first seen."""
    now: datetime
    attempts: tuple[Attempt, ...] = ()
    base: tuple[Attempt, ...] | None = ()
    """Runs on the line, control runs among them. None if nothing can be compared with."""
    release: str | None = None
    """Set for a line's own head, whose `base` holds only runs of this release."""
    required: tuple[str, ...] = ()
    draft: bool = False
    draft_skips_jobs: bool = True
    """False only if the CI files are known not to look at the draft flag."""
    markers: tuple[str, ...] = ()
    registrations: tuple[Registration, ...] = ()
    registered: tuple[Registration, ...] = ()
    """Of the line's dependencies, since a check that now fails last passed, here or on the base."""
    resolution: Resolution = Resolution()
    bumps: tuple[Bump, ...] = ()
    reruns: tuple[Rerun, ...] = ()
    policy: Policy = Policy()

    @property
    def base_name(self) -> str:
        return self.release or self.branch
