"""What `backline run` costs when there is nothing to do, beside git alone. Linux only.

    python -m benchmarks.one_pass PACKAGE REGISTRY [--repeats 3]

PACKAGE is a clone of a Julia package, and REGISTRY one of a registry. Both are served by the
stand-in. Each run is a new process with a job's token. A cold one has an empty data folder, and a
warm one has the folder of the run before. The baseline fetches the repository, the registry's
head and the state, into empty folders or into filled ones. CPU time includes child processes.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from backline.git.mirror import BRANCHES_AND_TAGS
from backline.service.workflows import STATE_REF
from tests.standin import GitHub
from tests.workflow.runner import Runner

MOST_COUNTED = 10


def timed(commands, environment=None):
    """Wall and CPU seconds. The stand-in's CPU time is not included."""
    began, cpu = time.monotonic(), 0
    for command in commands:
        process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        assert process.returncode == 0, command
        cpu += usage.ru_utime + usage.ru_stime
    return time.monotonic() - began, cpu


def bare_git(folder, repo, registry):
    wanted = {
        "repository": (repo.clone_url, *BRANCHES_AND_TAGS),
        "registry": ("--depth=1", registry.clone_url, "+HEAD:refs/head"),
        "state": (repo.clone_url, f"+{STATE_REF}:{STATE_REF}"),
    }
    commands = [["git", "init", "-q", "--bare", folder / n] for n in wanted if not folder.exists()]
    fetches = (["git", "-C", folder / n, "fetch", "-q", *what] for n, what in wanted.items())
    return timed([*commands, *fetches])


def backline(runner, folder, data):
    """Wall and CPU seconds, counted requests, and writes."""
    variables = runner.variables(folder) | {"BACKLINE_DATA_DIR": str(data)}
    command, times = [sys.executable, "-m", "backline", "run"], []
    cost = runner.cost_of(lambda: times.extend(timed([command], os.environ | variables)))
    return *times, *map(len, cost)


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("repository", type=Path)
    parser.add_argument("registry", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, GitHub(Path(name, "hub"), validate=False) as github:
        folder = Path(name)
        repo = github.create_repository("acme/Package.jl", source=options.repository)
        registry = github.create_repository("JuliaRegistries/General", source=options.registry)
        runner = Runner(repo, folder, registry.clone_url)
        first = backline(runner, folder, folder / "first")
        rows = {"First run": [(*first, *bare_git(folder / "git", repo, registry))]}
        for number in range(options.repeats):
            for kind in ("Cold", "Warm"):
                ours = backline(runner, folder, folder / f"data{number}")
                theirs = bare_git(folder / f"git{number}", repo, registry)
                rows.setdefault(kind, []).append((*ours, *theirs))
        print(f"The saved state has {len(runner.saved_file) / 1e3:.0f} kB.")
    print("| Run | Counted requests | Writes | CPU | git alone | Ratio | Wall | git alone |")
    for kind, runs in rows.items():
        wall, cpu, _, _, git_wall, git_cpu = map(median, zip(*runs, strict=True))
        counted, writes = (max(run[place] for run in runs) for place in (2, 3))
        times = f"{cpu:.1f} s | {git_cpu:.2f} s | {cpu / git_cpu:.1f} | {wall:.1f} s"
        print(f"| {kind} | {counted} | {writes} | {times} | {git_wall:.2f} s |")
    sys.exit(any(run[2] > MOST_COUNTED or run[3] for run in rows["Warm"]))


if __name__ == "__main__":
    main()
