"""What changed, line by line."""

import codecs
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from backline.git.command import GitError
from backline.git.sandbox import Sandbox

_HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_PLAIN = ("--no-ext-diff", "--no-textconv", "--no-color")
_PATCH = ("-r", "-p", "-M", "--full-index", "--no-prefix")


@dataclass(frozen=True)
class Edit:
    """Replace the old lines `start:end`, counted from 0, with `lines`."""

    start: int
    end: int
    lines: tuple[bytes, ...]


@dataclass(frozen=True)
class Hunk:
    """`start` is its first line in the new file, from 1. Each line keeps its `+`, `-` or space."""

    path: str
    start: int
    lines: tuple[bytes, ...]


def split_lines(content: bytes) -> list[bytes]:
    """Lines as git counts them: only a line feed ends one."""
    return re.findall(rb"[^\n]*\n|[^\n]+", content)


def edits_between(sandbox: Sandbox, blobs: Sequence[tuple[str | None, str]]) -> list[list[Edit]]:
    """For each old and new blob, the edits as git's own merge sees them. One process does all."""
    edits: list[list[Edit]] = [[] for _ in blobs]
    if not blobs:
        return edits
    old, new = (sandbox.throwaway_tree(side) for side in zip(*blobs, strict=True))
    options = ("-p", "-U0", "--text", "--no-renames", "--histogram", "--no-indent-heuristic")
    patch = sandbox.run("diff-tree", *_PLAIN, *options, "--no-prefix", old, new).stdout
    for section in re.split(rb"(?m)^diff --git ", patch)[1:]:
        index = int(section.partition(b" ")[0])
        found = sandbox.objects.read(blobs[index][1])
        lines = split_lines(found.content if found else b"")
        for header in _HUNK.finditer(section):
            start, end = _span(header[1], header[2])
            first, last = _span(header[3], header[4])
            edits[index].append(Edit(start, end, tuple(lines[first:last])))
    return edits


def renames_between(sandbox: Sandbox, old: str, new: str) -> dict[str, str]:
    """The new path of each file that git takes to have been renamed between two trees."""
    sandbox.fetch_missing(old, new)
    # A merge looks for renames among this many files.
    options = ("-r", "-z", "-M", "-l7000", "--diff-filter=R", "--name-status")
    fields = sandbox.run("diff-tree", *options, old, new).text.split("\0")
    return dict(zip(fields[1::3], fields[2::3], strict=True))


def hunks_between(sandbox: Sandbox, old: str, new: str, *, context: int = 3) -> list[Hunk]:
    """The patch between two trees. A change with no lines, as to a mode, is one made-up line."""
    sandbox.fetch_missing(old, new)
    return _hunks(sandbox.run("diff-tree", *_PLAIN, *_PATCH, f"-U{context}", old, new).stdout)


def hunks_between_each(
    sandbox: Sandbox, trees: Sequence[tuple[str, str]], *, context: int = 3, max_bytes: int = 0
) -> list[list[Hunk]]:
    """`hunks_between` for each old and new tree, in one process.

    Files of more than `max_bytes`, if that is given, pass for binary.
    """
    for old, new in trees:
        sandbox.fetch_missing(old, new)
    config = {"core.bigFileThreshold": str(max_bytes)} if max_bytes else None
    patches = _diff_each(sandbox, trees, *_PLAIN, *_PATCH, f"-U{context}", config=config)
    return [_hunks(patch) for patch in patches]


def paths_between_each(sandbox: Sandbox, trees: Sequence[tuple[str, str]]) -> list[dict[str, str]]:
    """For each old and new tree, the files that differ, with git's letter for how: A, D, M or T."""
    listings = _diff_each(sandbox, trees, "-r", "--no-renames", "--name-status")
    rows = ([row.partition(b"\t") for row in listing.split(b"\n") if row] for listing in listings)
    return [{_unquoted(name): letter.decode() for letter, _, name in each} for each in rows]


def _diff_each(
    sandbox: Sandbox,
    trees: Sequence[tuple[str, str]],
    *options: str,
    config: Mapping[str, str] | None = None,
) -> list[bytes]:
    if not trees:
        return []
    pairs = "".join(f"{old} {new}\n" for old, new in trees).encode()
    output = sandbox.run("diff-tree", "--stdin", *options, stdin=pairs, config=config)
    # git repeats each pair before its diff, and only complains of a pair that it cannot read.
    diffs = re.split(rb"\n[0-9a-f]{40,64} [0-9a-f]{40,64}(?=\n)", b"\n" + output.stdout)[1:]
    if len(diffs) != len(trees):
        raise GitError("diff-tree", output.stderr)
    return diffs


def _hunks(patch: bytes) -> list[Hunk]:
    hunks = []
    for section in re.split(rb"(?m)^diff --git ", patch)[1:]:
        header, *bodies = re.split(rb"(?m)^(?=@@ -)", section)
        path = _path(header)
        facts = re.findall(rb"(?m)^(?:new mode|rename to|deleted file).*", header)
        if not bodies:
            facts += re.findall(rb"(?m)^index \w+\.\.(\w+)", header)
        hunks += [Hunk(path, 0, (b"+\0" + fact,)) for fact in facts]
        for body in bodies:
            first, *lines = body.removesuffix(b"\n").split(b"\n")
            position = _HUNK.match(first)
            kept = tuple(line for line in lines if not line.startswith(b"\\"))
            hunks.append(Hunk(path, int(position[3]) if position else 0, kept))
    return hunks


def _span(first: bytes, count: bytes | None) -> tuple[int, int]:
    length = 1 if count is None else int(count)
    start = int(first) - 1 if length else int(first)
    return start, start + length


def _path(header: bytes) -> str:
    renamed = re.search(rb"(?m)^rename to (.*)", header)
    twice = header.partition(b"\n")[0]
    return _unquoted(renamed[1] if renamed else twice[: len(twice) // 2])


def _unquoted(name: bytes) -> str:
    if name.startswith(b'"'):
        name = codecs.decode(name[1:-1], "unicode_escape").encode("latin-1")
    return name.decode("utf-8", "surrogateescape")
