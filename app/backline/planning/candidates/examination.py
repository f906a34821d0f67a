"""What git shows of one change on one line: whether it is there, applies, and mends its code."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from backline.caching import cached_property
from backline.git.commits import Commit, changed_paths
from backline.git.diffs import Hunk, hunks_between_each, paths_between_each
from backline.git.merge import Merge, Merger
from backline.git.sandbox import Sandbox
from backline.planning.backport.changes import change_of
from backline.planning.backport.headings import fragment_name
from backline.planning.backport.line import Line
from backline.planning.backport.patches import is_bookkeeping, substantive
from backline.planning.backport.presence import History
from backline.planning.backport.results import Outcome, Size
from backline.planning.candidates.files import Kind, kind_of
from backline.planning.candidates.mainline import Entry

#: Changes are diffed and merged this many at a time, which bounds memory.
_BATCH = 100
#: Such a line could have come from anywhere.
_FILLER = re.compile(rb"\W*+(?:end|else|begin|try|catch|break|continue|return|endif|fi|done)?\W*+")
_MAX_FILE_BYTES = 2_000_000
#: With conflicts in more files, bookkeeping aside, the picker's rules are slow and seldom succeed.
_MAX_CONFLICTING_FILES = 3

Lines = set[tuple[str, bytes]]


@dataclass(frozen=True)
class Code:
    """The lines that a change rewrites, or inserts between, counted by where they came from."""

    #: On the line, from before the fork.
    old: int = 0
    #: On the line, from a commit since the fork.
    backported: int = 0
    absent: int = 0

    @property
    def total(self) -> int:
        return self.old + self.backported + self.absent


@dataclass(frozen=True)
class Examination:
    #: git's own, so never `reconciled`.
    outcome: Outcome
    size: Size
    #: With git's letter for what happened to each.
    paths: dict[str, str]
    code: Code = Code()
    #: With `already`: the line's commit that brought it. None if there is just nothing to pick.
    backport: str | None = None
    #: How many lines it rewrites of each change that the line took.
    rewrites: dict[str, int] = field(default_factory=dict)
    #: A change that the line took, and whose patch this one reverses exactly.
    reverses: str | None = None
    #: The line lacks one of its files, or keeps it under another name.
    misses_a_file: bool = False
    #: The picker's outcome, once it has been asked.
    picked: Outcome | None = None

    @property
    def may_be_reconciled(self) -> bool:
        return self.outcome is Outcome.CONFLICT or any(map(is_bookkeeping, self.paths))


@dataclass(frozen=True)
class _Patch:
    """Distinctive lines only, without indentation, and not those of changelogs and the like."""

    size: Size
    added: Lines
    removed: Lines
    #: `removed`, and the neighbours of each insertion.
    mended: Lines


@dataclass(frozen=True)
class LineState:
    tip: Commit
    fork: str
    #: For a change, a commit of the line that says it was picked from all of it.
    picked: Mapping[str, str]
    #: For a change, a commit of the line that names it or has its title.
    resembled: Mapping[str, str]
    #: The line's commits whose messages point to no change.
    unexplained: Sequence[Commit]


class Examiner:
    def __init__(self, sandbox: Sandbox, line: LineState) -> None:
        self._sandbox, self._line, self._merger = sandbox, line, Merger(sandbox)
        self._lines_of = cache(self._read_lines)
        self._picker = Line(sandbox, self._merger, line.tip)
        self._taken: dict[str, _Patch] = {}

    def examine(
        self, entries: Sequence[Entry], known: Mapping[str, Examination]
    ) -> dict[str, Examination]:
        """Every entry's examination. `entries` are oldest first; the `known` are not repeated."""
        found = {entry.sha: known[entry.sha] for entry in entries if entry.sha in known}
        fresh = [entry for entry in entries if entry.sha not in known]
        for start in range(0, len(fresh), _BATCH):
            batch = fresh[start : start + _BATCH]
            trees = [entry.trees(self._sandbox) for entry in batch]
            patches = self._patches(batch)
            merges = self._merger.merge_each(self._line.tip.tree, trees)
            paths = paths_between_each(self._sandbox, trees)
            for entry, patch, merge, own in zip(batch, patches, merges, paths, strict=True):
                found[entry.sha] = each = self._examine(entry, patch, merge, own)
                if each.backport:
                    self._taken[entry.sha] = patch
                else:
                    taken = _taken_before(entry, entries, found)
                    found[entry.sha] = self._with_overlaps(each, patch, taken)
        return found

    def pick(self, entry: Entry) -> Outcome:
        """With the picker's rules, which take several times as long as git's merge."""
        tree = self._line.tip.tree
        unmerged = self._merger.merge(entry.change.trees(self._sandbox, tree)).unmerged
        if sum(not is_bookkeeping(file.path) for file in unmerged) > _MAX_CONFLICTING_FILES:
            return Outcome.CONFLICT
        return self._picker.step(entry.change, tree, self._history).pick.outcome

    def _examine(
        self, entry: Entry, patch: _Patch, merge: Merge, paths: dict[str, str]
    ) -> Examination:
        backport = self._backport(entry, patch, merge)
        edited = (path for path, letter in paths.items() if letter != "A")
        return Examination(
            Outcome.ALREADY if backport else self._outcome(entry, merge),
            patch.size,
            paths,
            self._code(patch),
            backport,
            misses_a_file=any(self._lines_of(self._line.tip.sha, path) is None for path in edited),
        )

    def _backport(self, entry: Entry, patch: _Patch, merge: Merge) -> str | None:
        """The picker has the last word. It is slow, so it is asked only where there is doubt."""
        shows = self._shows_on_line(patch)
        picked = self._line.picked.get(entry.sha)
        if picked and (self._is_idle(merge) if merge.is_clean else shows):
            return picked
        if not (shows or entry.sha in self._line.resembled or self._was_once_made(patch)):
            return None
        trial = self._history.trial(entry.change, self._line.tip.tree)
        if picked and self._history.keeps(trial, picked):
            return picked
        evidence = self._history.find(trial)
        is_there = evidence and not self._history.is_lost(trial, str(evidence.commit))
        return evidence.commit if evidence and is_there else None

    def _is_idle(self, merge: Merge) -> bool:
        """Whether it brings nothing, or only a changelog fragment that a release has consumed."""
        return all(
            map(fragment_name, changed_paths(self._sandbox, self._line.tip.tree, merge.tree))
        )

    def _shows_on_line(self, patch: _Patch) -> bool:
        """Whether the line has, since the fork, made most of the change's edits."""
        tip, fork = self._line.tip.sha, self._line.fork
        if added := patch.added - patch.removed:
            news = added - self._among(added, fork)
            return len(self._among(news, tip)) * 2 > len(news)
        olds = self._among(patch.removed - patch.added, fork)
        return len(self._among(olds, tip)) * 2 < len(olds)

    def _was_once_made(self, patch: _Patch) -> bool:
        """Whether it may have come under another title, and been edited since."""
        return len(patch.added & self._unexplained_lines) * 2 > len(patch.added)

    def _outcome(self, entry: Entry, merge: Merge) -> Outcome:
        ours = self._line.tip.tree
        if merge.has_union and merge.tree == ours:
            # `merge=union` drops a change that only removes lines.
            merge = self._merger.merge(entry.change.trees(self._sandbox, ours), union=False)
        if not merge.is_clean:
            return Outcome.CONFLICT
        return Outcome.ALREADY if merge.tree == ours else Outcome.CLEAN

    def _code(self, patch: _Patch) -> Code:
        mended = _source_first(patch.mended)
        on_line = self._among(mended, self._line.tip.sha)
        old = self._among(on_line, self._line.fork)
        return Code(len(old), len(on_line) - len(old), len(mended) - len(on_line))

    def _with_overlaps(
        self, found: Examination, patch: _Patch, taken: Iterator[Entry]
    ) -> Examination:
        """Compare it with the changes that the line took, and that share a file with it."""
        if found.outcome is Outcome.ALREADY:
            return found
        brought = self._among(_source_first(patch.mended), self._line.tip.sha)
        brought -= self._among(brought, self._line.fork)
        rewrites, reverses = Counter[str](), None
        for earlier in taken:
            if earlier.sha not in self._taken:
                [self._taken[earlier.sha]] = self._patches([earlier])
            theirs = self._taken[earlier.sha]
            rewrites[earlier.sha] = len(brought & theirs.added)
            # As in `git blame`, the last to write a line answers for it.
            brought -= theirs.added
            is_inverse = (patch.added, patch.removed) == (theirs.removed, theirs.added)
            if is_inverse and patch.added != patch.removed:
                reverses = reverses or earlier.sha
        return replace(found, rewrites=dict(+rewrites), reverses=reverses)

    def _patches(self, entries: Sequence[Entry]) -> list[_Patch]:
        trees = [entry.trees(self._sandbox) for entry in entries]
        patches = hunks_between_each(self._sandbox, trees, context=1, max_bytes=_MAX_FILE_BYTES)
        return list(map(_summarise, patches))

    def _among(self, lines: Lines, commit: str) -> Lines:
        """Those that `commit` has, in the same file."""
        return {line for line in lines if line[1] in (self._lines_of(commit, line[0]) or ())}

    def _read_lines(self, commit: str, path: str) -> frozenset[bytes] | None:
        content = self._sandbox.read_file(commit, path, _MAX_FILE_BYTES)
        return None if content is None else frozenset(map(bytes.strip, content.split(b"\n")))

    @cached_property
    def _unexplained_lines(self) -> Lines:
        changes = (change_of(self._sandbox, each.sha) for each in self._line.unexplained[:_BATCH])
        patches = self._patches([Entry(change) for change in changes])
        return Lines().union(*(patch.added for patch in patches))

    @cached_property
    def _history(self) -> History:
        return History(self._sandbox, self._merger, self._line.tip, self._line.fork)


def _taken_before(
    entry: Entry, entries: Sequence[Entry], found: Mapping[str, Examination]
) -> Iterator[Entry]:
    """Newest first."""
    paths, earlier = found[entry.sha].paths.keys(), []
    for each in entries:
        if each is entry:
            break
        if found[each.sha].backport and not paths.isdisjoint(found[each.sha].paths):
            earlier.append(each)
    return reversed(earlier)


def _source_first(lines: Lines) -> Lines:
    """Tests and documents count only for a change that has nothing else."""
    return {line for line in lines if kind_of(line[0]) is Kind.SOURCE} or lines


def _summarise(hunks: Sequence[Hunk]) -> _Patch:
    paths = {hunk.path for hunk in hunks}
    telling = substantive(paths)
    count, added, removed, mended = 0, Lines(), Lines(), Lines()
    for hunk in hunks:
        by_sign: dict[bytes, list[bytes]] = {b"+": [], b"-": [], b" ": []}
        for line in hunk.lines:
            # Such a line stands for a rename or a binary file.
            if line[1:2] != b"\0":
                by_sign[line[:1]].append(line[1:].strip())
        count += len(by_sign[b"+"]) + len(by_sign[b"-"])
        if hunk.path in telling:
            plus, minus, context = (
                {(hunk.path, text) for text in texts if not _FILLER.fullmatch(text)}
                for texts in by_sign.values()
            )
            added |= plus
            removed |= minus
            mended |= minus or context
    return _Patch(Size(len(paths), count), added, removed, mended)
