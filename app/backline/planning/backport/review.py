"""What the reviewer of a backport should see: warnings, small diffs, and side effects."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from backline.git.commits import changed_paths, read_commit
from backline.git.diffs import Hunk
from backline.git.sandbox import Sandbox
from backline.julia.manifest import Read, is_manifest_file, needs_refresh, stale_manifests
from backline.julia.project import is_project_file
from backline.planning.backport.conflicts import shown
from backline.planning.backport.line import Step
from backline.planning.backport.missing_names import warn_of_missing_names
from backline.planning.backport.results import Backport, Outcome, Place, Rule, VersionChange
from backline.planning.backport.rules.version_line import may_hold_version, own_version
from backline.planning.backport.trial import Patches

MAX_DIFFS, MAX_DIFF_LINES = 10, 12
_CONTEXT = 2


class Reviewer:
    def __init__(self, sandbox: Sandbox, patches: Patches) -> None:
        self._sandbox, self._patches = sandbox, patches

    def with_warnings(self, step: Step) -> Step:
        """Add a warning for each file that uses a name which the line lacks."""
        if step.pick.outcome not in (Outcome.CLEAN, Outcome.RECONCILED):
            return step
        trees = step.change.trees(self._sandbox, step.before)
        found = warn_of_missing_names(self._sandbox, trees, step.tree, self._hunks(step))
        return step.with_pick(replace(step.pick, warnings=(*step.pick.warnings, *found)))

    def with_diffs(self, step: Step) -> Step:
        """Give the first places a diff of what the pick did there."""
        if not step.pick.places:
            return step
        hunks, places = self._hunks(step), list(step.pick.places)
        diffs: set[tuple[str, str]] = set()
        for index, place in enumerate(places):
            diff = diff_at(place, hunks) if len(diffs) < MAX_DIFFS else ""
            if diff and (place.path, diff) not in diffs:
                diffs.add((place.path, diff))
                places[index] = replace(place, diff=diff)
        return step.with_pick(replace(step.pick, places=tuple(places)))

    def _hunks(self, step: Step) -> Sequence[Hunk]:
        return self._patches.between(step.before, step.tree).hunks


def diff_at(place: Place, hunks: Sequence[Hunk]) -> str:
    """The changed lines at a place. Empty if the pick changed nothing there."""
    # A hunk that starts at 0 is a deleted file, a mode or a rename.
    for hunk in (each for each in hunks if each.path == place.path and each.start):
        number, rows = hunk.start, []
        for text in hunk.lines:
            rows.append((number, text))
            number += not text.startswith(b"-")
        wanted = place.line or hunk.start
        changed = [i for i, (at, text) in enumerate(rows) if text[:1] != b" " and at >= wanted]
        if changed and (place.line is None or rows[changed[0]][0] <= wanted + _CONTEXT):
            window = hunk.lines[max(changed[0] - _CONTEXT, 0) : changed[-1] + _CONTEXT + 1]
            return shown(window, MAX_DIFF_LINES)
    return ""


def with_side_effects(sandbox: Sandbox, backport: Backport, result: str) -> Backport:
    """Add the Manifests that the commit `result` leaves stale, and the versions that it changes."""
    old, new = (read_commit(sandbox, commit).tree for commit in (backport.onto, result))
    before, after = partial(sandbox.read_file, old), partial(sandbox.read_file, new)
    stale = {
        place.path: needs_refresh(place.path, content, "it conflicted, and only Pkg can rebuild it")
        for place in backport.places
        if place.rule is Rule.MANIFEST and (content := after(place.path))
    }
    changed = list(changed_paths(sandbox, old, new))
    if any(map(is_project_file, changed)):
        listed = (entry.path for entry in sandbox.list_files(new, (".toml",)))
        found = stale_manifests(list(filter(is_manifest_file, listed)), changed, before, after)
        stale |= {manifest.path: manifest for manifest in found}
    return replace(
        backport,
        stale_manifests=tuple(stale.values()),
        version_changes=tuple(_version_changes(changed, before, after)),
    )


def _version_changes(paths: Sequence[str], before: Read, after: Read) -> Iterator[VersionChange]:
    for path in filter(may_hold_version, paths):
        old, new = (own_version(path, read(path)) for read in (before, after))
        if old and new and old != new:
            yield VersionChange(path, old, new)
