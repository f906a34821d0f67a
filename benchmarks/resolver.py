"""Backline's resolver and planner beside Julia's own Pkg, on all of General, in one run.

Usage: python -m benchmarks.resolver JULIA_1_12 GENERAL_FOLDER CLONE...
"""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

from backline.cli.registries import open_catalog
from backline.julia.environment import read_environment
from backline.julia.resolver.problem import Pin
from backline.julia.resolver.resolver import Resolver
from backline.julia.stdlibs import find_julia
from benchmarks.processes import BACKLINE, median, offline_julia_environment, run

PROJECT = '[deps]\nCUDA = "052768ef-5323-5732-b1bb-66c8b64840ba"\n'
SCRIPT = Path(__file__).with_name("pkg_resolve.jl")


def warm_seconds(general, project):
    """With the formula built: a whole resolve, and "can it take this version?" for many."""
    catalog = open_catalog([general])
    problem = read_environment(project).problem(find_julia("1.12"), [])
    upstream = catalog.find("GPUCompiler")
    pins = [Pin.exactly(upstream.name, upstream.uuid, v) for v in upstream.versions[-50:]]
    with Resolver(catalog) as resolver:

        def timed(work):
            started = time.perf_counter()
            work()
            return time.perf_counter() - started

        resolves = [timed(lambda: resolver.ask(problem).solution()) for _ in range(6)]
        what_ifs = [timed(lambda pin=pin: resolver.ask(problem, pin).resolves()) for pin in pins]
    return statistics.median(resolves[1:]), statistics.mean(what_ifs)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("julia", "general"):
        parser.add_argument(name)
    parser.add_argument("clones", nargs="+", type=Path, help="Each is planned.")
    parser.add_argument("--rounds", type=int, default=5)
    arguments = parser.parse_args()
    environment, registry = offline_julia_environment(), ("--registry", arguments.general, "--json")
    julia = (arguments.julia, "--startup-file=no")
    plans = {f"plan {each.name}": (BACKLINE, "plan", each, *registry) for each in arguments.clones}
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        (project / "Project.toml").write_text(PROJECT)
        pkg = (*julia, SCRIPT, arguments.general, project)
        commands = {
            "Pkg, one resolve": (*pkg, 1),
            "Pkg, start-up alone": (*julia, "-e", "import Pkg"),
            "backline resolve": (BACKLINE, "resolve", project, "--julia", "1.12", *registry),
            **plans,
        }
        # Interleaved, after one round that only warms the disk cache and Julia's depot.
        rounds = [
            {name: run(*command, environment=environment) for name, command in commands.items()}
            for _ in range(arguments.rounds + 1)
        ][1:]
        repeats = run(*pkg, 6, environment=environment).output.splitlines()[1:]
        warm, what_if = warm_seconds(arguments.general, project)
    results = {name: median([each[name] for each in rounds]) for name in commands}
    cold = results["Pkg, one resolve"]
    print(
        f"{'Whole process':22}{'wall s':>8}{'CPU s':>8}{'MB':>7}   Pkg's resolve / this (wall, CPU)"
    )
    for name, each in results.items():
        ratios = f"{cold.seconds / each.seconds:.1f}, {cold.cpu_seconds / each.cpu_seconds:.1f}"
        print(
            f"{name:22}{each.seconds:8.2f}{each.cpu_seconds:8.2f}{each.megabytes:7.0f}   {ratios}"
        )
    for name in plans:
        print(f"{name} covered {len(json.loads(results[name].output)['lines'])} lines.")
    print(f"Of Pkg's cold resolve, {float(cold.output.split()[1]):.2f} s was compilation.")
    pkg_warm = statistics.median(float(row.split()[0]) for row in repeats)
    print(f"Warm resolve: Pkg {pkg_warm * 1e3:.0f} ms, Backline {warm * 1e3:.1f} ms", end=" ")
    print(f"({pkg_warm / warm:.0f} times); warm what-if {what_if * 1e3:.2f} ms", end=" ")
    print(f"({pkg_warm / what_if:.0f} times).")


if __name__ == "__main__":
    main()
