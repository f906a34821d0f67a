"""Reading and storing a release's row."""

from dataclasses import replace

from sqlalchemy import ColumnElement, select

from backline.github.pulls import Pull
from backline.planning.release.facts import Attempt, Release
from backline.service.core.pulls import follow
from backline.service.repo import Repo
from backline.service.signals import LineReleased
from backline.store.tables.release import ReleaseRow, ReleaseState

FEATURE = "release"


def find_releases(repo: Repo, *conditions: ColumnElement[bool]) -> list[ReleaseRow]:
    """Oldest first."""
    own = select(ReleaseRow).filter_by(repository_id=repo.id).order_by(ReleaseRow.id)
    with repo.context.database.read() as session:
        return list(session.scalars(own.where(*conditions)))


def name_of(row: ReleaseRow) -> str:
    return row.tag or f"v{row.version}"


def attempt_of(row: ReleaseRow) -> Attempt:
    """For a release whose registration has begun."""
    assert row.attempt is not None
    return row.attempt


def agreed_of(row: ReleaseRow) -> Release:
    """For a release whose registration has begun."""
    assert row.agreed is not None
    return row.agreed


def save(
    repo: Repo,
    row: ReleaseRow,
    activity: str | None = None,
    *,
    pull: Pull | None = None,
    released: bool = False,
) -> None:
    """Store the row and, in the same transaction, what is given.

    `activity` is a line for the activity page, `pull` is the release's pull request as GitHub has
    just shown it, and `released` signals the release to the other features.
    """
    with repo.context.transaction() as tx:
        if row.state in (ReleaseState.DONE, ReleaseState.CANCELLED):
            row.finished_at = row.finished_at or tx.now
        tx.session.merge(row)
        if activity:
            tx.record(repo.id, FEATURE, f"Release {name_of(row)} of {row.branch}", activity)
        if pull:
            follow(tx, repo.id, pull, FEATURE)
        if released:
            tx.announce(LineReleased(repo.id, row.branch, row.commit, row.version))


def cancel(repo: Repo, row: ReleaseRow, why: str) -> None:
    """Cancel the release. What has been sent to Registrator already is not taken back."""
    if row.attempt:
        row.attempt = replace(row.attempt, cancelled=True)
    row.state, row.problem, row.problem_url = ReleaseState.CANCELLED, why, None
    save(repo, row, f"Ended. {why}")
