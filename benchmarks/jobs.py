"""Memory and open files of one `backline serve` as it runs 10,000 jobs. Linux only.

    python -m benchmarks.jobs [--jobs 10000] [--database postgresql]

The jobs are those of repeated full sweeps of ten repositories, so they fetch with real git and call
the stand-in. Each sample is taken when the service is idle, and compared with the first.
"""

import argparse
import re
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from sqlalchemy import func, select

from backline.runtime import open_context
from backline.settings import Settings
from backline.store.tables.core import UNFINISHED_JOB_STATES, JobRow, JobState
from tests.service.databases import SqliteFiles, postgres_server
from tests.service.harness import QUICK, app_settings
from tests.service.processes import Process, backline
from tests.service.world import LINE, World, widget
from tests.standin import GitHub

SAMPLES = 10


def usage(pid):
    status = Path(f"/proc/{pid}/status").read_text()
    memory, threads = (
        int(re.search(rf"{key}:\s*(\d+)", status)[1]) for key in ("VmRSS", "Threads")
    )
    return memory / 1024, len(list(Path(f"/proc/{pid}/fd").iterdir())), threads


def measure(context, github, pid, jobs):
    def count(*conditions):
        with context.database.read() as session:
            return session.scalar(select(func.count(JobRow.id)).where(*conditions))

    print("| Jobs | Seconds | Memory, MB | Open files | Threads |\n" + "|---" * 5 + "|")
    started, samples = time.perf_counter(), []
    for goal in range(jobs // SAMPLES, jobs + 1, jobs // SAMPLES):
        while (done := count(JobRow.state == JobState.DONE)) < goal:
            with context.transaction() as tx:
                for repository in tx.session.scalars(context.served()).all():
                    tx.sweep(repository.id)
            while count(JobRow.state.in_(UNFINISHED_JOB_STATES), JobRow.due_at <= context.clock()):
                time.sleep(0.2)
            github.requests.clear()
        samples.append(sample := usage(pid))
        seconds = time.perf_counter() - started
        print("| {} | {:.0f} | {:.1f} | {} | {} |".format(done, seconds, *sample), flush=True)
    memory, files, _ = (last / first for first, last in zip(samples[0], samples[-1], strict=True))
    errors = count(JobRow.error.is_not(None))
    print(f"Last to first: memory {memory:.2f}, open files {files:.2f}. Errors: {errors}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=10_000)
    parser.add_argument("--repositories", type=int, default=10)
    parser.add_argument("--database", choices=["sqlite", "postgresql"], default="sqlite")
    options = parser.parse_args()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        github = stack.enter_context(GitHub(folder / "github", validate=False))
        github.hourly_limit = 10**9
        World(github, None, folder / "registry")
        for number in range(options.repositories - 1):
            repo = github.create_repository(f"acme/Widget{number}.jl", widget("2.0.0"))
            repo.commit("Release 1.0.0", widget(), branch=LINE, start="main")
        github.install("acme")
        databases = SqliteFiles(folder)
        if options.database == "postgresql":
            databases = stack.enter_context(postgres_server(folder))
        settings = QUICK | app_settings(github)
        settings |= {"data_dir": folder / "data", "database_url": databases.blank()}
        settings["registries"] = str(folder / "registry")
        service = Process(folder / "log", settings, backline, "serve", "--port", "0").start()
        stack.callback(service.end)
        service.wait_for("is at http")
        measure(
            stack.enter_context(open_context(Settings(**settings))),
            github,
            service.pid,
            options.jobs,
        )


if __name__ == "__main__":
    main()
