"""Whether earlier changes are fit to be suggested as prerequisites of a fix."""

import re
from collections.abc import Sequence
from functools import cache

from backline.git.commits import changed_paths
from backline.git.sandbox import Sandbox
from backline.julia.project import is_project_file
from backline.planning.backport.changes import Change
from backline.planning.backport.headings import find_headings, is_changelog, read_lines
from backline.planning.backport.projects import version_in
from backline.planning.backport.results import Size

#: Together they may have this many times the files and the lines of the fix.
MAX_FILE_RATIO, MAX_LINE_RATIO = 5, 10
#: This much is quick to review, however small the fix.
SMALL = Size(files=10, lines=200)
_FIRST_RELEASE = re.compile(r"(?m)(?<![\d.])\d+\.\d+(?:\.0)?$")


class Suitability:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self.size = cache(self._size)
        self._starts_a_line = cache(self._is_first_release)

    def allows(self, earlier: Sequence[Change], fix: Sequence[Change]) -> bool:
        theirs, own = self._total(earlier), self._total(fix)
        return (
            theirs.files <= max(SMALL.files, MAX_FILE_RATIO * own.files)
            and theirs.lines <= max(SMALL.lines, MAX_LINE_RATIO * own.lines)
            and not any(map(self._starts_a_line, earlier))
        )

    def _total(self, changes: Sequence[Change]) -> Size:
        sizes = [self.size(change) for change in changes]
        return Size(sum(size.files for size in sizes), sum(size.lines for size in sizes))

    def _size(self, change: Change) -> Size:
        trees = change.trees(self._sandbox, "")
        self._sandbox.fetch_missing(trees.base, trees.theirs)
        stats = self._sandbox.run("diff-tree", "-r", "-M", "--numstat", trees.base, trees.theirs)
        counts = re.findall(r"(?m)^(\d+|-)\t(\d+|-)\t", stats.text)
        return Size(len(counts), sum(int(n) for pair in counts for n in pair if n != "-"))

    def _is_first_release(self, change: Change) -> bool:
        """It moves a version to another line, or is tagged as the first release of one."""
        trees = change.trees(self._sandbox, "")
        for path in changed_paths(self._sandbox, trees.base, trees.theirs):
            if is_project_file(path) or is_changelog(path):
                read = version_in if is_project_file(path) else _newest_release
                old, new = (
                    read(self._sandbox.read_file(tree, path)) for tree in (trees.base, trees.theirs)
                )
                if old and new and old.split(".")[:2] != new.split(".")[:2]:
                    return True
        here = ("--format=%(refname)", f"--points-at={change.commit.sha}", "refs/tags")
        return bool(_FIRST_RELEASE.search(self._sandbox.origin.run("for-each-ref", *here).text))


def _newest_release(changelog: bytes | None) -> str | None:
    headings = find_headings(read_lines(changelog or b""))
    return next(
        (each.version for each in headings if each.version and not each.is_unreleased), None
    )
