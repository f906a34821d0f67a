"""The service planning an organisation of General's most depended-on packages, beside a tenth.

Each package becomes a repository with three release lines, from its registry entries. The two sizes
take turns. At the end two registrations are made: one that concerns nobody, and one that concerns
some.

Usage: python -m benchmarks.organisation GENERAL_FOLDER [--packages 200] [--rounds 3]
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median

import rtoml

from backline.cli.main import collect_garbage_rarely
from backline.cli.registries import open_catalog
from backline.git.repository import Repository
from backline.julia.version import dotted
from backline.planning.compat.planner import Planner
from backline.planning.lines.survey import survey
from backline.service.core.registry_poll import snapshot
from backline.store.tables.compat import ClosureRow, FindingRow, LineRow, PlanRow
from benchmarks.processes import run
from benchmarks.projects import as_project
from tests.service import harness
from tests.support.effort import effort
from tests.support.gitrepo import GitRepo

LINES = 3


def most_depended_on(catalog, count):
    """Those that have a newest line and three older ones, by their direct dependents."""
    packages = [catalog.package(uuid) for uuid in catalog.registries[0].entries]
    dependents = Counter(
        uuid for each in packages if each.versions for uuid in each.needs_of(each.versions[-1])
    )
    ranked = filter(None, (catalog.package(uuid) for uuid, _ in dependents.most_common()))
    return [each for each in ranked if len({v.line for v in each.versions}) > LINES][:count]


def make_repository(catalog, package, folder):
    repo = GitRepo(folder / package.name)
    *older, newest = list({v.line: v for v in package.versions}.values())[-LINES - 1 :]
    for version in (*older, newest):
        project = as_project(catalog, package, version)
        project["compat"]["julia"] = f">= {dotted(package.supported_julias(version).floor)}"
        about = {"name": package.name, "uuid": package.uuid, "version": str(version)}
        repo.commit(str(version), {"Project.toml": rtoml.dumps(about | project)})
        if version != newest:
            repo.git("branch", f"release-{dotted(version.line)}")
    return str(repo.path)


def register(registry, package):
    """The newest release again, as the next patch."""
    file = registry.path / package.folder / "Versions.toml"
    major, minor, patch = max(package.releases()).triple
    entry = f'\n["{major}.{minor}.{patch + 1}"]\ngit-tree-sha1 = "{"1" * 40}"\n'
    file.write_text(file.read_text() + entry)
    registry.git("commit", "-q", "-m", "New version", "--", file)


def findings(service):
    return {row.id: row.details for row in service.rows(FindingRow)}


def react_to_registrations(service, registry):
    index = open_catalog([str(registry.path)]).registries[0]
    holders = Counter(row.uuid for row in service.rows(ClosureRow))
    unheld = next(uuid for uuid in index.entries if uuid not in holders)
    held = min(holders.keys() & index.entries.keys(), key=lambda u: (abs(holders[u] - 30), u))
    for uuid in (unheld, held):
        register(registry, index.listing(uuid))
        with effort() as spent:
            started = time.perf_counter()
            service.poll()
        yield (
            f"Registering {index.listing(uuid).name}, in the closure of {holders[uuid]} lines:"
            f" {len(spent.planned)} planned again in {time.perf_counter() - started:.1f} s, with"
            f" {spent.questions} questions to the resolver and {spent.git_calls} git calls"
        )
    partial = findings(service)
    with service.context.database.write() as session:
        session.query(PlanRow).update({"inputs": None})
    service.sweep()
    yield f"A full plan then gives the same findings: {findings(service) == partial}"


def serve(folder, count, then_register):
    """Runs in a process of its own, so that its memory is its own."""
    watched = json.loads((folder / "repositories.json").read_text())[:count]
    registry = GitRepo(folder / "registry")
    settings = {"registries": [registry.path.as_uri()], "job_poll_seconds": 0.25}
    service = harness.Service(None, data_dir=Path(tempfile.mkdtemp(dir=folder)), **settings)
    service.patience_seconds = 3600
    # Migrating and fetching the registry are fixed costs, which would flatter the ratio.
    snapshot(service.start().context, fresh=True)
    service.stop()
    started, used = time.perf_counter(), sum(os.times()[:4])
    service.start(watch=watched)
    result = {"seconds": time.perf_counter() - started, "cpu": sum(os.times()[:4]) - used}
    result["megabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    lines = service.rows(LineRow)
    result |= {"lines": len(lines), "errors": sum(bool(line.error) for line in lines)}
    if then_register:
        result["registrations"] = list(react_to_registrations(service, registry))
    service.finish()
    print(json.dumps(result))


def plan_alone(folder, counts):
    """The planner with no service around it, to show how unlike the packages' own costs are."""
    catalog, seconds, found = open_catalog([str(folder / "registry")]), [], []
    # Indexing the registry's dependents is a fixed cost, which would flatter the ratio.
    catalog.ever_depending_on("")
    for path in json.loads((folder / "repositories.json").read_text()):
        started = time.process_time()
        with Repository.open(Path(path)) as git, Planner(survey(git), catalog) as planner:
            found.append(sum(len(line.findings) for line in planner.plan().lines))
        seconds.append(time.process_time() - started)
    return [f"{sum(seconds[:n]):.1f} s of CPU for {sum(found[:n])} findings" for n in counts]


def prepare(general, folder, count):
    catalog = open_catalog([general])
    repositories = [make_repository(catalog, p, folder) for p in most_depended_on(catalog, count)]
    (folder / "repositories.json").write_text(json.dumps(repositories))
    subprocess.run(["cp", "-R", general, folder / "registry"], check=True)
    registry = GitRepo(folder / "registry")
    registry.git("config", "gc.auto", "0")
    registry.commit("General")
    registry.git("repack", "-adq")


def measure(general, folder, counts, rounds):
    """For each round, the results at both sizes."""
    child = (sys.executable, "-m", __spec__.name, general, "--serve", folder, "--packages")
    for left in reversed(range(rounds)):
        small = json.loads(run(*child, counts[0]).output)
        large = json.loads(run(*child, counts[1], *([] if left else ["--register"])).output)
        in_time, in_cpu = (large[key] / small[key] for key in ("seconds", "cpu"))
        print(f"Round {rounds - left}: {in_time:.1f} in time, {in_cpu:.1f} in CPU", flush=True)
        yield small, large


def report(counts, rounds):
    medians = []
    for count, runs in zip(counts, zip(*rounds, strict=True), strict=True):
        medians.append([median(each[key] for each in runs) for key in ("seconds", "cpu")])
        print(
            f"{count} packages, {runs[0]['lines']} lines ({runs[0]['errors']} with bad input): "
            "{:.1f} s, {:.1f} s of CPU,".format(*medians[-1]),
            f"at most {max(each['megabytes'] for each in runs):.0f} MB",
        )
    ratios = (large / small for small, large in zip(*medians, strict=True))
    print("Ratio of the medians: {:.1f} in time, {:.1f} in CPU".format(*ratios))
    print("\n".join(rounds[-1][1]["registrations"]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("general")
    parser.add_argument("--packages", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--serve", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--register", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    collect_garbage_rarely()
    if arguments.serve:
        serve(arguments.serve, arguments.packages, arguments.register)
        return
    counts = (arguments.packages // 10, arguments.packages)
    with tempfile.TemporaryDirectory() as folder:
        # Elsewhere, because a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(prepare, arguments.general, Path(folder), arguments.packages).result()
            alone = pool.submit(plan_alone, Path(folder), counts).result()
        print("The planner alone: {}, and {}".format(*alone), flush=True)
        report(counts, list(measure(arguments.general, folder, counts, arguments.rounds)))


if __name__ == "__main__":
    main()
