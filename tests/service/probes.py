"""Jobs that only note when and where they ran, and a worker for them."""

import os
import signal
import threading
import time
from pathlib import Path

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
        Feature("probes", jobs=[step, tick], schedules=[Schedule(tick, lambda _: 1.5)])
    ),
}


def worker(version):
    logs.configure("debug")
    stop = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stop.set())
    with open_context(Settings(), features=VERSIONS[version]) as context, working(context):
        print("working")
        stop.wait()
