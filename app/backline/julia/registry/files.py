"""A registry's files, read from a folder, from memory or from a git commit."""

import os
import posixpath
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from backline.errors import InputError

if TYPE_CHECKING:
    from backline.git.repository import Repository

INDEX_FILE = "Registry.toml"
_CHUNK_BYTES = 1 << 16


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
        # File objects would double the time that it takes to scan General's 15,000 files.
        try:
            descriptor = os.open(f"{self.label}/{path}", os.O_RDONLY)
        except (FileNotFoundError, NotADirectoryError):
            return None
        try:
            chunks = [os.read(descriptor, _CHUNK_BYTES)]
            while len(chunks[-1]) == _CHUNK_BYTES:
                chunks.append(os.read(descriptor, _CHUNK_BYTES))
            return b"".join(chunks)
        except OSError as error:
            raise InputError(f"{self.label}/{path}", f"cannot be read: {error.strerror}") from None
        finally:
            os.close(descriptor)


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
    _blobs: dict[str, str] = field(default_factory=dict, init=False, compare=False, repr=False)
    """Every file's hash, once `read_many` has listed them. It spares git a walk from the root."""

    def read(self, path: str) -> bytes | None:
        if not self._blobs:
            return self.repository.read_file(self.commit, path)
        found = self.repository.objects.read(self._blobs[path]) if path in self._blobs else None
        return found.content if found else None

    def read_many(self, paths: Collection[str]) -> Iterator[tuple[str, bytes]]:
        if not self._blobs:
            listed = self.repository.list_files(self.commit, (".toml",))
            self._blobs.update({entry.path: entry.sha for entry in listed if entry.is_file})
        present = [path for path in paths if path in self._blobs]
        contents = self.repository.read_blobs([self._blobs[path] for path in present])
        return zip(present, contents, strict=True)


def stays_inside(path: str) -> bool:
    """Whether a path from a registry's own files names something within the registry."""
    return posixpath.normpath(path).split("/")[0] not in ("..", "") and "\0" not in path
