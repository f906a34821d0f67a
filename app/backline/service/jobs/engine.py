"""DBOS, through its public API. No other module imports it.

DBOS queues, orders, delays and schedules the work. Each workflow carries one job's id and has no
steps, so an upgrade finds no name or shape that has changed.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from dbos import DBOS, DBOSClient, DBOSConfig, DBOSPortableJSONSerializer, EnqueueOptions
from sqlalchemy.exc import OperationalError, ProgrammingError
from sqlalchemy.orm import Session

from backline.settings import Settings
from backline.store.database import Database

APPLICATION = "backline"
# Never the release number: DBOS runs only the workflows of its own version.
APPLICATION_VERSION = "1"
JOB_WORKFLOW, TICK_WORKFLOW = "job", "tick"
COMMAND_QUEUE, BACKGROUND_QUEUE = "commands", "background"
QUEUES = (COMMAND_QUEUE, BACKGROUND_QUEUE)
# Earlier versions used this queue. Their unfinished jobs are given new workflows.
FORMER_QUEUE = "repo"
FIRST_IN_LANE, IN_ORDER = 1, 2
ENDED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]


@dataclass(frozen=True)
class Workflow:
    """DBOS's entry for a job. A job that is put back in the queue gets a new one."""

    id: str
    job_id: str


class Engine:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._client = DBOSClient(
            system_database_engine=database.engine,
            application_name=APPLICATION,
            serializer=DBOSPortableJSONSerializer(),
            lazy=True,
        )

    def enqueue(
        self,
        session: Session,
        workflow: Workflow,
        *,
        lane: str,
        is_command: bool,
        delay: float,
        goes_first: bool,
    ) -> None:
        """In the caller's transaction. Workflows that are enqueued together start in id order."""
        options: EnqueueOptions = {
            "workflow_name": JOB_WORKFLOW,
            "workflow_id": workflow.id,
            "queue_name": COMMAND_QUEUE if is_command else BACKGROUND_QUEUE,
            "queue_partition_key": lane,
            "priority": FIRST_IN_LANE if goes_first else IN_ORDER,
            "app_version": APPLICATION_VERSION,
        }
        if delay > 0:
            options["delay_seconds"] = delay
        self._client.enqueue_in_transaction(session.connection(), options, workflow.job_id)

    @contextmanager
    def running(
        self,
        settings: Settings,
        worker_id: str,
        run_job: Callable[[Workflow], None],
        on_tick: Callable[[str, datetime], None],
    ) -> Iterator[None]:
        """Take workflows from the queues until the block ends. A process can do so only once."""
        DBOS(config=self._config(worker_id))

        @DBOS.workflow(name=JOB_WORKFLOW)
        def job(job_id: str) -> None:
            assert DBOS.workflow_id is not None
            run_job(Workflow(DBOS.workflow_id, job_id))

        @DBOS.workflow(name=TICK_WORKFLOW)
        def tick(at: str, schedule: dict[str, str]) -> None:
            on_tick(schedule["name"], datetime.fromisoformat(at))

        try:
            DBOS.listen_queues(QUEUES)
            with self._database.schema_lock():
                # A queue's first poll has the settings that were stored at the launch.
                is_registered = self._try_to_register_queues(settings)
                DBOS.launch()
                if not is_registered:
                    self._register_queues(settings)
            yield
        finally:
            self.stop(wait_seconds=0)

    def stop(self, *, wait_seconds: int) -> None:
        """Take no more workflows, and wait that long for those that are running."""
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=wait_seconds)

    def schedule(self, crons: Mapping[str, str], *, revision: str) -> None:
        """Have each named schedule tick. A new `revision` makes every process read its clock again.

        DBOS skips a tick that it has a record of, so those made under a fast clock must go.
        """
        self._delete(name=TICK_WORKFLOW, status=ENDED)
        self._client.apply_schedules(
            [
                {
                    "schedule_name": name,
                    "workflow_name": TICK_WORKFLOW,
                    "schedule": cron,
                    "context": {"name": name, "revision": revision},
                }
                for name, cron in crons.items()
            ]
        )

    def claims(self) -> dict[str, str]:
        """The worker's id for each workflow that has been dequeued and has not ended."""
        return {each.workflow_id: each.executor_id for each in self._list(status="PENDING")}

    def release(self, workflow_ids: list[str]) -> None:
        """Free the lanes of dead workers' workflows, whose jobs have been given new ones.

        They run once more, outside their lanes, and find nothing to do. If they were cancelled,
        DBOS would log an error in a worker that was only paused.
        """
        self._client.resume_workflows(workflow_ids)

    def forget(self, before: datetime) -> None:
        """DBOS never cleans up by itself."""
        self._delete(status=ENDED, completed_before=before.isoformat())
        self._delete(queue_name=FORMER_QUEUE, end_time=before.isoformat())

    def _try_to_register_queues(self, settings: Settings) -> bool:
        """False in a new database, where DBOS has yet to create its tables."""
        try:
            self._register_queues(settings)
        except (OperationalError, ProgrammingError):
            return False
        return True

    def _register_queues(self, settings: Settings) -> None:
        for name in QUEUES:
            self._client.register_queue(
                name,
                partition_concurrency=1,
                worker_concurrency=settings.job_concurrency,
                polling_interval_sec=settings.job_poll_seconds,
            )

    def _delete(self, **filters: Any) -> None:
        while found := self._list(limit=1000, **filters):
            self._client.delete_workflows([each.workflow_id for each in found])

    def _list(self, **filters: Any) -> list[Any]:
        return self._client.list_workflows(load_input=False, load_output=False, **filters)

    def _config(self, worker_id: str) -> DBOSConfig:
        return {
            "name": APPLICATION,
            "system_database_url": self._database.name,
            "system_database_engine": self._database.engine,
            "application_version": APPLICATION_VERSION,
            "executor_id": worker_id,
            "serializer": DBOSPortableJSONSerializer(),
            "enable_otlp": False,
            "log_level": "WARNING",
            # We send no DBOS messages. Its listener only sleeps, which delays shutdown.
            "use_listen_notify": False,
            "notification_listener_polling_interval_sec": 0.05,
        }
