"""What one feature tells the others. Listeners run inside the announcer's transaction."""

from dataclasses import dataclass

from backline.julia.registry.changes import Change
from backline.planning.lines.survey import Survey


@dataclass(frozen=True)
class RegistryMoved:
    changes: tuple[Change, ...] | None
    """None when there is nothing to compare with, so that anything may have changed."""


@dataclass(frozen=True)
class PullChanged:
    """A followed pull request is new, or its head, base or state has changed."""

    repository_id: int
    number: int
    feature: str
    """The feature that it belongs to."""
    head_sha: str
    by_its_feature: bool
    """That feature's own job made or saw the change, so it need not look again."""


@dataclass(frozen=True)
class CiChanged:
    repository_id: int
    sha: str


@dataclass(frozen=True)
class PendingChanged:
    """A registry pull request for a package that we track was opened, updated, merged or closed."""

    changes: tuple[Change, ...] = ()


@dataclass(frozen=True)
class LinesPlanned:
    """After every push to a line or the default branch, and on every full sweep."""

    repository_id: int
    survey: Survey
    active: frozenset[str]
    """The active lines that have a branch."""


@dataclass(frozen=True)
class CandidatesDismissed:
    """Or that was undone."""

    repository_id: int
    branch: str


@dataclass(frozen=True)
class LineReleased:
    """A patch release is registered. `commit` is the one that it was made from."""

    repository_id: int
    branch: str
    commit: str
    version: str


@dataclass(frozen=True)
class AccessLost:
    """GitHub has turned an installation away, whatever its webhooks have told us."""

    installation_id: int


@dataclass(frozen=True)
class JobEnded:
    """An attempt at a repository's job is over, however it went."""

    repository_id: int
    kind: str


@dataclass(frozen=True)
class JobFailed:
    job_id: str
    comment_id: int | None
    reason: str
