"""What a pick comes to."""

from dataclasses import dataclass
from enum import StrEnum

from backline.julia.manifest import StaleManifest
from backline.phrases import counted


class Outcome(StrEnum):
    CLEAN = "clean"
    RECONCILED = "reconciled"
    ALREADY = "already"
    CONFLICT = "conflict"


class Rule(StrEnum):
    """How something that git gave up on, or got wrong, was settled."""

    ADJACENT = "adjacent"
    PROJECT = "project"
    CHANGELOG = "changelog"
    MANIFEST = "manifest"
    MOVED_DIRECTORY = "moved-directory"


class Sign(StrEnum):
    """How we know that a change is already there."""

    ANCESTOR = "ancestor"
    TRAILER = "trailer"
    AUTHORSHIP = "author-date-subject"
    PULL_NUMBER = "pull-number"
    PATCH = "patch"
    NO_CHANGE = "no-change"


@dataclass(frozen=True)
class Place:
    """Somewhere to review. `line` counts from 1 in that pick's result. `detail` quotes files."""

    path: str
    rule: Rule
    detail: str
    line: int | None = None


@dataclass(frozen=True)
class PickWarning:
    """git merged the file without a conflict, but the result is probably not what was meant."""

    file: str
    reason: str


@dataclass(frozen=True)
class Evidence:
    """`commit` is the one on the line that brought the change, where that is known."""

    sign: Sign
    commit: str | None = None


@dataclass(frozen=True)
class Pick:
    """One commit's fate. After a conflict, `commit` is set only if it was made with markers."""

    source: str
    subject: str
    outcome: Outcome
    commit: str | None = None
    places: tuple[Place, ...] = ()
    conflicts: tuple[str, ...] = ()
    #: Unless it is `already`: an earlier backport, which the line no longer has in full.
    evidence: Evidence | None = None
    warnings: tuple[PickWarning, ...] = ()


@dataclass(frozen=True)
class Size:
    files: int
    lines: int

    def __str__(self) -> str:
        return f"{counted(self.files, 'file')}, {counted(self.lines, 'line')}"


@dataclass(frozen=True)
class Prerequisite:
    commit: str
    subject: str
    pull: int | None
    size: Size


@dataclass(frozen=True)
class VersionChange:
    """git took a package's new `version` without a conflict, which is rarely meant."""

    path: str
    old: str
    new: str


@dataclass(frozen=True)
class Backport:
    """A series of picks onto one commit. Without markers, `picks` ends at the first conflict."""

    onto: str
    picks: tuple[Pick, ...]
    prerequisites: tuple[Prerequisite, ...] = ()
    stale_manifests: tuple[StaleManifest, ...] = ()
    version_changes: tuple[VersionChange, ...] = ()
    #: After a conflict, the `git cherry-pick` lines for a shell. See `by_hand.commands`.
    recipe: tuple[str, ...] = ()

    @property
    def outcome(self) -> Outcome:
        outcomes = {pick.outcome for pick in self.picks}
        gravest = (Outcome.CONFLICT, Outcome.RECONCILED, Outcome.CLEAN)
        return next((outcome for outcome in gravest if outcome in outcomes), Outcome.ALREADY)

    @property
    def commit(self) -> str | None:
        """The finished result. None if there is a conflict, or nothing to do."""
        return self.reached if self.outcome in (Outcome.CLEAN, Outcome.RECONCILED) else None

    @property
    def applied(self) -> tuple[Pick, ...]:
        """The picks before the first conflict."""
        outcomes = [pick.outcome for pick in self.picks] + [Outcome.CONFLICT]
        return self.picks[: outcomes.index(Outcome.CONFLICT)]

    @property
    def reached(self) -> str:
        """Where the picks before the first conflict got to."""
        return next((pick.commit for pick in reversed(self.applied) if pick.commit), self.onto)

    @property
    def draft(self) -> str | None:
        """The whole series with its conflicts committed, if markers were asked for."""
        rest = self.picks[len(self.applied) :]
        return next((pick.commit for pick in reversed(rest) if pick.commit), None)

    @property
    def conflicts(self) -> tuple[str, ...]:
        return tuple(sorted({path for pick in self.picks for path in pick.conflicts}))

    @property
    def repeats(self) -> tuple[Pick, ...]:
        """Picks of changes that were backported before. They may say something twice."""
        return tuple(pick for pick in self.picks if pick.commit and pick.evidence)

    @property
    def places(self) -> tuple[Place, ...]:
        return tuple(place for pick in self.picks for place in pick.places)

    @property
    def warnings(self) -> tuple[PickWarning, ...]:
        return tuple(dict.fromkeys(each for pick in self.picks for each in pick.warnings))
