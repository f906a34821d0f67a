import pytest
from sqlalchemy import event, select

from backline.runtime import open_context
from backline.service.jobs.heartbeat import Heartbeat, WorkerIdentity
from backline.service.jobs.worker import running_jobs
from backline.settings import Settings
from backline.store.tables.core import JobRow, WorkerRow
from tests.service import probes
from tests.service.harness import wait_until


@pytest.fixture
def context(tmp_path):
    settings = Settings(
        data_dir=tmp_path / "data", registries=[str(tmp_path)], job_poll_seconds=0.01
    )
    with open_context(settings, features=probes.VERSIONS["ticking"]) as context:
        yield context


def heir(context):
    return Heartbeat(context, WorkerIdentity("heir", predecessor=""), running=set())


def test_by_default_a_dead_workers_job_is_free_within_a_minute(context, monkeypatch):
    seconds = context.settings.heartbeat_seconds
    with running_jobs(context):
        pass
    with context.transaction() as tx:
        tx.session.add(WorkerRow(id="dead", beats=1, heartbeat_seconds=seconds, seen_at=tx.now))
        tx.enqueue(probes.tick())
    current = select(JobRow.workflow_id)
    claimed, is_free = context.database.scalar(current), []
    monkeypatch.setattr(context.queue.engine, "claims", lambda: {claimed: "dead"})
    with heir(context) as heartbeat:
        # At worst, the heir's first beat comes a whole interval after the death.
        for _ in range(int(60 // seconds)):
            heartbeat.beat()
            is_free.append(context.database.scalar(current) != claimed)
    assert is_free[-1] and not any(is_free[:3])


def test_of_two_workers_that_take_a_job_over_only_one_does(context):
    with running_jobs(context):
        pass
    context.enqueue(probes.tick())
    job_id, outcomes = context.database.scalar(select(JobRow.id)), []
    for _ in range(2):
        with context.database.write() as session:
            outcomes.append(context.queue.requeue(session, job_id, workflow_id=job_id))
    assert outcomes == [True, False]


def test_an_idle_heartbeat_on_sqlite_reads_no_finished_job(context):
    """Reading them all at each beat filled one connection's page cache after another."""
    steps = []

    def steps_of_a_beat():
        steps.clear()
        heir(context).beat()
        return len(steps)

    def finish(count):
        with running_jobs(context):
            context.enqueue(*(probes.tick(number=number) for number in range(count)))
            unfinished = select(JobRow.id).where(JobRow.finished_at.is_(None))
            wait_until(lambda: not context.database.scalar(unfinished))
            wait_until(lambda: not context.queue.engine.claims())

    @event.listens_for(context.database.engine, "checkout")
    def count_steps(connection, *_):
        connection.set_progress_handler(lambda: steps.append(1), 1)

    finish(1)
    before = min(steps_of_a_beat() for _ in range(2))
    finish(20)
    assert 0 < min(steps_of_a_beat() for _ in range(2)) < before + 20
