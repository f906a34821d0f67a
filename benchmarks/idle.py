"""What a sweep costs when nothing has changed, beside an earlier version. Linux only.

    python -m benchmarks.idle BASELINE_CHECKOUT [--repositories 20 200]

Each repository has three lines and two open pull requests, all with CI that finished today.
`backline serve` runs from each checkout in turn, on the same stand-in and the same data folder.
CPU time and bytes written are the kernel's figures for that process and its git processes.
"""

import argparse
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from backline.clock import SYSTEM_CLOCK
from backline.service.core.sweep import sweep
from backline.service.jobs.engine import Engine
from backline.service.jobs.queue import JobQueue
from backline.store.database import Database
from tests.standin import GitHub
from tests.support.gitrepo import GitRepo
from tests.support.packages import RegistryFolder, project_toml
from tests.support.traffic import add_pull_refs, counting_bytes

HERE = Path(__file__).resolve().parents[1]
LINES = ("1.0", "1.1", "1.2")
PULLS = {"fix-a": "release-1.1", "fix-b": "release-1.2"}
PULL_REFS = 160_000
_POLL = """
import sys
from pathlib import Path
from backline.julia.registry.source import RegistrySource
RegistrySource(sys.argv[1], Path(sys.argv[2])).poll()
"""


class Cost(NamedTuple):
    counted: float
    requests: float
    jobs: float
    git_requests: float
    cpu_ms: float
    written_kb: float


def environment_of(checkout):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("BACKLINE_")}
    return kept | {"PYTHONPATH": str(checkout / "app")}


def make_organisation(github, folder, count):
    registry = RegistryFolder(folder / "registry").register("Backend", "1.0.0")
    template = GitRepo(folder / "template")
    for line in (*LINES, "2.0"):
        registry.register("Widget", f"{line}.0", {"Backend": "1"})
        template.commit(
            line, {"Project.toml": project_toml("Widget", f"{line}.0", {"Backend": "1"})}
        )
        template.git("tag", f"v{line}.0")
        if line in LINES:
            template.git("branch", f"release-{line}")
    for head, base in PULLS.items():
        template.git("switch", "-q", "-c", head, base)
        template.commit("Fix", {"src/Widget.jl": f"# {head}\n"})
    template.git("switch", "-q", "main")
    for number in range(count):
        repo = github.create_repository(f"acme/Widget{number}.jl", source=template)
        for head, base in PULLS.items():
            repo.open_pull(head, base, title="Fix")
        for branch in (*PULLS, *(f"release-{line}" for line in LINES)):
            repo.report_check(branch, "test", "success")
    github.install("acme")


class Server:
    """Watched through the `jobs` table, which every version has."""

    def __init__(self, process, github, folder, *, is_baseline):
        self._process, self._github, self._folder = process, github, folder
        self._is_baseline = is_baseline

    def sql(self, statement):
        with closing(sqlite3.connect(self._folder / "backline.db", timeout=60)) as db, db:
            return db.execute(statement).fetchone()

    def count_jobs(self, condition):
        return self.sql(f"SELECT count(*) FROM jobs WHERE {condition}")[0]

    def wait_until(self, condition):
        while not condition():
            if self._process.poll() is not None:
                raise SystemExit((self._folder / "log").read_text())
            time.sleep(0.2)

    def settle(self):
        due = "state IN ('waiting', 'running') AND due_at <= datetime('now', '+1 minute')"
        self.wait_until(lambda: not self.count_jobs(due))
        if self.count_jobs("state = 'failed'"):
            raise SystemExit((self._folder / "log").read_text())

    def sweep(self, repositories):
        """Its cost for each repository."""
        self._github.requests.clear()
        before, sweeps = self._totals(), self.count_jobs("kind = 'sweep'")
        self._begin_sweep()
        self.wait_until(lambda: self.count_jobs("kind = 'sweep'") > sweeps)
        self.settle()
        jobs, cpu, written = (new - old for old, new in zip(before, self._totals(), strict=True))
        kinds = [request.kind for request in self._github.requests]
        counted = sum(request.is_counted for request in self._github.requests)
        totals = (counted, kinds.count("api"), jobs, kinds.count("git"), cpu, written)
        return Cost(*(total / repositories for total in totals))

    def _begin_sweep(self):
        if self._is_baseline:
            long_ago = "1980-01-01 00:00:00.000000"
            self.sql(f"UPDATE schedules SET fired_at = '{long_ago}' WHERE kind = 'sweep'")
            return
        database = Database(f"sqlite:///{self._folder}/backline.db")
        with closing(database), database.write() as session:
            JobQueue(Engine(database), SYSTEM_CLOCK).enqueue(session, sweep())

    def _totals(self):
        process = Path(f"/proc/{self._process.pid}")
        ticks = sum(map(int, (process / "stat").read_text().rpartition(")")[2].split()[11:15]))
        io = dict(row.split(": ") for row in (process / "io").read_text().splitlines())
        cpu_ms = 1000 * ticks / os.sysconf("SC_CLK_TCK")
        return self.count_jobs("true"), cpu_ms, int(io["write_bytes"]) / 1000


@contextmanager
def serving(checkout, github, folder):
    settings = {
        "DATA_DIR": folder / "data",
        "DATABASE_URL": f"sqlite:///{folder}/backline.db",
        "REGISTRIES": folder / "registry",
        # Pauses between requests would only lengthen the run.
        "WRITE_INTERVAL_SECONDS": 0,
        **dict.fromkeys(("SWEEP_SECONDS", "POLL_SECONDS", "PENDING_SECONDS"), 10**8),
    }
    environment = environment_of(checkout) | github.environment()
    environment |= {f"BACKLINE_{name}": str(value) for name, value in settings.items()}
    command = [sys.executable, "-m", "backline", "serve", "--port", "0"]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process,
    ):
        try:
            server = Server(process, github, folder, is_baseline=checkout != HERE)
            server.wait_until(lambda: "is at http" in (folder / "log").read_text())
            # Every start brings a full sweep, which is not measured.
            server.settle()
            yield server
        finally:
            process.terminate()


def measure_sweeps(baseline, count):
    def show(name, cost):
        print(f"| {count} | {name} |", " | ".join(f"{each:.2f}" for each in cost), "|", flush=True)
        return cost

    with tempfile.TemporaryDirectory() as name, GitHub(Path(name, "hub"), validate=False) as github:
        github.hourly_limit = 10**9
        make_organisation(github, Path(name), count)
        with serving(baseline, github, Path(name)) as server:
            old = show("Baseline", server.sweep(count))
        with serving(HERE, github, Path(name)) as server:
            costs = [show("This version", server.sweep(count))]
            github.faults.expire_tokens()
            costs.append(show("With a new token", server.sweep(count)))
    cpu, written = max(each.cpu_ms for each in costs), max(each.written_kb for each in costs)
    ratios = f"{cpu / old.cpu_ms:.3f} | {written / old.written_kb:.3f}"
    print(f"| {count} | The worse, to the baseline | | | | | {ratios} |", flush=True)


def measure_poll(baseline):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        registry = GitRepo(folder / "r")
        RegistryFolder(registry.path).register("Backend", "1.0.0")
        registry.commit("Register")
        add_pull_refs(registry, PULL_REFS)
        with counting_bytes(registry.path) as traffic:
            for title, checkout in (("Baseline", baseline), ("This version", HERE)):
                poll = [sys.executable, "-c", _POLL, traffic.url, folder / title]
                subprocess.run(poll, env=environment_of(checkout), check=True)
                before = traffic.total()
                subprocess.run(poll, env=environment_of(checkout), check=True)
                spent = traffic.total() - before
                print(f"{title}: an idle poll with {PULL_REFS:,} pull refs is {spent:,} bytes")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path)
    parser.add_argument("--repositories", type=int, nargs="*", default=[20, 200])
    options = parser.parse_args()
    baseline = options.baseline.resolve()
    if not (baseline / "app/backline").is_dir():
        parser.error(f"{baseline} is not a checkout of Backline")
    measure_poll(baseline)
    print("| Repositories | Per repository and sweep |", " | ".join(Cost._fields), "|", flush=True)
    for count in options.repositories:
        measure_sweeps(baseline, count)


if __name__ == "__main__":
    main()
