"""The CPU time of ranking a line's candidates, beside one bare `git merge-tree` for each change.

    python -m benchmarks.candidates CLONE --branch BRANCH [--changes N] [--runs N]

The default branch is put back to N changes after the fork; the lines stay as they are. The command
is timed whole, with Python's start. The baseline is timed without the commits that git 2.39 needs
to name a merge base. The last row is the App's work when the default branch gains one change.
"""

import argparse
import resource
import statistics
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from backline.git.repository import Repository
from backline.planning.candidates.ranking import Question, rank
from benchmarks.backport import cpu_seconds, git

_BAR = 3.0


def copy(clone: Path, folder: Path, branch: str, count: int) -> list[str]:
    """Each run has its own clone: objects that one merge wrote would make the next quicker."""
    git(folder, "clone", "--quiet", "--bare", "--shared", "--template=", str(clone), ".")
    changes = git(folder, "rev-list", "--first-parent", "--reverse", f"{branch}..HEAD").split()
    git(folder, "update-ref", "HEAD", changes[:count][-1])
    return changes[:count]


def bare_merges(folder: Path, branch: str, changes: list[str]) -> float:
    tree = f"{branch}^{{tree}}"
    sides = [(git(folder, "commit-tree", tree, "-p", f"{c}^", "-m", "line"), c) for c in changes]
    started = _children_seconds()
    for pair in sides:
        subprocess.run(
            ["git", "merge-tree", "--write-tree", *pair], cwd=folder, capture_output=True
        )
    return _children_seconds() - started


def whole_command(folder: Path, branch: str, _changes: list[str]) -> float:
    command = [sys.executable, "-m", "backline", "candidates", folder, "--branch", branch]
    started = _children_seconds()
    subprocess.run([*command, "--all", "--json"], capture_output=True, check=True)
    return _children_seconds() - started


def one_more_change(folder: Path, branch: str, changes: list[str]) -> float:
    with Repository.open(folder) as repository:
        tips = {name: ref.commit for name, ref in repository.branches().items()}
        default = repository.default_branch(tips)
        question = Question(branch, default, tips)
        before = rank(repository, replace(question, tips=tips | {default: changes[-2]}))
    started = cpu_seconds()
    with Repository.open(folder) as repository:
        rank(repository, question, before.memory)
    return cpu_seconds() - started


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("--branch", required=True)
    parser.add_argument("--changes", type=int, default=250)
    parser.add_argument("--runs", type=int, default=3)
    flags = parser.parse_args()
    ways = {
        "bare merge-tree": bare_merges,
        "backline candidates": whole_command,
        "after one more change": one_more_change,
    }
    times: dict[str, list[float]] = {name: [] for name in ways}
    for _ in range(flags.runs):
        for name, way in ways.items():
            with tempfile.TemporaryDirectory() as scratch:
                changes = copy(flags.clone.absolute(), Path(scratch), flags.branch, flags.changes)
                times[name].append(way(Path(scratch), flags.branch, changes))
    medians = [statistics.median(seconds) for seconds in times.values()]
    print(f"{len(changes)} changes; median CPU time of {flags.runs} interleaved runs")
    for name, median in zip(ways, medians, strict=True):
        print(f"{name:24} {median:6.2f} s  {median / medians[0]:.2f}x")
    return 0 if medians[1] <= _BAR * medians[0] else 1


if __name__ == "__main__":
    sys.exit(main())
