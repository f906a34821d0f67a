"""A git repository seen through its object database: no command here touches a work tree."""

import io
import os
import tempfile
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Self

from backline.errors import InputError
from backline.git.command import DEFAULT_TIMEOUT_SECONDS, GitError, Output, run_git
from backline.git.objects import GitObject, ObjectReader
from backline.git.ref_names import escape_ref_name
from backline.git.signing import SigningKey

_LAST_SECOND = int(datetime(9999, 1, 1, tzinfo=UTC).timestamp())


@dataclass(frozen=True)
class Ref:
    name: str
    commit: str
    date: datetime


@dataclass(frozen=True)
class TreeEntry:
    mode: str
    sha: str
    path: str

    @property
    def is_file(self) -> bool:
        """False for symbolic links and submodules."""
        return self.mode.startswith("100")

    @property
    def is_folder(self) -> bool:
        return self.mode == "40000"

    @property
    def is_submodule(self) -> bool:
        return self.mode == "160000"


@dataclass(frozen=True)
class Identity:
    name: str
    email: str
    date: str | None = None
    signing_key: SigningKey | None = None
    """As a committer, it signs each commit with this."""
    signs_off: bool = False
    """As a committer, it ends each message with its own `sign_off`."""

    @property
    def sign_off(self) -> str:
        return f"Signed-off-by: {self.name} <{self.email}>"

    def environment(self, role: str) -> dict[str, str]:
        fields = {"NAME": self.name, "EMAIL": self.email, "DATE": self.date}
        return {f"GIT_{role}_{key}": value for key, value in fields.items() if value is not None}


BACKLINE = Identity("Backline", "backline@localhost")


def git_date(seconds: str) -> datetime:
    """git takes dates that are later than any that Python can hold."""
    return datetime.fromtimestamp(min(int(seconds), _LAST_SECOND), UTC)


class Repository:
    def __init__(self, git_dir: Path, *, timeout: float = DEFAULT_TIMEOUT_SECONDS) -> None:
        self.git_dir = git_dir.absolute()
        self.timeout = timeout
        self.objects = ObjectReader(self.git_dir, timeout)
        self._environment: Mapping[str, str] = {}
        self._cwd = self.git_dir

    @classmethod
    def open(cls, path: Path, *, timeout: float = DEFAULT_TIMEOUT_SECONDS) -> Self:
        """Open a clone, bare or not, given its top folder."""
        for candidate in (path / ".git", path):
            if candidate.is_file() and candidate.name == ".git":
                return cls(_read_pointer(candidate), timeout=timeout)
            if (candidate / "HEAD").is_file():
                return cls(candidate, timeout=timeout)
        cause = "is not a git repository" if path.exists() else "does not exist"
        raise InputError(str(path), cause)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.objects.close()

    def run(
        self,
        *arguments: str,
        stdin: bytes = b"",
        accept: Collection[int] = (0,),
        config: Mapping[str, str] | None = None,
        environment: Mapping[str, str] | None = None,
        timeout: float | None = None,
    ) -> Output:
        """Run git here. Pass outside text as a hash, on stdin, or after `--end-of-options`."""
        return run_git(
            self.git_dir,
            arguments,
            stdin=stdin,
            accept=accept,
            config=config,
            environment={**self._environment, **(environment or {})},
            timeout=timeout or self.timeout,
            cwd=self._cwd,
        )

    @cached_property
    def common_dir(self) -> Path:
        """Where the objects are: a linked work tree has none of its own."""
        pointer = self.git_dir / "commondir"
        return _read_pointer(pointer) if pointer.is_file() else self.git_dir

    def shallow_commits(self) -> list[str]:
        """Where a shallow clone's history is cut off. Empty for a whole one."""
        listing = self.common_dir / "shallow"
        return listing.read_text().split() if listing.is_file() else []

    def branches(self) -> dict[str, Ref]:
        """Local branches, and `origin`'s where no local one has the name."""
        found = self._refs("refs/remotes/origin/", "refs/heads/")
        found.pop("HEAD", None)
        return found

    def tags(self) -> dict[str, Ref]:
        """Tags of commits, each with its commit's date."""
        return self._refs("refs/tags/")

    def default_branch(self, branches: Collection[str]) -> str | None:
        """The default among `branches`. In a work tree, HEAD only says what is checked out."""
        origin = self._symbolic_ref("refs/remotes/origin/HEAD", "refs/remotes/origin/")
        head = self._symbolic_ref("HEAD", "refs/heads/")
        usual = ["main", "master", "trunk", "develop"]
        is_bare = self.run("config", "--bool", "core.bare", accept=(0, 1)).text == "true"
        guesses = [head, origin, *usual] if is_bare else [origin, *usual, head]
        return next((name for name in guesses if name in branches), None)

    def commit_of(self, revision: str) -> str | None:
        found = self.commit_object(revision)
        return found.sha if found else None

    def commit_object(self, revision: str) -> GitObject | None:
        """The commit that a hash, tag or branch (else `origin`'s branch) names."""
        for name in (revision, f"refs/remotes/origin/{revision}"):
            if found := self.objects.read(f"{name}^{{commit}}"):
                return found
        return None

    def read_file(self, commit: str, path: str, limit: int | None = None) -> bytes | None:
        found = self.objects.read(f"{commit}:{path}", limit)
        return found.content if found and found.kind == "blob" else None

    def list_files(self, commit: str, suffixes: tuple[str, ...] = ("",)) -> list[TreeEntry]:
        listing = self.run("ls-tree", "-r", "-z", "--full-tree", "--end-of-options", commit).text
        entries = []
        for row in listing.split("\0")[:-1]:
            if row.endswith(suffixes):
                details, _, path = row.partition("\t")
                mode, _, sha = details.split()
                entries.append(TreeEntry(mode, sha, path))
        return entries

    def merge_base(self, first: str, second: str) -> str | None:
        output = self.run("merge-base", "--end-of-options", first, second, accept=(0, 1))
        return output.text or None

    def is_ancestor(self, ancestor: str, descendant: str) -> bool:
        arguments = ("merge-base", "--is-ancestor", "--end-of-options", ancestor, descendant)
        return self.run(*arguments, accept=(0, 1)).status == 0

    def read_blobs(self, hashes: Sequence[str]) -> list[bytes]:
        """Their contents. One process reads them all, with no round trip for each."""
        requests = "".join(f"{sha}\n" for sha in hashes).encode()
        batch = self.run("cat-file", "--batch=%(objectsize)", "--buffer", stdin=requests)
        stream, contents = io.BytesIO(batch.stdout), []
        for sha in hashes:
            if not (size := stream.readline().strip()).isdigit():
                raise GitError("cat-file", f"missing object {sha}")
            contents.append(stream.read(int(size) + 1)[:-1])
        return contents

    def write_blobs(self, contents: Sequence[bytes]) -> list[str]:
        """Their hashes. One process writes them all."""
        with tempfile.TemporaryDirectory() as scratch:
            files = [Path(scratch, str(index)) for index in range(len(contents))]
            for file, content in zip(files, contents, strict=True):
                file.write_bytes(content)
            names = b"".join(os.fsencode(file) + b"\n" for file in files)
            write = ("hash-object", "-w", "--no-filters", "--stdin-paths")
            return self.run(*write, stdin=names).text.split()

    def write_tree(self, base: str, files: Mapping[str, bytes | None]) -> str:
        """The tree of `base` with `files` replaced, added or (for None) removed. Modes stay."""
        modes = {entry.path: entry.mode for entry in self.list_files(base, tuple(files))}
        blobs = iter(self.write_blobs([text for text in files.values() if text is not None]))
        entries = {
            path: None if text is None else TreeEntry(modes.get(path, "100644"), next(blobs), path)
            for path, text in files.items()
        }
        return self.write_entries(base, entries)

    def write_entries(self, base: str, entries: Mapping[str, TreeEntry | None]) -> str:
        """The tree of `base` with the mode and object of each entry at its path, or nothing."""
        nothing = "0" * len(self._hash_of(base))
        rows = [
            f"{entry.mode} {entry.sha}\t{path}\0" if entry else f"0 {nothing}\t{path}\0"
            for path, entry in entries.items()
        ]
        with tempfile.TemporaryDirectory() as scratch:
            index = {"GIT_INDEX_FILE": str(Path(scratch, "index"))}
            whole = {"core.sparseCheckout": "false", "core.splitIndex": "false"}
            self.run("read-tree", "--end-of-options", base, environment=index, config=whole)
            stdin = "".join(rows).encode("utf-8", "surrogateescape")
            update = ("update-index", "-z", "--index-info")
            self.run(*update, stdin=stdin, environment=index, config=whole)
            return self.run("write-tree", environment=index, config=whole).text

    def write_commit(
        self,
        tree: str,
        parents: Collection[str],
        message: str,
        committer: Identity,
        author: Identity | None = None,
    ) -> str:
        """Every commit that may be pushed is made here, so that each is signed and signed off."""
        text, key = message.encode("utf-8", "surrogateescape"), committer.signing_key
        if committer.signs_off:
            options = ("--no-divider", "--where=end", "--if-exists=addIfDifferent")
            trailer = ("interpret-trailers", *options, "--trailer", committer.sign_off)
            text = self.run(*trailer, stdin=text.rstrip(b"\n") + b"\n").stdout
        people = committer.environment("COMMITTER") | (author or committer).environment("AUTHOR")
        with ExitStack() as stack:
            signing = stack.enter_context(key.git_config()) if key else {}
            return self.run(
                "commit-tree",
                "--gpg-sign" if key else "--no-gpg-sign",
                *(part for parent in parents for part in ("-p", parent)),
                tree,
                stdin=text,
                config={"i18n.commitEncoding": "UTF-8", **signing},
                # ssh-keygen would otherwise ask the operator's own agent first.
                environment=people | {"SSH_AUTH_SOCK": ""},
            ).text

    def check_new_branch(self, name: str) -> None:
        """Refuse a name that git would, or that is taken."""
        check = self.run("check-ref-format", f"refs/heads/{name}", accept=(0, 1))
        if check.status or name.startswith("-") or name == "HEAD":
            raise InputError(name, "is not a valid branch name")
        if name in self._refs("refs/heads/"):
            raise InputError(name, "this branch already exists; name a new one")

    def create_branch(self, name: str, commit: str) -> None:
        self.check_new_branch(name)
        try:
            self.run("update-ref", f"refs/heads/{name}", commit, "")
        except GitError as error:
            raise InputError(name, f"cannot create this branch: {error.detail}") from None

    def user(self) -> Identity:
        """Who git is configured to commit as, else Backline."""
        name, email = (
            self.run("config", "--get", key, accept=(0, 1)).text
            for key in ("user.name", "user.email")
        )
        return Identity(name, email) if name and email else BACKLINE

    def _refs(self, *prefixes: str) -> dict[str, Ref]:
        """By their names below the prefixes, of which a later one wins."""
        fields = [
            "refname",
            "objectname",
            "committerdate:unix",
            "*objectname",
            "*committerdate:unix",
        ]
        listing = self.run(
            "for-each-ref", "--format=" + "%00".join(f"%({field})" for field in fields), *prefixes
        )
        found, rows = {}, [row.split("\0") for row in listing.text.split("\n") if row]
        for prefix, (full_name, sha, date, tagged_sha, tagged_date) in product(prefixes, rows):
            if full_name.startswith(prefix) and (seconds := tagged_date or date):
                name = escape_ref_name(full_name.removeprefix(prefix))
                found[name] = Ref(name, tagged_sha or sha, git_date(seconds))
        return found

    def _hash_of(self, name: str) -> str:
        found = self.objects.read(name)
        return found.sha if found else name

    def _symbolic_ref(self, name: str, prefix: str) -> str:
        target = self.run("symbolic-ref", "-q", name, accept=(0, 1, 128)).text
        return escape_ref_name(target.removeprefix(prefix))


def _read_pointer(file: Path) -> Path:
    """The folder that one of git's small files names."""
    target = os.fsdecode(file.read_bytes()).removeprefix("gitdir:").strip()
    if "\0" in target or not (file.parent / target).is_dir():
        raise InputError(str(file), "points to no git repository")
    return (file.parent / target).resolve()
