"""Following a registry over time. Every kind of location is kept as commits in a bare cache.

A *state* is such a commit. States are compared tree to tree, so neither downtime nor a
force-push can hide a change, and a plan never sees a folder that is half written.
"""

import dataclasses
import hashlib
import os
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path

from backline.errors import InputError
from backline.git.command import DEFAULT_TIMEOUT_SECONDS, GitError, Remote
from backline.git.mirror import Mirror, cache_name, is_url
from backline.julia.registry.changes import Change, find_changes
from backline.julia.registry.files import CommitFiles
from backline.julia.registry.locations import plain_path
from backline.julia.registry.registry import Registry
from backline.julia.registry.tarball import read_tarball
from backline.paths import user_path

_STATES = "refs/states/"
_PULLS = "refs/pulls/"
_OPEN_STATES = 2


class RegistrySource:
    def __init__(
        self,
        location: str,
        cache_dir: Path,
        *,
        password: Callable[[], str | None] | None = None,
        timeout: float = DEFAULT_TIMEOUT_SECONDS,
    ) -> None:
        """`password` gives a token for each request; without one, git's own settings apply."""
        if not is_url(location):
            location = str(user_path(location).absolute())
        self._remote = Remote.parse(location)
        self._password = password
        self.url = self._remote.url
        self._mirror = Mirror.at(cache_dir / cache_name(self.url), timeout=timeout)
        self._lock = threading.RLock()
        self._imported: tuple[str, str] | None = None
        self._opened: dict[str, Registry] = {}

    def poll(self) -> str:
        """The present state. Nothing is fetched or read unless it has moved."""
        with self._lock:
            path = plain_path(self.url)
            try:
                return self._import(path) if path else self._fetch_head()
            except GitError as error:
                raise InputError(self.url, f"cannot be read: {error.detail}") from None

    def fetch_state(self, state: str) -> None:
        """Try to get a state that another machine has read, so that we can compare with it."""
        if is_url(self.url) and not self.has(state):
            with suppress(GitError):
                self._mirror.fetch(self._authenticated(), [f"+{state}:{_STATES}{state}"], depth=1)

    def pull_request(self, number: int, head: str | None = None) -> CommitFiles:
        """The files of a registry pull request, fetched unless `head` is what we have."""
        ref = f"{_PULLS}{number}"
        with self._lock:
            if head is None or self._mirror.commit_of(ref) != head:
                self._mirror.fetch(
                    self._authenticated(), [f"+refs/pull/{number}/head:{ref}"], depth=1
                )
            return self.files(self._mirror.run("rev-parse", ref).text)

    def forget_pull_requests_except(self, numbers: Collection[int]) -> None:
        self._forget(_PULLS, set(map(str, numbers)))

    def has(self, state: str) -> bool:
        return self._mirror.commit_of(_STATES + state) == state

    def open(self, state: str) -> Registry:
        with self._lock:
            if state not in self._opened and not self.has(state):
                raise InputError(self.url, f"its state {state[:12]} is no longer in the cache")
            registry = self._opened.pop(state, None) or Registry(self.files(state))
            self._opened[state] = registry
            for stale in list(self._opened)[:-_OPEN_STATES]:
                del self._opened[stale]
            return registry

    def files(self, state: str) -> CommitFiles:
        return CommitFiles(self.url, self._mirror, state)

    def changes(self, old: str, new: str) -> list[Change] | None:
        """None if the old state cannot be read any more: assume that anything changed."""
        if old == new:
            return []
        try:
            before = self.open(old)
        except InputError:
            return None
        paths = self._mirror.run("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new)
        return find_changes(before, self.open(new), paths.text.split("\0")[:-1])

    def forget_except(self, states: Collection[str]) -> None:
        self._forget(_STATES, states)

    def repair(self) -> bool:
        """Empty the cache if it is damaged, and say so. The next poll fills it again."""
        with self._lock:
            if was_damaged := self._mirror.repair():
                self._opened.clear()
            return was_damaged

    def close(self) -> None:
        self._mirror.close()

    def _forget(self, prefix: str, kept: Collection[str]) -> None:
        with self._lock:
            refs = self._mirror.run("for-each-ref", "--format=%(refname)", prefix).text.split()
            if stale := [ref for ref in refs if ref.removeprefix(prefix) not in kept]:
                orders = "".join(f"delete {ref}\n" for ref in stale)
                with self._mirror.locked():
                    self._mirror.run("update-ref", "--stdin", stdin=orders.encode())
                self._mirror.tidy()

    def _authenticated(self) -> Remote:
        token = self._password() if self._password and self._remote.password is None else None
        return dataclasses.replace(self._remote, password=token) if token else self._remote

    def _fetch_head(self) -> str:
        head = self._mirror.fetch_head(self._authenticated(), depth=1)
        if head is None:
            raise InputError(self.url, "is not a registry: it has no commits")
        return head if self.has(head) else self._keep(head)

    def _keep(self, state: str) -> str:
        with self._mirror.locked():
            self._mirror.run("update-ref", _STATES + state, state)
        return state

    def _import(self, path: Path) -> str:
        paths = dict(_toml_files(path)) if path.is_dir() else {"": str(path)}
        fingerprint = _fingerprint(paths)
        if self._imported and self._imported[0] == fingerprint and self.has(self._imported[1]):
            return self._imported[1]
        if path.is_dir():
            files = {name: Path(file).read_bytes() for name, file in paths.items()}
        else:
            files = read_tarball(path).files
        with self._mirror.locked():
            self._mirror.run("fast-import", "--quiet", "--force", stdin=_import_stream(files))
            state = self._mirror.run("rev-parse", "refs/imported").text
        self._imported = (fingerprint, self._keep(state))
        return state


def _toml_files(folder: Path) -> Iterator[tuple[str, str]]:
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for name in names:
            if name.endswith(".toml"):
                file = f"{parent}/{name}"
                yield file[len(str(folder)) + 1 :], file


def _fingerprint(paths: dict[str, str]) -> str:
    digest = hashlib.sha256()
    for name in sorted(paths):
        status = os.stat(paths[name])  # noqa: PTH116 (pathlib is slower, over 60,000 files)
        digest.update(repr((name, status.st_size, status.st_mtime_ns, status.st_ctime_ns)).encode())
    return digest.hexdigest()


def _import_stream(files: dict[str, bytes]) -> bytes:
    """One commit with no parent and a fixed date, so that equal files give an equal state."""
    stream = [b"commit refs/imported\ncommitter Backline <backline@localhost> 0 +0000\ndata 0\n"]
    for name, content in sorted(files.items()):
        if (
            name.isprintable()
            and not name.startswith('"')
            and {"", ".", ".."}.isdisjoint(name.split("/"))
        ):
            stream.append(
                b"M 644 inline %b\ndata %d\n%b\n" % (name.encode(), len(content), content)
            )
    return b"".join(stream)
