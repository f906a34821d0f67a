"""A registered package: its versions, and what each one depends on.

A set of the package's own versions is a bit mask over `Package.versions`. The registry stores
ranges, so this keeps them whole instead of expanding them for every version.
"""

import sys
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from backline.caching import cached_property
from backline.errors import InputError
from backline.julia.bounds import ANY, VersionSet, parse_ranges
from backline.julia.registry.registry import Listing, Release
from backline.julia.version import Version

JULIA = "julia"


class Need(NamedTuple):
    """These versions (a mask) need a dependency within `allowed`; if `weak`, only if present."""

    versions: int
    allowed: VersionSet
    weak: bool = False


Needs = Mapping[str, Sequence[Need]]
"""By the dependency's UUID, or `JULIA`. The masks of one dependency do not overlap."""


class Newest(NamedTuple):
    """A package's newest version. Far smaller and quicker to read than all of its history."""

    uuid: str
    name: str
    version: Version
    needs: Mapping[str, Need]
    is_deprecated: bool
    repository_url: str

    @property
    def julias(self) -> VersionSet:
        return self.needs[JULIA].allowed


class Package:
    def __init__(self, uuid: str, listings: Sequence[Listing], *, history: bool = True) -> None:
        """Without `history`, only the newest version is a candidate, which is quicker to read."""
        self.uuid = uuid
        self.name = listings[0].name
        self.releases: dict[Version, Release] = {}
        provider: dict[Version, int] = {}
        for index, listing in enumerate(listings):
            for version, release in listing.releases().items():
                # Pkg takes a version from any registry that has not yanked it.
                if version not in self.releases or self.releases[version].yanked:
                    self.releases[version], provider[version] = release, index
        candidates = sorted([v for v, release in self.releases.items() if not release.yanked])
        self.versions = tuple(candidates if history else candidates[-1:])
        """The candidates, ascending: all but the yanked."""
        self._listings = [
            (listing, sum(1 << n for n, v in enumerate(self.versions) if provider[v] == index))
            for index, listing in enumerate(listings)
        ]
        self._masks: dict[str, int] = {}
        self.names: dict[str, str] = {}
        """What this package calls each dependency that has been read, by UUID."""

    @cached_property
    def about(self) -> Mapping[str, str]:
        """Package.toml: `repo`, and `subdir` in a monorepo."""
        table = self._listings[0][0].table("Package.toml")
        return {key: value for key, value in table.items() if isinstance(value, str)}

    @cached_property
    def needs(self) -> Needs:
        """As Julia 1.9 and later read them: what is listed as both strong and weak is weak."""
        weak = self._read_needs("WeakDeps.toml", "WeakCompat.toml", weak=True)
        merged = dict(self.strong_needs)
        for uuid, weak_needs in weak.items():
            covered = sum(need.versions for need in weak_needs)
            rest = (n._replace(versions=n.versions & ~covered) for n in merged.get(uuid, ()))
            merged[uuid] = [*(need for need in rest if need.versions), *weak_needs]
        return merged

    @cached_property
    def strong_needs(self) -> Needs:
        """As Julia 1.8 and earlier read them."""
        return self._read_needs("Deps.toml", "Compat.toml", weak=False)

    def newest(self) -> Newest | None:
        """None if every version is yanked."""
        if not self.versions:
            return None
        about = self._listings[0][0].table("Package.toml")
        metadata, url = about.get("metadata"), str(about.get("repo", ""))
        is_deprecated = isinstance(metadata, dict) and "deprecated" in metadata
        needs = {sys.intern(uuid): need for uuid, need in self.needs_of(self.versions[-1]).items()}
        return Newest(self.uuid, self.name, self.versions[-1], needs, is_deprecated, url)

    @cached_property
    def stray_compat(self) -> str | None:
        """A name that Compat.toml bounds for a version that does not depend on it."""
        for listing, provided in self._listings:
            depending: dict[str, int] = {JULIA: provided}
            for versions, name, _ in self._rows(listing, "Deps.toml", provided):
                depending[name] = depending.get(name, 0) | versions
            for versions, name, _ in self._rows(listing, "Compat.toml", provided):
                if versions & ~depending.get(name, 0):
                    return name
        return None

    def needs_of(self, version: Version, *, weak: bool = True) -> dict[str, Need]:
        """Without `weak`, as Julia 1.8 and earlier read them."""
        bit, every = self._bit(version), self.needs if weak else self.strong_needs
        return {uuid: n for uuid, needs in every.items() for n in needs if n.versions & bit}

    def supported_julias(self, version: Version) -> VersionSet:
        bit = self._bit(version)
        return next((n.allowed for n in self.needs.get(JULIA, ()) if n.versions & bit), ANY)

    def _bit(self, version: Version) -> int:
        return 1 << self.versions.index(version, bisect_left(self.versions, version))

    def _read_needs(self, deps_file: str, compat_file: str, *, weak: bool) -> dict[str, list[Need]]:
        found: dict[str, dict[VersionSet, int]] = {}
        for listing, provided in self._listings:
            depending = {} if weak else {(JULIA, JULIA): provided}
            for versions, name, uuid in self._rows(listing, deps_file, provided):
                key = (name, str(uuid).lower())
                depending[key] = depending.get(key, 0) | versions
            bounds = self._bounds(listing, compat_file, provided) if depending else {}
            for (name, uuid), unbounded in depending.items():
                self.names[uuid] = name
                by_bound = found.setdefault(uuid, {})
                for versions, allowed in (*bounds.get(name, ()), (unbounded, ANY)):
                    if versions := versions & unbounded:
                        by_bound[allowed] = by_bound.get(allowed, 0) | versions
                        unbounded &= ~versions
        return {
            uuid: [Need(versions, allowed, weak) for allowed, versions in by_bound.items()]
            for uuid, by_bound in found.items()
        }

    def _bounds(
        self, listing: Listing, file: str, provided: int
    ) -> dict[str, list[tuple[int, VersionSet]]]:
        bounds: dict[str, list[tuple[int, VersionSet]]] = {}
        for versions, name, ranges in self._rows(listing, file, provided):
            try:
                bounds.setdefault(name, []).append((versions, parse_ranges(ranges)))
            except ValueError as error:
                raise InputError(listing.source(file), f"{name}: {error}") from None
            except (TypeError, AttributeError):
                raise InputError(listing.source(file), f"{name}: a range must be text") from None
        return bounds

    def _rows(self, listing: Listing, file: str, provided: int) -> Iterator[tuple[int, str, str]]:
        for versions, entries in listing.table(file).items():
            if versions not in self._masks:
                try:
                    self._masks[versions] = parse_ranges(versions).mask(self.versions)
                except ValueError as error:
                    raise InputError(listing.source(file), str(error)) from None
            if not isinstance(entries, dict):
                raise InputError(listing.source(file), f"{versions} must be a table")
            if mask := self._masks[versions] & provided:
                for name, value in entries.items():
                    yield mask, name, value
