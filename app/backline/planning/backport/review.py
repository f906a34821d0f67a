"""What a finished backport does to a Julia repository that its reviewer should hear of."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from backline import tomlfile
from backline.errors import InputError
from backline.git.commits import changed_paths, read_commit
from backline.git.sandbox import Sandbox
from backline.julia.manifest import Read, is_manifest_file, needs_refresh, stale_manifests
from backline.julia.project import is_project_file
from backline.planning.backport.results import Backport, Rule, VersionChange


def with_consequences(sandbox: Sandbox, backport: Backport, result: str) -> Backport:
    old, new = (read_commit(sandbox, commit).tree for commit in (backport.onto, result))
    before, after = partial(sandbox.read_file, old), partial(sandbox.read_file, new)
    stale = {
        place.path: needs_refresh(place.path, content, "it conflicted, and only Pkg can rebuild it")
        for place in backport.places
        if place.rule is Rule.MANIFEST and (content := after(place.path))
    }
    changed = list(changed_paths(sandbox, old, new))
    if projects := [path for path in changed if is_project_file(path)]:
        listed = (entry.path for entry in sandbox.list_files(new, (".toml",)))
        found = stale_manifests(list(filter(is_manifest_file, listed)), changed, before, after)
        stale |= {manifest.path: manifest for manifest in found}
    return replace(
        backport,
        stale_manifests=tuple(stale.values()),
        version_changes=tuple(_version_changes(projects, before, after)),
    )


def _version_changes(paths: Sequence[str], before: Read, after: Read) -> Iterator[VersionChange]:
    for path in paths:
        with suppress(InputError):
            old, new = (
                tomlfile.parse_limited(read(path) or b"", path).get("version")
                for read in (before, after)
            )
            if old and new and old != new:
                yield VersionChange(path, str(old), str(new))
