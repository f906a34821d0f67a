"""A cached bare copy of a remote repository. It stores no address and no credentials."""

import fcntl
import hashlib
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from backline import fencing
from backline.errors import InputError
from backline.git.command import DEFAULT_TIMEOUT_SECONDS, GitError, GitTimeoutError, Remote, run_git
from backline.git.commits import read_folder
from backline.git.objects import ObjectReader
from backline.git.repository import Repository

BRANCHES_AND_TAGS = ("+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*")
_REMOTE_HEAD = "refs/incoming"
_LONGEST_SHALLOW_LIST_BYTES = 2000
_LEFTOVERS = (
    "*.lock",
    "refs/**/*.lock",
    "packed-refs.new",
    "objects/info/**/*.lock",
    "objects/pack/tmp_*",
)
# These mean something in a refspec.
_NOT_IN_A_REF = re.compile(r"[\x00-\x20:*^~?\[\\]|\.\.|^$")
_OTHER_OBJECT_FORMAT = re.compile(r"mismatched algorithms: client \w+; server (\w+)")
_SIGNS_OF_DAMAGE = re.compile(
    r"corrupt|inflate|missing|broken|packfile|\.idx\b|loose object|packed-refs|not a git repository"
    r"|bad (?:object|tree|config|ref)|invalid (?:object|sha1|ref)"
    r"|not a (?:valid|tree) (?:object|commit)"
    r"|(?:cannot|unable to|could not|failed to) (?:read|parse|unpack|lock ref|resolve ref)"
    r"(?! (?:Username|Password|from remote))|necessary objects|unresolved delta",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class RemoteHead:
    branch: str | None
    commit: str


@dataclass(frozen=True)
class PushResult:
    """`stale`: the branch was not where we expected. `refused`: the remote said no, and why."""

    accepted: bool
    stale: bool = False
    refusal: str = ""


def suggests_damage(message: str) -> bool:
    """Whether git's complaint is worth a full check of the repository."""
    return bool(_SIGNS_OF_DAMAGE.search(message))


def is_url(location: str) -> bool:
    return bool(re.match(r"[A-Za-z][\w+.-]*://|[\w.-]+@[\w.-]+:", location))


def list_refs(remote: Remote, *, timeout: float) -> str:
    """Text that changes when a branch or a tag does. A URL's pull refs are not downloaded."""
    only = ["--heads", "--tags"] if is_url(remote.url) else ["--symref"]
    command = ["ls-remote", *only, "--end-of-options", remote.url]
    return run_git(None, command, config=remote.config(), timeout=timeout).text


def cache_name(location: str) -> str:
    """A folder name that is safe whatever `location` holds, and that people can recognise."""
    label = re.sub(r"[^\w-]+", "-", location.rstrip("/").rpartition("/")[2])[:40].strip("-")
    digest = hashlib.sha256(location.encode("utf-8", "surrogateescape")).hexdigest()
    return f"{label}-{digest[:12]}.git"


class Mirror(Repository):
    def __init__(self, git_dir: Path, *, timeout: float = DEFAULT_TIMEOUT_SECONDS) -> None:
        super().__init__(git_dir, timeout=timeout)
        self.objects = ObjectReader(self.git_dir, timeout, should_be_whole=True)

    @classmethod
    def at(cls, folder: Path, *, timeout: float = DEFAULT_TIMEOUT_SECONDS) -> Self:
        """The mirror in `folder`, made empty if there is none."""
        mirror = cls(folder, timeout=timeout)
        if not (folder / "HEAD").is_file():
            with mirror.locked():
                mirror._create()
        mirror._beside(".used").touch()
        return mirror

    def close(self) -> None:
        super().close()
        # The caller may have carried on without the damaged object, so repair it for the next one.
        if self.objects.has_met_damage:
            self.repair()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Exclude other threads and processes. The kernel frees the lock if its holder dies."""
        with self._flock(".flock", fcntl.LOCK_EX):
            self._remove_leftovers()
            try:
                yield
            except GitError:
                # Half a pack may be what fills the disk.
                self._remove_leftovers()
                raise

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Keep the mirror from being evicted."""
        with self._flock(".used", fcntl.LOCK_SH):
            yield

    def last_used(self) -> float:
        mark = self._beside(".used")
        return mark.stat().st_mtime if mark.exists() else 0

    def evict(self) -> bool:
        """Delete the mirror, unless it is in use."""
        try:
            with self._flock(".used", fcntl.LOCK_EX | fcntl.LOCK_NB), self.locked():
                self._delete()
        except BlockingIOError:
            return False
        return True

    def repair(self) -> bool:
        """Empty the mirror if git finds it damaged, and say so. The next fetch fills it again."""
        self.objects.has_met_damage = False
        with self.locked():
            try:
                # Old histories hold malformed commits, which fail this too. That costs a fetch.
                self.run("fsck", "--no-dangling", "--no-progress", "--no-reflogs")
            except GitTimeoutError:
                return False
            except GitError:
                self.objects.close()
                self._delete()
                self._create()
                return True
        return False

    def read_file(self, commit: str, path: str, limit: int | None = None) -> bytes | None:
        """Raises if the file's object is lost, which git would report like a file that is
        absent.
        """
        found = self.objects.read(f"{commit}:{path}", limit)
        if found is None and self._is_listed(commit, path):
            raise GitError("cat-file", f"missing object for {path}")
        return found.content if found and found.kind == "blob" else None

    def fetch_head(self, remote: Remote, *, depth: int | None = None) -> str | None:
        """The commit of the remote's default branch, fetched. None if the remote is empty."""
        try:
            self.fetch(remote, [f"+HEAD:{_REMOTE_HEAD}"], depth=depth)
        except GitError as error:
            if "couldn't find remote ref" in error.detail:
                return None
            raise
        return self.run("rev-parse", _REMOTE_HEAD).text

    def follow_default_branch(self, remote: Remote, branches: str = "refs/heads/") -> None:
        """Point HEAD where the remote's does. Its branches have been fetched to `branches`."""
        commit = self.fetch_head(remote)
        if commit is None:
            return
        listing = ("for-each-ref", "--format=%(refname)", f"--points-at={commit}", branches)
        names = [ref.removeprefix(branches) for ref in self.run(*listing).text.splitlines()]
        if len(names) == 1:
            self.set_default_branch(names[0])
        elif (head := self.remote_head(remote)) and head.branch:
            self.set_default_branch(head.branch)

    def remote_head(self, remote: Remote) -> RemoteHead | None:
        """Where the remote's default branch is, without fetching. None if it is empty.

        Not for polling: git downloads every ref to find it, which is 10 MB for General.
        """
        rows = self.run(
            "ls-remote", "--symref", "--end-of-options", remote.url, "HEAD", config=remote.config()
        ).text
        branch = re.search(r"^ref: refs/heads/(.+)\tHEAD$", rows, re.MULTILINE)
        commit = re.search(r"^([0-9a-f]+)\tHEAD$", rows, re.MULTILINE)
        return RemoteHead(branch[1] if branch else None, commit[1]) if commit else None

    def fetch(
        self,
        remote: Remote,
        refspecs: Sequence[str] = BRANCHES_AND_TAGS,
        *,
        depth: int | None = None,
    ) -> None:
        options = ["--quiet", "--prune", "--no-tags", "--no-write-fetch-head"]
        # Unless told to follow it, git silently fetches no branch from a shallow remote.
        options.append("--update-shallow" if depth is None else f"--depth={depth}")
        arguments = ("fetch", *options, "--end-of-options", remote.url, *refspecs)
        with self.locked():
            try:
                self.run(*arguments, config=remote.config())
            except GitError as error:
                # A new mirror is made before the remote's hash function is known.
                mismatch = _OTHER_OBJECT_FORMAT.search(error.detail)
                if mismatch is None or self.run("for-each-ref", "--count=1").text:
                    raise
                self.objects.close()
                self._delete()
                self._create(object_format=mismatch[1])
                self.run(*arguments, config=remote.config())

    def push(
        self, remote: Remote, commit: str | None, branch: str, *, expected: str | None
    ) -> PushResult:
        """Move (or for None, delete) `branch`, only if it is at `expected`; None means absent."""
        if _NOT_IN_A_REF.search(branch):
            raise InputError(branch, "is not a valid branch name")
        return self.push_ref(remote, commit, f"refs/heads/{branch}", expected=expected)

    def push_ref(
        self, remote: Remote, commit: str | None, ref: str, *, expected: str | None
    ) -> PushResult:
        fencing.confirm_outside()
        output = self.run(
            "push",
            "--porcelain",
            "--no-verify",
            "--no-signed",
            "--no-follow-tags",
            f"--force-with-lease={ref}:{expected or ''}",
            "--end-of-options",
            remote.url,
            f"{commit or ''}:{ref}",
            accept=(0, 1, 128),
            config=remote.config(),
        )
        if output.status == 0:
            return PushResult(accepted=True)
        if "(stale info)" in output.text:
            return PushResult(accepted=False, stale=True)
        rejection = re.search(r"\[(?:remote )?rejected\] \((.*)\)", output.text)
        if rejection is None and "error: 403" not in output.stderr:
            raise GitError("push", output.stderr)
        said = re.findall(r"^remote: *(\S.*?)\s*$", output.stderr, re.MULTILINE)
        reasons = [*said, rejection[1]] if rejection else said or [output.stderr]
        return PushResult(accepted=False, refusal="\n".join(reasons))

    def set_default_branch(self, branch: str) -> None:
        self.run("symbolic-ref", "HEAD", f"refs/heads/{branch}")

    def tidy(self) -> None:
        """Repack and drop unreachable objects, if git thinks it is time."""
        with self.locked():
            self.run("gc", "--auto", "--quiet", config={"gc.auto": "6700", "gc.autoDetach": "no"})
            # Each shallow fetch sends this list of commits, and each new head lengthens it.
            shallow = self.git_dir / "shallow"
            if shallow.exists() and shallow.stat().st_size > _LONGEST_SHALLOW_LIST_BYTES:
                self.run("prune", "--expire=30.minutes.ago")

    def _create(self, object_format: str = "sha1") -> None:
        if (self.git_dir / "HEAD").is_file():
            return
        # Made aside and renamed, so that a crash cannot leave half a repository.
        draft = self._beside(".new")
        for leftover in (draft, self.git_dir):
            shutil.rmtree(leftover, ignore_errors=True)
        options = ["--quiet", "--bare", "--template=", f"--object-format={object_format}"]
        run_git(None, ["init", *options, str(draft)])
        draft.rename(self.git_dir)

    def _delete(self) -> None:
        # Without this file, whatever a crash leaves of the rest does not count as a mirror.
        (self.git_dir / "HEAD").unlink(missing_ok=True)
        shutil.rmtree(self.git_dir, ignore_errors=True)

    def _is_listed(self, commit: str, path: str) -> bool:
        """Whether the commit's trees name an object at `path`, or one above it is lost."""
        folder, _, name = path.rpartition("/")
        tree = self.objects.read(f"{commit}:{folder}")
        if tree is None:
            return self._is_listed(commit, folder) if folder else bool(self.commit_of(commit))
        entry = read_folder(self, tree.sha).get(name)
        return entry is not None and not entry.is_submodule

    def _beside(self, suffix: str) -> Path:
        return self.git_dir.with_name(self.git_dir.name + suffix)

    @contextmanager
    def _flock(self, suffix: str, how: int) -> Iterator[None]:
        self.git_dir.parent.mkdir(parents=True, exist_ok=True)
        with self._beside(suffix).open("a") as lock:
            fcntl.flock(lock, how)
            yield

    def _remove_leftovers(self) -> None:
        """We hold the mirror's own lock, so these were left by a git that failed or died."""
        for pattern in _LEFTOVERS:
            for file in list(self.git_dir.glob(pattern)):
                file.unlink(missing_ok=True)
