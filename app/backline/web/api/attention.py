"""What is unfinished: ranked, grouped by topic, and listed in the API."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel
from sqlalchemy import (
    ColumnElement,
    Select,
    Subquery,
    case,
    func,
    select,
)

from backline.planning.backport.facts import UNFINISHED
from backline.store.tables.backport import BackportRow
from backline.store.tables.compat import FindingRow
from backline.store.tables.core import RepositoryRow
from backline.store.tables.release import ReleaseRow
from backline.web import next_steps, urls
from backline.web.access import View
from backline.web.api import backport, candidates, compat, core, pulls, release
from backline.web.next_steps import NextStep
from backline.web.open_items import Topic, open_items
from backline.web.paging import Listing, Page

router = APIRouter()


# An open item. Clients that are generated from /openapi.json know it by this name.
class Matter(BaseModel):
    topic: Topic
    about: str
    """`repository`, `line`, `job`, `finding`, `backport`, `candidate`, `pull` or `release`."""
    status: str
    repository: str | None
    branch: str | None
    number: int | None
    title: str
    detail: str | None
    at: datetime | None
    page: str
    next_step: str | None
    """What a person should do, as Markdown."""
    thread: int | None
    """The pull request or issue in which to do it, if that matters."""


@dataclass(frozen=True)
class Entry:
    item: Matter
    repository: RepositoryRow | None
    shown: compat.DisplayedFinding | None


@dataclass(frozen=True)
class Group:
    entries: list[Entry]
    total: int


# A stranded line comes first: its users cannot upgrade.
_RANKS = {
    "needed": 0,
    "conflict": 1,
    "failed": 1,
    "follow-up": 1,
    "blocked": 2,
    "drafted": 2,
    "failing": 3,
}


def _rank(rows: Subquery) -> ColumnElement[int]:
    return case(_RANKS, value=rows.c.status, else_=len(_RANKS))


def _newest(rows: Subquery) -> tuple[Any, ...]:
    ties = (rows.c.repository_id, rows.c.about, rows.c.branch, rows.c.number, rows.c.key)
    return (rows.c.at.desc().nulls_first(), *ties)


def listed(view: View, topic: Topic | None) -> Select[*tuple[Any, ...]]:
    rows = open_items(view)
    topics = case({each.value: n for n, each in enumerate(Topic)}, value=rows.c.topic)
    ordered = select(rows).order_by(topics, _rank(rows), *_newest(rows))
    return ordered.where(rows.c.topic == topic.value) if topic else ordered


def counts(view: View) -> dict[str, int]:
    rows = open_items(view)
    found = view.session.execute(select(rows.c.topic, func.count()).group_by(rows.c.topic))
    return dict.fromkeys(map(str, Topic), 0) | dict(found.all())


def groups(view: View, limits: Mapping[Topic, int]) -> dict[str, Group]:
    """The first few items of each topic, taken from each status in turn so that none is crowded
    out.
    """
    rows = open_items(view)
    alike = (rows.c.topic, rows.c.status)
    place = func.row_number().over(partition_by=alike, order_by=_newest(rows))
    total = func.count().over(partition_by=alike, order_by=_newest(rows), rows=(None, None))
    placed = select(rows, place.label("place"), total.label("total")).subquery()
    first = select(placed).where(placed.c.place <= max(limits.values()))
    found = view.session.execute(first.order_by(_rank(placed), placed.c.status, placed.c.place))
    candidates, chosen, totals = found.all(), [], {}
    for topic, limit in limits.items():
        own = [row for row in candidates if row.topic == topic]
        totals[topic] = sum(row.total for row in own if row.place == 1)
        in_turn = sorted(own, key=lambda row: row.place)[:limit]
        chosen += [row for row in own if row in in_turn]
    loaded = entries(view, chosen)
    return {
        topic: Group([each for each in loaded if each.item.topic is topic], total)
        for topic, total in totals.items()
    }


def entries(view: View, rows: Sequence[Any]) -> list[Entry]:
    """Load each row's details, in a fixed number of queries."""
    view = view.only(RepositoryRow.id.in_({row.repository_id for row in rows} - {None}))
    repositories = {each.id: each for each in view.session.scalars(view.repositories())}
    wanted = FindingRow.id.in_([row.finding_id for row in rows if row.finding_id])
    findings = {
        (each.repository.id, each.finding.branch, each.finding.key): each
        for each in compat.displayed(view, compat.findings(view).where(wanted))
    }
    found = []
    for row, step in zip(rows, _next_steps(view, rows), strict=True):
        repository = repositories.get(row.repository_id)
        shown = findings.get((row.repository_id, row.branch, row.key))
        # Either may have gone since the first query.
        if (repository or row.repository_id is None) and (shown or row.finding_id is None):
            found.append(Entry(_open_item(view, row, repository, shown, step), repository, shown))
    return found


def _next_steps(view: View, rows: Sequence[Any]) -> list[NextStep | None]:
    numbers = {row.number for row in rows if row.number}
    is_listed = BackportRow.number.in_(numbers) | BackportRow.pull_number.in_(numbers)
    backports = backport.backports(view).where(BackportRow.state.in_(UNFINISHED), is_listed)
    by_place: dict[tuple[int, str, int | None], NextStep] = {}
    for each, _, _, branch, pull in view.session.execute(backports):
        if step := next_steps.for_backport(each, branch, pull):
            for number in filter(None, (each.number, each.pull_number)):
                by_place.setdefault((each.repository_id, each.target, number), step)
    ids = {row.release_id for row in rows if row.release_id}
    releases = view.session.execute(release.releases(view).where(ReleaseRow.id.in_(ids)))
    by_release = {each.id: release.next_step(view, each, owner) for each, owner in releases}
    advised = pulls.advice(view, numbers)
    commits = {row.key for row in rows if row.about == "candidate"}
    by_commit = candidates.next_steps(view, commits) if commits else {}

    def step_of(row: Any) -> NextStep | None:
        if row.about == "candidate":
            return by_commit.get((row.repository_id, row.branch, row.key))
        if row.about == "job" and row.repository_id is not None:
            return next_steps.for_failed_job(row.thread)
        place = (row.repository_id, row.branch, row.number)
        own = by_release.get(row.release_id) or by_place.get(place)
        return next_steps.joined(own, advised.get((row.repository_id, row.number)))

    return [step_of(row) for row in rows]


def _open_item(
    view: View,
    row: Any,
    repository: RepositoryRow | None,
    shown: compat.DisplayedFinding | None,
    step: NextStep | None,
) -> Matter:
    about = row._asdict() | {"repository": repository and repository.full_name}
    about |= next_steps.fields_of(step)
    if shown:
        finding = shown.finding
        about |= {"title": finding.summary, "status": shown.status, "page": finding.page}
    elif repository is None:
        detail = row.detail if view.is_operator else core.HIDDEN_ERROR
        about |= {"page": "/activity", "detail": detail}
    elif row.number:
        about["page"] = urls.pull(repository, row.number)
    elif row.about == "candidate":
        about["page"] = f"{urls.line(repository, row.branch)}#candidates"
    elif row.branch:
        about["page"] = urls.line(repository, row.branch)
    else:
        about["page"] = urls.repository(repository)
    return Matter(**about)


@router.get("/attention", summary="What has stopped, needs a person, waits or is expected")
def list_attention(listing: Listing, topic: Topic | None = None) -> Page[Matter]:
    def items(rows: Sequence[Any]) -> list[Matter]:
        return [entry.item for entry in entries(listing.view, rows)]

    return listing.paginate_batch(listed(listing.view, topic), items)
