"""Which packages a release holds and why, the sibling bounds that follow, and the waves."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from backline.julia.bounds import split_items
from backline.julia.project import Bound, Project
from backline.julia.version import Version, dotted
from backline.julia.workspace import Workspace
from backline.planning.compat import entries
from backline.planning.compat.findings import Edit
from backline.planning.compat.versioning import lockstep_groups
from backline.planning.lines.history import History, is_within
from backline.planning.lines.release_state import PackageStatus


@dataclass(frozen=True)
class Selection:
    reasons: Mapping[Project, str]
    """For each package to release, a phrase that follows its name."""
    pins: tuple[Edit, ...]
    remarks: tuple[str, ...]


class Selector:
    def __init__(
        self,
        workspace: Workspace,
        statuses: Mapping[Project, PackageStatus],
        history: History,
        leave_out: Collection[str],
    ) -> None:
        self._workspace = workspace
        self._statuses = statuses
        self._history = history
        self._eligible = [p for p in statuses if p.name not in leave_out]
        self._registered = [p for p in self._eligible if statuses[p].registered]

    def select(self) -> Selection:
        reasons = dict(self._changed())
        while added := {p: why for p, why in self._followers(reasons) if p not in reasons}:
            reasons |= added
        remarks = (self._remark(each) for p, each in self._statuses.items() if p not in reasons)
        pins = self._pins(reasons) if reasons else ()
        return Selection(reasons, pins, tuple(filter(None, remarks)))

    def _changed(self) -> Iterator[tuple[Project, str]]:
        for package in self._eligible:
            status = self._statuses[package]
            if not status.registered:
                if package is self._workspace.primary:
                    yield package, "has never been registered"
            elif self._has_changed(status) and not self._was_left_behind(status):
                if status.taken is None or status.version.triple > status.taken.triple:
                    yield package, f"says {status.version}, which is not registered"
                else:
                    yield package, f"has changed since {min(status.version, status.taken)}"

    def _has_changed(self, status: PackageStatus) -> bool:
        """Whether its tree has changed, leaving aside packages that are nested in its folder."""
        if status.registered_as:
            return False
        own, package = status.registered.get(status.version), status.project
        nested = [
            other.folder
            for other, each in self._statuses.items()
            if each.registered and other is not package and is_within(other.file, package.folder)
        ]
        return own is None or self._history.differs_outside(package.folder, own.tree, nested)

    def _was_left_behind(self, status: PackageStatus) -> bool:
        """A sibling whose numbers went on elsewhere, with no change since this branch's release."""
        primary, folder = self._statuses.get(self._workspace.primary), status.project.folder
        newest = status.newest or max(status.registered)
        if primary is None or status is primary or newest <= status.version:
            return False
        if self._history.commit_with(folder, status.registered[newest].tree):
            return False
        last = primary.last_release(self._history)
        return last is None or self._history.tree(folder, last.commit) == status.tree

    def _followers(self, chosen: Collection[Project]) -> Iterator[tuple[Project, str]]:
        """Of several reasons for one package, the last is shown."""
        if chosen:
            yield from ((p, "is asked for") for p in self._eligible if self._statuses[p].requested)
        for package in chosen:
            for other in self._registered:
                if is_within(package.file, other.folder):
                    yield other, f"holds {package.name} in its tree"
            for other in self._workspace.needed_by(package):
                if other in self._eligible and other not in self._registered:
                    yield other, f"has never been registered, and {package.name} needs it"
        for edit in self._pins(chosen):
            for other in self._registered:
                if is_within(edit.file, other.folder):
                    yield other, f"must follow {edit.name}"
        yield from self._in_lockstep(chosen)

    def _in_lockstep(self, chosen: Collection[Project]) -> Iterator[tuple[Project, str]]:
        if not self._registered:
            return
        family = Workspace(tuple(self._registered))
        groups = lockstep_groups(family, lambda package: self._statuses[package].releases)
        for package in chosen:
            target = self._statuses[package].next_version
            for other in groups.get(package, ()):
                # One that is there already was registered by a release that stopped half way.
                if self._statuses[other].next_version <= target:
                    yield other, "is released in lockstep"

    def _pins(self, chosen: Collection[Project]) -> tuple[Edit, ...]:
        edits = []
        for project in self._workspace.projects:
            for bound in project.bounds():
                sibling = self._workspace.siblings.get(bound.uuid)
                if sibling and (status := self._statuses.get(sibling)):
                    new = status.next_version if sibling in chosen else status.version
                    if text := _following(bound, status.version, new):
                        edits.append(Edit(bound.file, bound.name, bound.text, text))
        return tuple(edits)

    def _remark(self, status: PackageStatus) -> str | None:
        name, same = status.name, status.registered_as
        if status.project not in self._eligible:
            return f"{name} is left out, as asked."
        if not status.registered:
            return f"{name} is left out: it has never been registered, and nothing here needs it."
        if same and status.registered[same].yanked:
            return f"{name} is exactly {same}, which is yanked. Commit a fix first."
        if self._has_changed(status):
            return (
                f"{name} is left out: it says {status.version}, "
                f"but {status.newest or max(status.registered)} was released elsewhere."
            )
        return None


def _following(bound: Bound, old: Version, new: Version) -> str | None:
    """The entry that admits a sibling's `new` version, if this one meant to track the sibling."""
    if bound.allowed.admits(new):
        return None
    items = split_items(bound.text)
    for item in items:
        floor = Version(*item.allowed.floor)
        is_stale_pin = item.operator == "=" and floor.line == new.line and len(items) == 1
        if is_stale_pin and floor < new:
            return entries.repin(bound.text, floor, new)
        if item.allowed.admits(old) and new < floor:
            # The branch had jumped ahead, and the bound with it.
            start = item.text.lstrip("^~=>≥ v").split()[0]
            lowered = item.text.replace(start, dotted(new.triple), 1)
            return ", ".join(lowered if each is item else each.text for each in items)
    return entries.repin(bound.text, old, new) if bound.allowed.admits(old) else None


def order_waves(workspace: Workspace, packages: Sequence[Project]) -> list[list[Project]]:
    """Each package as early as its strong dependencies allow. A cycle shares one wave."""
    needs = {package: set(workspace.needed_by(package)) for package in packages}
    waiting, waves = list(packages), []
    while waiting:
        wave = [p for p in waiting if all(p in needs[o] for o in waiting if o in needs[p])]
        waves.append(sorted(wave, key=lambda package: str(package.name)))
        waiting = [package for package in waiting if package not in wave]
    return waves
