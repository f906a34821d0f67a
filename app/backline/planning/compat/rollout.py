"""A rollout: the impact of a version on one organisation's packages and lines."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from backline.julia.registry.catalog import Catalog
from backline.julia.version import Version
from backline.planning.compat.findings import Want
from backline.planning.compat.impact import (
    Readiness,
    Release,
    Upcoming,
    Verdict,
    dependents_of,
    find_impact,
)


class ActiveLine(NamedTuple):
    repository_id: int
    branch: str
    package: str
    version: Version
    upstreams: Collection[str]
    has_branch: bool


@dataclass(frozen=True)
class Organisation:
    repositories: Mapping[str, int]
    """Ids by `owner/name`, in lower case."""
    packages: Mapping[str, int]
    """The id of a repository that has a package of this name on some line."""
    lines: Sequence[ActiveLine]

    def repository_of(self, catalog: Catalog, uuid: str) -> int | None:
        """Where the registry says that the package lives; failing that, where we have seen it."""
        if (newest := catalog.newest(uuid)) is None:
            return None
        path = newest.repository_url.lower().rstrip("/").removesuffix(".git").split("/")
        return self.repositories.get("/".join(path[-2:]), self.packages.get(newest.name))


class Step(NamedTuple):
    verdict: Verdict
    is_newest: bool
    repository_id: int | None
    branch: str | None
    is_blocker_only: bool


class Rollout(NamedTuple):
    steps: list[Step]
    problem: str | None


def plan_rollout(registered: Catalog, upcoming: Upcoming, organisation: Organisation) -> Rollout:
    """The organisation's dependents and lines, and every package that these wait for."""
    catalog, upstream = upcoming.catalog, upcoming.want
    home = organisation.repository_of(registered, upstream.uuid)
    dependents = [
        release
        for release in dependents_of(registered, upstream.uuid)
        # The upstream's siblings are released with it.
        if organisation.repository_of(registered, release.uuid) not in (None, home)
    ]
    branches = dict(_line_releases(registered, upstream.name, organisation))
    lines = _not_long_behind(registered, upstream, [r for r in branches if r not in dependents])
    impact = find_impact(catalog, upstream, [*dependents, *lines])
    steps = [
        Step(
            verdict,
            is_newest=_is_newest(catalog, verdict.release),
            repository_id=organisation.repository_of(registered, verdict.release.uuid),
            branch=branches.get(verdict.release),
            is_blocker_only=verdict in impact.others,
        )
        for verdict in (*impact.dependents, *impact.others)
    ]
    return Rollout(steps, impact.problem)


def _line_releases(
    catalog: Catalog, upstream: str, organisation: Organisation
) -> Iterator[tuple[Release, str]]:
    """The newest registered version of each line that names the upstream, with its branch."""
    for line in organisation.lines:
        for package in catalog.named(line.package) if upstream in line.upstreams else ():
            own = [each for each in package.versions if each.line == line.version.line]
            if not own or organisation.repository_of(catalog, package.uuid) != line.repository_id:
                continue
            # Nobody continues a mere tag whose users can upgrade within its series.
            can_upgrade = any(v > own[-1] and v.series == own[-1].series for v in package.versions)
            if line.has_branch or not can_upgrade:
                yield Release(package.uuid, package.name, own[-1]), line.branch


def _not_long_behind(catalog: Catalog, upstream: Want, lines: Sequence[Release]) -> list[Release]:
    """Without those that never took the series before this one: this version is no news to them."""
    package = catalog.package(upstream.uuid)
    versions = package.versions if package else ()
    earlier = [v for v in versions if v < upstream.version and v.series != upstream.version.series]
    current = [v for v in versions if v.series == upstream.version.series]
    taken = {
        verdict.release
        for version in (*earlier[-1:], *current[-1:])
        for verdict in find_impact(
            catalog, Want(upstream.uuid, upstream.name, version), lines
        ).having(Readiness.READY)
    }
    return [each for each in lines if each in taken or _is_newest(catalog, each)]


def _is_newest(catalog: Catalog, release: Release) -> bool:
    newest = catalog.newest(release.uuid)
    return newest is not None and newest.version == release.version
