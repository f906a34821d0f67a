"""The CPU time of one backport, fetch to push, beside two other ways of making it.

    python -m benchmarks.backport CLONE [--source COMMIT --onto COMMIT] [--runs N]

The defaults are for CUDA.jl: #3240, onto release-6.2 as it was then. The remote is a local copy of
CLONE, reached over file://. CPU time is that of this process and all of git's, at both ends.
Warm caches were filled one commit before the source was merged. Every run must push the same tree.
"""

import argparse
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from backline.git.command import Remote
from backline.git.mirror import Mirror
from backline.planning.backport.picker import Picker

_REFSPECS = ("+refs/heads/main:refs/heads/main", "+refs/heads/line:refs/heads/line")
_BARS = {"shallow clone and cherry-pick": 0.2, "bare merge-tree": 1.5}


@dataclass(frozen=True)
class Job:
    url: str
    source: str
    #: A warm mirror, and a path that does not exist yet.
    cache: Path
    vacant: Path


def git(folder: Path, *arguments: str) -> str:
    identity = ("-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.org")
    quiet = ("-c", "maintenance.auto=false", "-c", "gc.auto=0")
    command = ["git", *identity, *quiet, *arguments]
    return subprocess.run(
        command, cwd=folder, capture_output=True, text=True, check=True
    ).stdout.strip()


def with_backline(job: Job) -> None:
    remote = Remote(job.url)
    with Mirror.at(job.cache) as mirror, Picker(mirror) as picker:
        mirror.fetch(remote, _REFSPECS)
        backport = picker.pick(picker.commits(job.source), "line")
        mirror.push(remote, backport.commit, "backport", expected=None)


def with_merge_tree(job: Job) -> None:
    git(job.cache, "fetch", "--quiet", "--no-tags", job.url, *_REFSPECS)
    ours = git(job.cache, "commit-tree", "line^{tree}", "-p", f"{job.source}^", "-m", "ours")
    tree = git(job.cache, "merge-tree", "--write-tree", ours, job.source)
    message = git(job.cache, "log", "-1", "--format=%B", job.source)
    commit = git(job.cache, "commit-tree", tree, "-p", "line", "-m", message)
    git(job.cache, "push", "--quiet", job.url, f"{commit}:refs/heads/backport")


def with_shallow_clone(job: Job) -> None:
    """What a workflow does: check out the default branch, then fetch the little else it needs."""
    git(job.vacant.parent, "clone", "--quiet", "--depth=1", "--no-tags", job.url, str(job.vacant))
    git(job.vacant, "fetch", "--quiet", "--depth=2", "origin", job.source)
    git(job.vacant, "fetch", "--quiet", "--depth=1", "origin", "line:line")
    git(job.vacant, "switch", "--quiet", "--create", "backport", "line")
    git(job.vacant, "cherry-pick", "-x", "-m", "1", job.source)
    git(job.vacant, "push", "--quiet", "origin", "backport")


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def prepare(clone: Path, scratch: Path, source: str, onto: str) -> None:
    """Leave `remote` with the source just merged, and `cache` as it was one commit earlier."""
    for name, main in (("remote", source), ("cache", f"{source}^")):
        git(scratch, "init", "--quiet", "--bare", "--template=", "--initial-branch=main", name)
        refs = (f"{main}:refs/heads/main", f"{onto}:refs/heads/line")
        git(clone, "push", "--quiet", "--no-verify", str(scratch / name), *refs)
        git(scratch / name, "gc", "--quiet")


def measure(way: Callable[[Job], None], scratch: Path, source: str) -> tuple[float, str]:
    """Its CPU time on fresh copies, and the tree and parent that it pushed."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        remote, cache = (
            shutil.copytree(scratch / name, Path(folder, name)) for name in ("remote", "cache")
        )
        started = cpu_seconds()
        way(Job(remote.as_uri(), source, cache, Path(folder, "clone")))
        return cpu_seconds() - started, git(remote, "rev-parse", "backport^{tree}", "backport^")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--source", default="afa291094")
    parser.add_argument("--onto", default="2816631b6")
    parser.add_argument("--runs", type=int, default=15)
    flags = parser.parse_args()
    source, onto = git(flags.clone, "rev-parse", flags.source, flags.onto).split()
    ways = dict(
        zip(("Backline", *_BARS), (with_backline, with_shallow_clone, with_merge_tree), strict=True)
    )
    times: dict[str, list[float]] = {name: [] for name in ways}
    pushed = set()
    with tempfile.TemporaryDirectory() as scratch:
        prepare(flags.clone, Path(scratch), source, onto)
        for _ in range(flags.runs):
            for name, way in ways.items():
                seconds, result = measure(way, Path(scratch), source)
                times[name].append(seconds)
                pushed.add(result)
    if len(pushed) != 1:
        sys.exit(f"the results differ: {sorted(pushed)}")
    medians = {name: statistics.median(seconds) for name, seconds in times.items()}
    ratios = {name: medians["Backline"] / medians[name] for name in _BARS}
    print(f"{git(flags.clone, '--version')}; median CPU time of {flags.runs} interleaved runs")
    for name, median in medians.items():
        ratio = f"  Backline: {ratios[name]:.2f}x, bar {_BARS[name]}x" if name in _BARS else ""
        print(f"{name:30} {median * 1000:6.0f} ms{ratio}")
    return 0 if all(ratios[name] <= bar for name, bar in _BARS.items()) else 1


if __name__ == "__main__":
    sys.exit(main())
