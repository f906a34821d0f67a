"""Which `[compat]` entries may be edited, and the edits that admit the versions wanted."""

import dataclasses
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from backline.julia.bounds import INFINITY, VersionSet, parse_compat
from backline.julia.project import Bound, Project
from backline.julia.resolver.problem import Problem
from backline.julia.stdlibs import stdlib_names
from backline.julia.version import Version
from backline.julia.workspace import Workspace
from backline.planning.compat import entries
from backline.planning.compat.findings import Edit, Want


def protection(bound: Bound, version: Version | None = None) -> str | None:
    """Why this entry is widened only when someone asks, as a phrase."""
    if bound.uuid in stdlib_names():
        return f"{bound.name} is a standard library"
    if bound.name.endswith("_jll"):
        return f"{bound.name} is a binary package (a JLL)"
    if entries.is_capped(bound.text):
        return f'{bound.name} = "{bound.text}" in {bound.file} is a deliberate cap'
    if version and version.triple < bound.allowed.ceiling:
        return f'{bound.name} = "{bound.text}" in {bound.file} leaves that series out'
    return None


@lru_cache(maxsize=4096)
def routine_leeway(bound: Bound) -> VersionSet | None:
    """Newer series, for an entry that nobody capped on purpose."""
    if protection(bound) or bound.allowed.is_empty:
        return None
    return VersionSet.of([*bound.allowed.intervals, (bound.allowed.ceiling, INFINITY)])


@lru_cache(maxsize=4096)
def full_leeway(bound: Bound) -> VersionSet | None:
    """Anything that lowers no floor, of the entry or of a series within it."""
    if not (intervals := bound.allowed.intervals):
        return None
    gaps = [
        (end, VersionSet.prefixed(Version(*start).series).floor)
        for (_, end), (start, _) in pairwise(intervals)
    ]
    return VersionSet.of([*intervals, *gaps, (bound.allowed.ceiling, INFINITY)])


def lagging(workspace: Workspace, wants: Sequence[Want]) -> list[tuple[Bound, Want]]:
    """The entries, in test and docs projects too, that are below a version wanted."""
    return _lagging(workspace.projects, wants)


def _lagging(projects: Iterable[Project], wants: Sequence[Want]) -> list[tuple[Bound, Want]]:
    wanted = {want.uuid for want in wants}
    return [
        (bound, want)
        for project in projects
        for bound in project.bounds()
        if bound.uuid in wanted
        for want in wants
        if want.uuid == bound.uuid
        and not bound.allowed.admits(want.version)
        and bound.allowed.floor < want.version.triple
    ]


def plan_edits(
    workspace: Workspace, wants: Sequence[Want], *, move: bool = False, floors: Sequence[Want] = ()
) -> tuple[Edit, ...]:
    """Widen, or move, every lagging entry; then raise the packages' floors to `floors`.

    Projects outside this part of the branch follow, so that they can still be installed beside
    it. Nothing was proved for them, so their bounds are only widened, and their caps are kept.
    """
    texts: dict[Bound, str] = {}
    ordered = sorted(wants, key=lambda want: want.version)
    own = lagging(workspace, ordered)
    following = _lagging(workspace.others, ordered)
    for bound, want in (*own, *(p for p in following if not protection(p[0], p[1].version))):
        text = texts.get(bound, bound.text)
        if not parse_compat(text).admits(want.version):
            edit = entries.move if move and (bound, want) in own else entries.widen
            texts[bound] = edit(text, want.version)
    for floor in floors:
        for bound in workspace.bounds.get(floor.uuid, ()):
            text = texts.get(bound, bound.text)
            if parse_compat(text).admits(floor.version):
                texts[bound] = entries.raise_floor(text, floor.version)
    edits = (Edit(bound.file, bound.name, bound.text, text) for bound, text in texts.items())
    return tuple(sorted((e for e in edits if e.new != e.old), key=lambda e: (e.file, e.name)))


def still_excluding(
    workspace: Workspace, wants: Sequence[Want], edits: Sequence[Edit]
) -> list[Bound]:
    """Of the entries that `edits` would change, those that exclude a wanted version here.

    The packages' entries count. Those for tests count only for a name that no package has.
    """
    entries = {(edit.file, edit.name) for edit in edits}
    return [
        bound
        for want in wants
        for bound in workspace.bounds.get(want.uuid)
        or [each for project in workspace.projects for each in project.bounds()]
        if bound.uuid == want.uuid
        and (bound.file, bound.name) in entries
        and not bound.allowed.admits(want.version)
    ]


def with_edits(problem: Problem, edits: Iterable[Edit]) -> Problem:
    new = {(edit.file, edit.name): edit.new for edit in edits}
    bounds = (
        bound._replace(text=text, allowed=parse_compat(text))
        if (text := new.get((bound.file, bound.name)))
        else bound
        for bound in problem.bounds
    )
    return dataclasses.replace(problem, bounds=tuple(bounds))
