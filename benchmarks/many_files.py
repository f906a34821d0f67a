"""The CPU time of picking a change to many files, beside `git cherry-pick` in a work tree.

    python -m benchmarks.many_files [--files N]

Each file is edited on both sides: far apart, on touching lines, or on the same line.
The exit status is 1 if an outcome is wrong, or if more files need more git processes.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from backline.git.repository import Repository
from backline.planning.backport.picker import Options, Picker
from backline.planning.backport.results import Outcome
from benchmarks.backport import cpu_seconds
from tests.backport.scenes import Scene, numbered

#: The line that the target edits. The source edits the fifth.
_CASES = {Outcome.CLEAN: "l15", Outcome.RECONCILED: "l6", Outcome.CONFLICT: "l5"}
_started: list[object] = []


def files(count: int, **edits: str) -> dict[str, str]:
    return {f"{n % 20}/{n}.txt": numbered(name=f"file {n}", **edits) for n in range(count)}


def pick(scene: Scene, source: str, onto: str) -> tuple[Outcome, float, int]:
    """The outcome, the CPU time and the number of processes."""
    before, started = len(_started), cpu_seconds()
    with Repository.open(scene.path) as repository, Picker(repository) as picker:
        outcome = picker.pick(picker.commits(source), onto, Options(search_seconds=0)).outcome
    return outcome, cpu_seconds() - started, len(_started) - before


def cherry_pick(scene: Scene, source: str, onto: str) -> float:
    scene.git("checkout", "--quiet", "--force", "--detach", onto)
    started = cpu_seconds()
    subprocess.run(["git", "cherry-pick", source], cwd=scene.path, capture_output=True)
    return cpu_seconds() - started


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=1000)
    count = parser.parse_args().files
    sys.addaudithook(lambda event, _: _started.append(1) if event == "subprocess.Popen" else None)
    is_sound = True
    for expected, line in _CASES.items():
        with tempfile.TemporaryDirectory() as scratch:
            scene = Scene(Path(scratch, "repo"))
            few, many = (
                scene.fork(files(n), files(n, **{line: "the line's"}), files(n, l5="the fix"))
                for n in (2, count)
            )
            least = pick(scene, *few)[2]
            outcome, seconds, processes = pick(scene, *many)
            gits = cherry_pick(scene, *many)
        print(
            f"{outcome:11}{seconds:6.2f} s, {seconds / gits:.1f}x git's {gits:.2f} s; "
            f"{processes} processes for {count} files, {least} for 2"
        )
        is_sound &= outcome is expected and processes == least
    return 0 if is_sound else 1


if __name__ == "__main__":
    sys.exit(main())
