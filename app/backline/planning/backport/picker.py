"""Applying changes to a line, with no work tree. Only unreferenced objects are ever written."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from backline.git.commits import Commit, read_commit
from backline.git.merge import Merger
from backline.git.repository import BACKLINE, Identity, Repository
from backline.git.sandbox import Sandbox
from backline.planning.backport import changes
from backline.planning.backport.by_hand import recipe
from backline.planning.backport.changes import Change, MergedPull, Series
from backline.planning.backport.line import Line, Step
from backline.planning.backport.messages import backport_message, headline
from backline.planning.backport.prerequisites import Search
from backline.planning.backport.results import (
    Backport,
    Neighbour,
    Outcome,
    Pick,
    Prerequisite,
    Resolution,
)
from backline.planning.backport.review import with_consequences


@dataclass(frozen=True)
class Options:
    #: Picked first, in the order of their history.
    including: tuple[Series, ...] = ()
    #: Commit conflicts with their markers and carry on. The result is `Backport.draft`.
    markers: bool = False
    #: How long to look for prerequisites after a conflict; 0 for not at all.
    search_seconds: float = 10.0
    #: Commits on the line whose pull request says that it backports this change.
    claimed: frozenset[str] = frozenset()
    #: Files for which a person has chosen a side.
    resolutions: tuple[Resolution, ...] = ()
    #: Backports of the whole series to other lines, to try after a conflict or a warning.
    neighbours: tuple[Neighbour, ...] = ()
    #: The tips of other lines, by branch, in which to look for such backports as well.
    other_lines: Mapping[str, str] = field(default_factory=dict)


class Picker:
    """Use it in a `with` block, from one thread. Several may share a repository."""

    def __init__(self, repository: Repository, committer: Identity = BACKLINE) -> None:
        self._repository, self._committer = repository, committer
        self._sandbox = Sandbox(repository)
        self._merger = Merger(self._sandbox)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._sandbox.close()

    def commits(self, *revisions: str) -> Series:
        """These commits in this order, each against its first parent."""
        return Series(tuple(changes.change_of(self._sandbox, name) for name in revisions))

    def merged_pull(self, pull: MergedPull) -> Series:
        """What a pull request brought to its base. Needs only the base branch's history."""
        return changes.merged_series(self._sandbox, self._merger, pull)

    def open_pull(self, number: int, *, base: str, head: str) -> Series:
        """What a pull request would bring to the branch at `base`."""
        return changes.open_series(self._sandbox, self._merger, number, base, head)

    def pick(self, series: Series, onto: str, options: Options | None = None) -> Backport:
        options = options or Options()
        tip = read_commit(self._repository, onto)
        line = Line(self._sandbox, self._merger, tip, options.claimed)
        first = self._in_order(options.including, series, line.tip)
        steps = _best_steps(line, first, series, options.markers)
        backport = Backport(line.tip.sha, tuple(self._commit(line.tip, steps, options.markers)))
        if backport.outcome is Outcome.CONFLICT:
            skipped = {step.change for step in steps if step.pick.outcome is Outcome.ALREADY}
            wanted = [change for change in (*first, *series.changes) if change not in skipped]
            found = self._prerequisites(line, wanted, options.search_seconds)
            backport = replace(backport, prerequisites=found, recipe=tuple(recipe(wanted)))
        result = backport.commit or backport.draft
        return with_consequences(self._sandbox, backport, result) if result else backport

    def first_conflict(self, series: Series, tree: str) -> tuple[str, tuple[str, ...]] | None:
        """The commit and the files at which plain `git cherry-pick` would stop, on `tree`."""
        for change in series.changes:
            merge = self._merger.merge(change.trees(self._sandbox, tree))
            if not merge.is_clean:
                return change.commit.sha, tuple(file.path for file in merge.unmerged)
            tree = merge.tree
        return None

    def _in_order(self, extras: Sequence[Series], series: Series, target: Commit) -> list[Change]:
        own = {change.commit.sha for change in series.changes}
        wanted = {
            change.commit.sha: change
            for extra in extras
            for change in extra.changes
            if change.commit.sha not in own
        }
        if len(wanted) < 2:
            return list(wanted.values())
        tips = "\n".join([*wanted, f"^{target.sha}", ""]).encode()
        listed = self._sandbox.run("rev-list", "--date-order", "--reverse", "--stdin", stdin=tips)
        order = {sha: index for index, sha in enumerate(listed.text.split())}
        return [wanted[sha] for sha in sorted(wanted, key=lambda sha: order.get(sha, -1))]

    def _commit(self, target: Commit, steps: Sequence[Step], markers: bool) -> Iterator[Pick]:
        parent = target.sha
        for step in steps:
            outcome, source = step.pick.outcome, step.change.commit
            if outcome is Outcome.ALREADY or (outcome is Outcome.CONFLICT and not markers):
                yield step.pick
                continue
            message = backport_message(source.message, source.sha)
            parent = self._sandbox.write_commit(
                step.tree, [parent], message, self._committer, source.author
            )
            yield replace(step.pick, commit=parent)

    def _prerequisites(
        self, line: Line, wanted: Sequence[Change], seconds: float
    ) -> tuple[Prerequisite, ...]:
        def applies_with(earlier: Sequence[Change]) -> bool:
            # The search only merges. A real pick would also leave out what the line has already.
            outcomes = {step.pick.outcome for step in line.apply([*earlier, *wanted])}
            return outcomes <= {Outcome.CLEAN, Outcome.RECONCILED}

        search = Search(self._sandbox, self._merger, line.tip.sha, seconds)
        return tuple(
            Prerequisite(
                change.commit.sha,
                headline(change.commit.message),
                change.pull,
                search.suitability.size(change),
            )
            for change in search.run(line.tip.tree, wanted, applies_with)
        )


def _best_steps(line: Line, first: Sequence[Change], series: Series, markers: bool) -> list[Step]:
    """Commit by commit, unless the pull request as a whole is there, or applies only that way."""
    steps = line.apply([*first, *series.changes], past_conflicts=markers)
    outcomes = {step.pick.outcome for step in steps}
    if series.whole is None or outcomes == {Outcome.ALREADY}:
        return steps
    if len(series.changes) == 1 and series.whole.commit == series.changes[0].commit:
        return steps
    at_once = line.apply([*first, changes.as_one(series.whole, series.changes)])
    whole = at_once[-1].pick
    is_rescue = Outcome.CONFLICT in outcomes and whole.outcome is not Outcome.CONFLICT
    # A part that the line has in a form of its own would be applied over that.
    has_adapted_part = any(step.pick.evidence and step.pick.evidence.commit for step in steps)
    is_there = whole.outcome is Outcome.ALREADY
    return at_once if is_there or (is_rescue and not has_adapted_part) else steps
