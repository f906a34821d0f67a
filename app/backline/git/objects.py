"""Reading git objects through one long-lived `cat-file` process."""

import os
import re
import signal
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import git

from backline.git.command import GitError, await_output, run_git, start_git

_HASH = re.compile(r"(?!0+$)(?:[0-9a-f]{40}|[0-9a-f]{64})")
_UNREADABLE = re.compile(rb".*(?:object file \S+ is empty|inflate|unable to unpack|corrupt).*")


@dataclass(frozen=True)
class GitObject:
    sha: str
    kind: str
    content: bytes


class ObjectReader:
    """Tells damaged or lost objects from absent ones, although git calls them all "missing"."""

    def __init__(self, git_dir: Path, timeout: float, *, should_be_whole: bool = False) -> None:
        """`should_be_whole`: unlike a partial clone, it holds all that its refs lead to."""
        self.has_met_damage = False
        self._git_dir = git_dir
        self._timeout = timeout
        self._needs_check = should_be_whole
        self._lock = threading.Lock()
        self._handle: git.Git.AutoInterrupt | None = None

    def read(self, name: str, limit: int | None = None) -> GitObject | None:
        """The object that `name` (a hash, or `COMMIT:PATH`) denotes, cut after `limit` bytes."""
        with self._lock:
            try:
                found = self._read(name, limit)
            except BaseException:
                # The stream may now be out of step with our requests.
                self._stop()
                raise
        if found is None and _HASH.fullmatch(name):
            self.rule_out_loss()
        return found

    def rule_out_loss(self) -> None:
        """Raise `GitError` if the repository has lost any object.

        Call before reporting an absence.
        """
        if self._needs_check:
            try:
                walk = ["rev-list", "--objects", "--all", "--quiet"]
                run_git(self._git_dir, walk, timeout=self._timeout)
            except GitError:
                self.has_met_damage = True
                raise
            self._needs_check = False

    def close(self) -> None:
        with self._lock:
            self._stop()

    def _read(self, name: str, limit: int | None) -> GitObject | None:
        if self._handle is None:
            self._handle = start_git(self._git_dir, ["cat-file", "--batch", "-z"])
            os.set_blocking(self._handle.stderr.fileno(), False)
        request = name.encode("utf-8", "surrogateescape")
        if b"\0" in request:
            return None
        requests, answers = self._handle.stdin, self._handle.stdout
        try:
            requests.write(request + b"\0")
            requests.flush()
        except BrokenPipeError:
            raise GitError("cat-file", f"cannot read {self._git_dir}") from None
        # A partial clone fetches what it lacks, and that can stall.
        await_output(self._handle, "cat-file", self._timeout)
        header = answers.readline()
        if not header:
            raise self._damage(f"cannot read {name} in {self._git_dir}")
        if not header.split()[-1].isdigit() or header.startswith(request.split(b"\n")[0] + b"\n"):
            # "NAME missing", on as many lines as the name has.
            for _ in range(request.count(b"\n")):
                answers.readline()
            with suppress(BlockingIOError):
                if complaint := _UNREADABLE.search(os.read(self._handle.stderr.fileno(), 1 << 16)):
                    raise self._damage(f"cannot read {name}: {os.fsdecode(complaint[0])}")
            return None
        sha, kind, size = header.decode().split()
        wanted = int(size) if limit is None else min(int(size), limit)
        content = answers.read(wanted)
        if len(content) < wanted:
            raise self._damage(f"cannot read {sha} in {self._git_dir}")
        if len(content) < int(size):
            self._stop()
        else:
            answers.read(1)
        return GitObject(sha, kind, content)

    def _damage(self, detail: str) -> GitError:
        self.has_met_damage = True
        return GitError("cat-file", detail)

    def _stop(self) -> None:
        if self._handle is not None and (process := self._handle.proc) is not None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self._handle = None
