"""What has been released of a package, from its registrations and its tags."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

from backline.caching import cached_property
from backline.git.repository import Ref
from backline.julia.bounds import VersionSet
from backline.julia.project import Project
from backline.julia.registry.catalog import Catalog
from backline.julia.version import Version
from backline.planning.lines.tags import LineNumber, ReleaseTags, julia_tags


@dataclass(frozen=True)
class Releases:
    """Released means registered. Only for a package in no registry do its tags count."""

    installable: tuple[Version, ...]
    taken: tuple[Version, ...]
    """Yanked versions included, as their numbers cannot be used again."""
    tags: ReleaseTags
    """For the dates, which a registry does not record."""
    julias: Mapping[LineNumber, VersionSet] = field(default_factory=dict)
    """The Julias that each line's newest registration supports."""

    @cached_property
    def lines(self) -> list[LineNumber]:
        """Those with an installable release, ascending."""
        return list(self.julias or self.tags.newest_by_line) if self.installable else []

    def newest_above(self, version: Version, line: LineNumber) -> Version | None:
        """The line's newest installable release, if it is higher than `version`."""
        newest = max((each for each in self.installable if each.line == line), default=None)
        return newest if newest and newest.triple > version.triple else None

    @classmethod
    def tagged(cls, tags: ReleaseTags) -> Self:
        versions = tuple(dict.fromkeys(tag.version for tag in tags))
        return cls(versions, versions, tags)


def package_tags(tags: Mapping[str, Ref], package: Project) -> ReleaseTags:
    return julia_tags(tags, None if package.folder == "." else package.name)


def find_releases(package: Project, catalog: Catalog, tags: ReleaseTags) -> Releases:
    registered = catalog.package(package.uuid) if package.uuid else None
    if registered is None or not registered.releases:
        return Releases.tagged(tags)
    newest_by_line = {version.line: version for version in registered.versions}
    return Releases(
        registered.versions,
        tuple(sorted(registered.releases)),
        tags,
        {line: registered.supported_julias(newest) for line, newest in newest_by_line.items()},
    )
