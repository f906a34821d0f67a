"""A repository's objects, cut off from its configuration, attributes, index and work tree.

Merge drivers, filters, textconv and external diffs all need configuration to name a program.
Here there is none, so git cannot run one, and gives the same answer on every machine.
"""

import hashlib
import json
import os
import re
import shutil
import tempfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from backline.git.objects import ObjectReader
from backline.git.repository import Repository

_SHA256_CONFIG = "[core]\nrepositoryformatversion = 1\n[extensions]\nobjectformat = sha256\n"


class Sandbox(Repository):
    """Objects written by git land in `origin`. Name things by hash. For one thread at a time."""

    def __init__(self, origin: Repository) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="backline-")
        super().__init__(Path(self._scratch.name), timeout=origin.timeout)
        self.origin = origin
        self.objects = origin.objects
        self.work_tree = self._cwd = self.git_dir / "tree"
        home = origin.common_dir
        settings = (home / "config").read_bytes() if (home / "config").is_file() else b""
        sha256 = re.search(rb"(?im)^\s*objectformat\s*=\s*sha256", settings)
        self._algorithm = "sha256" if sha256 else "sha1"
        self.is_partial = any((home / "objects/pack").glob("*.promisor"))
        self._environment = {
            "GIT_OBJECT_DIRECTORY": str(home / "objects"),
            "GIT_ALTERNATE_OBJECT_DIRECTORIES": json.dumps(
                str(self.git_dir / "objects"), ensure_ascii=False
            ),
            "GIT_COMMON_DIR": str(self.git_dir),
            "GIT_WORK_TREE": str(self.work_tree),
            "GIT_INDEX_FILE": str(self.git_dir / "index"),
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_PARAMETERS": "",
            "GIT_ATTR_NOSYSTEM": "1",
            "GIT_DIFF_OPTS": "",
        }
        for folder in ("refs", "objects", "tree"):
            (self.git_dir / folder).mkdir()
        (self.git_dir / "HEAD").write_text("ref: refs/heads/none\n")
        if sha256:
            (self.git_dir / "config").write_text(_SHA256_CONFIG)
        if (home / "shallow").is_file():
            shutil.copyfile(home / "shallow", self.git_dir / "shallow")

    @property
    def empty_tree(self) -> str:
        return hashlib.new(self._algorithm, b"tree 0\0").hexdigest()

    def close(self) -> None:
        self._scratch.cleanup()

    def throwaway_commit(self, tree: str, parent: str | None = None) -> str:
        """A commit that exists only here. Writing it ourselves saves a process."""
        parents = f"parent {parent}\n" if parent else ""
        body = f"tree {tree}\n{parents}author - <> 0 +0000\ncommitter - <> 0 +0000\n\n".encode()
        return self._throwaway(b"commit", body)

    def throwaway_tree(self, blobs: Sequence[str | None]) -> str:
        """A tree that exists only here, of files named by their index. None is an empty file."""
        empty = self._throwaway(b"blob", b"")
        rows = (
            b"100644 %09d\0%b" % (index, bytes.fromhex(blob or empty))
            for index, blob in enumerate(blobs)
        )
        return self._throwaway(b"tree", b"".join(rows))

    def _throwaway(self, kind: bytes, body: bytes) -> str:
        stored = b"%b %d\0%b" % (kind, len(body), body)
        sha = hashlib.new(self._algorithm, stored).hexdigest()
        folder = self.git_dir / "objects" / sha[:2]
        folder.mkdir(exist_ok=True)
        (folder / sha[2:]).write_bytes(zlib.compress(stored, 1))
        return sha

    def fetch_missing(self, old: str, new: str) -> None:
        """In a partial clone, which alone knows its remote, get the files that differ."""
        if self.is_partial:
            self.origin.run("diff-tree", "-r", "--shortstat", "--no-textconv", old, new)


class ScratchSandbox(Sandbox):
    """For trials by the hundred. What git writes is gone on closing, so it is not compressed."""

    def __init__(self, origin: Repository) -> None:
        super().__init__(origin)
        if self.is_partial:
            # Only the clone's own reader fetches a missing object on demand.
            return
        own = self.git_dir / "objects"
        (own / "info").mkdir()
        (own / "info/alternates").write_bytes(os.fsencode(origin.common_dir / "objects") + b"\n")
        self._environment = {
            **self._environment,
            "GIT_OBJECT_DIRECTORY": str(own),
            "GIT_CONFIG_PARAMETERS": "'core.looseCompression=0'",
        }
        self.objects = ObjectReader(self.git_dir, self.timeout)

    def close(self) -> None:
        if self.objects is not self.origin.objects:
            self.objects.close()
        super().close()
