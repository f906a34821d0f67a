"""Several real processes on one database, each with a data folder of its own."""

import itertools
import signal
import sys
import time
from contextlib import ExitStack
from datetime import timedelta
from functools import cached_property

import pytest
from sqlalchemy import select

from backline.runtime import open_context
from backline.settings import Settings
from backline.store.tables.core import ActivityRow, JobRow, RepositoryRow
from tests.service import probes
from tests.service.databases import SqliteFiles
from tests.service.harness import wait_until
from tests.service.probes import die, newer, step
from tests.service.processes import Process


class Machines:
    def __init__(self, folder, url, stack):
        self._folder, self._stack = folder, stack
        self._settings = {
            "database_url": url,
            "registries": str(folder / "registry"),
            "heartbeat_seconds": 0.25,
            "job_poll_seconds": 0.02,
            "retry_seconds": 0.05,
        }

    def start(self, name, version="old", run=probes.worker, **settings):
        settings = self._settings | {"data_dir": self._folder / name} | settings
        process = Process(self._folder / f"{name}.log", settings, run, version).start()
        self._stack.callback(process.end)
        return process

    @cached_property
    def context(self):
        """Runs no jobs. Repositories 1 to 3 exist."""
        settings = Settings(data_dir=self._folder / "test", **self._settings)
        context = self._stack.enter_context(open_context(settings))
        with context.transaction() as tx:
            for number in (1, 2, 3):
                row = RepositoryRow(id=number, full_name="a/b", private=True, added_at=tx.now)
                tx.session.add(row)
        return context

    def rows(self, table, **values):
        with self.context.database.read() as session:
            return session.scalars(select(table).filter_by(**values).order_by(table.id)).all()

    def notes(self, containing=""):
        return [note for note in probes.notes(self._folder) if containing in note[0]]

    def wait_for(self, note):
        wait_until(lambda: self.notes(note))

    def writes(self):
        return [(row.cause, int(row.outcome)) for row in self.rows(ActivityRow)]


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def machines(postgres, tmp_path, stack):
    return Machines(tmp_path, postgres.prepared(), stack)


@pytest.mark.full
def test_workers_migrate_together_share_the_work_and_never_overlap(databases, tmp_path, stack):
    machines = Machines(tmp_path, databases.blank(), stack)
    workers = [machines.start(name, "ticking", heartbeat_seconds=10) for name in "abc"]
    for worker in workers:
        worker.wait_for("working")
    started = machines.context.clock()
    for number in range(30):
        machines.context.enqueue(*(step(repository, name=number) for repository in (1, 2, 3)))
    wait_until(lambda: len(machines.notes("end")) == 90)

    for lane in (1, 2, 3):
        seen = [note for note, _ in machines.notes() if note.split()[1] == str(lane)]
        assert seen == [f"{what} {lane} {n}" for n in range(30) for what in ("begin", "end")]
    assert len({pid for _, pid in machines.notes()}) > 1

    def ticks():
        return [row.due_at for row in machines.rows(JobRow, kind="tick") if row.due_at > started]

    wait_until(lambda: len(ticks()) >= 2)
    assert all(b - a > timedelta(seconds=1) for a, b in itertools.pairwise(ticks()))
    assert [worker.end(signal.SIGTERM) for worker in workers] == [0, 0, 0]


@pytest.mark.full
def test_periodic_jobs_go_on_after_a_fast_clock_is_corrected(tmp_path, stack):
    machines = Machines(tmp_path, SqliteFiles(tmp_path).prepared(), stack)
    worker = machines.start("a", "ticking", probes.worker_with_a_fast_clock)
    worker.wait_for("working")

    def ticks(*, are_ahead):
        soon = machines.context.clock() + timedelta(hours=1)
        done = machines.rows(JobRow, kind="tick", state="done")
        return sum((row.due_at > soon) == are_ahead for row in done)

    wait_until(lambda: ticks(are_ahead=True) >= 2)
    worker.send(signal.SIGUSR1)
    wait_until(lambda: ticks(are_ahead=False) >= 2)


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_a_silent_workers_job_is_taken_over_in_order(machines, tmp_path, fate):
    gate = tmp_path / "gate"
    machines.context.enqueue(step(1, name="first", gate=str(gate)), step(1, name="second"))
    silent = machines.start("a")
    machines.wait_for("begin 1 first")
    heir = machines.start("b")
    heir.wait_for("working")
    assert len(machines.notes()) == 1

    silent.send(fate)
    gate.touch()
    machines.wait_for("end 1 second")
    if fate == signal.SIGSTOP:
        silent.send(signal.SIGCONT)
        silent.wait_for("no longer this process's")
    assert machines.writes() == [("1 first", heir.pid), ("1 second", heir.pid)]


def test_jobs_survive_an_upgrade_in_either_order(machines, tmp_path):
    gate = tmp_path / "gate"
    machines.context.enqueue(step(1, name="in flight", gate=str(gate)), newer(2, name="new kind"))
    old = machines.start("a", heartbeat_seconds=600)
    machines.wait_for("begin 1 in flight")
    old.wait_for("does not know the job")
    old.end()

    gate.touch()
    # On the same data folder, it need not wait for the heartbeat to be missed.
    new = machines.start("a", "new", heartbeat_seconds=600)
    wait_until(lambda: len(machines.notes("end")) == 2)
    assert sorted(machines.writes()) == [("1 in flight", new.pid), ("2 new kind", new.pid)]


def test_a_job_that_kills_its_worker_ends_visibly_and_blocks_nothing(machines):
    machines.context.enqueue(die(1), step(1, name="next"))
    worker = machines.start("a")

    def has_failed():
        if not worker.is_alive:
            worker.start()
        return machines.rows(JobRow, state="failed")

    [job] = wait_until(has_failed)
    assert (job.kind, job.error) == ("die", "The job was interrupted again and again.")
    machines.wait_for("end 1 next")


def test_a_database_restart_costs_no_job_and_no_worker(machines, postgres, tmp_path):
    gate = tmp_path / "gate"
    machines.context.enqueue(step(1, name="first", gate=str(gate)))
    worker = machines.start("a", job_attempts=1)
    machines.wait_for("begin 1 first")
    with postgres.stopped():
        gate.touch()
        worker.wait_for("attempt 1 failed")
    machines.context.enqueue(step(1, name="second"))
    wait_until(lambda: len(machines.notes("end")) == 2)
    assert sorted(machines.writes()) == [("1 first", worker.pid), ("1 second", worker.pid)]


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
@pytest.mark.full
def test_a_full_disk_under_sqlite_costs_no_job(tmp_path, stack):
    machines, gate = Machines(tmp_path, SqliteFiles(tmp_path).prepared(), stack), tmp_path / "gate"
    machines.context.enqueue(step(1, name="first", gate=str(gate)), step(1, name="second"))
    worker = machines.start("a", job_attempts=1)
    machines.wait_for("begin 1 first")
    worker.set_disk_full(True)
    gate.touch()
    # It cannot even log, so there is nothing to wait for.
    time.sleep(1)
    assert machines.writes() == []
    worker.set_disk_full(False)
    wait_until(lambda: len(machines.notes("end")) == 2)
    assert sorted(machines.writes()) == [("1 first", worker.pid), ("1 second", worker.pid)]
