"""Histories for picking. They are written through `git fast-import`, a process per commit."""

import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

from backline.git.repository import Repository
from backline.planning.backport.picker import Options, Picker
from tests.support.gitrepo import GitRepo


@dataclass(frozen=True)
class Special:
    """An executable, a symbolic link or a submodule pointer."""

    mode: str
    content: str


def numbered(total=20, name="line", **replaced):
    """`numbered(l3="x")` has `x` for its third line, and `l3=None` lacks that line."""
    lines = (replaced.get(f"l{n}", f"{name} {n} of the file") for n in range(1, total + 1))
    return "".join(f"{line}\n" for line in lines if line is not None)


class Scene(GitRepo):
    def __init__(self, path):
        super().__init__(path)
        self._clock = count(1_700_000_000, 60)

    def add(self, parents, files, message="Change", *, author="Contributor", date=None):
        """A commit on `parents` (a hash, a list or None), with `files` changed from the first."""
        parents = [parents] if isinstance(parents, str) else parents or []
        now = next(self._clock)
        stream = (
            f"commit refs/kept/{now}\nmark :1\n"
            f"author {author} <{author.lower()}@example.org> {date or now} +0530\n"
            f"committer Maintainer <maintainer@example.org> {now} +0000\n"
        ).encode() + _data(message)
        for index, parent in enumerate(parents):
            stream += f"{'merge' if index else 'from'} {parent}\n".encode()
        for path, content in files.items():
            stream += _file_command(path, content)
        return self.feed(stream + b"get-mark :1\n")

    def feed(self, stream):
        command = ["git", "fast-import", "--quiet"]
        done = subprocess.run(command, cwd=self.path, input=stream, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode().strip()

    def fork(self, base, line, source, message="Change"):
        """The commit to pick and the commit to pick it onto, from what each side changes."""
        root = self.add(None, base, "Start")
        return self.add(root, source, message), self.add(root, line, "Work on the line")

    @contextmanager
    def picker(self):
        with Repository.open(self.path) as repository, Picker(repository) as picker:
            yield picker

    def pick(self, source, onto, **options):
        with self.picker() as picker:
            return picker.pick(picker.commits(source), onto, Options(**options))

    def tree(self, commit):
        return self.git("rev-parse", f"{commit}^{{tree}}")

    def text(self, commit, path):
        return self.show(commit, path) + "\n"

    def files(self, commit):
        return self.git("ls-tree", "-r", "--name-only", commit).split("\n")

    def cherry_pick(self, onto, *sources):
        """The commit that git itself makes, or None if it conflicts."""
        self.git("checkout", "-q", "--force", "--detach", onto)
        self.git("cherry-pick", "-x", "-m1", "--keep-redundant-commits", *sources, check=False)
        if (self.path / ".git/CHERRY_PICK_HEAD").exists():
            self.git("cherry-pick", "--abort")
            return None
        return self.git("rev-parse", "HEAD")


def _data(content):
    content = content.encode() if isinstance(content, str) else content
    return b"data %d\n%b\n" % (len(content), content)


def _file_command(path, content):
    if content is None:
        return f"D {path}\n".encode()
    if not isinstance(content, Special):
        return f"M 100644 inline {path}\n".encode() + _data(content)
    if content.mode == "160000":
        return f"M 160000 {content.content} {path}\n".encode()
    return f"M {content.mode} inline {path}\n".encode() + _data(content.content)
