"""One registry: its index, and each package's tables on demand."""

import posixpath
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from backline import tomlfile
from backline.errors import InputError
from backline.julia.registry.files import INDEX_FILE, RegistryFiles, stays_inside
from backline.julia.version import Version, parse_version

_GENERAL_UUID = "23338594-aafe-5451-b93e-139f81909106"


class Release(NamedTuple):
    tree: str
    yanked: bool


class Listing(NamedTuple):
    """A package's place in one registry."""

    files: RegistryFiles
    name: str
    folder: str
    only: Version | None = None

    def source(self, file: str) -> str:
        return f"{self.files.label}/{self.folder}/{file}"

    def table(self, file: str) -> dict[str, Any]:
        """The parsed file; an absent one is empty."""
        content = self.files.read(f"{self.folder}/{file}")
        return tomlfile.parse(content, self.source(file)) if content else {}

    def releases(self) -> dict[Version, Release]:
        try:
            return {
                parse_version(version): Release(row["git-tree-sha1"], row.get("yanked", False))
                for version, row in self.table("Versions.toml").items()
                if self.only is None or self.only == parse_version(version)
            }
        except (KeyError, TypeError):
            cause = "every version needs a table with a git-tree-sha1"
        except ValueError as error:
            cause = str(error)
        raise InputError(self.source("Versions.toml"), cause)


class Registry:
    def __init__(self, files: RegistryFiles) -> None:
        self.files = files
        self._source = f"{files.label}/{INDEX_FILE}"
        content = files.read(INDEX_FILE)
        if content is None:
            raise InputError(files.label, f"is not a registry: it has no {INDEX_FILE}")
        index = tomlfile.parse(content, self._source)
        self.name = str(index.get("name", files.label))
        self.is_general = index.get("uuid") == _GENERAL_UUID
        try:
            self.entries: Mapping[str, tuple[str, str]] = {
                uuid.lower(): (row["name"], row["path"])
                for uuid, row in index.get("packages", {}).items()
            }
        except (KeyError, TypeError, AttributeError):
            raise InputError(self._source, "every package needs a name and a path") from None

    @cached_property
    def uuids_by_name(self) -> Mapping[str, list[str]]:
        found: dict[str, list[str]] = {}
        for uuid, (name, _) in self.entries.items():
            found.setdefault(name, []).append(uuid)
        return found

    def pending(self, files: RegistryFiles, uuid: str, version: Version) -> Listing | None:
        """One version, read from a pull request's `files`. Its other changes are ignored."""
        listing = self.listing(uuid)
        return listing and listing._replace(files=files, only=version)

    def dependency_texts(self) -> Iterator[tuple[str, bytes]]:
        """Every package's dependency files by its UUID, unparsed, for a quick search."""
        owners = {
            f"{folder}/{file}": uuid
            for uuid in self.entries
            if stays_inside(folder := self.folder(uuid))
            for file in ("Deps.toml", "WeakDeps.toml")
        }
        return ((owners[path], text) for path, text in self.files.read_many(owners))

    def listing(self, uuid: str) -> Listing | None:
        if uuid not in self.entries:
            return None
        name, folder = self.entries[uuid][0], self.folder(uuid)
        if not stays_inside(folder):
            raise InputError(self._source, f"the path of {name} leads out of the registry")
        return Listing(self.files, str(name), folder)

    def folder(self, uuid: str) -> str:
        return posixpath.normpath(str(self.entries[uuid][1]).replace("\\", "/"))
