"""What happened between two states of a registry. Commit messages are never consulted."""

import posixpath
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum

from backline.errors import InputError
from backline.julia.registry.files import INDEX_FILE
from backline.julia.registry.registry import Registry, Release
from backline.julia.version import Version


class ChangeKind(StrEnum):
    REGISTERED = "registered"
    YANKED = "yanked"
    UNYANKED = "unyanked"
    REMOVED = "removed"
    EDITED = "edited"
    """The package's files changed and its versions did not: a bound was capped, for example."""
    PENDING = "pending"
    NO_LONGER_PENDING = "no longer pending"


@dataclass(frozen=True)
class Change:
    uuid: str
    name: str
    kind: ChangeKind
    version: Version | None = None


def find_changes(old: Registry, new: Registry, changed_paths: Collection[str]) -> list[Change]:
    folders = {posixpath.dirname(path) for path in changed_paths}
    touched = {
        uuid
        for registry in (old, new)
        for uuid in registry.entries
        if registry.folder(uuid) in folders
    }
    if INDEX_FILE in changed_paths:
        everything = old.entries.keys() | new.entries.keys()
        touched |= {uuid for uuid in everything if old.entries.get(uuid) != new.entries.get(uuid)}
    changes = [change for uuid in touched for change in _package_changes(uuid, old, new)]
    return sorted(changes, key=lambda change: (change.name, change.version or Version(0)))


def _package_changes(uuid: str, old: Registry, new: Registry) -> list[Change]:
    name = (new.entries.get(uuid) or old.entries[uuid])[0]
    try:
        found = list(_version_changes(_releases(old, uuid), _releases(new, uuid)))
    except InputError:
        # One broken package must not hide the others. Its dependents get the error when planned.
        found = []
    changes = [Change(uuid, name, kind, version) for kind, version in found]
    return changes or [Change(uuid, name, ChangeKind.EDITED)]


def _releases(registry: Registry, uuid: str) -> dict[Version, Release]:
    listing = registry.listing(uuid)
    return listing.releases() if listing else {}


def _version_changes(
    before: Mapping[Version, Release], after: Mapping[Version, Release]
) -> Iterator[tuple[ChangeKind, Version]]:
    for version in before.keys() - after.keys():
        yield ChangeKind.REMOVED, version
    for version, release in after.items():
        if version not in before:
            yield (ChangeKind.YANKED if release.yanked else ChangeKind.REGISTERED), version
        elif release.yanked != before[version].yanked:
            yield (ChangeKind.YANKED if release.yanked else ChangeKind.UNYANKED), version
