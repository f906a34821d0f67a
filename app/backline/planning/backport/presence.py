"""Whether a line already has a change, even if it was adapted or has been edited since.

Two things are evidence: the change's content at the same paths, and a reference to this very
change. A title, a date or a file's name is only a reason to compare the content.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, islice, takewhile

from backline.caching import cached_property
from backline.git.commits import Commit, changed_paths, parse_author
from backline.git.merge import Merger, Trees
from backline.git.sandbox import Sandbox
from backline.planning.backport import messages
from backline.planning.backport.changes import Change, change_of
from backline.planning.backport.headings import fragment_name
from backline.planning.backport.patches import Patch, substantive
from backline.planning.backport.results import Evidence, Sign
from backline.planning.backport.trial import Patches, Trial

#: How many of the line's own commits are looked at, newest first.
MAX_HISTORY = 5000
#: The share of a change's lines that an adapted backport is expected to keep.
_ADAPTED_SHARE = 0.5
_READ_AHEAD = 30


@dataclass(frozen=True)
class _Landed:
    """A commit on the line, and the files that it touched."""

    commit: Commit
    paths: frozenset[str]

    @cached_property
    def text(self) -> str:
        return f"{self.commit.sha} {self.commit.message.lower()}"

    @cached_property
    def speaks_of_reverting(self) -> bool:
        return "revert" in self.text

    @cached_property
    def substantive_paths(self) -> set[str]:
        return substantive(self.paths)


class History:
    """What reached the line at `tip` but is not behind `source`.

    `claimed` are commits whose pull request says that it backports the change.
    """

    def __init__(
        self,
        sandbox: Sandbox,
        merger: Merger,
        tip: Commit,
        source: str | None,
        claimed: Collection[str] = (),
    ) -> None:
        self._sandbox, self._merger, self._tip, self._claimed = sandbox, merger, tip, claimed
        self._landed = _read_log(sandbox, tip.sha, source)
        self._patches = Patches(sandbox)
        self._read: dict[str, Patch] = {}

    def trial(self, change: Change, tree: str) -> Trial:
        return Trial(self._sandbox, self._merger, self._patches, change, tree)

    def find(self, trial: Trial) -> Evidence | None:
        """The commit that brought the change, unless that was reverted."""
        for landed in self._suspects(trial):
            sign = self._reference(trial.change, landed) or self._content(trial, landed)
            if sign and not self._was_undone(landed, trial.change):
                return Evidence(sign, landed.commit.sha)
        change = trial.change
        if self._landed and len(change.commit.parents) > 1 and change.is_one_commit:
            return self._find_parts(trial)
        return None

    def keeps(self, trial: Trial, commit: str) -> bool:
        """Whether the change is still there, given that `commit` says it was picked from it."""
        landed = next((each for each in self._landed if each.commit.sha == commit), None)
        if not (landed and landed.paths) or self._was_undone(landed, trial.change):
            return False
        return not self.is_lost(trial, commit)

    def _suspects(self, trial: Trial) -> Iterator[_Landed]:
        """A quick test, which every commit that `_reference` or `_content` accepts must pass."""
        source, pull = trial.change.commit, trial.change.pull
        paths = trial.paths | trial.source_paths
        origins = messages.origins(source.message)
        marks = [sha[:7] for sha in (source.sha, *origins)]
        if pull:
            marks.append(f"#{pull}")
        if change_id := messages.change_id(source.message):
            marks.append(change_id.lower())
        for landed in self._landed:
            if not paths.isdisjoint(landed.paths) or any(map(landed.text.__contains__, marks)):
                yield landed

    def is_lost(self, trial: Trial, commit: str) -> bool:
        """Whether what `commit` brought has gone since, in whole or in part, with no revert."""
        if trial.merge.is_clean and trial.merge.tree == trial.trees.ours:
            return False
        landed = change_of(self._sandbox, commit)
        # A squash keeps the trailer of a commit that was taken out again.
        if trial.applies and not trial.share_anywhere(self._patches.of(landed)):
            return not trial.is_partly_in_place()
        restored = set[str]()
        if trial.merge.is_clean:
            restored.update(changed_paths(self._sandbox, trial.trees.ours, trial.merge.tree))
            # A release has moved the fragment into the changelog.
            restored = {path for path in restored if not fragment_name(path)}
            if not restored:
                return False
        asked = restored | trial.paths | trial.source_paths
        then, now = landed.commit.tree, self._tip.tree
        edited_since = set(changed_paths(self._sandbox, then, now, among=asked))
        # Files that nobody has touched since that backport are as its author meant them to be.
        if not edited_since:
            return False
        is_copy = commit != trial.change.commit.sha
        if is_copy and not edited_since.isdisjoint(restored) and trial.is_partly_in_place():
            return True
        return not trial.on_line(edited_since).isdisjoint(trial.paths) and trial.is_as_before(
            landed
        )

    def _reference(self, change: Change, landed: _Landed) -> Sign | None:
        source, commit = change.commit, landed.commit
        if change.is_one_commit and commit.sha == source.sha:
            return Sign.ANCESTOR
        # A revert may quote the message, with its trailer. An empty commit brought nothing.
        is_fit = change.is_one_commit and landed.paths and _is_revert(commit) == _is_revert(source)
        return Sign.TRAILER if is_fit and _has_common_origin(source, commit) else None

    def _content(self, trial: Trial, landed: _Landed) -> Sign | None:
        change, commit = trial.change, landed.commit
        source = change.commit
        if _is_revert(commit) != _is_revert(source):
            return None
        is_titled = messages.title(commit.subject) == messages.title(source.subject)
        same_title = change.is_one_commit and is_titled
        same_authorship = same_title and _authorship(commit) == _authorship(source)
        is_named = bool(change.pull and messages.mentions_pull(commit.message, change.pull))
        # One rebase gives several commits one date, and `(#N)` may be an issue that several name.
        is_of_another = bool(messages.origins(commit.message))
        if is_named and same_authorship and not is_of_another and self._has_it(trial, landed):
            return Sign.AUTHORSHIP
        if trial.on_line(landed.paths).isdisjoint(trial.paths):
            return None
        says_so = is_named and messages.names_as_backport(commit.message, change.pull or 0)
        is_claimed = commit.sha in self._claimed or (says_so and change.is_one_commit)
        is_declared = is_claimed or (is_named and same_title and not is_of_another)
        if is_declared or same_authorship or is_named:
            # "Follow up on #12" only mentions it, and a part of a series is not the whole.
            is_listed = change.is_one_commit and f"(#{change.pull})" in commit.message
            needed = _ADAPTED_SHARE if is_declared or same_authorship or is_listed else 1.0
            if self._is_adapted(trial, landed, needed, is_declared=is_declared):
                return Sign.AUTHORSHIP if same_authorship else Sign.PULL_NUMBER
        return Sign.PATCH if self._is_same_patch(trial, landed) else None

    def _has_it(self, trial: Trial, landed: _Landed) -> bool:
        """For a commit that all else identifies. The line may keep that code in another file."""
        found = self._found(trial, landed)
        if trial.applies:
            return trial.patch.share_in(found) >= _ADAPTED_SHARE
        return trial.share_anywhere(found) >= _ADAPTED_SHARE

    def _is_adapted(
        self, trial: Trial, landed: _Landed, needed: float, *, is_declared: bool
    ) -> bool:
        """`is_declared`: the commit says that it is this change, and does not only mention it."""
        if trial.applies and not trial.is_partly_in_place():
            return False
        # Two commits may share a title and an issue's number, and the line have only the first.
        if trial.builds_on(self._found(trial, landed)):
            return False
        if is_declared and not trial.conflicts.isdisjoint(trial.on_line(landed.paths)):
            return True
        if trial.patch.share_in(self._found(trial, landed)) < needed:
            return False
        return is_declared or trial.share_in_place(landed.commit) >= needed

    def _is_same_patch(self, trial: Trial, landed: _Landed) -> bool:
        """The same lines, in the same places of the same files."""
        if trial.applies or trial.on_line(landed.substantive_paths) != trial.paths:
            return False
        if not trial.patch.has_lines_of(self._found(trial, landed).only(trial.paths)):
            return False
        is_in_place = trial.share_in_place(landed.commit) == 1
        return is_in_place and not trial.lacks_project_changes()

    def _find_parts(self, trial: Trial) -> Evidence | None:
        """A person may have picked a merged branch commit by commit. Gives the last to land."""
        merge = trial.change.commit
        span = f"{merge.parents[0]}..{merge.sha}"
        unexplained, found = self._patches.of(trial.change).added.copy(), {}
        for sha in self._sandbox.run("rev-list", "--no-merges", span).text.split():
            part = change_of(self._sandbox, sha)
            attempt = self.trial(part, trial.trees.ours)
            evidence = self.find(attempt)
            if not evidence or self.is_lost(attempt, str(evidence.commit)):
                return None
            found[evidence.commit] = evidence
            unexplained -= self._patches.of(part).added
        # The merge itself did work, which no pick of its commits has brought.
        if any(line.path in trial.source_paths for line in unexplained):
            return None
        shas = (landed.commit.sha for landed in self._landed)
        return next((found[sha] for sha in shas if sha in found), None)

    def _was_undone(self, landed: _Landed, change: Change) -> bool:
        if self._is_reverted(landed, change):
            return True
        # Undone without a word: taking it back now would change nothing.
        trees = change_of(self._sandbox, landed.commit.sha).trees(self._sandbox, self._tip.tree)
        undoing = self._merger.merge(Trees(trees.theirs, trees.ours, trees.base), union=False)
        return bool(landed.paths) and undoing.is_clean and undoing.tree == self._tip.tree

    def _is_reverted(self, landed: _Landed, source: Change | None = None) -> bool:
        """A revert that was itself reverted does not count."""
        if source and messages.lists_revert_of(landed.commit.message, source.commit.subject):
            return True
        return any(not self._is_reverted(revert) for revert in self._reverts(landed, source))

    def _reverts(self, landed: _Landed, source: Change | None) -> Iterator[_Landed]:
        """Later commits that take back `landed` or, if that was a batch, the `source` in it."""
        changes = [change_of(self._sandbox, landed.commit.sha), *([source] if source else [])]
        titles = {messages.title(change.commit.subject) for change in changes}
        for later in takewhile(lambda each: each is not landed, self._landed):
            is_said = later.speaks_of_reverting
            is_related = bool(later.paths) and later.paths <= landed.paths
            if not (is_said or is_related):
                continue
            named = messages.reverted_commits(later.commit.message) if is_said else ()
            is_titled = is_said and messages.reverted_title(later.commit.subject) in titles
            if (
                any(change.commit.sha.startswith(named) for change in changes)
                or (is_titled and later.paths)
                or (is_related and any(self._is_inverse(later, change) for change in changes))
            ):
                yield later

    def _is_inverse(self, later: _Landed, change: Change) -> bool:
        patch = self._patches.of(change)
        # Most later commits touch only some of the files, and their patches need not be read.
        if any(line.path not in later.paths for line in chain(patch.added, patch.removed)):
            return False
        return self._patch(later).undoes(patch)

    def _found(self, trial: Trial, landed: _Landed) -> Patch:
        return self._patch(landed).renamed(trial.renames)

    def _patch(self, landed: _Landed) -> Patch:
        """Older commits to the same files are likely to be compared next, so they are read too."""
        if landed.commit.sha not in self._read:
            older = dropwhile(lambda each: each is not landed, self._landed)
            alike = (each.commit.sha for each in older if each.paths == landed.paths)
            shas = list(islice(alike, _READ_AHEAD))
            patches = self._patches.of_each(change_of(self._sandbox, sha) for sha in shas)
            self._read |= zip(shas, patches, strict=True)
        return self._read[landed.commit.sha]


def _read_log(sandbox: Sandbox, tip: str, source: str | None) -> list[_Landed]:
    """Newest first, in one process."""
    fields = sandbox.run(
        *("log", "-z", "--topo-order", f"--max-count={MAX_HISTORY}", "--date=raw"),
        *("--raw", "--no-renames", "--diff-merges=first-parent"),
        "--format=%H %T %P%n%an <%ae> %ad%n%B",
        *([tip, f"^{source}"] if source else [tip]),
    ).text.split("\0")
    found: list[tuple[Commit, set[str]]] = []
    rows = iter(fields)
    for row in rows:
        if row.lstrip("\n").startswith(":"):
            found[-1][1].add(next(rows))
        elif row.strip():
            hashes, author, message = [*row.lstrip("\n").split("\n", 2), ""][:3]
            sha, tree, *parents = hashes.split()
            found.append((Commit(sha, tree, tuple(parents), parse_author(author), message), set()))
    return [_Landed(commit, frozenset(paths)) for commit, paths in found]


def _has_common_origin(source: Commit, commit: Commit) -> bool:
    """It was picked from `source`, or `source` from it, or both from the same commits."""
    origins = messages.origins(commit.message)
    if source.sha.startswith(origins):
        return True
    if (own := messages.change_id(source.message)) and own == messages.change_id(commit.message):
        return True
    earlier = messages.origins(source.message)
    return bool(earlier) and all(commit.sha.startswith(one) or one in origins for one in earlier)


def _authorship(commit: Commit) -> tuple[str, str | None]:
    return commit.author.email, commit.author.date


def _is_revert(commit: Commit) -> bool:
    return messages.reverted_title(commit.subject) is not None
