"""A registry's files, wherever they lie."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from backline.git.repository import Repository

INDEX_FILE = "Registry.toml"


class RegistryFiles(ABC):
    label: str
    """Where these are, for error messages."""

    @abstractmethod
    def read(self, path: str) -> bytes | None: ...

    def read_many(self, paths: Collection[str]) -> Iterator[tuple[str, bytes]]:
        """Those that exist, with their contents."""
        return ((path, content) for path in paths if (content := self.read(path)))


class FolderFiles(RegistryFiles):
    def __init__(self, folder: Path) -> None:
        self.label = str(folder)

    def read(self, path: str) -> bytes | None:
        try:
            with open(f"{self.label}/{path}", "rb") as file:  # noqa: PTH123 (pathlib is slower)
                return file.read()
        except (FileNotFoundError, NotADirectoryError):
            return None


@dataclass(frozen=True)
class MemoryFiles(RegistryFiles):
    label: str
    files: dict[str, bytes]

    def read(self, path: str) -> bytes | None:
        return self.files.get(path)


@dataclass(frozen=True)
class CommitFiles(RegistryFiles):
    label: str
    repository: "Repository"
    commit: str

    def read(self, path: str) -> bytes | None:
        return self.repository.read_file(self.commit, path)

    def read_many(self, paths: Collection[str]) -> Iterator[tuple[str, bytes]]:
        # By hash, or git would walk down from the root for each of thousands.
        names = tuple({posixpath.basename(path) for path in paths})
        for entry in self.repository.list_files(self.commit, names):
            if entry.path in paths and (found := self.repository.objects.read(entry.sha)):
                yield entry.path, found.content


def stays_inside(path: str) -> bool:
    """Whether a path from a registry's own files names something within the registry."""
    return posixpath.normpath(path).split("/")[0] not in ("..", "") and "\0" not in path
