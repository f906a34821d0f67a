"""Whether those who want a version can simply move to a newer line."""

from bisect import bisect_left
from collections.abc import Iterator

from backline.julia.bounds import VersionSet
from backline.julia.project import Project
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.package import Package
from backline.julia.version import Version, dotted
from backline.planning.lines.survey import Line, Survey


def find_successor(
    line: Line, survey: Survey, catalog: Catalog, ours: Project, uuid: str, wanted: VersionSet
) -> str | None:
    """A newer line, or the default branch, on which `ours` admits any of the `wanted` versions.

    One that no longer bounds the upstream admits them all.
    """
    newer = [other for other in reversed(survey.lines) if other.number > line.number]
    for other in (*newer, survey.default):
        if other and other is not line and other.workspace:
            admitted = other.workspace.part_for(ours.uuid).admitted(uuid)
            if not admitted.intersection(wanted).is_empty:
                return other.branch
    on_branches = {
        package.version.line
        for other in newer
        if other.workspace
        and (package := other.workspace.siblings.get(ours.uuid or ""))
        and package.version
    }
    for registered, release in _registered_lines(ours, catalog):
        if release.line not in on_branches and _admits(catalog, registered, release, uuid, wanted):
            return f"{registered.name} {dotted(release.line)}"
    return None


def _registered_lines(ours: Project, catalog: Catalog) -> Iterator[tuple[Package, Version]]:
    """The newest release of each newer line: most lines never get a branch."""
    if ours.version and (package := catalog.package(ours.uuid or "")):
        later = bisect_left(package.versions, (ours.version.major, ours.version.minor + 1))
        newest = {version.line: version for version in package.versions[later:]}
        yield from ((package, release) for release in newest.values())


def _admits(
    catalog: Catalog, package: Package, release: Version, uuid: str, wanted: VersionSet
) -> bool:
    """Whether a registered release, with its siblings from the same repository, admits it."""
    queue, seen, bounded = [(package, release)], {package.uuid}, False
    for each, chosen in queue:
        for dependency, need in each.needs_of(chosen).items():
            if dependency == uuid:
                if (wanted := wanted.intersection(need.allowed)).is_empty:
                    return False
                bounded = True
            elif (
                dependency not in seen and not need.weak and (other := catalog.package(dependency))
            ):
                seen.add(dependency)
                is_sibling = other.about.get("repo") == package.about.get("repo", "")
                if is_sibling and (fitting := need.allowed.mask(other.versions)):
                    queue.append((other, other.versions[fitting.bit_length() - 1]))
    # Silence is not enough here: the bound may lie in a sibling that the release does not need.
    return bounded
