"""What is kept of a pick, for comments and pages.

These classes are stored as JSON, so a new field needs a default and an old one keeps its name.
"""

from dataclasses import dataclass

from backline.julia.manifest import StaleManifest
from backline.planning.backport.results import (
    Backport,
    FileConflict,
    Neighbour,
    Outcome,
    PickWarning,
    Place,
    Resolution,
    VersionChange,
)


@dataclass(frozen=True)
class PickedCommit:
    source: str
    subject: str
    outcome: Outcome
    earlier: str | None = None
    """A commit on the line that backported it before."""
    is_moot: bool = False
    """It was left out because it only changes a version or a bound that the line does not share."""


@dataclass(frozen=True)
class NamedPrerequisite:
    name: str
    """What to write after `--with`: `#123`, or a commit."""
    commit: str
    subject: str
    pull: int | None = None
    size: str = ""


@dataclass(frozen=True)
class Report:
    """Empty until the first pick."""

    outcome: Outcome | None = None
    onto: str = ""
    picks: tuple[PickedCommit, ...] = ()
    conflicts: tuple[str, ...] = ()
    conflict_details: tuple[FileConflict, ...] = ()
    offers: tuple[Resolution, ...] = ()
    """Choices of a side that would finish the pick."""
    prerequisites: tuple[NamedPrerequisite, ...] = ()
    by_hand: tuple[str, ...] = ()
    """Shell lines with which a person finishes a conflict."""
    via: Neighbour | None = None
    """The backport to another line that was picked in place of the source."""
    places: tuple[Place, ...] = ()
    warnings: tuple[PickWarning, ...] = ()
    repeats: tuple[str, ...] = ()
    stale_manifests: tuple[StaleManifest, ...] = ()
    version_changes: tuple[VersionChange, ...] = ()
    is_moot: bool = False
    """The outcome is `already` only because nothing in the change applies to the line."""

    @property
    def has_doubts(self) -> bool:
        return any((self.places, self.warnings, self.repeats, self.version_changes))

    @property
    def needs_review(self) -> bool:
        """It is anything but git's own pick with nothing to remark on."""
        return self.outcome is not Outcome.CLEAN or self.has_doubts or bool(self.stale_manifests)

    @property
    def commit_count(self) -> int:
        return sum(pick.outcome is not Outcome.ALREADY for pick in self.picks)


def report_of(result: Backport) -> Report:
    """Without `prerequisites` and `by_hand`, which need to know the pull requests involved."""
    picks = tuple(
        PickedCommit(
            pick.source,
            pick.subject,
            pick.outcome,
            earlier=pick.evidence.commit if pick.evidence else None,
            is_moot=pick.outcome is Outcome.ALREADY and bool(pick.places),
        )
        for pick in result.picks
    )
    return Report(
        result.outcome,
        result.onto,
        picks,
        result.conflicts,
        conflict_details=result.conflict_details,
        offers=result.offers,
        via=result.via,
        places=result.places,
        warnings=result.warnings,
        repeats=tuple(pick.source for pick in result.repeats),
        stale_manifests=result.stale_manifests,
        version_changes=result.version_changes,
    )


@dataclass(frozen=True)
class BoundEdit:
    file: str
    name: str
    old: str
    new: str


@dataclass(frozen=True)
class UsedName:
    name: str
    since: str


@dataclass(frozen=True)
class LowerBound:
    """A `[compat]` entry that admits versions which lack a name that the backport uses."""

    name: str
    needs: str
    admitted: bool
    edit: BoundEdit
    uses: tuple[UsedName, ...]


@dataclass(frozen=True)
class Advice:
    """What `commit` does to a Julia line's requirements. Empty until it has been checked."""

    commit: str = ""
    faults: tuple[str, ...] = ()
    floors: tuple[LowerBound, ...] = ()
    unchecked: tuple[str, ...] = ()
    """Upstreams whose source could not be read."""
    gap: str | None = None
    """Why the check is incomplete, and will be repeated."""

    def covers(self, commit: str | None) -> bool:
        return self.commit == commit and not self.gap

    def clears(self, commit: str | None) -> bool:
        return self.covers(commit) and not self.faults and not self.floors
