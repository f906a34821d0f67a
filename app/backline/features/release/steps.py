"""The jobs that move a release on. Each takes one step; waiting is a delayed job."""

from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import bindparam, select

from backline.errors import InputError
from backline.features.release import (
    checkboxes,
    draft_release,
    gate,
    registration,
    reporting,
    version_pull,
)
from backline.features.release.records import find_releases, save
from backline.github.errors import RefusedError
from backline.planning.release.candidate import Candidate
from backline.planning.release.facts import Way
from backline.planning.release.progress import Stage
from backline.service.digests import digest
from backline.service.jobs.model import Job, repository_job
from backline.service.pushing import PushRefusedError
from backline.service.repo import Repo
from backline.store.tables.release import BEFORE_THE_GATE, FOLLOWED, ReleaseRow, ReleaseState

_POLLED = (ReleaseState.REGISTERING, ReleaseState.AWAITING_TAGS)
_ANY_FOLLOWED = (
    select(ReleaseRow.id)
    .where(ReleaseRow.repository_id == bindparam("id"), ReleaseRow.state.in_(FOLLOWED))
    .limit(1)
)


def new_release(repo: Repo, candidate: Candidate, thread: int, origin: str) -> ReleaseRow:
    """Not stored yet, and no commit is approved."""
    now = repo.context.clock()
    return ReleaseRow(
        repository_id=repo.id,
        branch=candidate.plan.branch,
        state=ReleaseState.PROPOSED if candidate.plan.files else ReleaseState.CHECKING,
        version=candidate.version,
        tag=candidate.tag,
        requested_at=now,
        origin=origin,
        thread=thread,
        approved="",
        commit=candidate.plan.commit,
        commit_at=now,
    )


def step(repo: Repo, row: ReleaseRow) -> None:
    must_poll = False
    if row.state in BEFORE_THE_GATE:
        must_poll = _prepare(repo, row)
    elif row.state == ReleaseState.DRAFTED:
        draft_release.notice_publication(repo, row)
    if row.state in (*_POLLED, ReleaseState.STOPPED) or reporting.has_wrong_tags(row):
        registration.register(repo, row)
    if row.state == ReleaseState.CANCELLED:
        version_pull.withdraw(repo, row)
    if must_poll or row.state in _POLLED:
        with repo.context.transaction() as tx:
            tx.enqueue(advance(repo.id, release_id=row.id), delay=_pause(repo, row))
    reporting.report(repo, row)


def _prepare(repo: Repo, row: ReleaseRow) -> bool:
    was_shown = bool(row.gate) and not row.problem
    try:
        return gate.prepare(repo, row)
    except (InputError, RefusedError, PushRefusedError) as error:
        row.problem = str(error)
    if was_shown:
        # An edit of the status comment would notify nobody.
        reporting.notify(repo, row, f"problem {digest(row.problem)}", "stopped.md")
    save(repo, row)
    return False


def _pause(repo: Repo, row: ReleaseRow) -> float:
    """A person may take days, and a webhook tells of their comment, as it does of a tag."""
    stages = {package["stage"] for package in row.waves} - {Stage.WAITING, Stage.REGISTERED}
    is_with_a_person = row.way == Way.BY_HAND and stages == {Stage.ASKED}
    is_quiet = is_with_a_person or row.state == ReleaseState.AWAITING_TAGS
    return repo.context.settings.release_poll_seconds * (5 if is_quiet else 1)


@repository_job("release.advance")
def advance(repo: Repo, release_id: int) -> None:
    for row in find_releases(repo, ReleaseRow.id == release_id):
        step(repo, row)


@repository_job("release.sweep")
def sweep_releases(repo: Repo) -> None:
    if followed := find_releases(repo, ReleaseRow.state.in_(FOLLOWED)):
        repo.context.enqueue(*(advance(repo.id, release_id=row.id) for row in followed))


def due(repo: Repo, _since: datetime) -> Iterator[Job]:
    """A release waits on time, the registry and drafts, none of which the fingerprint covers."""
    if repo.context.database.scalar(_ANY_FOLLOWED, id=repo.id):
        yield sweep_releases(repo.id)


@repository_job("release.tick")
def tick(repo: Repo, release_id: int, login: str, boxes: dict[str, bool], delivery: str) -> None:
    """`delivery` keeps a tick, its removal and a second tick from joining into two jobs."""
    for row in find_releases(repo, ReleaseRow.id == release_id):
        checkboxes.record(repo, row, login, boxes)
        # Behind any other edit that is waiting, so that a tick taken back opens no gate.
        repo.context.enqueue(advance(repo.id, release_id=row.id))
