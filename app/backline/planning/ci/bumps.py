"""Which new versions a change lets in, and so has to be tested with."""

from backline.julia.bounds import INFINITY, parse_compat
from backline.julia.stdlibs import stdlib_names
from backline.julia.version import Version
from backline.julia.workspace import Workspace
from backline.planning.ci.situation import Bump


def raised_bounds(before: Workspace, after: Workspace) -> list[Bump]:
    """For each ceiling that rose, the first version of the newest series that is now admitted."""
    found = []
    for uuid, name in after.dependencies.items():
        old, new = before.admitted(uuid), after.admitted(uuid)
        if uuid in stdlib_names() or old.is_empty or new.is_empty:
            continue
        if old.ceiling < new.ceiling < INFINITY:
            items = (item for bound in after.bounds[uuid] for item in bound.text.split(","))
            starts = [parse_compat(item).floor for item in items]
            newest = max(old.ceiling, *(start for start in starts if start < new.ceiling))
            found.append(Bump(name, Version(*newest)))
    return sorted(found)
