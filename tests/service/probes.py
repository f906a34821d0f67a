"""Jobs that only note when and where they ran, and a worker for them."""

import os
import signal
import sys
import threading
import time
from datetime import UTC, datetime
from pathlib import Path

from backline.clock import SYSTEM_CLOCK
from backline.runtime import open_context, working
from backline.service import logs
from backline.service.feature import Feature, Features, Schedule
from backline.service.jobs.model import JobKind
from backline.settings import Settings


def _note(context, word):
    with (context.settings.data_dir.parent / "notes").open("a") as notes:
        notes.write(f"{word} {os.getpid()}\n")


def notes(folder):
    file = folder / "notes"
    return [line.rsplit(" ", 1) for line in file.read_text().splitlines()] if file.exists() else []


def _step(context, job):
    """Waits for the file `gate`, if one is named, and then writes to the database."""
    name, gate = f"{job.repository_id} {job.payload['name']}", job.payload.get("gate")
    _note(context, f"begin {name}")
    time.sleep(0.005)
    while gate and not Path(gate).exists():
        time.sleep(0.02)
    with context.transaction() as tx:
        tx.record(job.repository_id, "probe", name, str(os.getpid()))
    _note(context, f"end {name}")


step = JobKind("step", _step, "main")
newer = JobKind("newer", _step, "main")
die = JobKind("die", lambda *_: os.kill(os.getpid(), signal.SIGKILL), "main")
tick = JobKind("tick", lambda *_: None, "ticks")
VERSIONS = {
    "old": Features(Feature("probes", jobs=[step, die])),
    "new": Features(Feature("probes", jobs=[newer, step])),
    "ticking": Features(
        Feature("probes", jobs=[step, tick], schedules=[Schedule(tick, lambda _: 2)])
    ),
}


def worker_with_a_fast_clock(version):
    """Its clock is eight hours ahead, wherever Python reads it, until SIGUSR1 corrects it."""
    error, real_time = [8 * 3600], time.time

    class FastDatetime(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.fromtimestamp(time.time(), tz)

    time.time = lambda: real_time() + sum(error)
    for name, module in list(sys.modules.items()):
        if name.startswith("dbos.") and getattr(module, "datetime", None) is datetime:
            module.datetime = FastDatetime
    signal.signal(signal.SIGUSR1, lambda *_: error.clear())
    worker(version, clock=lambda: FastDatetime.now(UTC))


def worker(version, clock=SYSTEM_CLOCK):
    logs.configure("debug")
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    opened = open_context(Settings(), features=VERSIONS[version], clock=clock)
    with opened as context, working(context):
        print("working")
        stop.wait()
