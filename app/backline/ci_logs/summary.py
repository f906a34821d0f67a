"""`LogSummary`: all that is kept of a log. It is small, frozen and stored as JSON."""

from dataclasses import asdict, dataclass
from typing import Any, Self

SetPath = tuple[str, ...]
"""Test sets, from the outermost inwards. Empty for the run as a whole."""

MAX_SETS = 500
MAX_REPORTS = 5000
MAX_PACKAGES = 1000
MAX_TEXT = 200
EXCERPT_LINES = 6
VERSION = 2
"""The stored format. Raise it when fingerprints change, so that stored logs are read again."""


@dataclass(frozen=True)
class Identity:
    """One way of failing, as fingerprints that stay the same from run to run."""

    assertion: str
    """What was checked, in which context, and every exception that was thrown."""
    values: str
    """What the check saw. The same assertion with other values may be another failure."""
    count: int = 1
    excerpt: str = ""


@dataclass(frozen=True)
class Failure:
    """The failures and errors that belong to one test set itself, not to the sets inside it."""

    test: SetPath
    count: int
    identities: tuple[Identity, ...] = ()
    """The failures that the log describes well enough to fingerprint. Only these can match."""
    excerpt: str = ""
    """The excerpt of a failure that has no fingerprint, if there is one."""
    crashed: bool = False
    aborted: bool = False
    """An exception left the set, so the rest of it did not run."""
    placed: bool = True
    """False if no summary followed, so that only the innermost name is known."""
    runner: str = ""
    """The program that reported it."""
    relays: str = ""
    """Another runner's name, if this failure only repeats that runner's result."""

    @property
    def unidentified(self) -> int:
        return self.count - sum(identity.count for identity in self.identities)


@dataclass(frozen=True)
class ResolverError:
    package: str
    """Where the conflict surfaced, which is not always its cause."""
    clash: str | None = None
    """The version asked for, if that contradicts the project's own bound."""
    requirements: tuple[tuple[str, str], ...] = ()
    """Each package that the error is about, with a range demanded of it ("*" for any)."""
    excerpt: str = ""


@dataclass(frozen=True)
class LogSummary:
    failures: tuple[Failure, ...] = ()
    passed: tuple[SetPath, ...] = ()
    """The outermost sets that passed whole."""
    interrupted: tuple[SetPath, ...] = ()
    resolver: ResolverError | None = None
    crash: str | None = None
    """The line that says that a process died, if no test is to blame."""
    lost_runner: str | None = None
    error: str | None = None
    """A line that shows that the run failed, where nothing shows why."""
    succeeded: bool = False
    """Pkg or the test runner said that the tests passed."""
    installed: tuple[tuple[str, str], ...] = ()
    julia: str | None = None
    cut: bool = False
    """A limit was reached, so the absence of a failure proves nothing."""
    stopped: str | None = None
    """A sentence that says why the run ended before all its tests had run."""
    finished: tuple[str, ...] = ()
    """The runners that are known to have run every test that they had."""
    thrown_at: tuple[tuple[str, int], ...] = ()
    """The file and line of the outermost Julia test set that failed, then of each `include` of it.

    Only those files can say for certain whether any tests came after it.
    """
    failed_steps: int = 0
    version: int = VERSION

    @property
    def is_troubled(self) -> bool:
        return any((self.failures, self.resolver, self.crash, self.lost_runner, self.error))

    @property
    def is_understood(self) -> bool:
        """A reader found results, or the reason why there are none."""
        reasons = (self.failures, self.resolver, self.crash, self.lost_runner)
        return any(reasons) or (bool(self.passed or self.succeeded) and not self.error)

    def as_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        fields = {"version": 1} | _frozen(stored)
        fields["failures"] = tuple(map(_stored_failure, fields["failures"]))
        fields["resolver"] = fields["resolver"] and ResolverError(**fields["resolver"])
        return cls(**fields)


def _stored_failure(fields: dict[str, Any]) -> Failure:
    # Version 1 kept digests of expressions alone, which do not identify a failure.
    fields.pop("assertions", None)
    fields["identities"] = tuple(Identity(**each) for each in fields.get("identities", ()))
    return Failure(**fields)


def _frozen(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value
