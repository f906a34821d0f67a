"""The results of a pick, and the choices that a person can make about one."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from backline.julia.manifest import StaleManifest
from backline.phrases import counted


class Outcome(StrEnum):
    CLEAN = "clean"
    RECONCILED = "reconciled"
    ALREADY = "already"
    CONFLICT = "conflict"


class Rule(StrEnum):
    """How a conflict, or a wrong merge by git, was resolved."""

    ADJACENT = "adjacent"
    DELETION = "deletion"
    PROJECT = "project"
    CHANGELOG = "changelog"
    MANIFEST = "manifest"
    MOVED_DIRECTORY = "moved-directory"
    MOVED_CODE = "moved-code"
    WHITE_SPACE = "white-space"
    VERSION = "version"
    NEIGHBOUR = "neighbour"
    #: A person asked for it, with a `Resolution`.
    REQUESTED = "requested"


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
    #: What the pick did to the target there, as a short unified diff with no file header.
    diff: str = ""


@dataclass(frozen=True)
class PickWarning:
    """The file was merged, but the result is probably not what was meant."""

    file: str
    reason: str


class Side(StrEnum):
    TARGET = "target"
    SOURCE = "source"


@dataclass(frozen=True)
class Resolution:
    """Take one side's whole file, or folder. Taking the target's leaves the change to it out."""

    path: str
    side: Side

    @property
    def option(self) -> str:
        """Its name on the command line and in a comment."""
        return "--without" if self.side is Side.TARGET else "--theirs"


class ConflictKind(StrEnum):
    LINES = "lines"
    NOT_ON_TARGET = "not-on-target"
    DELETED_BY_SOURCE = "deleted-by-source"
    BINARY = "binary"
    OTHER = "other"


@dataclass(frozen=True)
class ConflictHunk:
    """Lines that both sides changed. `line` is where they begin in the target's file.

    Each text is cut to a few lines, and says so. `base` is what the source changed into `source`.
    """

    line: int
    target: str
    base: str
    source: str

    @property
    def text(self) -> str:
        """With git's conflict markers, to be shown as a block of code."""
        return (
            f"<<<<<<< target\n{self.target}||||||| before the change\n{self.base}"
            f"=======\n{self.source}>>>>>>> after the change\n"
        )


@dataclass(frozen=True)
class FileConflict:
    """`omitted` counts the hunks that there was no room for."""

    path: str
    kind: ConflictKind
    hunks: tuple[ConflictHunk, ...] = ()
    omitted: int = 0

    @property
    def reason(self) -> str:
        return {
            ConflictKind.LINES: "both sides changed the same lines",
            ConflictKind.NOT_ON_TARGET: "the target has no such file",
            ConflictKind.DELETED_BY_SOURCE: "the change deletes it, and the target's copy differs",
            ConflictKind.BINARY: "both sides changed it, and it cannot be merged as text",
            ConflictKind.OTHER: "the sides disagree on its name, type or mode",
        }[self.kind]


@dataclass(frozen=True)
class Neighbour:
    """Another line's backport of the same change: the difference from `base` to `commit`.

    Without `base`, it is that one commit.
    """

    branch: str
    commit: str
    base: str | None = None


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
    #: One for each of `conflicts`.
    conflict_details: tuple[FileConflict, ...] = ()
    #: The backport that was picked in place of the source.
    via: Neighbour | None = None

    def conflicting(self, details: tuple[FileConflict, ...]) -> Self:
        paths = tuple(each.path for each in details)
        return replace(self, outcome=Outcome.CONFLICT, conflicts=paths, conflict_details=details)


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
    #: After a conflict, resolutions that suit its files and that, together, finish the pick.
    offers: tuple[Resolution, ...] = ()

    @property
    def outcome(self) -> Outcome:
        outcomes = {pick.outcome for pick in self.picks}
        gravest = (Outcome.CONFLICT, Outcome.RECONCILED, Outcome.CLEAN)
        return next((outcome for outcome in gravest if outcome in outcomes), Outcome.ALREADY)

    @property
    def commit(self) -> str | None:
        """The finished result. None if there is a conflict, or nothing to do."""
        is_done = self.outcome is not Outcome.CONFLICT and self.reached != self.onto
        return self.reached if is_done else None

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
    def conflict_details(self) -> tuple[FileConflict, ...]:
        """Of the first pick that conflicts. Later ones would show its markers."""
        return next((pick.conflict_details for pick in self.picks if pick.conflicts), ())

    @property
    def via(self) -> Neighbour | None:
        return next((pick.via for pick in reversed(self.picks) if pick.via), None)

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
