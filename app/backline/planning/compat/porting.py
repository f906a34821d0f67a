"""Putting a port, or as much of it as applies, on a line, as the start of a bump."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from backline.errors import InputError
from backline.git.repository import Identity, Repository
from backline.julia.resolver.problem import Pin
from backline.julia.workspace import Workspace
from backline.planning.backport.picker import Picker
from backline.planning.backport.results import PickWarning, Place
from backline.planning.compat.consistency import find_inconsistency
from backline.planning.compat.edits import plan_edits
from backline.planning.compat.findings import Want
from backline.planning.compat.planner import Planner
from backline.planning.compat.port import Port
from backline.planning.compat.prover import Prover
from backline.planning.compat.review import narrowed_julia
from backline.planning.compat.versioning import rewrite, set_versions
from backline.planning.lines.survey import Line


@dataclass(frozen=True)
class Ported:
    commit: str
    workspace: Workspace
    places: tuple[Place, ...]
    """Where a pick was reconciled, and wants a look."""
    warnings: tuple[PickWarning, ...]
    count: int
    """How many of the port's commits it has, from the first."""


@dataclass(frozen=True)
class Remainder:
    """The commits of a port that a person must pick, and where git will first stop."""

    commits: tuple[str, ...]
    stops_at: str | None
    conflicts: tuple[str, ...]


def apply_what_fits(
    planner: Planner,
    line: Line,
    port: Port,
    committer: Identity,
    objection: Callable[[Ported], str | None],
) -> tuple[Ported | None, list[str]]:
    """The whole port if it applies; else its first commits, as many as draw no objection."""
    notes: list[str] = []
    for count in [len(port.commits)] if port.applies else range(port.applying or 0, 0, -1):
        part = replace(port, commits=port.commits[:count])
        ported = apply_port(planner, line, part, committer) if part.changes_code else None
        if ported and not (reason := objection(ported)):
            return ported, notes
        if ported:
            what = "The port" if port.applies else part.commits[-1].commit[:9]
            notes = [f"{what} applies, but is left out. {reason}"]
    return None, notes


def remainder_of(repository: Repository, port: Port, done: int, tree: str) -> Remainder:
    """Tried on `tree`, the draft's own, whose edited bounds may conflict too."""
    commits = tuple(each.commit for each in port.commits[done:] if each.changes_code)
    with Picker(repository) as picker:
        stop = picker.first_conflict(picker.commits(*commits), tree)
    return Remainder(commits, *(stop or (None, ())))


def apply_port(planner: Planner, line: Line, port: Port, committer: Identity) -> Ported | None:
    """The line with the port on it and its own versions still; None if that cannot be read."""
    repository, reader = planner.survey.repository, planner.survey.reader
    picked = planner.ports(line).pick(port, committer)
    head = picked.reached
    try:
        workspace = reader.at(head)
    except InputError:
        return None
    if workspace is None or line.workspace is None or workspace.newly_broken(line.workspace):
        return None
    own = {
        package: original.version
        for uuid, package in workspace.siblings.items()
        if (original := line.workspace.siblings.get(uuid)) and original.version
    }
    restoring = set_versions(workspace, own)
    if restoring.changes:
        tree = repository.write_tree(
            head, rewrite(workspace, {}, restoring.pins, restoring.changes)
        )
        head = repository.write_commit(tree, [head], "Keep the line's own version\n", committer)
        workspace = reader.at(head) or workspace
    return Ported(head, workspace, picked.places, picked.warnings, len(port.commits))


def objection_to(
    planner: Planner, line: Line, ported: Ported, wants: Sequence[Want], pins: Sequence[Pin]
) -> str | None:
    """Why a port that applies still cannot go into a patch release as it is."""
    assert line.workspace is not None
    after = ported.workspace
    if narrowing := next(narrowed_julia(line.workspace, after), None):
        return narrowing
    if (clash := find_inconsistency(after)) and not find_inconsistency(line.workspace):
        return clash.notes[0]
    prover = Prover(planner.resolver, after)
    # The default branch may have skipped the series that was wanted.
    overshot = [w for w in wants if after.admitted(w.uuid).floor > w.version.triple]
    if not prover.resolving(prover.problems, *pins, edits=plan_edits(after, wants)):
        return "With it, the line cannot install what was asked for."
    if overshot and not pins:
        return f"It takes {overshot[0].name} further than this line needs."
    return None
