"""Release notes, as values and as Markdown."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from backline.julia.workspace import Workspace
from backline.phrases import counted, listed
from backline.planning.lines.history import is_within
from backline.planning.release.quoting import for_comment

MAX_NOTES_BYTES = 20_000
"""Well within a comment's and a dispatch's limits, even as escaped JSON."""


@dataclass(frozen=True)
class Change:
    commit: str
    title: str
    author: str
    """Empty if it is not known who wrote it."""
    pull: int | None = None
    """The original pull request."""
    via: int | None = None
    """The pull request that brought it onto the line, if that is another."""
    origins: tuple[str, ...] = ()
    """The commits that it was picked from."""
    paths: tuple[str, ...] = ()
    is_compat: bool = False
    """It changes bounds and no code."""


@dataclass(frozen=True)
class CompatChange:
    name: str
    old: str | None
    new: str | None
    files: tuple[str, ...]


@dataclass(frozen=True)
class Credit:
    """What the caller knows of a change, beyond what git says."""

    pull: int | None = None
    author: str | None = None


@dataclass(frozen=True)
class Notes:
    since: str | None = None
    """The release that these follow. None if the branch's history has none."""
    changes: tuple[Change, ...] = ()
    """Oldest first."""
    compat: tuple[CompatChange, ...] = ()
    by_folder: Mapping[str, "Notes"] = field(default_factory=dict)
    """The share of each package that has been released before."""

    def about(self, folder: str) -> "Notes":
        """What concerns the package in `folder`."""
        if folder in self.by_folder:
            return self.by_folder[folder]
        if folder == ".":
            return self
        compat = (
            replace(each, files=tuple(file for file in each.files if is_within(file, folder)))
            for each in self.compat
        )
        return Notes(
            self.since,
            tuple(c for c in self.changes if any(is_within(path, folder) for path in c.paths)),
            tuple(each for each in compat if each.files),
        )

    def credited(self, credits: Mapping[str, Credit]) -> "Notes":
        """`credits` is by commit: the one on the line, or one that it was picked from."""

        def improved(change: Change) -> Change:
            known = [credits[sha] for sha in (change.commit, *change.origins) if sha in credits]
            if len(set(known)) != 1:
                # Several credits mean a squashed batch, which keeps its own.
                return change
            credit = known[0]
            pull = credit.pull or change.pull
            via = change.via or (change.pull if change.pull != pull else None)
            return replace(change, pull=pull, via=via, author=credit.author or change.author)

        by_folder = {folder: each.credited(credits) for folder, each in self.by_folder.items()}
        return replace(self, changes=tuple(map(improved, self.changes)), by_folder=by_folder)

    def sections(self, quote: Callable[[str], str]) -> dict[str, list[str]]:
        """Entries by heading, without bullets. `quote` makes others' text safe."""
        changes = [_entry(change, quote) for change in self.changes if not change.is_compat]
        compat = [_entry(change, quote) for change in self.changes if change.is_compat]
        compat += [quote(_compat_entry(change)) for change in self.compat]
        found = {"Changes": changes, "Compatibility": compat}
        return {heading: entries for heading, entries in found.items() if entries}

    def markdown(self) -> str:
        """For a comment, a pull request or a GitHub release. Empty if there is nothing to say."""
        blocks = []
        for heading, entries in self.sections(for_comment).items():
            lines, room = [], MAX_NOTES_BYTES // 2 - 100
            for index, entry in enumerate(entries):
                room -= len(entry.encode()) + 3
                if room < 0:
                    lines.append(f"- And {counted(len(entries) - index, 'other')}.")
                    break
                lines.append(f"- {entry}")
            blocks.append(f"## {heading}\n\n" + "\n".join(lines))
        return "\n\n".join(blocks)


def compat_changes(before: Workspace | None, after: Workspace) -> tuple[CompatChange, ...]:
    """How the packages' bounds on others have changed. Those between siblings are routine."""
    found = []
    for uuid, package in after.siblings.items():
        if old := before.siblings.get(uuid) if before else None:
            for name in sorted(old.compat.keys() | package.compat.keys()):
                texts = old.compat.get(name), package.compat.get(name)
                if texts[0] != texts[1] and package.uuid_of(name) not in after.siblings:
                    found.append(CompatChange(name, *texts, (package.file,)))
    return joined(found)


def joined(changes: Iterable[CompatChange]) -> tuple[CompatChange, ...]:
    """Those that differ only in their files become one."""
    files: dict[CompatChange, list[str]] = {}
    for change in changes:
        files.setdefault(replace(change, files=()), []).extend(change.files)
    return tuple(replace(each, files=tuple(dict.fromkeys(files[each]))) for each in files)


def _entry(change: Change, quote: Callable[[str], str]) -> str:
    source = f"#{change.pull}" if change.pull else change.commit[:9]
    credit = f", by {quote(change.author)}" if change.author else ""
    return f"{quote(change.title)} ({source}{credit})"


def _compat_entry(change: CompatChange) -> str:
    is_root_only = all("/" not in file for file in change.files)
    where = "" if is_root_only else f" in {listed(change.files)}"
    if change.new is None:
        return f"{change.name} is no longer bounded{where}"
    was = f" (was `{change.old}`)" if change.old else ""
    return f"{change.name} is now `{change.new}`{was}{where}"
