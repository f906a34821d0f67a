"""What the registration machine is told. `Release` and `Attempt` are stored; the rest is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from backline.git.repository import Ref
from backline.julia.registrator import REGISTRATOR, RELAY_LOGIN, Registration, tag_names
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.registry import Release as Entry
from backline.julia.version import parse_version
from backline.planning.release.plan import PlannedPackage, ReleasePlan


class RegistrationMethod(StrEnum):
    """Who posts Registrator's command.

    The configuration, the database and the API call it `way`.
    """

    RELAY = "relay"
    MACHINE_USER = "machine-user"
    BY_HAND = "by-hand"


class Cause(StrEnum):
    ERROR = "error"
    SILENCE = "silence"
    NOT_POSTED = "not-posted"
    CLOSED = "closed"
    AUTOMERGE = "automerge"
    BLOCKING_COMMENT = "blocking-comment"
    NOT_MERGED = "not-merged"
    OTHER_COMMIT = "other-commit"
    WRONG_TREE = "wrong-tree"
    YANKED = "yanked"


@dataclass(frozen=True)
class Stop:
    cause: Cause
    package: str
    detail: str
    """Plain text that may quote others, though never Registrator's trigger. Escape it to show."""
    url: str = ""


@dataclass(frozen=True)
class Release:
    """What was agreed when the gate opened. It never changes."""

    commit: str
    waves: tuple[tuple[Registration, ...], ...]

    @property
    def registrations(self) -> tuple[Registration, ...]:
        return tuple(each for wave in self.waves for each in wave)


@dataclass(frozen=True)
class Comment:
    id: int
    author: str
    body: str
    created_at: datetime
    url: str = ""
    can_write: bool = False
    """Whether the author is a collaborator. Strangers' commands are not ours."""

    @property
    def is_trusted(self) -> bool:
        return self.can_write or self.author == RELAY_LOGIN

    @property
    def is_reply(self) -> bool:
        return self.author.lower() == REGISTRATOR.lower()


@dataclass(frozen=True)
class Attempt:
    """One try at registering; a retry starts another. Each package is asked for at most once."""

    started_at: datetime
    last_comment: int = 0
    """The highest comment id on the commit at that time. Ids order what equal times cannot."""
    asked: Mapping[str, datetime] = field(default_factory=dict)
    """By package: when its command was posted, dispatched or handed over."""
    stop: Stop | None = None
    cancelled: bool = False
    registered_at: datetime | None = None
    """When `Announce` was carried out."""
    key: str | None = None
    """Identifies it even if the database is lost: the commit, or the command that retried.

    None if an earlier version started it.
    """


@dataclass(frozen=True)
class Status:
    context: str
    state: str
    """GitHub's: pending, success, failure or error."""
    at: datetime
    description: str = ""


@dataclass(frozen=True)
class RegistryPull:
    number: int
    title: str
    branch: str
    body: str
    url: str
    created_at: datetime
    closed_at: datetime | None = None
    merged: bool = False
    statuses: tuple[Status, ...] = ()
    """Of its head commit, oldest first."""
    comments: tuple[Comment, ...] = ()
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Facts:
    """Read the comments, then the pull requests, then the registry: that is the order of events."""

    release: Release
    attempt: Attempt
    method: RegistrationMethod
    now: datetime
    comments: Sequence[Comment] = ()
    """All those on the release's commit."""
    pulls: Sequence[RegistryPull] = ()
    registered: Mapping[str, Entry] = field(default_factory=dict)
    """From `registered_in`."""
    tags: Mapping[str, str] = field(default_factory=dict)
    """Each tag's commit."""
    tagged_trees: Mapping[str, str | None] = field(default_factory=dict)
    """For each tag that is named for a registration, the tree of that package's folder."""


def prepare_release(plan: ReleasePlan, tags: Mapping[str, Ref]) -> Release:
    """From a plan made at the commit to register, which leaves nothing to commit."""
    if plan.files or not plan.waves:
        raise ValueError(
            "only a plan with packages, and no edits left to commit, can be registered"
        )

    def registration(package: PlannedPackage) -> Registration:
        project, name = package.project, package.name
        notes = plan.notes.about(project.folder).markdown()
        if not package.status.taken or package.version.line == (0, 0):
            # AutoMerge wants one of two words in the notes of what it labels as breaking.
            notes = f"# Changelog\n\n{notes or 'See the commits since the last release.'}"
        prefixes = tag_names(name, project.folder, "")
        is_tagged = any(tag.startswith(prefixes) for tag in tags)
        return Registration(
            name,
            str(project.uuid),
            str(package.version),
            project.folder,
            package.status.tree,
            notes,
            project.folder == "." or is_tagged,
        )

    return Release(plan.commit, tuple(tuple(map(registration, wave)) for wave in plan.waves))


def new_attempt(now: datetime, comments: Sequence[Comment], key: str) -> Attempt:
    """To start, and to retry."""
    return Attempt(now, max((comment.id for comment in comments), default=0), key=key)


def registered_in(catalog: Catalog, release: Release) -> dict[str, Entry]:
    """By package, the registry's entry for the version being released, where it has one."""
    found = {}
    for each in release.registrations:
        package = catalog.package(each.uuid)
        if package and (entry := package.releases.get(parse_version(each.version))):
            found[each.name] = entry
    return found
