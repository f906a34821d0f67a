"""A bare repository, worked on with git's own commands."""

import os
import re
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

ZERO = "0" * 40
SETTINGS = {
    "core.fsync": "none",
    "gc.auto": "0",
    "maintenance.auto": "false",
    "http.receivepack": "true",
    "receive.autogc": "false",
    "receive.hideRefs": "refs/pull",
    "uploadpack.allowAnySHA1InWant": "true",
    "uploadpack.allowFilter": "true",
}
LOG_FORMAT = "--format=%x01" + "%x00".join(
    ["%H", "%T", "%P", "%an", "%ae", "%at", "%cn", "%ce", "%ct", "%B"]
)


@dataclass(frozen=True)
class Signature:
    name: str
    email: str
    time: int

    def __str__(self):
        return f"{self.name} <{self.email}> {self.time} +0000"

    def environment(self, role):
        values = {"NAME": self.name, "EMAIL": self.email, "DATE": f"@{self.time} +0000"}
        return {f"GIT_{role}_{key}": value for key, value in values.items()}


@dataclass(frozen=True)
class Commit:
    sha: str
    tree: str
    parents: list[str]
    author: Signature
    committer: Signature
    message: str
    changes: dict[str, str]


@dataclass(frozen=True)
class FileChange:
    path: str
    previous: str | None
    letter: str
    blob: str
    additions: int
    deletions: int


class Git:
    def __init__(self, path):
        self.path = Path(path)
        self._answers = {}
        self._commits = {}
        self.listings = {}

    def call(self, *arguments, stdin=b"", environment=None, folder=None):
        base = {
            "PATH": os.environ["PATH"],
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_PARAMETERS": " ".join(f"'{k}={v}'" for k, v in SETTINGS.items()),
        }
        return subprocess.run(
            ["git", *map(str, arguments)],
            cwd=folder or self.path,
            env=base | (environment or {}),
            input=stdin,
            capture_output=True,
        )

    def run(self, *arguments, **options):
        done = self.call(*arguments, **options)
        if done.returncode:
            raise RuntimeError(f"git {arguments[0]}: {done.stderr.decode(errors='replace')}")
        return done.stdout.decode(errors="replace").removesuffix("\n")

    def _ask(self, revisions, *arguments):
        """`call`, for a question about `revisions`. What starts from a hash cannot change."""
        done = self._answers.get(arguments) or self.call(*arguments)
        if done.returncode == 0 and all(re.match("[0-9a-f]{40}", each) for each in revisions):
            self._answers[arguments] = done
        return done

    def create(self, default_branch, source=None):
        """Returns the default branch, which is the source's unless one is given."""
        self.path.mkdir(parents=True)
        if source is None:
            self.run("init", "-q", "--bare", "--template=", "-b", default_branch or "main")
            return default_branch or "main"
        self.run("clone", "-q", "--bare", "--template=", Path(source).resolve(), ".")
        if default_branch:
            self.run("symbolic-ref", "HEAD", f"refs/heads/{default_branch}")
        return default_branch or self.run("symbolic-ref", "HEAD").removeprefix("refs/heads/")

    def refs(self):
        lines = self.run(
            "for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/tags"
        )
        return dict(line.split(" ") for line in lines.split("\n") if line)

    def ref_files(self):
        """What git would read to list the refs."""
        loose = (f"{at}/{name}" for at, _, names in os.walk(self.path / "refs") for name in names)
        found = {}
        for file in (f"{self.path}/HEAD", f"{self.path}/packed-refs", *loose):
            with suppress(FileNotFoundError), open(file, "rb") as opened:  # noqa: PTH123
                found[file] = opened.read()
        return found

    def resolve(self, revision):
        done = self._ask([revision], "rev-parse", "-q", "--verify", "--end-of-options", revision)
        return None if done.returncode else done.stdout.decode().strip()

    def read(self, revision, path):
        done = self._ask([revision], "cat-file", "blob", f"{revision}:{path}")
        return None if done.returncode else done.stdout

    def is_ancestor(self, old, new):
        return self._ask([old, new], "merge-base", "--is-ancestor", old, new).returncode == 0

    def merge_base(self, one, other):
        return self._ask([one, other], "merge-base", one, other).stdout.decode().strip() or None

    def log(self, *arguments):
        """Commits, oldest first. `--name-status` fills in their `changes`."""
        text = self.run("log", "-z", "--reverse", "--no-renames", LOG_FORMAT, *arguments)
        return [_commit(record) for record in re.split("\x01(?=[0-9a-f]{40}\0)", text)[1:]]

    def commit(self, revision):
        commit = self._commits.get(revision) or self.log("-1", revision, "--")[0]
        self._commits[commit.sha] = commit
        return commit

    def changes(self, old, new):
        listed = self.run("diff-tree", "-r", "-z", "-M", "--raw", "--numstat", old, new)
        fields = iter(listed.split("\0"))
        entries, counts = [], []
        for field in fields:
            if field.startswith(":"):
                *_, before, after, status = field.split(" ")
                previous = next(fields) if status[0] == "R" else None
                entries.append(
                    (next(fields), previous, status[0], before if after == ZERO else after)
                )
            elif field:
                added, removed, path = field.split("\t", 2)
                counts.append([int(count.replace("-", "0")) for count in (added, removed)])
                if not path:  # A rename's two names follow.
                    next(fields), next(fields)
        return [FileChange(*e, *c) for e, c in zip(entries, counts, strict=True)]

    def write_commit(self, ref, parent, message, files, author):
        lines = [f"commit {ref}\nmark :1\ncommitter {author}\n".encode(), _data(message + "\n")]
        if parent:
            lines.append(f"from {parent}\n".encode())
        for path, content in files.items():
            name = path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
            if content is None:
                lines.append(f'D "{name}"\n'.encode())
            else:
                lines += [f'M 100644 inline "{name}"\n'.encode(), _data(content)]
        return self.run(
            "fast-import", "--quiet", "--force", stdin=b"".join([*lines, b"\nget-mark :1\n"])
        )

    def merged_tree(self, ours, theirs):
        """None on a conflict."""
        done = self.call("merge-tree", "--write-tree", ours, theirs)
        return None if done.returncode else done.stdout.decode().strip()

    def commit_tree(self, tree, parents, message, author, committer):
        return self.run(
            "commit-tree",
            tree,
            *(word for parent in parents for word in ("-p", parent)),
            stdin=message.rstrip().encode() + b"\n",
            environment=author.environment("AUTHOR") | committer.environment("COMMITTER"),
        )

    def rebase(self, head, onto, committer):
        """Always new commits, with merges and empty ones dropped. None on a conflict."""
        with tempfile.TemporaryDirectory(dir=self.path.parent) as folder:
            self.run("worktree", "add", "-q", "--detach", folder, head)
            done = self.call(
                *("rebase", "--force-rebase", "--no-keep-empty", "--empty=drop", onto),
                environment=committer.environment("COMMITTER"),
                folder=folder,
            )
            tip = None if done.returncode else self.run("rev-parse", "HEAD", folder=folder)
        self.run("worktree", "prune")
        return tip


def _data(content):
    raw = content.encode() if isinstance(content, str) else content
    return b"data %d\n%s\n" % (len(raw), raw)


def _commit(record):
    sha, tree, parents, *rest = record.split("\0")
    author, committer = (Signature(rest[i], rest[i + 1], int(rest[i + 2])) for i in (0, 3))
    names = [field.removeprefix("\n") for field in rest[7:] if field.strip("\n")]
    changes = dict(zip(names[1::2], names[::2], strict=True))
    return Commit(sha, tree, parents.split(), author, committer, rest[6].rstrip("\n"), changes)
