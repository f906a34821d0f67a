"""Finding earlier commits that make a conflicting pick clean, by trying them."""

import re
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from posixpath import basename

from backline.git.command import GitError, GitTimeoutError
from backline.git.commits import changed_paths
from backline.git.diffs import edits_between, split_lines
from backline.git.merge import Merge, Merger, Trees, Unmerged
from backline.git.sandbox import Sandbox
from backline.git.text_merge import touch
from backline.planning.backport.changes import Change, change_of
from backline.planning.backport.headings import find_headings, is_changelog, read_lines
from backline.planning.backport.patches import is_bookkeeping
from backline.planning.backport.reconcile import reconcile
from backline.planning.backport.results import Size
from backline.planning.backport.rules.version_line import may_hold_version, own_version

MAX_PREREQUISITES = 3
_MAX_TRIALS = 200
_MAX_BY_LINES = 4
_MAX_BY_FILES = 12
_MAX_RANGES = 5
_MAX_PATHS = 100
#: Together they may have this many times the files and the lines of the fix.
MAX_FILE_RATIO, MAX_LINE_RATIO = 5, 10
#: This much is quick to review, however small the fix.
SMALL = Size(files=10, lines=200)
_FIRST_RELEASE = re.compile(r"(?m)(?<![\d.])\d+\.\d+(?:\.0)?$")


@dataclass(frozen=True)
class _Failure:
    change: Change
    merge: Merge


class Search:
    """Breadth first, so that the first answer is the smallest among the suspects."""

    def __init__(self, sandbox: Sandbox, merger: Merger, onto: str, seconds: float) -> None:
        self._sandbox, self._merger, self._onto = sandbox, merger, onto
        self.suitability = Suitability(sandbox)
        self._deadline = time.monotonic() + seconds
        self._merges: dict[Trees, Merge] = {}
        self._suspects: dict[tuple[str, tuple[Unmerged, ...]], tuple[list[str], list[str]]] = {}

    def run(
        self, tree: str, changes: Sequence[Change], confirm: Callable[[Sequence[Change]], bool]
    ) -> Sequence[Change]:
        """What to pick on `tree` before `changes`, oldest first. Empty if nothing was found."""
        try:
            return next(filter(confirm, self._solutions(tree, changes)), ())
        except GitTimeoutError:
            return ()

    def _solutions(self, tree: str, changes: Sequence[Change]) -> Iterator[Sequence[Change]]:
        first = changes[0]
        if first.base is None:
            return
        span = f"{self._onto}..{first.base.sha}"
        earlier = self._git("rev-list", "--first-parent", "--reverse", span).split()
        order = {sha: index for index, sha in enumerate(earlier)}
        queue: deque[frozenset[str]] = deque([frozenset()])
        seen = set(queue)
        for _ in range(_MAX_TRIALS):
            if not queue:
                return
            chosen = queue.popleft()
            before = [
                change_of(self._sandbox, sha) for sha in sorted(chosen, key=order.__getitem__)
            ]
            if before and not self.suitability.allows(before, changes):
                continue
            failure = self._try(tree, [*before, *changes])
            if failure is None and before:
                yield before
            if failure is None or len(chosen) == MAX_PREREQUISITES:
                continue
            # No earlier change is worth bringing to a line for the sake of a changelog.
            if any(is_changelog(file.path) for file in failure.merge.unmerged):
                continue
            by_lines, by_files = self._suspects_of(failure)
            # Merely touching the file is a weak lead: follow it alone, or when there is no other.
            leads = by_lines + by_files if not (chosen and by_lines) else by_lines
            for larger in (chosen | {sha} for sha in leads if sha in order):
                if larger not in seen:
                    seen.add(larger)
                    queue.append(larger)

    def _try(self, tree: str, changes: Sequence[Change]) -> _Failure | None:
        for change in changes:
            trees = change.trees(self._sandbox, tree)
            if trees not in self._merges:
                self._merges[trees] = self._merge(trees)
            if not (merge := self._merges[trees]).is_clean:
                return _Failure(change, merge)
            tree = merge.tree
        return None

    def _merge(self, trees: Trees) -> Merge:
        """Without the conflicts in changelogs and versions that a pick resolves by itself."""
        merge = self._merger.merge(trees, timeout=self._time_left())
        own = tuple(
            file
            for file in merge.unmerged
            if is_bookkeeping(file.path) or may_hold_version(file.path)
        )
        if not own:
            return merge
        resolved = reconcile(self._sandbox, self._merger, trees, Merge(merge.tree, own))
        others = (file for file in merge.unmerged if file not in own)
        return Merge(resolved.tree, (*others, *resolved.left))

    def _suspects_of(self, failure: _Failure) -> tuple[list[str], list[str]]:
        """The commits, newest first, that changed the colliding lines, and the colliding files."""
        key = failure.change.commit.sha, failure.merge.unmerged
        if key not in self._suspects:
            self._suspects[key] = self._look_for_suspects(failure.change, failure.merge)
        return self._suspects[key]

    def _look_for_suspects(self, change: Change, merge: Merge) -> tuple[list[str], list[str]]:
        if change.base is None:
            return [], []
        touched = list(changed_paths(self._sandbox, change.base.tree, change.commit.tree))
        paths: list[str] = []
        ranges: list[str] = []
        for file in merge.unmerged[:_MAX_PATHS]:
            path = self._path_in(change.base.tree, file, touched)
            paths += [path] if path else touched
            if path and len(ranges) < _MAX_RANGES:
                ranges += [f"-L{span}:{path}" for span in self._colliding(file)]
        log = ("log", "--first-parent", "-s", "--format=%H", f"{self._onto}..{change.base.sha}")
        # One range at a time: with several, git's line log can trip over an assertion of its own.
        by_lines = " ".join(
            self._git(*log, f"-{_MAX_BY_LINES}", one) for one in ranges[:_MAX_RANGES]
        )
        by_files = self._git(*log, f"-{_MAX_BY_FILES}", "--", *paths[:_MAX_PATHS])
        return by_lines.split(), by_files.split()

    def _path_in(self, tree: str, file: Unmerged, touched: Sequence[str]) -> str | None:
        """What the source calls a file that the line may have renamed."""
        if file.base is None:
            return file.path if file.path in touched else None
        for path in sorted(touched, key=lambda path: basename(path) != basename(file.path)):
            found = self._sandbox.objects.read(f"{tree}:{path}") if file.base.is_file else None
            if found and found.sha == file.base.sha:
                return path
        return None

    def _colliding(self, file: Unmerged) -> Iterator[str]:
        """Ranges of the source's parent, a line wider each way so that deletions show."""
        base, ours, theirs = file.base, file.ours, file.theirs
        if not (base and ours and theirs and base.is_file and ours.is_file and theirs.is_file):
            return
        blob = self._sandbox.objects.read(base.sha)
        length = len(split_lines(blob.content)) if blob and b"\0" not in blob.content else 0
        self._time_left()
        if not length:
            return
        wanted, made = edits_between(self._sandbox, [(base.sha, theirs.sha), (base.sha, ours.sha)])
        for edit in made:
            if any(touch(edit, other) for other in wanted):
                slack = int(edit.start == edit.end)
                yield f"{max(edit.start + 1 - slack, 1)},{min(edit.end + slack, length)}"

    def _git(self, *arguments: str) -> str:
        timeout = self._time_left()
        try:
            return self._sandbox.run(*arguments, timeout=timeout).text
        except GitError:
            # As when a partial clone lacks the old files that `log -L` reads. It only loses a lead.
            return ""

    def _time_left(self) -> float:
        left = self._deadline - time.monotonic()
        if left <= 0:
            raise GitTimeoutError("merge-tree", "the search for prerequisites ran out of time")
        return left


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
            if may_hold_version(path) or is_changelog(path):
                read = _newest_release if is_changelog(path) else partial(own_version, path)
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
