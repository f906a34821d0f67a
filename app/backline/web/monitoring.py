"""`/healthz`, `/readyz` and `/metrics`."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, generate_latest
from prometheus_client.core import GaugeMetricFamily
from sqlalchemy import Select, func, select
from sqlalchemy.exc import SQLAlchemyError

from backline.service.jobs.heartbeat import MISSED_BEATS
from backline.store.tables.backport import BackportRow
from backline.store.tables.compat import FindingRow
from backline.store.tables.core import JobRow, PullRow, RepositoryRow, WorkerRow
from backline.store.tables.release import ReleaseRow
from backline.web.access import ServiceContext, View, Visitor
from backline.web.api import attention, compat, core

router = APIRouter(tags=["monitoring"])


class Counters:
    """What this process has seen since it started."""

    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self.webhooks = Counter(
            "backline_webhooks", "Signed webhooks.", ["receipt"], registry=self.registry
        )


@dataclass(frozen=True)
class _Gauges:
    view: View

    def collect(self) -> Iterator[GaugeMetricFamily]:
        view = self.view
        silence = timedelta(seconds=MISSED_BEATS * view.context.settings.heartbeat_seconds)
        is_alive = WorkerRow.seen_at > view.context.clock() - silence
        yield self._by_state("repositories", view.repositories(), RepositoryRow.state)
        yield self._by_state("jobs", select(JobRow).where(core.sees_job(view)), JobRow.state)
        yield self._by_state("findings", compat.findings(view), FindingRow.state)
        for table in (PullRow, BackportRow, ReleaseRow):
            rows = select(table).where(view.sees(table.repository_id))
            yield self._by_state(table.__tablename__, rows, table.state)
        waiting = GaugeMetricFamily("backline_attention", "Open items, by topic.", labels=["topic"])
        for topic, count in attention.counts(view).items():
            waiting.add_metric([topic], count)
        yield waiting
        workers = view.session.scalar(select(func.count()).select_from(WorkerRow).where(is_alive))
        yield GaugeMetricFamily("backline_workers", "Workers with a recent heartbeat.", workers)
        slowed = len(core.slowed_accounts(view))
        yield GaugeMetricFamily("backline_installations_slowed", "Low on GitHub's quota.", slowed)
        overdue = core.overdue_jobs(view)
        yield GaugeMetricFamily("backline_jobs_overdue", "Due for half an hour.", overdue)
        read = GaugeMetricFamily(
            "backline_registry_read_timestamp_seconds", "Last good read.", labels=["registry"]
        )
        for registry in core.registries(view):
            read.add_metric(
                [registry.name], registry.read_at.timestamp() if registry.read_at else 0
            )
        yield read

    def _by_state(self, name: str, rows: Select[*tuple[Any, ...]], state: Any) -> GaugeMetricFamily:
        gauge = GaugeMetricFamily(f"backline_{name}", "How many, by state.", labels=["state"])
        counts = rows.with_only_columns(state, func.count()).order_by(None).group_by(state)
        for value, count in self.view.session.execute(counts):
            gauge.add_metric([value], count)
        return gauge


@router.get("/healthz", summary="The process is up")
async def healthz() -> dict[str, str]:
    return {"status": "ok"}


@router.get("/readyz", summary="The database answers, so webhooks can be stored")
def readyz(context: ServiceContext) -> dict[str, str]:
    try:
        with context.database.read() as session:
            session.execute(select(WorkerRow.id).limit(1))
    except SQLAlchemyError:
        raise HTTPException(503, "The database does not answer.") from None
    return {"status": "ok"}


@router.get("/metrics", summary="Prometheus metrics", response_class=Response)
def metrics(request: Request, view: Visitor) -> Response:
    text = generate_latest(_Gauges(view))
    # The process counts private repositories' events with the rest.
    if view.is_operator:
        text += generate_latest(request.app.state.counters.registry)
    return Response(text, media_type=CONTENT_TYPE_LATEST)
