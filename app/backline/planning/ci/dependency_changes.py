"""How the installed versions of two runs differ."""

from dataclasses import dataclass

from backline.ci_logs.summary import LogSummary
from backline.julia.stdlibs import stdlib_names


@dataclass(frozen=True)
class VersionChange:
    name: str
    old: str | None
    """None if it was not installed before."""
    new: str | None

    def __str__(self) -> str:
        if self.old and self.new:
            return f"{self.name} {self.old} → {self.new}"
        return f"{self.name} {self.old or self.new} {'added' if self.new else 'removed'}"


def version_changes(old: LogSummary | None, new: LogSummary | None) -> tuple[VersionChange, ...]:
    """Julia first, then upgrades, then additions and removals. Both logs must list versions."""
    if old is None or new is None:
        return ()
    before, after = dict(old.installed), dict(new.installed)
    names = before.keys() | after.keys() if before and after else set()
    julia = []
    if old.julia and new.julia and old.julia != new.julia:
        julia = [VersionChange("Julia", old.julia, new.julia)]
        # They come with Julia, and would crowd out the rest.
        names -= set(stdlib_names().values())
    found = [VersionChange(name, before.get(name), after.get(name)) for name in names]
    found.sort(key=lambda one: (not (one.old and one.new), one.name.endswith("_jll"), one.name))
    return (*julia, *(one for one in found if one.old != one.new))


def lists_the_same_versions(old: LogSummary | None, new: LogSummary | None) -> bool:
    return bool(old and new and old.installed and new.installed) and not version_changes(old, new)
