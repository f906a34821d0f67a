"""Applying changes to a line, with no work tree. Only unreferenced objects are ever written."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from backline.errors import InputError
from backline.git.commits import Commit, changed_paths, read_commit
from backline.git.merge import Merger
from backline.git.repository import BACKLINE, Identity, Repository
from backline.git.sandbox import Sandbox
from backline.planning.backport import changes
from backline.planning.backport.by_hand import recipe
from backline.planning.backport.changes import Change, MergedPull, Series
from backline.planning.backport.conflicts import MAX_OFFERS, suggest_resolutions
from backline.planning.backport.headings import is_changelog
from backline.planning.backport.line import Line, Step
from backline.planning.backport.messages import backport_message, headline
from backline.planning.backport.neighbours import Neighbours
from backline.planning.backport.prerequisites import Search
from backline.planning.backport.resolutions import check_resolutions
from backline.planning.backport.results import (
    Backport,
    Neighbour,
    Outcome,
    Pick,
    Prerequisite,
    Resolution,
)
from backline.planning.backport.review import with_side_effects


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
        """Raises `InputError` for a resolution that names no changed file, or leaves nothing."""
        [backport] = self.pick_each([series], onto, options)
        return backport

    def pick_each(
        self, several: Sequence[Series], onto: str, options: Options | None = None
    ) -> list[Backport]:
        """Each on top of the one before. One that conflicts is skipped, and holds up no other."""
        options, tip = options or Options(), read_commit(self._repository, onto)
        wanted = (change for each in (*options.including, *several) for change in each.changes)
        check_resolutions(self._sandbox, wanted, tip.tree, options.resolutions)
        backports: list[Backport] = []
        for series in several:
            backports.append(self._backport(series, tip, options))
            if result := backports[-1].commit or backports[-1].draft:
                tip, options = read_commit(self._repository, result), replace(options, including=())
        if all(each.outcome is Outcome.RECONCILED and not each.commit for each in backports):
            raise InputError(options.resolutions[0].path, "without it there is nothing to backport")
        return backports

    def in_merge_order(self, changes: Iterable[Change], onto: str) -> list[Change]:
        """Each once, oldest first. Those that `onto` has as ancestors come before all others."""
        wanted = {change.commit.sha: change for change in changes}
        if len(wanted) < 2:
            return list(wanted.values())
        tips = "\n".join([*wanted, f"^{onto}", ""]).encode()
        listed = self._sandbox.run("rev-list", "--date-order", "--reverse", "--stdin", stdin=tips)
        order = {sha: index for index, sha in enumerate(listed.text.split())}
        return [wanted[sha] for sha in sorted(wanted, key=lambda sha: order.get(sha, -1))]

    def first_conflict(self, series: Series, tree: str) -> tuple[str, tuple[str, ...]] | None:
        """The commit and the files at which plain `git cherry-pick` would stop, on `tree`."""
        for change in series.changes:
            merge = self._merger.merge(change.trees(self._sandbox, tree))
            if not merge.is_clean:
                return change.commit.sha, tuple(file.path for file in merge.unmerged)
            tree = merge.tree
        return None

    def _backport(self, series: Series, tip: Commit, options: Options) -> Backport:
        line = Line(self._sandbox, self._merger, tip, options.claimed, options.resolutions)
        own = {change.commit.sha for change in series.changes}
        extras = (c for each in options.including for c in each.changes if c.commit.sha not in own)
        first = self.in_merge_order(extras, tip.sha)
        steps = self._steps(line, first, series, options)
        backport = Backport(tip.sha, tuple(self._commit(tip, steps, options.markers)))
        if backport.outcome is Outcome.CONFLICT:
            skipped = {step.change for step in steps if step.pick.outcome is Outcome.ALREADY}
            wanted = [change for change in (*first, *series.changes) if change not in skipped]
            backport = replace(
                backport,
                prerequisites=self._prerequisites(line, wanted, options.search_seconds),
                offers=self._offers(backport, wanted, tip, options.resolutions),
                recipe=tuple(recipe(wanted)),
            )
        result = backport.commit or backport.draft
        return with_side_effects(self._sandbox, backport, result) if result else backport

    def _steps(
        self, line: Line, first: Sequence[Change], series: Series, options: Options
    ) -> list[Step]:
        """The series' own commits, or else a neighbour's backport of all of them."""
        neighbours = Neighbours(self._sandbox, self._merger, line, options.other_lines)
        steps = _best_steps(line, first, series, options.markers, neighbours.improve)
        earlier, own = steps[: len(first)], steps[len(first) :]
        if options.neighbours and own and not any(step.pick.conflicts for step in earlier):
            reused = neighbours.better(own, changes.sum_of(series), options.neighbours)
            return [*earlier, reused] if reused else steps
        return steps

    def _commit(self, target: Commit, steps: Sequence[Step], markers: bool) -> Iterator[Pick]:
        parent = target.sha
        for step in steps:
            pick, source = step.pick, step.change.commit
            if not (markers if pick.conflicts else step.tree != step.before):
                yield pick
                continue
            credited = [pick.via.commit] if pick.via else []
            message = backport_message(source.message, source.sha, *credited)
            parent = self._sandbox.write_commit(
                step.tree, [parent], message, self._committer, source.author
            )
            yield replace(pick, commit=parent)

    def _offers(
        self, backport: Backport, wanted: Sequence[Change], tip: Commit, given: Sequence[Resolution]
    ) -> tuple[Resolution, ...]:
        """Suitable resolutions, if a pick with them finishes and still has something to bring."""
        offers: tuple[Resolution, ...] = ()
        conflicts = backport.conflict_details
        while (more := suggest_resolutions(conflicts)) and set(more).isdisjoint(offers):
            offers += more
            if len(offers) > MAX_OFFERS:
                break
            line = Line(self._sandbox, self._merger, tip, resolutions=(*given, *offers))
            last = line.apply(wanted)[-1]
            if not (conflicts := last.pick.conflict_details):
                changed = changed_paths(self._sandbox, tip.tree, last.tree)
                return offers if not all(map(is_changelog, changed)) else ()
        return ()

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


def _best_steps(
    line: Line,
    first: Sequence[Change],
    series: Series,
    markers: bool,
    finish: Callable[[Step], Step],
) -> list[Step]:
    """Commit by commit, unless the pull request as a whole is there, or applies only that way."""
    steps = line.apply([*first, *series.changes], past_conflicts=markers, finish=finish)
    outcomes = {step.pick.outcome for step in steps}
    if series.whole is None or outcomes == {Outcome.ALREADY}:
        return steps
    if len(series.changes) == 1 and series.whole.commit == series.changes[0].commit:
        return steps
    at_once = line.apply([*first, changes.as_one(series.whole, series.changes)], finish=finish)
    whole = at_once[-1].pick
    is_rescue = Outcome.CONFLICT in outcomes and whole.outcome is not Outcome.CONFLICT
    # A part that the line has in a form of its own would be applied over that.
    has_adapted_part = any(step.pick.evidence and step.pick.evidence.commit for step in steps)
    is_there = whole.outcome is Outcome.ALREADY
    return at_once if is_there or (is_rescue and not has_adapted_part) else steps
