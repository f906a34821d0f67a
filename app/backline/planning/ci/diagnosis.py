"""What is said about one check."""

from dataclasses import asdict, dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from backline.ci_logs.compare import Triaged
from backline.planning.ci.checks import Attempt
from backline.planning.ci.dependency_changes import VersionChange
from backline.planning.ci.situation import Reason, Registration
from backline.planning.ci.wording import ORIGIN_WORDS


class Cause(StrEnum):
    """Most urgent first. The last two are not failures: one has no result yet, one needs none."""

    NEW = "new"
    UNRESOLVABLE = "does not resolve"
    OLD_VERSION = "tested the old version"
    WAITING = "waiting on a registration"
    UNKNOWN = "unknown"
    NEEDS_ACTION = "needs action"
    STUCK = "stuck"
    NEVER_RAN = "never ran"
    STOPPED_EARLY = "stopped early"
    """Its failures are the base's too, but they kept other tests from running."""
    FLAKY = "flaky"
    ALREADY_FAILING = "already failing"
    ADVISORY = "advisory"
    RUNNING = "running"
    SKIPPED = "skipped"


@dataclass(frozen=True)
class Diagnosis:
    name: str
    """Empty where it concerns the commit as a whole, such as a skip marker."""
    cause: Cause
    evidence: tuple[str, ...]
    """Plain sentences. They hold outside text, so escape them."""
    attempt: Attempt | None = None
    base: Attempt | None = None
    """The run that it was compared with."""
    failures: tuple[Triaged, ...] = ()
    changes: tuple[VersionChange, ...] = ()
    """From the versions that the base had installed. `evidence` names the first few."""
    since_last_pass: tuple[str, ...] = ()
    """If it passed on this same commit: the versions that changed, or else were registered."""
    registrations: tuple[Registration, ...] = ()
    blockers: tuple[str, ...] = ()
    blocks: bool = True
    wants_rerun: Reason | None = None
    wants_control: bool = False
    is_rerunning: bool = False
    review_at: datetime | None = None
    """When this will change even if no event arrives, as at a timeout."""

    def as_json(self) -> dict[str, Any]:
        base = self.base and {
            "url": self.base.url,
            "at": self.base.started_at.isoformat(),
            "control": self.base.is_control,
        }
        failures = sorted(self.failures, key=lambda one: list(ORIGIN_WORDS).index(one.cause))
        return {
            "name": self.name,
            "cause": self.cause.value,
            "evidence": list(self.evidence),
            "url": self.attempt.url if self.attempt else None,
            "base": base,
            "failures": [{**one.as_json(), "excerpt": one.excerpt} for one in failures],
            "changes": list(map(asdict, self.changes)),
            "registrations": [{"name": str(one), "url": one.url} for one in self.registrations],
            "blockers": list(self.blockers),
            "blocks": self.blocks,
            "rerunning": self.is_rerunning,
        }
