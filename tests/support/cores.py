"""One core for each of pytest's workers. Linux only; elsewhere the system decides.

A service's threads take turns anyway, and waking one another across cores costs them dearly.
"""

import os

_ALL = "BACKLINE_TEST_CORES"


def keep_to_one_core():
    worker = os.environ.get("PYTEST_XDIST_WORKER")
    if worker and hasattr(os, "sched_setaffinity"):
        cores = sorted(os.sched_getaffinity(0))
        if int(os.environ["PYTEST_XDIST_WORKER_COUNT"]) == len(cores):
            os.environ[_ALL] = " ".join(map(str, cores))
            os.sched_setaffinity(0, [cores[int(worker.removeprefix("gw")) % len(cores)]])


def use_every_core():
    """For a process that is to race with others in earnest."""
    if cores := os.environ.get(_ALL):
        os.sched_setaffinity(0, map(int, cores.split()))
