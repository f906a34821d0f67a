"""What a change to a line's project files really does. For people's bumps, and for backports."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from backline.julia.bounds import NONE, Item, VersionSet, parse_compat, split_items
from backline.julia.project import Project
from backline.julia.resolver.explain import explain
from backline.julia.resolver.problem import Pin
from backline.julia.resolver.resolver import Resolver, Solution
from backline.julia.stdlibs import Julia
from backline.julia.version import dotted
from backline.julia.workspace import Workspace
from backline.phrases import listed
from backline.planning.compat import wording
from backline.planning.compat.consistency import find_inconsistency
from backline.planning.compat.prover import Prover


@dataclass(frozen=True)
class Shift:
    name: str
    before: str | None
    after: str
    is_downgrade: bool = False


@dataclass(frozen=True)
class OnJulia:
    julia: str
    resolved_before: bool
    resolves: bool
    installs: tuple[Shift, ...] = ()
    """The packages whose bounds changed, and any other that is now installed at another version."""
    explanation: tuple[str, ...] = ()


@dataclass(frozen=True)
class OfPackage:
    name: str
    julias: tuple[OnJulia, ...]


@dataclass(frozen=True)
class Unreachable:
    """A newly admitted series that is never installed, or never tested."""

    package: str
    name: str
    series: str
    holders: tuple[str, ...]
    explanation: tuple[str, ...]


@dataclass(frozen=True)
class Review:
    packages: tuple[OfPackage, ...]
    """The root package, and each side package whose own bounds changed."""
    unreachable: tuple[Unreachable, ...]
    downgrades: tuple[Shift, ...]
    """Side effects only: packages whose own bounds the change left alone."""
    faults: tuple[str, ...]
    """What the change breaks: it stops installing, contradicts itself, or narrows `julia`."""
    unproved: tuple[str, ...] = ()
    """Why a changed package cannot be said to install, although the change broke nothing."""

    @property
    def warnings(self) -> tuple[str, ...]:
        return (
            *(
                f"{each.name} {each.series} is admitted but cannot be reached"
                + (f" with {each.package}" if each.package != self.packages[0].name else "")
                + (f": it is held back by {listed(each.holders)}." if each.holders else ".")
                for each in self.unreachable
            ),
            *(f"{s.name} is downgraded from {s.before} to {s.after}." for s in self.downgrades),
            *self.unproved,
        )

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"warnings": self.warnings}


def changes_requirements(before: Workspace, after: Workspace) -> bool:
    """Whether there is anything to review."""

    def requirements(workspace: Workspace) -> list[object]:
        return [(p.uuid, p.version, p.deps, p.weakdeps, p.compat) for p in workspace.packages]

    return requirements(before) != requirements(after)


def changes_bounds(before: Workspace, after: Workspace) -> bool:
    """Beyond the pins between siblings, which every release moves."""

    def entries(workspace: Workspace) -> set[tuple[object, ...]]:
        own = {package.name for package in workspace.packages}
        return {
            (package.uuid, name, parse_compat(text))
            for package in workspace.packages
            for name, text in package.compat.items()
            if name not in own
        }

    return entries(before) != entries(after) or bool(_new_contradictions(before, after))


def review_change(resolver: Resolver, before: Workspace, after: Workspace) -> Review:
    earlier = {prover.name: prover for prover in Prover.for_each(resolver, before)}
    provers = Prover.for_each(resolver, after)
    edited = {
        uuid
        for uuid in after.dependencies
        if uuid not in before.dependencies or _entries(before, uuid) != _entries(after, uuid)
    }
    results = {
        new: tuple(_on_julia(earlier.get(new.name), new, julia, edited) for julia in new.problems)
        for new in provers
    }
    root = provers[0]
    changed = [new for new in provers[1:] if _bounds_changed(before, new.package)]
    shown = [root, *(new for new in changed if new.package not in root.workspace.packages)]
    names = {after.dependencies[uuid] for uuid in edited}
    downgrades = {
        shift.name: shift
        for prover in shown
        for each in results[prover]
        for shift in each.installs
        if shift.is_downgrade and shift.name not in names
    }
    unreachable: dict[object, Unreachable] = {}
    for prover in provers:
        for uuid in sorted(edited.intersection(prover.workspace.dependencies)):
            for each in _unreachable(before, after, prover, uuid):
                unreachable.setdefault((each.name, each.series, each.holders), each)
    lost = _lost({prover.name: julias for prover, julias in results.items()})
    concerned = [p for p in shown if any(_bounds_changed(before, q) for q in p.workspace.packages)]
    return Review(
        tuple(OfPackage(prover.name, results[prover]) for prover in shown),
        tuple(unreachable.values()),
        tuple(downgrades.values()),
        (*_new_contradictions(before, after), *lost, *narrowed_julia(before, after)),
        tuple(note for p in concerned for note in _unproved(earlier.get(p.name), p)),
    )


def _bounds_changed(before: Workspace, package: Project) -> bool:
    old = before.siblings.get(package.uuid or "")
    siblings = {each.name for each in before.packages}
    return old is None or any(
        old.compat.get(name) != package.compat.get(name)
        for name in {*old.compat, *package.compat} - siblings
    )


def _unproved(old: Prover | None, new: Prover) -> list[str]:
    notes = [each.note(new.resolver.catalog) for each in new.unregistered if not each.has_source]
    was_claimed = {julia.label for julia in old.problems} if old else set()
    failing = [julia.label for julia in new.problems if julia not in new.working]
    if newly_claimed := [label for label in failing if label not in was_claimed]:
        notes.append(wording.uninstallable(new.name, newly_claimed))
    elif not new.working and not (old and old.working):
        notes.append(f"{new.name} installs on no Julia that is known, with or without this change.")
    return notes


def narrowed_julia(before: Workspace, after: Workspace) -> Iterator[str]:
    """AutoMerge checks this only on a package's newest line."""
    for uuid, new in after.siblings.items():
        old = before.siblings.get(uuid)
        is_patch = old and old.version and new.version and old.version.line == new.version.line
        if old and is_patch and old.julia.intersection(new.julia) != old.julia:
            was, now = (project.compat.get("julia", ">= 0") for project in (old, new))
            yield (
                f'{new.file} narrows julia from "{was}" to "{now}" in a patch release, '
                "which would leave the Julias that it drops with no way to get a fix."
            )


def _entries(workspace: Workspace, uuid: str) -> set[VersionSet]:
    return {bound.allowed for bound in workspace.bounds.get(uuid, ())}


def _on_julia(old: Prover | None, new: Prover, julia: Julia, edited: set[str]) -> OnJulia:
    before = old.ask(julia).solution() if old and julia in old.problems else None
    after = new.ask(julia).solution()
    if after is None:
        return OnJulia(
            julia.label, before is not None, False, (), explain(new.ask(julia)).sentences
        )
    return OnJulia(
        julia.label, before is not None, True, tuple(_shifts(before or {}, after, edited))
    )


def _shifts(before: Solution, after: Solution, edited: set[str]) -> Iterator[Shift]:
    for uuid, (name, version) in sorted(after.items(), key=lambda item: item[1]):
        earlier = before[uuid].version if uuid in before else None
        if uuid in edited or earlier not in (None, version):
            is_lower = earlier is not None and version < earlier
            yield Shift(name, str(earlier) if earlier else None, str(version), is_lower)


def _unreachable(
    before: Workspace, after: Workspace, prover: Prover, uuid: str
) -> Iterator[Unreachable]:
    package = prover.resolver.catalog.package(uuid)
    julias = [julia for julia in prover.working if uuid not in julia.stdlibs]
    if package is None or not julias or uuid not in before.dependencies:
        return
    # What any one file admits, so that a bump which forgot a sibling is caught.
    admitted = NONE
    for bound in after.bounds.get(uuid, ()):
        was = [old.allowed for old in before.bounds.get(uuid, ()) if old.file == bound.file]
        admitted = admitted if was == [bound.allowed] else admitted.union(bound.allowed)
    admitted_before = before.part_for(prover.package.uuid).admitted(uuid)
    old_series = {v.series for v in package.versions if admitted_before.admits(v)}
    new_series = {v.series for v in package.versions if admitted.admits(v)} - old_series
    for series in sorted(new_series):
        pin = Pin(package.name, uuid, VersionSet.prefixed(series).intersection(admitted))
        if found := _held_back(prover, pin, julias):
            yield Unreachable(prover.name, package.name, dotted(series), *found)
    for item in _added_items(before, prover.workspace, uuid):
        if not item.allowed.mask(package.versions):
            explanation = f"No such version of {package.name} is registered."
            yield Unreachable(prover.name, package.name, item.text, (), (explanation,))


def _added_items(before: Workspace, after: Workspace, uuid: str) -> list[Item]:
    old, new = (
        {item for bound in workspace.bounds.get(uuid, ()) for item in split_items(bound.text)}
        for workspace in (before, after)
    )
    return sorted(new - old)


def _held_back(
    prover: Prover, pin: Pin, julias: Sequence[Julia]
) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """Who holds the pin back, and the explanation; None if it can be installed and tested."""
    if working := prover.resolving(julias, pin):
        remedy = prover.remedy_for_tests(working, pin, ())
        lead = [wording.UNTESTED]
    else:
        remedy, lead = prover.remedy(julias, pin), []
    if remedy is None:
        return None
    ours = [f"the bound on {edit.name} in {edit.file}" for edit in remedy.edits]
    return (*remedy.blockers, *ours), (*lead, *remedy.proof.sentences, *remedy.obstacles())


def _new_contradictions(before: Workspace, after: Workspace) -> list[str]:
    old, new = find_inconsistency(before), find_inconsistency(after)
    return [note for note in (new.notes if new else ()) if not old or note not in old.notes]


def _lost(results: Mapping[str, Sequence[OnJulia]]) -> list[str]:
    """One sentence for all the packages that stop installing for the same reason."""
    packages: dict[tuple[str, str], list[str]] = {}
    for name, julias in results.items():
        if lost := [each for each in julias if each.resolved_before and not each.resolves]:
            labels, why = listed([each.julia for each in lost]), " ".join(lost[-1].explanation)
            packages.setdefault((labels, why), []).append(name)
    return [
        f"{listed(names)} can no longer be installed on Julia {labels}. {why}"
        for (labels, why), names in packages.items()
    ]
