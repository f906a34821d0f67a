"""Plan CUDA.jl's real releases, and compare the results with what its maintainers did.

    python -m benchmarks.release_plan CUDA_CLONE REGISTRY

REGISTRY must hold CUDA 6.2.1 and not 6.2.2. The clone is only read. The baseline for time is
git finding each package's commits, which any check by tree hash would otherwise need.
The exit status is 1 if a result differs from the maintainers'.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from backline.cli.registries import open_catalog
from backline.git.commits import read_commit
from backline.git.repository import BACKLINE, Repository
from backline.julia.registry_tools import Remotes
from backline.planning.lines.survey import survey
from backline.planning.release.checks import check_plan
from backline.planning.release.plan import commit_release, plan_release

THEIR_COMMIT = "ebde3f35a63d3d1e608d44ba7488224c1af8de6e"
LIBRARIES = [
    "CUPTI",
    "NVML",
    "cuBLAS",
    "cuDNN",
    "cuFFT",
    "cuRAND",
    "cuSPARSE",
    "cuStateVec",
    "cuTENSOR",
]
THEIR_WAVES = [["CUDACore"], LIBRARIES, ["CUDATools", "cuSOLVER", "cuTensorNet"], ["CUDA"]]

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """With the CPU seconds of this process and of the children that ended meanwhile."""
    start = sum(os.times()[:4])
    return work(), sum(os.times()[:4]) - start


def compare(repository: Repository, registry: str) -> dict[str, bool]:
    theirs = read_commit(repository, THEIR_COMMIT)
    found, catalog = survey(repository), open_catalog([registry])
    parent = theirs.parents[0]
    plan, planning = timed(lambda: plan_release(found, catalog, "release-6.2", commit=parent))
    items, checking = timed(lambda: check_plan(found, catalog, plan, Remotes()))
    folders = [package.project.folder for package in plan.packages]
    _, baseline = timed(lambda: [repository.run("rev-list", parent, "--", f) for f in folders])
    for name, seconds in (("plan", planning), ("checks", checking), ("baseline", baseline)):
        print(f"{name:9}{seconds:5.2f} s CPU  {seconds / max(baseline, 0.01):4.1f} x baseline")
    ours = read_commit(repository, commit_release(repository, plan, BACKLINE))
    again = plan_release(found, catalog, "release-6.2", commit=theirs.sha)
    waves = [[package.name for package in wave] for wave in plan.waves]
    old = plan_release(found, catalog, "release-4.0")
    return {
        "release-6.2 gives the maintainers' tree": ours.tree == theirs.tree,
        "release-6.2 gives their four waves": waves == THEIR_WAVES,
        "each wave resolves": all(i.state == "passed" for i in items if "resolves" in i.key),
        "their commit is not bumped again": again.versions == plan.versions and not again.files,
        "release-4.0 plans 4.0.2": old.versions == {"CUDA": "4.0.2"},
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone")
    parser.add_argument("registry")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        clone = ["git", "clone", "-q", "--mirror", "--shared", "--", options.clone, scratch]
        subprocess.run(clone, check=True)
        with Repository.open(Path(scratch)) as repository:
            results = compare(repository, options.registry)
    for claim, holds in results.items():
        print(f"{'yes' if holds else 'NO ':4}{claim}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
