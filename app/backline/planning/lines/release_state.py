"""How one package on a branch compares with its registered versions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from backline.git.repository import Ref
from backline.julia.project import Project
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.registry import Release
from backline.julia.version import Version
from backline.planning.lines.history import History
from backline.planning.lines.releases import Releases, find_releases, package_tags


@dataclass(frozen=True)
class LastRelease:
    name: str
    version: Version
    commit: str
    unchanged_until: str
    """The last commit with the released tree. It is later than `commit` only for a subpackage."""


@dataclass(frozen=True)
class PackageStatus:
    project: Project
    version: Version
    """What the project file says."""
    registered: Mapping[Version, Release]
    """Of all lines, yanked versions included. Empty for a package that is in no registry."""
    releases: Releases
    tree: str
    requested: Version | None = None
    """The version that a person asked for in place of the next patch."""

    @property
    def name(self) -> str:
        return str(self.project.name)

    @property
    def taken(self) -> Version | None:
        """The line's highest released version, even if it is yanked."""
        on_line = (each for each in self.releases.taken if each.line == self.version.line)
        return max(on_line, default=None)

    @property
    def newest(self) -> Version | None:
        """The line's newest registration that users can install."""
        return next((each for each in self.earlier if each.line == self.version.line), None)

    @property
    def earlier(self) -> list[Version]:
        """What is installable on this line and below it, newest first."""
        found = (v for v, release in self.registered.items() if not release.yanked)
        return sorted((each for each in found if each.line <= self.version.line), reverse=True)

    @property
    def registered_as(self) -> Version | None:
        """The version that has exactly this tree."""
        matching = (v for v, release in self.registered.items() if release.tree == self.tree)
        return max(matching, default=None)

    @property
    def next_version(self) -> Version:
        """The number that neither skips nor reuses one, whatever the project file says."""
        if self.requested:
            return self.requested
        if self.taken:
            return self.taken.next_patch()
        if self.registered and self.version.line != (0, 0):
            return Version(*self.version.line)
        return Version(*self.version.triple)

    def last_release(self, history: History) -> LastRelease | None:
        """The newest registration that this branch descends from."""
        folder = self.project.folder
        for version in self.earlier:
            if newest := history.commit_with(folder, self.registered[version].tree):
                commit = newest if folder == "." else history.beginning_of(folder, newest)
                return LastRelease(self.name, version, commit, newest)
        return None


def last_clean_release(statuses: Sequence[PackageStatus], history: History) -> LastRelease | None:
    """The newest release from before every package's unreleased changes, as a base for CI."""
    found = []
    for status in statuses:
        if last := status.last_release(history):
            if status.project.folder == ".":
                # The root package's tree holds all the others, so its release settles it.
                return last
            found.append(last)
    limit = max((history.age(each.unchanged_until) for each in found), default=0)
    clean = (each for each in found if history.age(each.commit) >= limit)
    return min(clean, key=lambda each: history.age(each.commit), default=None)


def find_status(
    project: Project, history: History, catalog: Catalog, tags: Mapping[str, Ref]
) -> PackageStatus:
    assert project.uuid and project.version
    package = catalog.package(project.uuid)
    # Registrator accepts a version whose tag is already on the commit, so that one is still free.
    elsewhere = {name: tag for name, tag in tags.items() if tag.commit != history.head}
    return PackageStatus(
        project,
        project.version,
        package.releases if package else {},
        find_releases(project, catalog, package_tags(elsewhere, project)),
        history.tree(project.folder) or "",
    )
