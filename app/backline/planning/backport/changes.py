"""What is to be picked: one commit, or the commits that make up a pull request."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from backline.errors import InputError
from backline.git.commits import Commit, read_commit
from backline.git.merge import Merger, Trees
from backline.git.sandbox import Sandbox
from backline.planning.backport.messages import origin_line, pull_number


@dataclass(frozen=True)
class Change:
    """The difference from `base` (None for a root) to `commit`, whose author and message it has."""

    commit: Commit
    base: Commit | None
    pull: int | None = None

    @property
    def is_one_commit(self) -> bool:
        """False for the sum of a series, which its last commit does not stand for."""
        return self.commit.parents[:1] == ((self.base.sha,) if self.base else ())

    def trees(self, sandbox: Sandbox, ours: str) -> Trees:
        return Trees(self.base.tree if self.base else sandbox.empty_tree, ours, self.commit.tree)


@dataclass(frozen=True)
class MergedPull:
    """`belongs` says whether a commit on the base branch came from this pull request."""

    number: int
    merge_commit: str
    head: str
    belongs: Callable[[str], bool]
    #: How many commits it has, if that is known. No merge lands more.
    size: int | None = None


@dataclass(frozen=True)
class Series:
    """Changes to pick in order. `whole` is their sum, where there are several of one purpose."""

    changes: tuple[Change, ...]
    whole: Change | None = None


def change_of(sandbox: Sandbox, revision: str) -> Change:
    """A commit against its first parent."""
    commit = read_commit(sandbox.origin, revision)
    base = read_commit(sandbox.origin, commit.parents[0]) if commit.parents else None
    return Change(commit, base, pull_number(commit.subject))


def merged_series(sandbox: Sandbox, merger: Merger, pull: MergedPull) -> Series:
    last = change_of(sandbox, pull.merge_commit)
    parents = last.commit.parents
    if len(parents) > 1 and last.commit.sha != pull.head:
        is_octopus = len(parents) > 2 and pull.head in parents
        if is_octopus:
            whole = _since_fork(sandbox, pull.number, parents[0], pull.head)
        else:
            whole = replace(last, pull=pull.number)
        return _branch(sandbox, merger, whole)
    changes = _first_parents_that_belong(sandbox, last, pull)
    if inner := [change.commit for change in changes if len(change.commit.parents) > 1]:
        # A fast-forward of a branch that had merged its base in, or a side branch of its own.
        for merge in reversed(inner):
            if not pull.belongs(merge.parents[1]):
                base = read_commit(sandbox.origin, merge.parents[1])
                return _branch(sandbox, merger, Change(last.commit, base, pull.number))
    if len(changes) == 1:
        return Series((replace(last, pull=pull.number),))
    return Series(changes, Change(last.commit, changes[0].base, pull.number))


def open_series(sandbox: Sandbox, merger: Merger, number: int, base: str, head: str) -> Series:
    base, head = (read_commit(sandbox.origin, name).sha for name in (base, head))
    return _branch(sandbox, merger, _since_fork(sandbox, number, base, head))


def sum_of(series: Series) -> Change:
    """The series as one change."""
    first, last = series.changes[0], series.changes[-1]
    if first is last:
        return first
    return as_one(series.whole or Change(last.commit, first.base), series.changes)


def as_one(whole: Change, parts: Sequence[Change]) -> Change:
    """`whole` as one commit that credits the authors of its parts, as a squash does."""
    if not parts:
        return whole
    author = parts[0].commit.author
    others = dict.fromkeys(
        f"Co-authored-by: {person.name} <{person.email}>"
        for part in parts
        if (person := part.commit.author).email != author.email
    )
    is_merge = whole.base is not None and whole.commit.parents[:-1] == (whole.base.sha,)
    heading = whole.commit.message.strip() if is_merge else parts[0].commit.subject
    entries = [f"* {part.commit.message.strip()}" for part in parts]
    sources = [origin_line(p.commit.sha) for p in parts if p.commit.sha != whole.commit.sha]
    message = "\n\n".join([heading, *entries, "\n".join([*others, *sources])])
    return replace(whole, commit=replace(whole.commit, author=author, message=message))


def _since_fork(sandbox: Sandbox, number: int, base: str, head: str) -> Change:
    fork = sandbox.merge_base(base, head)
    if fork is None:
        raise InputError(f"pull request #{number}", "shares no history with its base branch")
    return Change(read_commit(sandbox.origin, head), read_commit(sandbox.origin, fork), number)


def _branch(sandbox: Sandbox, merger: Merger, whole: Change) -> Series:
    """The branch's own commits if they add up to `whole`; else a merge did work of its own."""
    assert whole.base is not None
    span = f"{whole.base.sha}..{whole.commit.sha}"
    listed = sandbox.run("rev-list", "--reverse", "--topo-order", "--no-merges", span).text
    changes = tuple(change_of(sandbox, sha) for sha in listed.split())
    tree = whole.base.tree
    for change in changes:
        merge = merger.merge(change.trees(sandbox, tree))
        if not merge.is_clean:
            return Series((as_one(whole, changes),))
        tree = merge.tree
    if tree != whole.commit.tree:
        return Series((as_one(whole, changes),))
    return Series(changes, whole)


def _first_parents_that_belong(
    sandbox: Sandbox, last: Change, pull: MergedPull
) -> tuple[Change, ...]:
    """Oldest first. Each question costs a request, so guess, gallop back and then bisect."""
    chain = [last.commit]

    def is_outside(depth: int) -> bool:
        while len(chain) <= depth and chain[-1].parents:
            chain.append(read_commit(sandbox.origin, chain[-1].parents[0]))
        return depth >= len(chain) or not pull.belongs(chain[depth].sha)

    inside, outside = 0, pull.size or 1
    if pull.size:
        # A whole rebase, a squash, or a rebase that dropped one commit.
        is_named = last.pull == pull.number
        for depth in (1 if is_named else pull.size - 1, 1, pull.size - 2):
            if inside < depth < outside:
                inside, outside = (inside, depth) if is_outside(depth) else (depth, outside)
    else:
        while not is_outside(outside):
            inside, outside = outside, outside * 2
    count = bisect_left(range(outside), True, lo=inside + 1, key=is_outside)
    return tuple(change_of(sandbox, commit.sha) for commit in reversed(chain[:count]))
