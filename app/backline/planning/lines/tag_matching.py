"""Matching release tags with the packages and the branches that they belong to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from backline.git.commits import read_commit
from backline.git.repository import Ref, Repository
from backline.julia.project import PROJECT_FILE_NAMES
from backline.planning.lines.branches import (
    is_named_for_julia,
    number_in,
)
from backline.planning.lines.history import History
from backline.planning.lines.line import Line
from backline.planning.lines.tags import (
    ReleaseTag,
    ReleaseTags,
    julia_tags,
    project_tags,
    starts_with,
)


def tags_by_package(
    repository: Repository, tags: Mapping[str, Ref], lines: Sequence[Line | None]
) -> dict[str | None, ReleaseTags]:
    workspaces = [line.workspace for line in lines if line and line.workspace]
    if not workspaces:
        return {None: project_tags(tags)}
    root, prefixes = workspaces[0].primary, {name.rpartition("-v")[0] for name in tags}
    names = {each.uuid: str(each.name) for space in workspaces for each in space.packages}
    own, others = list(julia_tags(tags, root.name)), defaultdict[str, list[ReleaseTag]](list)
    for name in prefixes.intersection(names.values()) - {root.name}:
        others[name] += julia_tags(tags, name)
    # Plain tags may be a subpackage's: imported with its history, and then no lines of ours, or
    # from before the root package moved to a folder.
    has_strays = bool(others) or root.folder != "."
    for tag in julia_tags(tags):
        uuid = _root_uuid(repository, tag.ref.commit) if has_strays else root.uuid
        if uuid == root.uuid or (root.folder != "." and uuid not in names):
            own.append(tag)
        elif root.folder != ".":
            others[names[uuid]].append(tag)
    return {
        name: ReleaseTags(replace(tag, package=name) for tag in found)
        for name, found in [(None, own), *sorted(others.items())]
    }


def with_release(
    repository: Repository, line: Line, release_tags: Mapping[str | None, ReleaseTags]
) -> Line:
    """Add the line's newest tag. For a name such as `release-3`, only history can tell which."""
    tags = release_tags.get(line.package, ReleaseTags())
    if not line.number:
        fitting = list(tags.newest_by_line.values())
    else:
        fitting = [t for t in tags.newest_by_line.values() if starts_with(t.line, line.number)]
    if len(fitting) > 1 or not line.number:
        fitting = [tag for tag in tags if starts_with(tag.line, line.number)]
        return replace(line, release=_newest_reached(repository, line, fitting))
    return replace(line, release=tags.newest(line.number))


def corrected_by_tags(
    repository: Repository, ranked: list[tuple[int, Line]], tags: ReleaseTags
) -> list[tuple[int, Line]]:
    """Where a line's number rests on its name alone, the releases may contradict it."""
    if (newest := tags.newest()) is None:
        return ranked
    unproven = [line for _, line in ranked if not (line.workspace or line.error or line.release)]
    # A `v2` that stopped before 2.0 was released was an attempt at it.
    attempts = {
        line.branch
        for line in unproven
        if (own := [tag.ref.date for tag in tags if starts_with(tag.line, line.number)])
        and line.date < min(own)
    }
    # OpenStack's `stable/2025.1` holds 9.7. A jump to new numbers would end the old ones.
    far_ahead = [line for line in unproven if line.number[:1] > (newest.line[0] + 1,)]
    held = {line.branch: _newest_reached(repository, line, tags) for line in far_ahead}
    if not any(tag and tag.line < newest.line for tag in held.values()):
        held = {}
    return [
        (rank, replace(line, release=held.get(line.branch, line.release)))
        for rank, line in ranked
        if rank < 0 or line.branch not in attempts
    ]


def has_moved_on(repository: Repository, line: Line, tags: ReleaseTags) -> bool:
    """Whether a higher line has been released from the branch since, as from one named `stable`."""
    if line.workspace or (own := line.release) is None:
        return False
    later = [tag for tag in tags if tag.line > own.line and tag.ref.date > own.ref.date]
    return bool(later) and _newest_reached(repository, line, later) is not None


def follows_tags(
    repository: Repository, line: Line, default: Line | None, tags: ReleaseTags
) -> bool:
    """Whether it only mirrors the newest release, as a branch that documentation is built from."""
    newest, named = tags.newest(), number_in(line.branch)
    if not (default and newest and line.package is None and newest.line == line.number):
        return False
    is_default_line = default.number == line.number
    is_named_for_it = starts_with(line.number, named) and not (is_default_line and len(named) < 2)
    if is_named_for_it or is_named_for_julia(line.branch):
        return False
    trees = {read_commit(repository, each).tree for each in (line.commit, newest.ref.commit)}
    is_copy = is_default_line and len(trees) == 1
    return is_copy or repository.is_ancestor(line.commit, default.commit)


def without_branch(
    release_tags: Mapping[str | None, ReleaseTags], lines: Sequence[Line]
) -> list[ReleaseTag]:
    newest = (tag for tags in release_tags.values() for tag in tags.newest_by_line.values())
    return [tag for tag in newest if not any(line.holds(tag) for line in lines)]


def _newest_reached(
    repository: Repository, line: Line, tags: Iterable[ReleaseTag]
) -> ReleaseTag | None:
    reached = History(repository, line.commit).tags
    return ReleaseTags(tag for tag in tags if tag.ref.name in reached).newest()


def _root_uuid(repository: Repository, commit: str) -> str | None:
    """Searched and not parsed, as there may be a thousand tags."""
    files = filter(None, (repository.read_file(commit, name) for name in PROJECT_FILE_NAMES))
    found = re.search(rb"(?im)^\s*uuid\s*=\s*.([-0-9a-f]{36})", next(files, b""))
    return found[1].decode().lower() if found else None
