"""Whether two jobs of one repository ever overlap, with three workers on PostgreSQL.

    python -m benchmarks.job_overlap [--jobs 3000]

Four threads enqueue at once, and a quarter of the jobs are commands. Each job notes in one file
when it begins and ends. Exits 1 if any overlap, are lost or repeated, or run out of order.
"""

import argparse
import itertools
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from backline.priority import Priority, running_as
from backline.runtime import open_context
from backline.settings import Settings
from backline.store.tables.core import RepositoryRow
from tests.service import probes
from tests.service.databases import postgres_server
from tests.service.harness import wait_until
from tests.service.processes import Process

REPOSITORIES = range(1, 13)
PRIORITIES = (Priority.COMMAND, *[Priority.BACKGROUND] * 3)


def enqueue(context, sender, count):
    with running_as(PRIORITIES[sender]):
        for number, repository in zip(range(count), itertools.cycle(REPOSITORIES)):
            context.enqueue(probes.step(repository, name=f"{sender} {number}"))


def examine(notes):
    """Order is promised only among the jobs of one sender."""
    running, begun, overlaps = Counter(), defaultdict(list), 0
    for note, _pid in notes:
        what, repository, sender, number = note.split()
        running[repository] += 1 if what == "begin" else -1
        if what == "begin":
            overlaps += running[repository] > 1
            begun[repository, sender].append(int(number))
    pairs = (pair for numbers in begun.values() for pair in itertools.pairwise(numbers))
    return overlaps, sum(first >= second for first, second in pairs)


def run(folder, url, jobs):
    settings = {"database_url": url, "registries": folder / "registry", "job_poll_seconds": 0.02}
    with ExitStack() as stack:
        for name in "abc":
            own = settings | {"data_dir": folder / name}
            worker = Process(folder / f"{name}.log", own, probes.worker, "old").start()
            stack.callback(worker.end)
            worker.wait_for("working")
        own = Settings(data_dir=folder / "sender", database_url=url, registries=[str(folder)])
        context = stack.enter_context(open_context(own))
        with context.transaction() as tx:
            about = {"full_name": "a/b", "private": True, "added_at": tx.now}
            tx.session.add_all(RepositoryRow(id=number, **about) for number in REPOSITORIES)
        with ThreadPoolExecutor() as senders:
            each = jobs // len(PRIORITIES)
            list(senders.map(lambda n: enqueue(context, n, each), range(len(PRIORITIES))))
        wait_until(lambda: len(probes.notes(folder)) >= 2 * each * len(PRIORITIES), 3600, pause=1)
    return probes.notes(folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=3000)
    jobs = parser.parse_args().jobs
    with tempfile.TemporaryDirectory() as name, postgres_server(Path(name)) as server:
        notes = run(Path(name), server.prepared(), jobs)
    shares = sorted(Counter(pid for note, pid in notes if note.startswith("end")).values())
    overlaps, out_of_order = examine(notes)
    print(f"{sum(shares)} jobs, shared among the workers as {shares}.")
    print(f"Overlaps: {overlaps}. Repeated or out of order: {out_of_order}.")
    raise SystemExit(bool(overlaps or out_of_order))


if __name__ == "__main__":
    main()
