"""Rollouts: the visible packages and lines, by the wave in which each can take a new version."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from functools import partial
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel
from sqlalchemy import Select, and_, func, select

from backline.features.impact.apply import LIFETIME
from backline.julia.version import parse_version
from backline.planning.compat.impact import Readiness, Stage, describe_needs, order_in_waves
from backline.store.tables.compat import PendingRow
from backline.store.tables.core import RepositoryRow
from backline.store.tables.impact import RolloutOriginRow, RolloutRow, RolloutStepRow
from backline.web import urls
from backline.web.access import View
from backline.web.paging import FilterText, Listing, Page, matching

router = APIRouter()


class Progress(StrEnum):
    READY = "ready"
    REGISTERING = "registering"
    MERGED = "merged"
    OPEN = "open"
    CAPPED = "capped"
    BLOCKED = "blocked"


class RolloutStep(BaseModel):
    id: str
    """`NAME@VERSION`."""
    name: str
    version: str
    state: Readiness
    progress: Progress
    needs: str | None
    """What stands in its way, as a phrase. None once it is ready."""
    bounds: list[str]
    waits_for: list[str]
    """The ids of other steps."""
    repository: str | None = None
    """None for a third party."""
    branch: str | None = None
    page: str | None = None
    pull: int | None = None
    pull_url: str | None = None
    registration_url: str | None = None
    """The registry's open pull request for a new version of it."""


class Rollout(BaseModel):
    upstream: str
    version: str
    stage: Stage
    problem: str | None
    started_at: datetime
    page: str
    waves: list[list[RolloutStep]]
    """The first can release now. Each of the others waits for an earlier one."""
    ready: list[RolloutStep]
    beyond_help: list[RolloutStep]
    """Nobody's wider bounds would let these install it."""

    @property
    def own_steps(self) -> list[RolloutStep]:
        steps = (*self.ready, *self.beyond_help, *(step for wave in self.waves for step in wave))
        return [step for step in steps if step.repository]


def rollouts(view: View) -> Select[RolloutRow, datetime]:
    """Those followed for a visible repository's sake, newest first, with when they started."""
    is_current = RolloutOriginRow.started_at >= view.context.clock() - LIFETIME
    # A version that is planned and pending has two rows, and the shared one's key is the lower.
    visible = (
        select(
            func.min(RolloutRow.key).label("key"),
            func.min(RolloutOriginRow.started_at).label("started_at"),
        )
        .join(RolloutOriginRow)
        .where(
            view.sees(RolloutOriginRow.repository_id), is_current, RolloutRow.version.is_not(None)
        )
        .group_by(RolloutRow.uuid, RolloutRow.target)
        .subquery()
    )
    rows = select(RolloutRow, visible.c.started_at).join(visible, visible.c.key == RolloutRow.key)
    return rows.order_by(visible.c.started_at.desc(), RolloutRow.key)


def with_steps(view: View, rows: Sequence[Any]) -> list[Rollout]:
    """From rows of `rollouts`. A hidden repository's package looks like any third party's."""
    if not rows:
        return []
    is_visible = RepositoryRow.id == RolloutStepRow.repository_id, *view.conditions
    is_listed = RolloutStepRow.rollout_key.in_([row.key for row, _ in rows])
    steps = select(RolloutStepRow, RepositoryRow).outerjoin(RepositoryRow, and_(*is_visible))
    by_rollout: dict[str, list[Any]] = defaultdict(list)
    for step, repository in view.session.execute(steps.where(is_listed)):
        by_rollout[step.rollout_key].append((step, repository))
    uuids = select(RolloutStepRow.uuid).where(is_listed)
    pending = view.session.scalars(select(PendingRow).where(PendingRow.uuid.in_(uuids))).all()
    describe = partial(_step, view.context.settings.github_url, pending)
    return [
        _rollout(row, started_at, [describe(*each) for each in _shown(by_rollout[row.key])])
        for row, started_at in rows
    ]


def _shown(
    steps: Sequence[tuple[RolloutStepRow, RepositoryRow | None]],
) -> list[tuple[RolloutStepRow, RepositoryRow | None]]:
    """The visible repositories' own steps, and all that those wait for."""
    by_id = {f"{row.name}@{row.version}": (row, repository) for row, repository in steps}
    shown = [key for key, (row, own) in by_id.items() if own and not row.is_blocker_only]
    for key in shown:
        shown += [each for each in by_id[key][0].blockers if each not in shown]
    return [by_id[key] for key in sorted(shown, key=str.lower)]


def _step(
    github_url: str,
    pending: Sequence[PendingRow],
    row: RolloutStepRow,
    repository: RepositoryRow | None,
) -> RolloutStep:
    blockers = sorted({each.partition("@")[0] for each in row.blockers})
    step = RolloutStep(
        id=f"{row.name}@{row.version}",
        name=row.name,
        version=row.version,
        state=Readiness(row.state),
        progress=Progress.BLOCKED if row.state == Readiness.BLOCKED else Progress.CAPPED,
        needs=describe_needs(row.bounds, blockers, row.cause),
        bounds=row.bounds,
        waits_for=sorted(row.blockers),
    )
    if repository:
        step.repository, step.branch = repository.full_name, row.branch
        step.page = urls.line(repository, row.branch) if row.branch else urls.repository(repository)
        if row.pull_number:
            step.progress, step.pull = Progress.OPEN, row.pull_number
            step.pull_url = urls.on_github(github_url, repository, "pull", row.pull_number)
        elif row.is_merged:
            step.progress = Progress.MERGED
    if registration := next((each for each in pending if _continues(each, row)), None):
        step.progress, step.registration_url = Progress.REGISTERING, registration.url
    return step


def _continues(pending: PendingRow, step: RolloutStepRow) -> bool:
    """Whether the pending version would take this step's place."""
    new, old = parse_version(pending.version), parse_version(step.version)
    return pending.uuid == step.uuid and new > old and (step.is_newest or new.line == old.line)


def _rollout(row: RolloutRow, started_at: datetime, steps: Sequence[RolloutStep]) -> Rollout:
    awaited = {each for step in steps for each in step.waits_for}
    ready = [s for s in steps if s.state is Readiness.READY and s.id not in awaited]
    # One that caps Julia is blocked too, but others wait for it to lift that cap.
    stuck = (s for s in steps if s.state is Readiness.BLOCKED and not s.waits_for)
    beyond_help = [s for s in stuck if s.id not in awaited]
    waiting = {s.id: s for s in steps if s not in ready and s not in beyond_help}
    waves = order_in_waves({key: waiting.keys() & s.waits_for for key, s in waiting.items()})
    done = {"progress": Progress.READY, "needs": None, "registration_url": None}
    return Rollout(
        upstream=row.name,
        version=str(row.version),
        stage=Stage(str(row.stage)),
        problem=row.problem,
        started_at=started_at,
        page=urls.rollout(row.name, row.target),
        waves=[[waiting[key] for key in sorted(wave, key=str.lower)] for wave in waves],
        ready=[step.model_copy(update=done) for step in ready],
        beyond_help=beyond_help,
    )


@router.get("/rollouts")
def list_rollouts(listing: Listing, upstream: FilterText = None) -> Page[Rollout]:
    rows = rollouts(listing.view).where(*matching((RolloutRow.name, upstream)))
    return listing.paginate_batch(rows, partial(with_steps, listing.visitor))
