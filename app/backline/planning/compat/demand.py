"""Demand for a line: the registered packages that cannot move past it, and their dependents."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from backline.caching import cached_property
from backline.julia.bounds import INFINITY, VersionSet
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.package import Newest, Package
from backline.julia.stdlibs import LONG_TERM_SUPPORT
from backline.planning.compat.findings import Want
from backline.planning.lines.tags import LineNumber

MAX_INDIRECT = 1000
"""Counting stops here. A larger number would change no decision, and takes seconds to reach."""

_SUPPORTED_JULIAS = VersionSet((((*LONG_TERM_SUPPORT, 0), INFINITY),))


@dataclass(frozen=True)
class Demand:
    """For one line of one package."""

    catalog: Catalog
    uuid: str
    dependents: tuple[Newest, ...] = ()
    """Live packages for which this is the highest line that their newest version admits."""
    is_superseded: bool = False
    """A higher line is registered, so these packages are stuck."""
    ours: Collection[str] = ()

    @cached_property
    def indirect(self) -> int:
        """How many more live packages install one of the dependents, up to `MAX_INDIRECT`."""
        # A weak dependent does not install us, so its own dependents are not ours.
        queue = [each.uuid for each in self.dependents if not each.needs[self.uuid].weak]
        seen = {self.uuid, *self.ours, *(each.uuid for each in self.dependents)}
        count = 0
        for uuid in queue:
            for each in self.catalog.dependents(uuid):
                if each.uuid not in seen and not each.needs[uuid].weak and is_live(each):
                    seen.add(each.uuid)
                    queue.append(each.uuid)
                    count += 1
            if count >= MAX_INDIRECT:
                return MAX_INDIRECT
        return count

    def wanting(self, want: Want) -> int:
        """How many dependents already admit this version. Having no ceiling is not wanting it."""
        bounds = (
            each.needs[want.uuid].allowed for each in self.dependents if want.uuid in each.needs
        )
        return sum(bound.ceiling != INFINITY and bound.admits(want.version) for bound in bounds)


def is_live(package: Newest) -> bool:
    """A registry has no dates, so only deprecation and the Julia bound can tell."""
    return not (package.is_deprecated or package.julias.intersection(_SUPPORTED_JULIAS).is_empty)


def find_demand(
    catalog: Catalog, package: Package, ours: Collection[str]
) -> Mapping[LineNumber, Demand]:
    """By major and minor version. `ours`: the packages of its repository, which do not count."""
    by_line: dict[LineNumber, list[Newest]] = defaultdict(list)
    for each in catalog.dependents(package.uuid):
        admitted = each.needs[package.uuid].allowed.mask(package.versions)
        if admitted and each.uuid not in ours and is_live(each):
            by_line[package.versions[admitted.bit_length() - 1].line].append(each)
    return {
        line: Demand(catalog, package.uuid, tuple(found), line < package.versions[-1].line, ours)
        for line, found in by_line.items()
    }
