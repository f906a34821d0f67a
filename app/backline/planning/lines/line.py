"""A release line: the releases that share major and minor, and the commit to continue them from."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from backline.caching import cached_property
from backline.julia.stdlibs import ships
from backline.julia.version import Version
from backline.julia.workspace import Workspace
from backline.planning.lines.branches import number_in
from backline.planning.lines.tags import LineNumber, ReleaseTag, starts_with


@dataclass(frozen=True)
class Line:
    branch: str
    """For a line that has only a tag, the branch that would be created."""
    commit: str
    date: datetime
    workspace: Workspace | None
    """None where the branch holds no Julia package, or `error` says why it cannot be read."""
    error: str | None = None
    retired: bool = False
    """Listed in `lines.retire`."""
    maintained: bool = False
    """Listed in `lines.maintain`."""
    release: ReleaseTag | None = None
    """The tag of its newest release."""
    tag: str | None = None
    """Set if it has no branch yet."""
    package: str | None = None
    """Set for a subpackage's own line. `workspace` then holds only what that package installs."""
    follows_tags: bool = False
    """Its branch only mirrors the newest release, so nothing is ever released from it."""

    @property
    def version(self) -> Version | None:
        """What its project file says."""
        return self.workspace.primary.version if self.workspace else None

    @property
    def shown_version(self) -> str | None:
        """The project file's version or, without one, the newest tag's."""
        version = self.version or (None if self.error else self.release)
        return str(version) if version else None

    @cached_property
    def number(self) -> LineNumber:
        """From the project file; failing that, from its tags or its name."""
        if self.julia:
            return self.julia
        if self.version:
            return self.version.line
        named = number_in(self.branch)
        if self.release is None:
            return named
        # With two-part tags the line is the major version, unless the name has a minor one too.
        is_narrower = len(named) > len(self.release.line)
        fits = is_narrower and starts_with(self.release.version.triple, named)
        return named if fits else self.release.line

    @cached_property
    def julia(self) -> LineNumber | None:
        """For a standard library, the Julia that ships this branch. Its own version may differ."""
        uuid = self.workspace.primary.uuid if self.workspace else None
        named = number_in(self.branch)
        return named if uuid and ships(named, uuid) else None

    def depends_on(self, uuid: str) -> bool:
        return self.workspace is not None and uuid in self.workspace.dependencies

    def holds(self, tag: ReleaseTag) -> bool:
        """Whether the next patch release after `tag` would be made here."""
        if tag.package == self.package and starts_with(self.number, tag.line):
            return True
        version = self._versions.get(tag.package)
        return version is not None and version.line == tag.line and version >= tag.version

    def number_of(self, package: str | None) -> LineNumber:
        """The line that this branch has of a subpackage, or for None of the repository itself."""
        if package == self.package:
            return self.number
        version = self._versions.get(package)
        return version.line if version else ()

    def of_subpackage(self, name: str) -> Self | None:
        """The same commit, as the line of one of its packages."""
        if self.workspace and (error := self.workspace.error_of(name)):
            return replace(self, package=name, workspace=None, error=str(error))
        packages = self.workspace.packages if self.workspace else ()
        package = next((each for each in packages if each.name == name), None)
        if package is None or self.workspace is None:
            return None
        return replace(self, package=name, workspace=self.workspace.part([package]))

    def sort_key(self) -> tuple[bool, str, LineNumber, str]:
        """In descending order, the repository's own lines come first, and the newest first."""
        return self.package is None, self.package or "", self.number, self.branch

    @cached_property
    def _versions(self) -> dict[str | None, Version | None]:
        packages = self.workspace.packages if self.workspace and not self.package else ()
        return {package.name: package.version for package in packages}
