"""Timing a whole process."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

BACKLINE = str(Path(sys.executable).with_name("backline"))
CUDA_PROJECT = '[deps]\nCUDA = "052768ef-5323-5732-b1bb-66c8b64840ba"\n'


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: str


def run(*command, environment=None):
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, env=environment)
    output = process.stdout.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{command[0]} exited with {process.returncode}")
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def median(runs):
    columns = list(zip(*runs, strict=True))
    return Run(*map(statistics.median, columns[:3]), runs[-1].output)


def offline_julia_environment():
    """A depot of the benchmarks' own, kept so that Pkg's precompilation is paid for only once."""
    depot = Path(tempfile.gettempdir(), "backline-benchmark-depot")
    return os.environ | {"JULIA_DEPOT_PATH": f"{depot}:", "JULIA_PKG_SERVER": ""}


def pkg_resolve(julia, general, repeats=1):
    """The baseline: a whole process in which Pkg resolves a project that depends on CUDA."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Project.toml").write_text(CUDA_PROJECT)
        command = (julia, "--startup-file=no", Path(__file__).with_name("pkg_resolve.jl"))
        return run(*command, general, folder, repeats, environment=offline_julia_environment())
