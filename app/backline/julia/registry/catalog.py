"""Several registries seen as one, as Pkg sees them."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from backline.errors import InputError
from backline.julia.registry.package import Package
from backline.julia.registry.registry import Listing, Registry
from backline.phrases import did_you_mean

_QUOTED_UUID = re.compile(rb"""["']([0-9a-f-]{36})["']""")


class Catalog:
    """Packages are read when first asked for, and kept. Threads may share one catalog."""

    def __init__(self, registries: Sequence[Registry]) -> None:
        self.registries = tuple(registries)
        self._packages: dict[str, Package | None] = {}

    def __contains__(self, uuid: str) -> bool:
        return uuid in self._uuids

    @cached_property
    def _uuids(self) -> frozenset[str]:
        return frozenset().union(*(registry.entries for registry in self.registries))

    def listings(self, uuid: str) -> list[Listing]:
        return [found for registry in self.registries if (found := registry.listing(uuid))]

    def package(self, uuid: str) -> Package | None:
        if uuid not in self._packages:
            listings = self.listings(uuid)
            self._packages.setdefault(uuid, Package(uuid, listings) if listings else None)
        return self._packages[uuid]

    def extended(self, extra: Sequence[tuple[str, Listing]]) -> "Catalog":
        """As it would be with these further listings, by UUID. What was read is shared."""
        return _Extended(self, extra)

    def find(self, name: str) -> Package:
        uuids = {uuid for each in self.registries for uuid in each.uuids_by_name.get(name, ())}
        if len(uuids) > 1:
            raise InputError(name, f"several packages have this name: {', '.join(sorted(uuids))}")
        if uuids and (package := self.package(uuids.pop())):
            return package
        names = (known for registry in self.registries for known in registry.uuids_by_name)
        raise InputError(name, f"is not in {self.description}{did_you_mean(name, names)}")

    def dependents(self, uuid: str) -> Sequence[str]:
        """Packages of which any version depends on this one. The first call reads them all."""
        return self._dependents.get(uuid.encode(), ())

    @cached_property
    def _dependents(self) -> Mapping[bytes, list[str]]:
        found: dict[bytes, set[str]] = defaultdict(set)
        for registry in self.registries:
            for uuid, text in registry.dependency_texts():
                for dependency in _QUOTED_UUID.findall(text.lower()):
                    found[dependency].add(uuid)
        return {dependency: sorted(uuids) for dependency, uuids in found.items()}

    @property
    def description(self) -> str:
        names = " or ".join(registry.name for registry in self.registries)
        return f"the {names} registry" if names else "any registry"


class _Extended(Catalog):
    def __init__(self, base: Catalog, extra: Sequence[tuple[str, Listing]]) -> None:
        super().__init__(base.registries)
        self._base = base
        self._extra: dict[str, list[Listing]] = {}
        for uuid, listing in extra:
            self._extra.setdefault(uuid, []).append(listing)

    def listings(self, uuid: str) -> list[Listing]:
        return [*self._base.listings(uuid), *self._extra.get(uuid, ())]

    def package(self, uuid: str) -> Package | None:
        return super().package(uuid) if uuid in self._extra else self._base.package(uuid)

    def dependents(self, uuid: str) -> Sequence[str]:
        return self._base.dependents(uuid)
