"""Saying in which release a backport came out."""

from backline.features.backport import status
from backline.features.backport.picking import find_in
from backline.features.backport.tags import releases
from backline.features.backport.work import Work, backport_job
from backline.store.tables.backport import LANDED, BackportRow, BackportState

UNRELEASED = (
    BackportRow.state.in_(LANDED),
    BackportRow.landed.is_not(None),
    BackportRow.released_in.is_(None),
)


@backport_job("released")
def note_release(work: Work, target: str, commit: str, version: str) -> None:
    git = work.repo.git
    for row in work.ledger.find(BackportRow, BackportRow.target == target, *UNRELEASED):
        landed = git.commit_of(str(row.landed))
        has_commit = landed and git.commit_of(commit) and git.is_ancestor(landed, commit)
        if has_commit and _still_holds(work, row, commit):
            _say(work, row, first_tag(work, row) or f"v{version.removeprefix('v')}")


@backport_job("tagged")
def note_tags(work: Work) -> None:
    """For releases that were made without Backline."""
    for row in work.ledger.find(BackportRow, *UNRELEASED):
        if tag := first_tag(work, row):
            _say(work, row, tag)


def first_tag(work: Work, row: BackportRow) -> str | None:
    """The oldest release on the target that has the row's change."""
    git, tip = work.repo.git, work.tips.get(row.target)
    if not (tip and row.landed and git.commit_of(row.landed)):
        return None
    between = ("--contains", row.landed, "--merged", tip, "refs/tags")
    tags = git.run("for-each-ref", "--format=%(refname:strip=2)", *between).text.split()
    holding = (tag for tag in releases(tags) if _still_holds(work, row, f"refs/tags/{tag}"))
    return next(holding, None)


def _still_holds(work: Work, row: BackportRow, release: str) -> bool:
    """A release may have the commit and its revert, or only some of a series."""
    source, landed = work.sources.stored(row.number), str(row.landed)
    if find_in(work, source, release, frozenset([landed])):
        return True
    # A backport that was rewritten beyond recognition is known by its merge alone.
    is_merged = row.state == BackportState.MERGED
    return is_merged and not find_in(work, source, landed, frozenset([landed]))


def _say(work: Work, row: BackportRow, release: str) -> None:
    row.released_in = release
    # The comment first: nothing looks at a released row again.
    status.show(work, [row.number])
    work.ledger.save(row)
