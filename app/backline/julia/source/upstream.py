"""An upstream's source, version by version, and the first version that has a name."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from backline.julia.source.files import JuliaFiles
from backline.julia.source.names import Names
from backline.julia.version import Version

_NOT_LOADED = frozenset({"test", "docs", "examples", "benchmark", "benchmarks", "perf"})


class Wanted(NamedTuple):
    name: str
    by_export: bool
    inside: str | None = None
    """The name before it in a dotted path, which must be one of the upstream's own modules."""


class Upstream:
    def __init__(self, files: JuliaFiles, trees: Mapping[Version, str | None]) -> None:
        """`trees` has None for a version that exists but is not in the clone."""
        self._files = files
        self._trees = trees
        self._blobs: dict[Version, list[str]] = {}
        self.versions = sorted(trees)

    def is_readable(self, version: Version) -> bool:
        return self._trees[version] is not None

    def may_have(self, version: Version, wanted: Wanted) -> bool:
        """True if uncertain."""
        found = self._with(version, wanted.name)
        if not any(wanted.name in each.words for each in found):
            return False
        if not wanted.by_export or self.exports(version, wanted.name):
            return True
        words = ("export", "reexport", "exported")
        return any(each.exports_more for word in words for each in self._with(version, word))

    def exports(self, version: Version, name: str) -> bool:
        return any(name in each.exported for each in self._with(version, name))

    def first_with(self, versions: Sequence[Version], wanted: Wanted) -> Version | None:
        """The first of these readable versions to have what the lowest lacks, if that is sure.

        The lowest version and the last of each series settle nearly every name. Only one that is
        to be flagged is sought in each version: a name may come, be reverted and come again, and
        bisection would then answer too high.
        """
        if self.may_have(versions[0], wanted):
            return None
        for _, series in groupby(versions, lambda version: version.series):
            last = max(series)
            if self._offers(last, wanted, versions[0]):
                return next((each for each in versions if self.may_have(each, wanted)), None)
            if not wanted.by_export and self.may_have(last, wanted):
                return None
        return None

    def _offers(self, version: Version, wanted: Wanted, lowest: Version) -> bool:
        """False if uncertain: a name that it only imports may always have been available."""
        name, inside, found = wanted.name, wanted.inside, list(self._with(version, wanted.name))
        is_exported = any(name in each.exported for each in found)
        if not found or (wanted.by_export and not is_exported):
            return False
        if inside and not any(inside in each.modules for each in self._with(version, inside)):
            return False
        if any(name in each.defined or name in each.quoted for each in found):
            return True
        if wanted.by_export:
            return not any(each.reexports for each in self._with(lowest, "reexport"))
        is_imported = any(one.alias == name for each in found for one in each.imports)
        return not is_imported and (is_exported or any(name in each.public for each in found))

    def _with(self, version: Version, word: str) -> Iterator[Names]:
        if version not in self._blobs:
            listing = self._files.listing(self._trees[version] or "")
            self._blobs[version] = [blob for path, blob in listing.items() if _is_loaded(path)]
        return self._files.mentioning(self._blobs[version], word)


def _is_loaded(path: str) -> bool:
    above_source = f"/{path}".partition("/src/")[0]
    return _NOT_LOADED.isdisjoint(above_source.split("/"))
