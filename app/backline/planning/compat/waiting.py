"""Who is waiting: the registered packages whose newest versions a stranded line holds back."""

from collections.abc import Mapping

from backline.errors import InputError
from backline.julia.bounds import VersionSet
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.package import JULIA, Package
from backline.julia.stdlibs import stdlib_names
from backline.julia.workspace import Workspace
from backline.planning.compat.findings import Finding


def find_waiting(catalog: Catalog, workspace: Workspace, finding: Finding) -> tuple[str, ...]:
    """Such as "Enzyme 0.14.0". One that waits on a waiting one is listed too."""
    held = _out_of_reach(catalog, workspace, finding)
    queue, waiting = list(held), {}
    for uuid in queue:
        for dependent in catalog.ever_depending_on(uuid):
            if dependent in workspace.siblings or dependent in workspace.dependencies:
                continue
            try:
                package = catalog.package(dependent)
                mask = _held_versions(catalog, workspace, package, held) if package else 0
            except InputError:
                continue
            if package and mask and mask.bit_length() == len(package.versions):
                waiting[dependent] = f"{package.name} {package.versions[-1]}"
                if held.get(dependent) != mask:
                    held[dependent] = mask
                    queue.append(dependent)
    return tuple(sorted(waiting.values()))


def _out_of_reach(catalog: Catalog, workspace: Workspace, finding: Finding) -> dict[str, int]:
    """Masks of the versions that mending the line would let in."""
    upstream = catalog.package(finding.target.uuid) if finding.target else None
    if upstream is None or finding.target is None:
        return {}
    needs = upstream.needs_of(finding.target.version)
    wanted = {
        uuid: need.allowed
        for uuid, need in needs.items()
        if uuid != JULIA and need.allowed.floor >= workspace.admitted(uuid).ceiling
    }
    # A bound that only the tests have keeps nothing from the line's users.
    ours = (want for want in finding.wants if want.uuid in workspace.dependencies)
    wanted |= {want.uuid: VersionSet.prefixed(want.version.series) for want in ours}
    held = {
        u: allowed.mask(p.versions) for u, allowed in wanted.items() if (p := catalog.package(u))
    }
    # The upstream's earlier versions that ask for the same are just as far out of reach.
    held[upstream.uuid] = workspace.admitted(upstream.uuid).mask(upstream.versions) & (
        _held_versions(catalog, workspace, upstream, held)
        | 1 << upstream.versions.index(finding.target.version)
    )
    return held


def _held_versions(
    catalog: Catalog, workspace: Workspace, package: Package, held: Mapping[str, int]
) -> int:
    """Those that need something out of reach, and have no other quarrel with the line."""
    waiting = hopeless = 0
    for uuid, needs in package.needs.items():
        sibling = workspace.siblings.get(uuid)
        is_bound = uuid in held or uuid in workspace.bounds
        dependency = catalog.package(uuid) if is_bound and not sibling else None
        for need in needs:
            if sibling and sibling.version and not need.allowed.admits(sibling.version):
                hopeless |= need.versions
            elif dependency and (not need.weak or uuid in workspace.installed):
                allowed = need.allowed.mask(dependency.versions)
                if (
                    allowed
                    & workspace.admitted(uuid).mask(dependency.versions)
                    & ~held.get(uuid, 0)
                ):
                    continue
                if allowed & held.get(uuid, 0):
                    waiting |= need.versions
                elif uuid not in stdlib_names():
                    hopeless |= need.versions
    return waiting & ~hopeless
