"""Siblings that contradict each other. No registry is needed to see it."""

from collections.abc import Iterator

from backline.julia.version import Version
from backline.julia.workspace import Workspace
from backline.phrases import listed
from backline.planning.compat.findings import Finding, Kind, State

# The file that is at fault, and a sentence.
_Clash = tuple[str, str]


def find_inconsistency(workspace: Workspace) -> Finding | None:
    """One finding for the branch, about the packages that the contradiction makes uninstallable."""
    clashes = _clashes(workspace)
    if not clashes:
        return None
    broken = [
        str(p.name) for p in workspace.packages if not is_consistent(workspace.part_for(p.uuid))
    ]
    if broken:
        named = listed(broken if len(broken) <= 3 else [broken[0], f"{len(broken) - 1} others"])
        summary = f"The packages on this branch contradict each other, which breaks {named}."
    else:
        summary = "Some packages on this branch cannot be installed together."
    at_fault = next(package.name for package in workspace.packages if package.file == clashes[0][0])
    return Finding(
        Kind.INCONSISTENT,
        State.BLOCKED,
        summary,
        package=broken[0] if broken else at_fault,
        also=tuple(broken[1:]),
        notes=tuple(sentence for _, sentence in clashes),
    )


def is_consistent(workspace: Workspace) -> bool:
    return not _clashes(workspace)


def _clashes(workspace: Workspace) -> list[_Clash]:
    return [*_excluded_siblings(workspace), *_disjoint_bounds(workspace), *_julia_claims(workspace)]


def _excluded_siblings(workspace: Workspace) -> Iterator[_Clash]:
    for uuid, sibling in workspace.siblings.items():
        version = sibling.version or Version(0)
        excluding = [b for b in workspace.bounds.get(uuid, ()) if not b.allowed.admits(version)]
        for text in dict.fromkeys(bound.text for bound in excluding):
            files = list(dict.fromkeys(bound.file for bound in excluding if bound.text == text))
            yield (
                files[0],
                f"{sibling.name} is at {version}, but {listed(files)} "
                f'{"have" if files[1:] else "has"} {excluding[0].name} = "{text}".',
            )


def _disjoint_bounds(workspace: Workspace) -> Iterator[_Clash]:
    for uuid, name in workspace.dependencies.items():
        bounds = workspace.bounds.get(uuid, [])
        if uuid in workspace.installed and len(bounds) > 1 and workspace.admitted(uuid).is_empty:
            distinct = {bound.allowed: bound for bound in reversed(bounds)}.values()
            entries = listed([f'"{b.text}" in {b.file}' for b in sorted(distinct)])
            yield bounds[-1].file, f"No version of {name} meets {entries}."


def _julia_claims(workspace: Workspace) -> Iterator[_Clash]:
    for package in workspace.packages:
        for sibling in workspace.needed_by(package)[1:]:
            if package.julia.intersection(sibling.julia).is_empty:
                names = f"{package.name} needs {sibling.name}"
                yield package.file, f"{names}, but they claim no Julia in common."
