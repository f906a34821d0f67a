"""Commits and trees as values, read without starting a process for each."""

import re
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass
from itertools import filterfalse

from backline.errors import InputError
from backline.git.repository import Identity, Repository, TreeEntry

_PERSON = re.compile(r"(.*?) ?<([^>]*)>(?: (\d+) ([+-]\d{4}))?")
#: A tree's entry as stored: mode, name and hash.
_Row = tuple[bytes, bytes, bytes]


@dataclass(frozen=True)
class Commit:
    sha: str
    tree: str
    parents: tuple[str, ...]
    author: Identity
    message: str

    @property
    def subject(self) -> str:
        return self.message.strip().partition("\n")[0].strip()


def read_commit(repository: Repository, revision: str) -> Commit:
    """The commit that a hash, tag or branch (else `origin`'s branch) names."""
    if found := repository.commit_object(revision):
        return _parse_commit(found.sha, found.content)
    repository.objects.rule_out_loss()
    shallow = repository.shallow_commits()
    advice = "; the clone is shallow, so try `git fetch --unshallow`" if shallow else ""
    raise InputError(revision, f"is not a commit, branch or tag of this repository{advice}")


def read_log(repository: Repository, *selection: str) -> list[Commit]:
    """The commits that `git log` selects, children before their parents, in one process."""
    layout = ("-z", "--topo-order", "--date=raw", "--format=%H %T %P%n%an <%ae> %ad%n%B")
    commits = []
    for row in repository.run("log", *layout, *selection, "--").text.split("\0")[:-1]:
        hashes, author, message = row.split("\n", 2)
        sha, tree, *parents = hashes.split()
        commits.append(Commit(sha, tree, tuple(parents), parse_author(author), message))
    return commits


def parse_author(text: str) -> Identity:
    """Read `Name <address> 1700000000 +0100`."""
    found = _PERSON.match(text)
    if found is None:
        return Identity(text.strip() or "Unknown", "")
    name, email, seconds, zone = found.groups()
    # git refuses to write a name that is nothing but punctuation, though it reads one.
    usable = name if name.strip(" .,:;<>\"\\'") else email or "Unknown"
    return Identity(usable, email, f"@{seconds} {zone}" if seconds else None)


def read_folder(repository: Repository, tree: str | None) -> dict[str, TreeEntry]:
    """What a tree holds directly, by name. `tree` may be `TREE:PATH`; empty if there is none."""
    return _by_name(_read_rows(repository, tree))


def _read_rows(repository: Repository, tree: str | None) -> list[_Row]:
    found = repository.objects.read(tree) if tree else None
    if found is None or found.kind != "tree":
        return []
    return re.findall(rb"(\d+) ([^\0]+)\0(.{%d})" % (len(found.sha) // 2), found.content, re.DOTALL)


def _by_name(rows: Iterable[_Row]) -> dict[str, TreeEntry]:
    entries = (
        TreeEntry(mode.decode(), sha.hex(), name.decode("utf-8", "surrogateescape"))
        for mode, name, sha in rows
    )
    return {entry.path: entry for entry in entries}


def changed_paths(
    repository: Repository, old: str | None, new: str | None, *, among: Set[str] | None = None
) -> Iterator[str]:
    """The files, or those `among` some, that differ between two trees. A rename gives two."""
    return (path for path, _, _ in changed_entries(repository, old, new, among=among))


def changed_entries(
    repository: Repository, old: str | None, new: str | None, *, among: Set[str] | None = None
) -> Iterator[tuple[str, TreeEntry | None, TreeEntry | None]]:
    """Each of `changed_paths`, with what it was and what it is."""
    pending = [("", old, new)]
    while pending:
        prefix, old, new = pending.pop()
        old_rows, new_rows = _read_rows(repository, old), _read_rows(repository, new)
        # Most of a folder is the same on both sides, and need not be decoded.
        is_same = set(old_rows).intersection(new_rows).__contains__
        before, after = (_by_name(filterfalse(is_same, rows)) for rows in (old_rows, new_rows))
        for name in sorted(before.keys() | after.keys()):
            sides = before.get(name), after.get(name)
            folders = [side.sha if side and side.is_folder else None for side in sides]
            inside = f"{prefix}{name}/"
            if any(folders) and (among is None or any(path.startswith(inside) for path in among)):
                pending.append((inside, folders[0], folders[1]))
            files = [side if side and not side.is_folder else None for side in sides]
            if any(files) and (among is None or prefix + name in among):
                yield prefix + name, files[0], files[1]


def _parse_commit(sha: str, content: bytes) -> Commit:
    declared = re.search(rb"^encoding (\S+)$", content.partition(b"\n\n")[0], re.MULTILINE)
    try:
        text = content.decode(declared[1].decode() if declared else "utf-8")
    except (LookupError, UnicodeError):
        text = content.decode("utf-8", "surrogateescape")
    head, _, message = text.partition("\n\n")
    fields = [line.partition(" ")[::2] for line in head.split("\n")]
    parents = tuple(value for key, value in fields if key == "parent")
    named = dict(fields)
    return Commit(sha, named["tree"], parents, parse_author(named.get("author", "")), message)
