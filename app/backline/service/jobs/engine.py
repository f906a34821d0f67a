"""DBOS, of which a process can hold only one. No other module knows it.

DBOS's own poller takes lanes at random, refills a slot once per poll, and shares one concurrency
setting among all processes. So it is switched off, and the dispatcher claims and starts jobs in
an order of our choosing. Those calls and its table are not public, which is why DBOS is pinned.
"""

import secrets
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext
from datetime import datetime
from typing import Any

from dbos import DBOS, DBOSClient, DBOSConfig, DBOSPortableJSONSerializer, EnqueueOptions
from dbos._core import WorkflowHandleFuture, execute_dequeued_workflow
from dbos._error import MaxRecoveryAttemptsExceededError
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm import Session

from backline.service.jobs.lanes import Lane, parse_lane
from backline.store.database import Database

APPLICATION = "backline"
# Never the release number: DBOS runs only the jobs of its own version.
APPLICATION_VERSION = "1"
# The only workflow, and it has no steps, so an upgrade finds no name or shape that has changed.
WORKFLOW = "job"
QUEUE = "repo"
RECOVERIES = 5
GIVEN_UP = "MAX_RECOVERY_ATTEMPTS_EXCEEDED"
ENDED = ("SUCCESS", "ERROR", "CANCELLED", GIVEN_UP)
# The conditions are spelt as in DBOS's partial index, or the database would not use that.
_IN_FLIGHT = f"queue_name = '{QUEUE}' AND status IN ('ENQUEUED', 'PENDING')"
_READY_LANES = """
    SELECT queue_partition_key FROM {table} WHERE {in_flight} AND queue_partition_key IS NOT NULL
    GROUP BY queue_partition_key HAVING count(*) FILTER (WHERE status = 'PENDING') = 0
"""
_CLAIMS = """
    SELECT workflow_uuid, executor_id FROM {table} WHERE {in_flight} AND status = 'PENDING'
"""
# DBOS takes the oldest first, and gives all that one transaction submits the same age.
_PUT_LAST = """
    UPDATE {table} SET created_at = 1 + (
        SELECT max(created_at) FROM {table} WHERE {in_flight} AND queue_partition_key = :lane
    ) WHERE workflow_uuid = :job
"""


class Engine:
    def __init__(self, database: Database, worker_id: str, run: Callable[[str], None]) -> None:
        self.worker_id = worker_id
        self._database = database
        self._dbos = DBOS(config=_config(database, worker_id))
        self._client = _client(database)
        table = "workflow_status" if database.is_sqlite else "dbos.workflow_status"
        self._ready_lanes, self._claims, self._put_last = (
            text(statement.format(table=table, in_flight=_IN_FLIGHT))
            for statement in (_READY_LANES, _CLAIMS, _PUT_LAST)
        )

        @DBOS.workflow(name=WORKFLOW, max_recovery_attempts=RECOVERIES)
        def job(job_id: str) -> None:
            run(job_id)

        DBOS.listen_queues([])
        with database.schema_lock():
            DBOS.launch()
            # The global limit makes each claim a serializable transaction on PostgreSQL.
            # Without it, two jobs of one lane can start together.
            self._queue = DBOS.register_queue(
                QUEUE, partition_concurrency=1, global_concurrency=100_000
            )

    def submit(self, session: Session, job_id: str, lane: Lane) -> None:
        options: EnqueueOptions = {
            "workflow_name": WORKFLOW,
            "workflow_id": job_id,
            "queue_name": QUEUE,
            "queue_partition_key": str(lane),
            "app_version": APPLICATION_VERSION,
        }
        self._client.enqueue_in_transaction(session, options, job_id)
        session.connection().execute(self._put_last, {"job": job_id, "lane": str(lane)})

    def ready_lanes(self) -> list[Lane]:
        """Those in which a job waits and no process is running one."""
        with self._database.reader.connect() as connection:
            return [parse_lane(key) for key in connection.scalars(self._ready_lanes).all()]

    def claim(self, lane: Lane) -> tuple[str, str] | None:
        """The id of the lane's next job and a token for `start`, unless the lane is busy."""
        system, token = self._dbos._sys_db, secrets.token_hex(16)
        # On SQLite DBOS counts the running jobs before its transaction begins.
        with self._database.file_lock("claim") if self._database.is_sqlite else nullcontext():
            try:
                claimed, _ = system.start_queued_workflows(
                    self._queue,
                    self.worker_id,
                    APPLICATION_VERSION,
                    str(lane),
                    owner_xid=token,
                    is_latest_version=True,
                )
            except DBAPIError as error:
                if system.is_lock_conflict(error) or system.is_serialization_conflict(error):
                    return None
                raise
        return (claimed[0], token) if claimed else None

    def start(self, job_id: str, token: str, then: Callable[[], None]) -> bool:
        """Run a claimed job in a thread. `then` is called once its lane is free again."""
        status = self._dbos._sys_db.get_workflow_status(job_id)
        try:
            handle = status and execute_dequeued_workflow(self._dbos, status, token)
        except MaxRecoveryAttemptsExceededError:
            return False
        if not isinstance(handle, WorkflowHandleFuture):
            return False
        handle.future.add_done_callback(lambda _: then())
        return True

    def claims(self) -> dict[str, str]:
        """The worker of each job that has been claimed and has not ended."""
        # On SQLite `list_workflows` would read every workflow that has ended.
        with self._database.reader.connect() as connection:
            return dict(connection.execute(self._claims).all())

    def release(self, job_id: str, worker_id: str) -> None:
        """Put the job back at the head of its lane, if that worker still has it.

        Unlike `resume_workflow` this checks the owner and keeps the count of recoveries.
        """
        self._dbos._sys_db.reenqueue_for_recovery(job_id, [worker_id], QUEUE)

    def statuses(self, job_ids: Collection[str]) -> dict[str, str]:
        found = _list(self._client, workflow_ids=list(job_ids)) if job_ids else []
        return {each.workflow_id: each.status for each in found}


@contextmanager
def open_engine(database: Database, worker_id: str, run: Callable[[str], None]) -> Iterator[Engine]:
    try:
        yield Engine(database, worker_id, run)
    finally:
        DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=0)


def forget_workflows(database: Database, ended_before: datetime) -> None:
    """DBOS never cleans up by itself."""
    client = _client(database)
    while old := _list(
        client, status=list(ENDED), completed_before=ended_before.isoformat(), limit=1000
    ):
        client.delete_workflows([each.workflow_id for each in old])


def _list(client: DBOSClient, **filters: Any) -> list[Any]:
    return client.list_workflows(load_input=False, load_output=False, **filters)


def _client(database: Database) -> DBOSClient:
    return DBOSClient(
        system_database_engine=database.engine,
        application_name=APPLICATION,
        serializer=DBOSPortableJSONSerializer(),
        lazy=True,
    )


def _config(database: Database, worker_id: str) -> DBOSConfig:
    return {
        "name": APPLICATION,
        "system_database_url": database.name,
        "system_database_engine": database.engine,
        "application_version": APPLICATION_VERSION,
        "executor_id": worker_id,
        "serializer": DBOSPortableJSONSerializer(),
        "enable_otlp": False,
        "log_level": "WARNING",
        # We send no DBOS messages. Its listener only sleeps, which delays shutdown.
        "use_listen_notify": False,
        "notification_listener_polling_interval_sec": 0.05,
    }
