"""Several registries seen as one, as Pkg sees them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property

from backline.errors import InputError
from backline.julia.registry.package import Newest, Package
from backline.julia.registry.registry import Listing, Registry
from backline.phrases import did_you_mean

_UUID_LENGTH = 36


class Catalog:
    """Packages are read when first asked for, and kept. Threads may share one catalog."""

    def __init__(self, registries: Sequence[Registry]) -> None:
        self.registries = tuple(registries)
        self._packages: dict[str, Package | None] = {}
        self._newest: dict[str, Newest | None] = {}

    def __contains__(self, uuid: str) -> bool:
        return uuid in self._uuids

    def lacking(self, uuids: frozenset[str]) -> frozenset[str]:
        return uuids - self._uuids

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

    def named(self, name: str) -> list[Package]:
        uuids = {uuid for each in self.registries for uuid in each.uuids_by_name.get(name, ())}
        return [package for uuid in sorted(uuids) if (package := self.package(uuid))]

    def find(self, name: str) -> Package:
        found = self.named(name)
        if len(found) > 1:
            uuids = ", ".join(package.uuid for package in found)
            raise InputError(name, f"several packages have this name: {uuids}")
        if found:
            return found[0]
        names = (known for registry in self.registries for known in registry.uuids_by_name)
        raise InputError(name, f"is not in {self.description}{did_you_mean(name, names)}")

    def newest(self, uuid: str) -> Newest | None:
        """None also if its entry is broken, which matters only to those who depend on it."""
        if uuid not in self._newest:
            try:
                listings = self.listings(uuid)
                package = Package(uuid, listings, history=False) if listings else None
                self._newest[uuid] = package.newest() if package else None
            except InputError:
                self._newest[uuid] = None
        return self._newest[uuid]

    def dependents(self, uuid: str) -> list[Newest]:
        """The packages whose newest version depends on this one, weakly or not."""
        newest = map(self.newest, self.ever_depending_on(uuid))
        return [each for each in newest if each and uuid in each.needs and each.uuid != uuid]

    def ever_depending_on(self, uuid: str) -> Sequence[str]:
        """Packages of which any version may depend on this one. The first call scans them all."""
        return sorted(set(self._reverse_index.get(uuid.encode(), ())))

    @cached_property
    def _reverse_index(self) -> Mapping[bytes, list[str]]:
        found: dict[bytes, list[str]] = defaultdict(list)
        for registry in self.registries:
            for uuid, text in registry.dependency_texts():
                for dependency in text.lower().replace(b"'", b'"').split(b'"'):
                    if len(dependency) == _UUID_LENGTH:
                        found[dependency].append(uuid)
        return found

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

    def __contains__(self, uuid: str) -> bool:
        return uuid in self._extra or uuid in self._base

    def lacking(self, uuids: frozenset[str]) -> frozenset[str]:
        return self._base.lacking(uuids).difference(self._extra)

    def listings(self, uuid: str) -> list[Listing]:
        return [*self._base.listings(uuid), *self._extra.get(uuid, ())]

    def package(self, uuid: str) -> Package | None:
        return super().package(uuid) if uuid in self._extra else self._base.package(uuid)

    def newest(self, uuid: str) -> Newest | None:
        return super().newest(uuid) if uuid in self._extra else self._base.newest(uuid)

    def ever_depending_on(self, uuid: str) -> Sequence[str]:
        added = (each for each in self._extra if (new := self.newest(each)) and uuid in new.needs)
        return sorted({*self._base.ever_depending_on(uuid), *added})
