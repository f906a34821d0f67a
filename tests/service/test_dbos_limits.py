"""What DBOS's public API does not give, each shown on DBOS alone.

Every test names the code in `service/jobs` that makes up for it. If one fails after an upgrade of
DBOS, that code may no longer be needed.
"""

import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest
from dbos import DBOS, DBOSClient
from dbos import error as dbos_error

from backline.store.database import Database
from tests.service.harness import wait_until

pytestmark = pytest.mark.full

FAST_BY = timedelta(hours=8)


class Killed(BaseException):
    """Leaves a workflow pending, as the death of its process does."""


class BareDbos:
    """Queues of two slots. A job's name says what it does."""

    def __init__(self, database):
        self.started, self.finished, self.ticks = [], [], []
        self.may_finish = threading.Event()
        self._stored = {
            "system_database_url": database.name,
            "system_database_engine": database.engine,
        }
        self.client = DBOSClient(**self._stored, application_name="bare", lazy=True)

    def launch(self, worker):
        DBOS.destroy(destroy_registry=True)
        about = {"name": "bare", "application_version": "1", "executor_id": worker}
        DBOS(config={**about, **self._stored, "log_level": "CRITICAL"})

        @DBOS.workflow(name="job")
        def job(name):
            self.started.append(name)
            if name == "dies":
                raise Killed
            if name == "hangs":
                self.may_finish.wait(60)
            self.finished.append(name)

        @DBOS.workflow(name="tick")
        def tick(at, _context):
            self.ticks.append(at)

        # DBOS refuses to start in a thread with an event loop, which Playwright keeps here.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(DBOS.launch).result()
        limits = {"worker_concurrency": 2, "polling_interval_sec": 0.05}
        self.client.register_queue("one", partition_concurrency=1, **limits)
        self.client.register_queue("other", partition_concurrency=1, **limits)
        self.client.register_queue("unpartitioned", **limits)

    def enqueue(self, name, queue="one", lane="a", **options):
        options |= {"workflow_name": "job", "queue_name": queue, "app_version": "1"}
        options |= {} if queue == "unpartitioned" else {"queue_partition_key": lane}
        return self.client.enqueue(options, name).workflow_id

    def start(self, name, **options):
        before = self.started.count(name)
        workflow_id = self.enqueue(name, **options)
        wait_until(lambda: self.started.count(name) > before)
        return workflow_id

    def let_it_poll(self):
        """Until two delayed jobs have come and gone, so that whatever could start has done so."""
        for _ in range(2):
            self.start("witness", queue="unpartitioned", delay_seconds=1)


@pytest.fixture
def bare(tmp_path):
    database = Database(f"sqlite:///{tmp_path}/bare.db")
    bare = BareDbos(database)
    bare.launch("first")
    yield bare
    bare.may_finish.set()
    DBOS.destroy(destroy_registry=True, workflow_completion_timeout_sec=5)
    database.close()


def test_nobody_takes_over_a_dead_workers_job_and_it_blocks_its_lane(bare):
    """Hence `heartbeat`."""
    dead = bare.start("dies")
    bare.launch("second")
    bare.enqueue("next in its lane")
    bare.start("in another lane", lane="b")
    bare.let_it_poll()
    assert (bare.started.count("dies"), "next in its lane" in bare.started) == (1, False)

    bare.client.cancel_workflow(dead)
    wait_until(lambda: "next in its lane" in bare.started)


def test_a_takeover_does_not_stop_a_worker_that_was_only_paused(bare):
    """Hence the token that `runner` stores at each start, and `fencing`."""
    paused = bare.start("hangs")
    bare.launch("second")
    bare.client.resume_workflows([paused], queue_name="one")
    wait_until(lambda: bare.started.count("hangs") == 2)
    assert bare.finished == []

    bare.may_finish.set()
    wait_until(lambda: bare.finished == ["hangs", "hangs"])


def test_a_priority_frees_no_slot_and_one_owners_lanes_can_fill_them_all(bare):
    """Hence a queue for commands in `engine`, and the limit for each installation in `worker`."""
    bare.start("hangs", lane="a", priority=2)
    bare.start("hangs", lane="b", priority=2)
    bare.enqueue("urgent", lane="c", priority=1)
    bare.let_it_poll()
    assert "urgent" not in bare.started

    bare.may_finish.set()
    wait_until(lambda: "urgent" in bare.started)


def test_no_limit_spans_two_queues(bare):
    """Hence the check of the lane in `worker`, and the unique index on running jobs."""
    for queue in ("one", "other"):
        bare.start("hangs", queue=queue, lane="a")
    assert len(bare.client.list_workflows(status="PENDING")) == 2


def test_deduplication_drops_a_request_that_comes_while_the_job_runs(bare):
    """The job may have read its facts already. Hence `waiting_as` in `queue`."""
    bare.start("hangs", queue="unpartitioned", deduplication_id="same")
    with pytest.raises(dbos_error.DBOSQueueDeduplicatedError):
        bare.enqueue("hangs", queue="unpartitioned", deduplication_id="same")


def test_delays_and_schedules_stay_hours_ahead_after_a_fast_clock_is_corrected(bare, monkeypatch):
    """Hence the requeueing in `heartbeat`, and the restart in `periodic`."""
    error, real_time = [FAST_BY.total_seconds()], time.time

    class FastDatetime(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.fromtimestamp(time.time(), tz)

    monkeypatch.setattr(time, "time", lambda: real_time() + sum(error))
    for name, module in list(sys.modules.items()):
        if name.startswith("dbos.") and getattr(module, "datetime", None) is datetime:
            monkeypatch.setattr(module, "datetime", FastDatetime)
    each_second = {"schedule_name": "tick", "workflow_name": "tick", "schedule": "* * * * * *"}
    bare.client.apply_schedules([each_second | {"context": None}])
    bare.launch("second")
    wait_until(lambda: len(bare.ticks) >= 2)
    bare.enqueue("delayed", delay_seconds=1)

    error.clear()
    # A tick may have been on its way.
    bare.let_it_poll()
    ticks = len(bare.ticks)
    bare.let_it_poll()
    assert (len(bare.ticks), "delayed" in bare.started) == (ticks, False)
