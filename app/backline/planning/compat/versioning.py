"""The next patch version of each package that changes, and the sibling pins that must follow."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from backline.julia.bounds import split_items
from backline.julia.project import Project
from backline.julia.version import Version
from backline.julia.workspace import Workspace
from backline.planning.compat import entries
from backline.planning.compat.findings import Edit
from backline.planning.lines.releases import Releases
from backline.toml_editing import Key, with_values

ReleasesOf = Callable[[Project], Releases]


@dataclass(frozen=True)
class VersionChange:
    file: str
    name: str
    old: Version
    new: Version


@dataclass(frozen=True)
class Versioning:
    changes: tuple[VersionChange, ...]
    pins: tuple[Edit, ...]
    releasing: tuple[tuple[str, Version], ...]
    """Every package that will need a release, with its version, changed here or already ahead."""


def plan_versions(
    workspace: Workspace, changed: Iterable[Project], releases: ReleasesOf
) -> Versioning:
    groups = lockstep_groups(workspace, releases)
    queue, versions = list(changed), dict[Project, Version]()
    for package in queue:
        if package.version is not None and package not in versions:
            group = groups[package]
            versions |= dict.fromkeys(group, max(next_version(each, releases) for each in group))
            # A package whose pin is rewritten has changed too.
            queue += [each for each, _ in _repinned(workspace.packages, versions)]
    return set_versions(workspace, versions)


def set_versions(workspace: Workspace, versions: dict[Project, Version]) -> Versioning:
    ordered = [
        (package, versions[package]) for package in workspace.packages if package in versions
    ]
    return Versioning(
        tuple(
            VersionChange(package.file, str(package.name), package.version, version)
            for package, version in ordered
            if package.version and package.version != version
        ),
        tuple(edit for _, edit in _repinned(workspace.projects, versions)),
        tuple((str(package.name), version) for package, version in ordered),
    )


def rewrite(
    workspace: Workspace,
    edited: Mapping[str, bytes],
    edits: Sequence[Edit],
    versions: Sequence[VersionChange] = (),
) -> dict[str, bytes]:
    """The new content of each file concerned, on top of those already `edited`."""
    values: dict[str, dict[Key, str]] = {}
    for edit in edits:
        values.setdefault(edit.file, {})["compat", edit.name] = edit.new
    for change in versions:
        values.setdefault(change.file, {})[("version",)] = str(change.new)
    contents = {project.file: project.content for project in workspace.projects} | dict(edited)
    return {file: with_values(contents[file], new, file) for file, new in values.items()}


def next_version(package: Project, releases: ReleasesOf) -> Version:
    """The one after the line's newest release, unless the branch is already ahead of that."""
    assert package.version is not None
    newest = _newest_on_line(package, releases)
    if newest is None or package.version.triple > newest.triple:
        return package.version
    return newest.next_patch()


def lockstep_groups(workspace: Workspace, releases: ReleasesOf) -> dict[Project, list[Project]]:
    """Packages that share a version by habit (all of them do) or by force (`=` pins)."""
    packages = workspace.packages
    last_released = {_newest_on_line(package, releases) for package in packages} - {None}
    if len({package.version for package in packages}) == 1 and len(last_released) <= 1:
        return {package: list(packages) for package in packages}
    groups = {package: [package] for package in packages}
    for package in packages:
        for bound in package.bounds():
            sibling = workspace.siblings.get(bound.uuid)
            is_pin = all(item.operator == "=" for item in split_items(bound.text))
            if sibling and is_pin and sibling.version == package.version:
                merged = list(dict.fromkeys(groups[package] + groups[sibling]))
                groups |= dict.fromkeys(merged, merged)
    return groups


def _newest_on_line(package: Project, releases: ReleasesOf) -> Version | None:
    line = package.version.line if package.version else None
    return max(
        (version for version in releases(package).taken if version.line == line), default=None
    )


def _repinned(
    projects: Iterable[Project], versions: dict[Project, Version]
) -> list[tuple[Project, Edit]]:
    moves = {package.uuid: (package.version, new) for package, new in versions.items()}
    found = []
    for project in projects:
        for bound in project.bounds():
            old, new = moves.get(bound.uuid, (None, None))
            if old and new and bound.allowed.admits(old) and not bound.allowed.admits(new):
                text = entries.repin(bound.text, old, new)
                found.append((project, Edit(bound.file, bound.name, bound.text, text)))
    return found
