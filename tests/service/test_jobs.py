import threading

from sqlalchemy import select

from backline.service.feature import Feature, Features
from backline.service.jobs.model import service_job
from backline.store.tables.core import ActivityRow, JobRow, RepositoryRow
from tests.service import probes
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
    seen = []
    note, other = (
        service_job(lane, lane=lane)(lambda _context, number: seen.append(number)) for lane in "ab"
    )
    service = Service(
        None,
        features=Features(Feature("test", jobs=[note, other])),
        data_dir=tmp_path / "data",
        database_url=postgres.prepared(),
        registries=[str(tmp_path / "registry")],
    ).start()
    try:
        with service.context.transaction() as tx:
            for job in (note(number=1), note(number=2), other(number=0)):
                tx.enqueue(job, delay=3600)
        with service.context.database.write() as session:
            # As another process does while it joins or submits the job.
            first = min(row.id for row in service.rows(JobRow))
            session.execute(select(JobRow).filter_by(id=first).with_for_update())
            service.skip(3600)
            wait_until(lambda: 0 in seen)
        service.settle()
        assert seen == [0, 1, 2]
    finally:
        service.finish()


def test_an_installation_whose_jobs_all_hang_does_not_hold_up_another(start_service, tmp_path):
    service, gate = start_service(app=False, features=probes.VERSIONS["old"]), tmp_path / "gate"
    with service.context.transaction() as tx:
        for number in range(1, 10):
            about = {"full_name": "a/b", "private": True, "added_at": tx.now}
            tx.session.add(RepositoryRow(id=number, installation_id=1 + number // 9, **about))
    service.context.enqueue(*(probes.step(n, name="slow", gate=str(gate)) for n in range(1, 9)))
    wait_until(lambda: len(probes.notes(tmp_path)) >= 3)
    service.context.enqueue(probes.step(9, name="quick"))
    wait_until(lambda: service.rows(ActivityRow))
    assert sum("slow" in note for note, _ in probes.notes(tmp_path)) == 3
    gate.touch()
