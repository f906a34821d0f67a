"""What needs a person now, and then every repository's lines."""

import json
from collections.abc import Sequence

from fastapi import APIRouter, Request, Response
from sqlalchemy import ColumnElement, Text, cast, func, or_, select

from backline.store.tables.compat import FindingRow, LineRow, PlanRow
from backline.store.tables.core import PullRow, RepositoryRow, RepositoryState
from backline.web.access import View, Visitor
from backline.web.api import attention, compat, core
from backline.web.line_status import line_statuses
from backline.web.open_items import Topic, open_items
from backline.web.paging import FilterText, PageNumber, fetch_slice
from backline.web.rendering import render

router = APIRouter()

REPOSITORIES_PER_PAGE = 20
ITEMS_PER_TOPIC = {Topic.STOPPED: 4, Topic.PERSON: 7, Topic.WAITING: 6, Topic.EXPECTED: 4}
ITEMS_PER_PAGE = 25
STEPS_SHOWN = 3
OPEN = "open"


@router.get("/")
def overview(
    request: Request,
    view: Visitor,
    q: FilterText = None,
    show: FilterText = None,
    page: PageNumber = 1,
) -> Response:
    is_served = RepositoryRow.state == RepositoryState.ACTIVE
    is_unread = is_served & PlanRow.planned_at.is_(None) & PlanRow.error.is_(None)
    every = select(RepositoryRow.full_name, is_unread).outerjoin_from(RepositoryRow, PlanRow)
    names = view.session.execute(every.where(*view.conditions)).all()
    owners = {name.rpartition("/")[0] for name, _ in names}
    wanted = [*_search(view, (q or "").lower().split()[:8]), *_filter(view, show)]
    chosen = (
        core.repositories_by_name(view)
        .where(*wanted)
        .add_columns(PlanRow.planned_at)
        .outerjoin(PlanRow)
    )
    repositories = fetch_slice(view, chosen, page, REPOSITORIES_PER_PAGE)
    ids = [repository.id for repository, _ in repositories.rows]
    any_line = select(LineRow.id).where(view.sees(LineRow.repository_id))
    return render(
        request,
        "organisation.html",
        owner=owners.pop() if len(owners) == 1 else None,
        total=len(names),
        unread=sum(1 for _, is_new in names if is_new),
        groups=attention.groups(view, ITEMS_PER_TOPIC),
        worth_doing=compat.worth_doing(view, STEPS_SHOWN),
        repositories=repositories,
        line_statuses=line_statuses(view.only(RepositoryRow.id.in_(ids))),
        registries=core.registries(view),
        has_lines=view.session.scalar(any_line.limit(1)) is not None,
        slowed=core.slowed_accounts(view),
        overdue=core.overdue_jobs(view),
        q=q or "",
        show=show or "",
    )


@router.get("/attention")
def all_open_items(
    request: Request,
    view: Visitor,
    topic: Topic = Topic.PERSON,
    repository: FilterText = None,
    page: PageNumber = 1,
) -> Response:
    view = view.filter_by_name(repository)
    found = fetch_slice(view, attention.listed(view, topic), page, ITEMS_PER_PAGE)
    entries = attention.entries(view, found.rows)
    return render(
        request, "attention.html", topic=topic, part=found, entries=entries, name=repository
    )


def _search(view: View, words: Sequence[str]) -> list[ColumnElement[bool]]:
    """A condition for each word. Blockers are in JSON, which SQL only narrows down."""
    if not words:
        return []
    text = func.lower(cast(FindingRow.details, Text))
    mentions = or_(*(text.contains(json.dumps(word)[1:-1], autoescape=True) for word in words))
    rows = select(LineRow.repository_id, FindingRow.details).join_from(LineRow, FindingRow)
    rows = rows.where(view.sees(LineRow.repository_id), text.contains('"blockers": ["'), mentions)
    blockers = {
        (owner, name.lower())
        for owner, details in view.session.execute(rows)
        for name in details["blockers"]
    }
    return [
        _matches(word) | RepositoryRow.id.in_({owner for owner, name in blockers if word in name})
        for word in words
    ]


def _matches(word: str) -> ColumnElement[bool]:
    def has(column: object) -> ColumnElement[bool]:
        return func.lower(column).contains(word, autoescape=True)

    lines = select(LineRow.repository_id)
    return or_(
        has(RepositoryRow.full_name),
        RepositoryRow.id.in_(lines.where(has(LineRow.branch) | has(LineRow.package))),
        RepositoryRow.id.in_(lines.join(FindingRow).where(has(FindingRow.upstream))),
    )


def _filter(view: View, show: str | None) -> list[ColumnElement[bool]]:
    if show == OPEN:
        return [RepositoryRow.id.in_(select(PullRow.repository_id).filter_by(state=OPEN))]
    if show in list(Topic):
        rows = open_items(view)
        return [RepositoryRow.id.in_(select(rows.c.repository_id).where(rows.c.topic == show))]
    return []
