"""Followed pull requests and their CI."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from fastapi import APIRouter
from pydantic import BaseModel
from sqlalchemy import Select, and_, desc, select

from backline.planning.ci.verdict import State
from backline.store.tables.ci import CheckRow, HeadRow
from backline.store.tables.core import AdviceRow, PullRow, RepositoryRow
from backline.web.access import View
from backline.web.next_steps import NextStep, joined
from backline.web.paging import FilterText, Listing, Page, matching

router = APIRouter()

AT_HEAD = and_(HeadRow.repository_id == PullRow.repository_id, HeadRow.sha == PullRow.head_sha)
ITS_ADVICE = and_(
    AdviceRow.repository_id == PullRow.repository_id,
    AdviceRow.number == PullRow.number,
    AdviceRow.head_sha == PullRow.head_sha,
    PullRow.state == "open",
)
NO_RESULT = "It had no result when it was last read."


class PullRequest(BaseModel):
    repository: str
    number: int
    feature: str
    title: str
    url: str
    base: str
    head: str
    head_sha: str
    state: str
    draft: bool
    opened_at: datetime
    closed_at: datetime | None
    author: str
    closed_by: str | None
    """Who merged or closed it. None while it is open, or if that is not known."""
    released_in: str | None
    """The first release that holds it, if one is known to."""
    ci: str
    """`passing`, `failing`, `pending` or `none`."""
    ci_summary: str | None


class CheckAttempt(BaseModel):
    outcome: str
    reported: str
    started_at: datetime
    url: str | None


class Check(BaseModel):
    repository: str
    sha: str
    source: str
    name: str
    state: str
    reported: str
    url: str | None
    cause: str | None
    """None if it is plainly green."""
    evidence: list[str]
    attempts: list[CheckAttempt]
    """Oldest first."""


STALLED = (State.INCOMPLETE, State.UNKNOWN)
"""Verdicts that are stored as `pending`, although waiting will not change them."""


class CiSummary(NamedTuple):
    state: str
    """`passing`, `failing`, `pending`, `incomplete` or `none`."""
    sentence: str | None


def ci_summary(pull: PullRow, head: HeadRow | None) -> CiSummary:
    """Backline stops following CI when a pull request closes, so none is said to be running."""
    if head is None:
        return CiSummary("none", None)
    if pull.state != "open" and head.state == "none":
        return CiSummary("none", "No check has tested this commit")
    sentence = head.summary if pull.state == "open" else as_last_read(head.summary)
    if head.state == "pending" and head.verdict and head.verdict["state"] in STALLED:
        return CiSummary("incomplete", sentence)
    if head.state == "pending" and pull.state != "open":
        return CiSummary("none", "CI had not finished when it was last read")
    return CiSummary(head.state, sentence)


def as_last_read(sentence: str) -> str:
    """The stored headline of a commit that is no longer followed."""
    return sentence.replace(" still running", " had not finished")


def advice(view: View, numbers: Collection[int]) -> dict[tuple[int, int], NextStep | None]:
    """What was asked of a person on these open pull requests, by repository id and number."""
    rows = select(AdviceRow).join(PullRow, ITS_ADVICE).order_by(AdviceRow.key)
    rows = rows.where(view.sees(AdviceRow.repository_id), AdviceRow.number.in_(numbers))
    found: dict[tuple[int, int], NextStep | None] = {}
    for row in view.session.scalars(rows):
        place = (row.repository_id, row.number)
        found[place] = joined(found.get(place), NextStep(row.markdown, row.number))
    return found


def pulls(view: View) -> Select[PullRow, RepositoryRow, HeadRow]:
    """Open ones first, then the newest."""
    return (
        select(PullRow, RepositoryRow, HeadRow)
        .join_from(PullRow, RepositoryRow)
        .outerjoin(HeadRow, AT_HEAD)
        .where(view.sees(PullRow.repository_id))
        .order_by(PullRow.state != "open", PullRow.opened_at.desc(), PullRow.number.desc())
        .order_by(PullRow.repository_id)
    )


@router.get("/pull-requests", summary="Followed pull requests, the newest first")
def list_pull_requests(listing: Listing, state: FilterText = None) -> Page[PullRequest]:
    def item(row: PullRow, repository: RepositoryRow, head: HeadRow | None) -> PullRequest:
        ci, summary = ci_summary(row, head)
        if ci == "incomplete":
            # The API has only four words. The summary says what is missing.
            ci = "pending" if row.state == "open" else "none"
        return PullRequest(**vars(row), repository=repository.full_name, ci=ci, ci_summary=summary)

    view, chosen = listing.view, matching((PullRow.state, state))
    indexed = (PullRow.opened_at, PullRow.number, PullRow.repository_id)
    rows = pulls(view).where(*chosen).order_by(None).order_by(*map(desc, indexed))
    return listing.paginate(rows, item, view.count(PullRow.repository_id).where(*chosen))


@router.get("/checks", summary="Checks, by repository, commit and name")
def list_checks(listing: Listing, sha: FilterText = None) -> Page[Check]:
    def item(row: CheckRow, repository: RepositoryRow) -> Check:
        about = {"repository": repository.full_name}
        return Check.model_validate(vars(row) | about, from_attributes=True)

    view, chosen = listing.view, matching((CheckRow.sha, sha))
    # In the index's order, so that only one commit's checks are sorted at a time.
    rows = (
        select(CheckRow, RepositoryRow)
        .join_from(CheckRow, RepositoryRow, CheckRow.repository_id == RepositoryRow.id)
        .where(view.sees(CheckRow.repository_id), *chosen)
        .order_by(CheckRow.repository_id, CheckRow.sha, CheckRow.name, CheckRow.id)
    )
    return listing.paginate(rows, item, view.count(CheckRow.repository_id).where(*chosen))
