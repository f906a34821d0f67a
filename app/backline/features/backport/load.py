"""Reading the facts about a backport from git, GitHub and the database."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import wraps
from typing import Concatenate, ParamSpec

from packaging.version import Version

from backline.caching import cached_property
from backline.errors import InputError
from backline.features.backport.config import BackportConfig
from backline.features.backport.other_pulls import OtherPulls
from backline.features.backport.records import FEATURE, Records
from backline.features.backport.sources import Sources
from backline.git.commits import changed_paths, read_commit
from backline.github.pull_details import pulls_that_merged
from backline.planning.backport import by_hand
from backline.planning.backport.facts import (
    UNFINISHED,
    BackportState,
    Facts,
    Inputs,
    Need,
    OwnPull,
    Picked,
)
from backline.planning.backport.headings import is_changelog
from backline.planning.backport.picker import Options, Picker
from backline.planning.backport.report import NamedPrerequisite, report_of
from backline.planning.backport.results import Backport, Neighbour, Prerequisite, Rule
from backline.service.digests import digest
from backline.service.jobs.model import MISCONFIGURED, HeldError, JobKind, repository_job
from backline.service.lines import lines_among
from backline.service.managed_pull import ManagedPull
from backline.service.repo import Repo
from backline.store.tables.backport import BackportRow, BranchRow

P = ParamSpec("P")
_RELEASE_TAG = re.compile(r"v?[0-9]{1,9}\.[0-9]{1,9}(?:\.[0-9]{1,9})?(?:\+[0-9]{1,9})?")


class Work:
    """What the parts of one backport job share. A broken configuration raises `InputError`."""

    def __init__(self, repo: Repo) -> None:
        self.repo = repo
        self.config = repo.config(BackportConfig)
        self.records = Records(repo)
        self.sources = Sources(repo, self.records)
        self.others = OtherPulls(repo, self.sources)
        self._managed: dict[BranchRow, ManagedPull] = {}

    def tip(self, branch: str) -> str | None:
        ref = self.repo.branches.get(branch)
        return ref.commit if ref else None

    def line_tip(self, target: str) -> str:
        if (tip := self.tip(target)) is None:
            raise InputError(target, "this branch no longer exists")
        return tip

    def possible_targets(self) -> set[str]:
        """Every branch but our own."""
        return self.repo.branches.keys() - {each.name for each in self.records.find(BranchRow)}

    @cached_property
    def lines(self) -> set[str]:
        """The release lines that have a branch."""
        branches = self.possible_targets()
        with self.repo.context.database.read() as session:
            return lines_among(session, self.repo.row, branches)

    def managed(self, branch: BranchRow) -> ManagedPull:
        if branch not in self._managed:
            # Only a branch that has no pull request yet can adopt one.
            namesakes = [] if branch.number else self.records.branches_like(branch.name)
            self._managed[branch] = ManagedPull(
                self.repo,
                FEATURE,
                branch.target,
                branch.name,
                branch.number,
                list(branch.pushed),
                known={each.number for each in namesakes},
            )
        return self._managed[branch]


def backport_job(
    name: str, *, may_skip: bool = False
) -> Callable[[Callable[Concatenate[Work, P], None]], JobKind]:
    """Declare `run(work, **payload)`. A broken configuration holds it, or skips it if it may."""

    def declare(run: Callable[Concatenate[Work, P], None]) -> JobKind:
        @wraps(run)
        def with_work(repo: Repo, /, *none: P.args, **payload: P.kwargs) -> None:
            if repo.is_watched:
                return
            try:
                work = Work(repo)
            except InputError:
                if may_skip:
                    return
                raise HeldError(MISCONFIGURED) from None
            run(work, *none, **payload)

        return repository_job(f"backport.{name}")(with_work)

    return declare


def facts_of(work: Work, row: BackportRow) -> Facts:
    """Those that cost nothing. `with_fact` adds the others."""
    source = work.sources.stored(row.number)
    return Facts(
        row.status,
        row.target,
        inputs(work, row),
        is_source_merged=source.merge_commit is not None,
        has_target=row.target in work.repo.branches,
        is_own_base=source.base == row.target,
    )


def with_fact(
    work: Work, row: BackportRow, facts: Facts, need: Need, onto: str | None = None
) -> Facts:
    """`onto` is where to pick a member of a batch. Refresh the branch before asking for `PULL`."""
    source, target = work.sources.stored(row.number), row.target
    branch = work.records.live_batch(target) if onto else work.records.live_branch(row)
    match need:
        case Need.PULL:
            return replace(facts, status=row.status, pull=own_pull(work, branch))
        case Need.ON_LINE:
            return replace(facts, on_line=work.sources.find_on(source, work.line_tip(target)))
        case Need.ON_BRANCH:
            return replace(facts, on_branch=bool(onto and work.sources.find_on(source, onto)))
        case Need.FITS_LINE:
            return replace(facts, fits_line=_fits_line(work, row, branch))
        case Need.PICK:
            return replace(facts, pick=_pick(work, row, onto, branch))
        case Need.HOLDER:
            own = branch.number if branch else None
            return replace(facts, holder=work.others.holder(source, target, own))
        case Need.DELIVERED:
            assert row.pull_number is not None
            return replace(facts, delivered=work.others.delivered(source, target, row.pull_number))


def inputs(work: Work, row: BackportRow) -> Inputs:
    if is_in_batch(work, row):
        return batch_inputs(work, row, work.records.live_batch(row.target))
    return _inputs(work, row)


def batch_inputs(work: Work, row: BackportRow, batch: BranchRow | None) -> Inputs:
    return _inputs(work, row, work.tip(batch.name) if batch and batch.is_live else None)


def _inputs(work: Work, row: BackportRow, *tips: str | None) -> Inputs:
    source = work.sources.stored(row.number)
    change = source.merge_commit or (source.base, source.head_sha)
    merged = [each.landed for each in _merged_to_other_lines(work, row)]
    return Inputs(
        digest(change, (work.tip(row.target), *tips)), digest(_other_lines(work, row), merged)
    )


def _other_lines(work: Work, row: BackportRow) -> dict[str, str]:
    names = work.lines - {row.target, work.sources.stored(row.number).base}
    return {name: tip for name in sorted(names) if (tip := work.tip(name))}


def _merged_to_other_lines(work: Work, row: BackportRow) -> list[BackportRow]:
    siblings = work.records.backports(row.number)
    return [each for each in siblings if each is not row and each.state == BackportState.MERGED]


def _neighbours(work: Work, row: BackportRow) -> Iterator[Neighbour]:
    """The source's merged backports to other lines. An open one has not been reviewed.

    The picker finds those whose commits name the source. These may be known by their pull request.
    """
    source = work.sources.stored(row.number)
    for other in _merged_to_other_lines(work, row):
        branch = work.records.branch(other.branch_id)
        has_more = other.options.including or (branch and branch.is_batch)
        if other.pull_number and work.tip(other.target) and not has_more:
            found = work.others.as_neighbour(source, other.pull_number, is_ours=branch is not None)
            yield from filter(None, [found])


def own_pull(work: Work, branch: BranchRow | None) -> OwnPull | None:
    if branch is None or not branch.is_live:
        return None
    is_shared = work.managed(branch).has_foreign_commits
    return OwnPull(branch.id, branch.number, is_shared, has_markers=bool(branch.conflicts))


def is_in_batch(work: Work, row: BackportRow) -> bool:
    """A request stays with the open pull request that has it, whatever is configured since."""
    branch = work.records.live_branch(row)
    if branch and row.state != BackportState.CLOSED:
        return branch.is_batch
    is_due = row.state in UNFINISHED and work.sources.stored(row.number).merge_commit is not None
    return (
        is_due and (row.is_listed or work.config.is_batched(row.target)) and not row.options.draft
    )


def batch_members(work: Work, target: str) -> list[BackportRow]:
    """In the order in which their sources were merged."""

    def merge_order(row: BackportRow) -> tuple[object, ...]:
        source = work.sources.stored(row.number)
        is_tied = sum(each.merged_at == source.merged_at for each in sources) > 1
        # GitHub's times are whole seconds, and a merge queue lands several in one.
        count = ("rev-list", "--count", "--ignore-missing", str(source.merge_commit))
        return source.merged_at, int(work.repo.git.run(*count).text) if is_tied else 0

    unfinished = BackportRow.state.in_([*UNFINISHED, BackportState.CANCELLING])
    rows = work.records.find(BackportRow, BackportRow.target == target, unfinished)
    rows = [row for row in rows if is_in_batch(work, row)]
    sources = [work.sources.stored(row.number) for row in rows]
    return sorted(rows, key=merge_order)


def _pick(work: Work, row: BackportRow, onto: str | None, branch: BranchRow | None) -> Picked:
    """The same row on the same commit gives the same commits."""
    source = work.sources.stored(row.number)
    may_be_draft = source.merge_commit is not None and onto is None
    # The search is slow. On a line that has merely moved, one that found nothing is not repeated.
    was_in_vain = row.report.conflicts and not (row.report.prerequisites or row.report.offers)
    is_asked_anew = row.state == BackportState.QUEUED
    options = Options(
        including=tuple(work.sources.included(name) for name in row.options.including),
        markers=may_be_draft and (row.options.draft or work.config.draft_on_conflict),
        search_seconds=0 if was_in_vain and not is_asked_anew else Options.search_seconds,
        resolutions=row.options.resolutions,
        neighbours=tuple(_neighbours(work, row)),
        other_lines=_other_lines(work, row),
    )
    committer = replace(work.repo.identity, date=f"@{int(row.due_at.timestamp())} +0000")
    with Picker(work.repo.git, committer) as picker:
        series = work.sources.series(source)
        result = picker.pick(series, onto or work.line_tip(row.target), options)
    start = branch.name if branch and branch.is_batch and branch.number else row.target
    report = replace(
        report_of(result),
        prerequisites=tuple(_named(work, each) for each in result.prerequisites),
        by_hand=_by_hand(work, row, result, start) if result.conflicts else (),
    )
    return Picked(report, result.commit or result.draft)


def _by_hand(work: Work, row: BackportRow, result: Backport, start: str) -> tuple[str, ...]:
    """`start` is the branch on which a person would finish it."""
    source = work.sources.stored(row.number)
    # A clone of one branch would not otherwise get `origin/START`, nor an included commit.
    tracking = f"+refs/heads/{start}:refs/remotes/origin/{start}"
    included = (work.sources.included(n).changes[-1].commit.sha for n in row.options.including)
    fetch = [tracking, source.merge_commit or f"pull/{source.number}/head", *included]
    branch = f"manual-{row.number}-to-{row.target}"
    steps = by_hand.commands(result, start=f"origin/{start}", branch=branch, fetch=fetch)
    return (*steps, f"# Then push the branch, and open a pull request against {start}.")


def _named(work: Work, needed: Prerequisite) -> NamedPrerequisite:
    """It is named as a pull request only if the commit that was tried is the whole of one."""
    pull = next(iter(pulls_that_merged(work.repo.api, needed.commit)), None)
    is_whole = pull and (pull.number, pull.merge_commit_sha) == (needed.pull, needed.commit)
    name = f"#{needed.pull}" if is_whole else needed.commit[:12]
    number = pull.number if pull else None
    return NamedPrerequisite(name, needed.commit, needed.subject, number, str(needed.size))


def _fits_line(work: Work, row: BackportRow, branch: BranchRow | None) -> bool:
    head, line = work.tip(branch.name) if branch else None, work.line_tip(row.target)
    if head is None:
        # GitHub is about to close the pull request, and pushing would undo the deletion.
        return True
    # If the line was rewritten, merging our branch would bring back what was taken out of it.
    carried = int(work.repo.git.run("rev-list", "--count", f"{line}..{head}").text)
    return carried <= row.report.commit_count and still_merges(work, head, line)


def still_merges(work: Work, head: str, line: str) -> bool:
    """Without a conflict, and without putting an entry under a release that was made meanwhile."""
    git = work.repo.git
    merge = ("merge-tree", "--write-tree", "--allow-unrelated-histories", head, line)
    if git.run(*merge, accept=(0, 1)).status:
        return False
    if not (fork := git.merge_base(head, line)):
        return True
    old, *sides = (read_commit(git, commit).tree for commit in (fork, head, line))
    if not all(any(map(is_changelog, changed_paths(git, old, side))) for side in sides):
        return True
    with Picker(git) as picker:
        series = picker.open_pull(0, base=line, head=head)
        result = picker.pick(series, line, Options(search_seconds=0))
    return not any(place.rule is Rule.CHANGELOG for place in result.places)


def first_release(work: Work, row: BackportRow) -> str | None:
    """The oldest release tag on the target that has the row's change."""
    git, tip = work.repo.git, work.tip(row.target)
    if not (tip and row.landed and git.commit_of(row.landed)):
        return None
    between = ("--contains", row.landed, "--merged", tip, "refs/tags")
    tags = git.run("for-each-ref", "--format=%(refname:strip=2)", *between).text.split()
    releases = sorted(filter(_RELEASE_TAG.fullmatch, tags), key=Version)
    holding = (tag for tag in releases if is_in_release(work, row, f"refs/tags/{tag}"))
    return next(holding, None)


def is_in_release(work: Work, row: BackportRow, release: str) -> bool:
    """A release may have the commit and its revert, or only some of a series."""
    source, landed = work.sources.stored(row.number), str(row.landed)
    if work.sources.find_on(source, release, frozenset([landed])):
        return True
    # A backport that was rewritten beyond recognition is known by its merge alone.
    is_merged = row.state == BackportState.MERGED
    return is_merged and not work.sources.find_on(source, landed, frozenset([landed]))
