"""Candidates: one item for each line and each change of the default branch that it lacks."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel

from backline.features.candidates import queries
from backline.features.candidates.queries import Listed
from backline.planning.backport.results import Size
from backline.planning.candidates.ranking import FollowUp
from backline.service.templates import render
from backline.store.tables.candidates import IS_DISMISSED, CandidateRow
from backline.store.tables.core import RepositoryRow
from backline.web.access import View
from backline.web.next_steps import NextStep
from backline.web.paging import FilterText, Listing, Page, matching

router = APIRouter()


class Candidate(BaseModel):
    repository: str
    branch: str
    commit: str
    title: str
    pull: int | None
    outcome: str
    """Of a trial pick: `clean`, `reconciled` or `conflict`."""
    size: Size
    score: float
    likely: bool
    reasons: list[str]
    follows: list[FollowUp]
    """The line's backports that it reverts or fixes."""
    since: datetime
    dismissed_by: str | None
    backport: str | None
    """The state of a backport that was asked for, and has not landed."""
    command: str | None


def item(row: CandidateRow, dismissed_by: str | None, state: str | None, name: str) -> Candidate:
    return Candidate(
        **vars(row),
        repository=name,
        size=Size(row.files, row.lines),
        dismissed_by=dismissed_by,
        backport=state,
        command=Listed(row, dismissed_by, state).command,
    )


def next_steps(view: View, commits: set[str]) -> dict[tuple[int, str, str], NextStep]:
    """By repository, line and commit."""
    chosen = (view.sees(CandidateRow.repository_id), CandidateRow.commit.in_(commits))
    found = (Listed(*each) for each in view.session.execute(queries.candidates().where(*chosen)))
    return {
        (each.row.repository_id, each.row.branch, each.row.commit): NextStep(
            render("candidates/next_step.md", listed=each)
        )
        for each in found
    }


@router.get("/candidates", summary="The changes that each line lacks, best first")
def list_candidates(
    listing: Listing, branch: FilterText = None, dismissed: bool = False
) -> Page[Candidate]:
    named = queries.candidates().add_columns(RepositoryRow.full_name)
    rows = named.join(RepositoryRow, RepositoryRow.id == CandidateRow.repository_id).where(
        listing.view.sees(CandidateRow.repository_id),
        IS_DISMISSED if dismissed else ~IS_DISMISSED,
        *matching((CandidateRow.branch, branch)),
    )
    return listing.paginate(rows, item)
