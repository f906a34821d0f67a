"""Siblings that contradict each other. No registry is needed to see it."""

from collections.abc import Iterator

from backline.compat.findings import Finding, Kind, State
from backline.julia.project import Project
from backline.julia.version import Version
from backline.julia.workspace import Workspace
from backline.phrases import listed


def find_inconsistency(workspace: Workspace) -> Finding | None:
    clashes = (
        *_excluded_siblings(workspace),
        *_disjoint_bounds(workspace),
        *_julia_claims(workspace),
    )
    if not clashes:
        return None
    summary = "The packages on this branch contradict each other."
    return Finding(Kind.INCONSISTENT, State.BLOCKED, summary, notes=clashes)


def consistent_part(workspace: Workspace) -> Workspace | None:
    """The primary package with those siblings that agree with it, so the rest can be judged."""
    kept: list[Project] = []
    for package in workspace.packages:
        candidate = dict.fromkeys((*kept, *workspace.needed_by(package)))
        if find_inconsistency(Workspace(tuple(candidate))) is None:
            kept = list(candidate)
        elif package is workspace.primary:
            return None
    left_out = tuple(package for package in workspace.packages if package not in kept)
    return Workspace(tuple(kept), left_out + workspace.environments)


def _excluded_siblings(workspace: Workspace) -> Iterator[str]:
    for uuid, sibling in workspace.siblings.items():
        version = sibling.version or Version(0)
        excluding = [b for b in workspace.bounds.get(uuid, ()) if not b.allowed.admits(version)]
        for text in dict.fromkeys(bound.text for bound in excluding):
            files = list(dict.fromkeys(bound.file for bound in excluding if bound.text == text))
            yield (
                f"{sibling.name} is at {version}, but {listed(files)} "
                f'{"have" if files[1:] else "has"} {excluding[0].name} = "{text}".'
            )


def _disjoint_bounds(workspace: Workspace) -> Iterator[str]:
    installed = {
        uuid for p in workspace.packages for name, uuid in p.deps.items() if name not in p.weakdeps
    }
    for uuid, name in workspace.dependencies.items():
        bounds = workspace.bounds.get(uuid, [])
        if uuid in installed and len(bounds) > 1 and workspace.admitted(uuid).is_empty:
            distinct = {bound.allowed: bound for bound in reversed(bounds)}.values()
            bounds_text = " and ".join(f'"{b.text}" in {b.file}' for b in sorted(distinct))
            yield f"No version of {name} meets {bounds_text}."


def _julia_claims(workspace: Workspace) -> Iterator[str]:
    primary, *needed = workspace.needed_by(workspace.primary)
    for sibling in needed:
        if primary.julia.intersection(sibling.julia).is_empty:
            yield f"{primary.name} needs {sibling.name}, but they claim no Julia in common."
