"""`Situation`: every fact that a verdict depends on. Order and duplicates never matter."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum

from backline.julia.bounds import INFINITY, parse_compat
from backline.julia.stdlibs import stdlib_names
from backline.julia.version import Version
from backline.julia.workspace import Workspace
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
    """A merged registration must still be passed in: that is what triggers the rerun."""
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
    """Versions of the line's dependencies that were registered since a failing check last
    passed.
    """
    resolution: Resolution = Resolution()
    bumps: tuple[Bump, ...] = ()
    reruns: tuple[Rerun, ...] = ()
    policy: Policy = Policy()

    @property
    def base_name(self) -> str:
        return self.release or self.branch


def raised_bounds(before: Workspace, after: Workspace) -> list[Bump]:
    """For each ceiling that rose, the first version of the newest series that is now admitted."""
    found = []
    for uuid, name in after.dependencies.items():
        old, new = before.admitted(uuid), after.admitted(uuid)
        if uuid in stdlib_names() or old.is_empty or new.is_empty:
            continue
        if old.ceiling < new.ceiling < INFINITY:
            items = (item for bound in after.bounds[uuid] for item in bound.text.split(","))
            starts = [parse_compat(item).floor for item in items]
            newest = max(old.ceiling, *(start for start in starts if start < new.ceiling))
            found.append(Bump(name, Version(*newest)))
    return sorted(found)
