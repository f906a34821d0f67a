"""What has been released of a package, and from that, which lines are still active."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from backline.git.repository import Ref
from backline.julia.bounds import VersionSet
from backline.julia.project import Project
from backline.julia.registry.catalog import Catalog
from backline.julia.stdlibs import known_julias
from backline.julia.version import Version, dotted, parse_version
from backline.planning.lines.survey import Line

GRACE = timedelta(days=180)


class Activity(NamedTuple):
    active: bool
    reason: str
    holds_newest_release: bool = False


@dataclass(frozen=True)
class Releases:
    """Released means registered. Only for a package in no registry do its tags count."""

    installable: tuple[Version, ...]
    taken: tuple[Version, ...]
    """With the yanked ones, whose numbers cannot be used again."""
    dates: Mapping[Version, datetime]
    julias: Mapping[Version, VersionSet]


def tagged_versions(tags: Mapping[str, Ref], package: Project | None) -> dict[Version, datetime]:
    """TagBot writes `v1.2.3` for the root package and `Name-v1.2.3` for the others."""
    is_root = package is None or package.folder == "."
    prefix = "v?" if is_root or package is None else re.escape(f"{package.name}-v")
    matches = (
        re.fullmatch(rf"{prefix}([0-9]{{1,9}}(?:\.[0-9]{{1,9}}){{2}})", name) for name in tags
    )
    return {parse_version(match[1]): tags[match[0]].date for match in matches if match}


def find_releases(package: Project | None, catalog: Catalog, tags: Mapping[str, Ref]) -> Releases:
    dates = tagged_versions(tags, package)
    registered = catalog.package(package.uuid) if package and package.uuid else None
    if registered is None or not registered.releases:
        return Releases(tuple(sorted(dates)), tuple(sorted(dates)), dates, {})
    newest_of_each_line = {version.line: version for version in registered.versions}
    julias = {v: registered.supported_julias(v) for v in newest_of_each_line.values()}
    return Releases(registered.versions, tuple(sorted(registered.releases)), dates, julias)


def judge_activity(
    line: Line, lines: Sequence[Line], releases: Releases, now: datetime
) -> Activity:
    if line.retired:
        return Activity(False, "retired by the configuration")
    number = line.number
    # With no record of any release, the branches are all there is to go by.
    released = releases.installable or sorted(
        parse_version(dotted(each.number)) for each in lines if each.number
    )
    newer = [version for version in released if version.line[: len(number)] > number]
    if not newer:
        holds = any(version.line[: len(number)] == number for version in releases.installable)
        reason = "holds the newest release" if holds else "is newer than any release"
        return Activity(True, reason, holds)
    # Without a tag to date it, the line was superseded no earlier than its own last commit.
    dates = [
        date for version, date in releases.dates.items() if version.line[: len(number)] > number
    ]
    if now - min(dates, default=line.date) <= GRACE:
        return Activity(True, f"was superseded within {GRACE.days} days")
    if newer[0].major != number[0] or (number[0] == 0 and len(number) > 1):
        series = number[:1] if number[0] else number
        return Activity(True, f"is the last of the {dotted(series)}.x series")
    if julias := _julias_served_last(line, lines, releases):
        return Activity(True, f"is the last for Julia {', '.join(julias)}")
    return Activity(False, f"was superseded by {dotted(newer[0].line)}")


def _julias_served_last(line: Line, lines: Sequence[Line], releases: Releases) -> list[str]:
    if line.workspace is None:
        return []
    claims = [julias for version, julias in releases.julias.items() if version.line > line.number]
    if not releases.julias:
        claims = [
            o.workspace.primary.julia for o in lines if o.workspace and o.number > line.number
        ]
    minors = [(1, minor) for minor in range(known_julias()[-1].version.minor + 1)]

    def claimed(julias: VersionSet, minor: tuple[int, int]) -> bool:
        return not julias.intersection(VersionSet.prefixed(minor)).is_empty

    return [
        dotted(minor)
        for minor in minors
        if claimed(line.workspace.primary.julia, minor)
        and not any(claimed(newer, minor) for newer in claims)
    ]
