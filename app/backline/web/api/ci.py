"""Why CI is red, and what each line supports and tests."""

from datetime import datetime

from fastapi import APIRouter, Response
from pydantic import BaseModel
from sqlalchemy import Select, select

from backline.features.ci.heads import is_live
from backline.planning.ci.diagnosis import Cause
from backline.planning.ci.verdict import State
from backline.store.base import Json
from backline.store.tables.ci import HeadRow, SupportRow
from backline.store.tables.core import RepositoryRow
from backline.web import urls
from backline.web.access import View
from backline.web.api.pulls import NO_RESULT, as_last_read
from backline.web.paging import FilterText, Listing, Page, matching

router = APIRouter()


class FailedTest(BaseModel):
    test: list[str]
    count: int
    cause: str
    excerpt: str


class BaseRun(BaseModel):
    url: str | None
    at: datetime
    control: bool


class Awaited(BaseModel):
    name: str
    url: str


class Diagnosis(BaseModel):
    name: str
    """Empty where it concerns the commit as a whole."""
    cause: str
    evidence: list[str]
    url: str | None
    base: BaseRun | None
    failures: list[FailedTest]
    registrations: list[Awaited]
    blockers: list[str]
    blocks: bool
    rerunning: bool


class CiVerdict(BaseModel):
    repository: str
    sha: str
    branch: str
    state: str
    sentence: str
    checks: list[Diagnosis]
    """Those that are not plainly green, the most pressing first."""
    passed: list[str]
    notes: list[str]
    read_at: datetime | None
    followed: bool
    """False once Backline has stopped reading the commit, as when its pull request has closed."""


class CheckResult(BaseModel):
    check: str
    at: datetime
    url: str | None


class SupportEntry(BaseModel):
    axis: str
    label: str
    standing: str
    claimed: bool | None
    resolves: bool | None
    in_ci: list[str]
    tested: CheckResult | None
    failing: list[CheckResult]


class Support(BaseModel):
    repository: str
    branch: str
    commit: str
    rows: list[SupportEntry]
    notes: list[str]
    updated_at: datetime


class MarkdownResponse(Response):
    media_type = "text/markdown"


def support_tables(view: View) -> Select[SupportRow, RepositoryRow]:
    rows = select(SupportRow, RepositoryRow).join_from(SupportRow, RepositoryRow)
    rows = rows.where(view.sees(SupportRow.repository_id))
    return rows.order_by(RepositoryRow.full_name, SupportRow.branch)


def _no_longer_followed(verdict: CiVerdict) -> CiVerdict:
    """Mark checks that were still running as unknown, since their results will never be read."""
    unfinished = {"cause": Cause.UNKNOWN.value, "evidence": [NO_RESULT], "rerunning": False}
    checks = [
        check.model_copy(update=unfinished) if check.cause == Cause.RUNNING else check
        for check in verdict.checks
    ]
    state = State.UNKNOWN.value if verdict.state == State.PENDING else verdict.state
    sentence = as_last_read(verdict.sentence)
    return verdict.model_copy(update={"state": state, "sentence": sentence, "checks": checks})


@router.get("/verdicts")
def list_verdicts(
    listing: Listing, sha: FilterText = None, branch: FilterText = None
) -> Page[CiVerdict]:
    def item(row: HeadRow, repository: RepositoryRow, followed: bool | None) -> CiVerdict:
        about: Json = vars(row) | (row.verdict or {}) | {"sentence": row.summary}
        about |= {"repository": repository.full_name, "followed": bool(followed)}
        verdict = CiVerdict.model_validate(about)
        return verdict if followed else _no_longer_followed(verdict)

    rows = (
        select(HeadRow, RepositoryRow, is_live(HeadRow.repository_id, listing.view.context.clock()))
        .join_from(HeadRow, RepositoryRow)
        .where(listing.view.sees(HeadRow.repository_id), HeadRow.verdict.is_not(None))
        .order_by(HeadRow.seen_at.desc(), HeadRow.repository_id, HeadRow.sha)
    )
    return listing.paginate(
        rows.where(*matching((HeadRow.sha, sha), (HeadRow.branch, branch))), item
    )


@router.get("/support")
def list_support(listing: Listing, branch: FilterText = None) -> Page[Support]:
    def item(row: SupportRow, repository: RepositoryRow) -> Support:
        return Support(**vars(row) | row.table, repository=repository.full_name)

    rows = support_tables(listing.view)
    return listing.paginate(rows.where(*matching((SupportRow.branch, branch))), item)


@router.get(urls.REPOSITORY + "/support.md", response_class=MarkdownResponse)
def support_as_markdown(
    named: urls.RequestedRepository, branch: FilterText = None
) -> MarkdownResponse:
    """Every line's table, or one line's."""
    rows = support_tables(named[0])
    found = named[0].session.scalars(rows.where(*matching((SupportRow.branch, branch))))
    tables = [row.markdown for row in found]
    if branch and not tables:
        raise urls.not_found("line")
    return MarkdownResponse("\n".join(tables))
