import sqlite3
import threading
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from sqlalchemy import select

from backline.priority import Priority, running_as
from backline.service.feature import Feature, Features
from backline.service.jobs import worker
from backline.service.jobs.model import service_job
from backline.store.tables.core import ActivityRow, JobRow, RepositoryRow
from tests.service import probes
from tests.service.fixtures import on_sqlite_alone
from tests.service.harness import Service, wait_until
from tests.service.interruptions import uninterrupted


@uninterrupted
def test_a_lane_runs_in_order_and_coalesces_only_what_still_waits(start_service):
    seen, started, go = [], threading.Event(), threading.Event()

    @service_job("note", lane="one")
    def note(_context, number):
        started.set()
        go.wait(30)
        seen.append(number)

    service = start_service(app=False, features=Features(Feature("test", jobs=[note])))
    service.context.enqueue(note(number=0))
    started.wait(30)
    with service.context.transaction() as tx:
        tx.enqueue(note(number=1), delay=3600)
    for number in [*range(10), *range(10)]:
        service.context.enqueue(note(number=number))
    go.set()
    service.settle()
    assert seen == [0, *range(10)]
    service.advance(3600)
    assert seen == [0, *range(10), 1]


@uninterrupted
def test_no_job_overtakes_one_whose_row_is_locked(postgres, tmp_path):
    seen, go = [], threading.Event()

    def run(_context, number):
        go.wait(30)
        seen.append(number)

    note, other = (service_job(lane, lane=lane)(run) for lane in "ab")
    service = Service(
        None,
        features=Features(Feature("test", jobs=[note, other])),
        data_dir=tmp_path / "data",
        database_url=postgres.prepared(),
        registries=[str(tmp_path / "registry")],
    ).start()
    try:
        with service.context.transaction() as tx:
            for job in (note(number=3), note(number=1), note(number=2)):
                tx.enqueue(job)
        with service.context.database.write() as session:
            # As another process does while it joins the job.
            [first] = [row.id for row in service.rows(JobRow) if row.payload == {"number": 1}]
            session.execute(select(JobRow).filter_by(id=first).with_for_update())
            go.set()
            wait_until(lambda: 3 in seen)
            service.context.enqueue(other(number=0))
            wait_until(lambda: 0 in seen)
        service.settle()
        assert seen == [3, 0, 1, 2]
    finally:
        service.finish()


def start_with_repositories(start_service, **settings):
    """Repositories 1 to 8 belong to one installation, and 9 to another."""
    service = start_service(app=False, features=probes.VERSIONS["old"], **settings)
    with service.context.transaction() as tx:
        for number in range(1, 10):
            about = {"full_name": "a/b", "private": True, "added_at": tx.now}
            tx.session.add(RepositoryRow(id=number, installation_id=1 + number // 9, **about))
    return service


def done(service):
    return [row.cause for row in sorted(service.rows(ActivityRow), key=lambda row: row.id)]


@uninterrupted
def test_an_installation_whose_jobs_all_hang_does_not_hold_up_another(
    start_service, tmp_path, monkeypatch
):
    monkeypatch.setattr(worker, "LONGEST_WAIT_SECONDS", 0.05)
    service, gate = start_with_repositories(start_service), tmp_path / "gate"
    service.context.enqueue(*(probes.step(n, name="slow", gate=str(gate)) for n in range(1, 9)))
    wait_until(lambda: len(probes.notes(tmp_path)) >= 3)
    service.context.enqueue(probes.step(9, name="quick"))
    wait_until(lambda: service.rows(ActivityRow))
    assert sum("slow" in note for note, _ in probes.notes(tmp_path)) == 3
    gate.touch()
    service.settle()
    assert sorted(done(service)) == [*(f"{n} slow" for n in range(1, 9)), "9 quick"]


@uninterrupted
def test_a_command_runs_while_stalled_background_jobs_fill_every_slot(start_service, tmp_path):
    service, gate = start_with_repositories(start_service), tmp_path / "gate"
    service.context.enqueue(*(probes.step(n, name="slow", gate=str(gate)) for n in (1, 2, 3, 9)))
    wait_until(lambda: len(probes.notes(tmp_path)) == 4)
    with running_as(Priority.COMMAND):
        service.context.enqueue(probes.step(4, name="command"))
    assert wait_until(lambda: done(service)) == ["4 command"]
    gate.touch()


@uninterrupted
def test_commands_wait_for_the_running_job_of_their_lane_and_for_no_other(start_service, tmp_path):
    service, gate = start_with_repositories(start_service), tmp_path / "gate"
    service.context.enqueue(probes.step(1, name="running", gate=str(gate)))
    wait_until(lambda: probes.notes(tmp_path))
    service.context.enqueue(*(probes.step(1, name=number) for number in range(10)))
    with running_as(Priority.COMMAND):
        service.context.enqueue(probes.step(1, name="first"), probes.step(1, name="second"))
        # It joins a background job, which so becomes a command.
        service.context.enqueue(probes.step(1, name=7))
    [first] = [row for row in service.rows(JobRow) if row.payload["name"] == "first"]
    # It has given its slot back, and must not lose its place by that.
    wait_until(lambda: service.rows(JobRow, JobRow.id == first.id, JobRow.workflow_id != first.id))
    gate.touch()
    service.settle()
    order = ["running", "first", "second", 7, 0, 1, 2, 3, 4, 5, 6, 8, 9]
    notes = [note for note, _ in probes.notes(tmp_path)]
    assert notes == [f"{what} 1 {name}" for name in order for what in ("begin", "end")]


@uninterrupted
def test_a_job_delayed_under_a_fast_clock_waits_only_for_its_delay(start_service):
    service = start_with_repositories(start_service, heartbeat_seconds=0.05)
    eight_hours = timedelta(hours=8).total_seconds()
    service.skip_quietly(eight_hours)
    with service.context.transaction() as tx:
        tx.enqueue(probes.step(1, name="later"), delay=300)
    service.skip_quietly(-eight_hours)
    wait_until(lambda: service.rows(JobRow, JobRow.due_at < service.now() + timedelta(hours=1)))
    service.advance(200)
    assert done(service) == []
    service.advance(100)
    assert done(service) == ["1 later"]


@uninterrupted
def test_a_job_whose_outcome_cannot_be_recorded_ends_visibly_and_blocks_nothing(
    start_service, monkeypatch
):
    def run_job(context, workflow, abandoned):
        if workflow.job_id != min(row.id for row in service.rows(JobRow)):
            return run(context, workflow, abandoned)
        with context.database.write() as session:
            session.get_one(JobRow, workflow.job_id).state = "running"
        raise KeyError

    run, service = worker.run_job, start_with_repositories(start_service, heartbeat_seconds=0.05)
    monkeypatch.setattr(worker, "run_job", run_job)
    service.context.enqueue(probes.step(1, name="broken"), probes.step(1, name="next"))
    service.settle()
    assert [job.error for job in service.failures()] == ["The job was interrupted again and again."]
    assert done(service) == ["1 next"]


@uninterrupted
@on_sqlite_alone
def test_jobs_that_an_earlier_version_left_in_flight_finish(start_service, tmp_path):
    with closing(sqlite3.connect(tmp_path / "old.db")) as database, database:
        database.executescript(Path(__file__).with_name("jobs_in_flight.sql").read_text())
        # The delay has yet to pass, on whatever day this runs.
        in_an_hour = "strftime('%Y-%m-%d %H:%M:%S.000000', 'now', '+1 hour')"
        database.execute(f"UPDATE jobs SET due_at = {in_an_hour} WHERE submit_at IS NOT NULL")
        database.execute("UPDATE jobs SET due_at = '2020-01-01' WHERE submit_at IS NULL")
        # Its worker looks alive at first, as it would on another machine.
        database.execute("UPDATE workers SET heartbeat_seconds = 0.05")
    url = f"sqlite:///{tmp_path}/old.db"
    service = start_service(
        app=False, features=probes.VERSIONS["old"], database_url=url, heartbeat_seconds=0.05
    )
    assert len(done(service)) == 4
    assert [job for job in done(service) if job != "1 command"] == [
        "1 running",
        "1 waiting",
        "1 next",
    ]
    service.advance(3600)
    assert done(service)[4:] == ["1 delayed"]
    assert [(row.state, row.attempt) for row in service.rows(JobRow)] == [("done", 1)] * 5
