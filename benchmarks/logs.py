"""Time and memory to read large logs: `python -m benchmarks.logs [MEGABYTES]`.

The baseline is the obvious way: read the file whole, strip colour, and try one pattern on each
line. It finds less than the reader does. Each measurement has a process of its own.
"""

import multiprocessing
import re
import resource
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from backline.planning.ci.log_formats import read_log

SUITE = (Path(__file__).parents[1] / "tests/ci/logs/suite-1.12.log").read_bytes()
FAILURES_IN_SUITE = 8
STAMP = b"2026-01-02T03:04:05.6789012Z "
FILLERS = {
    "stamped, coloured output": STAMP + b"\x1b[36m[ Info: \x1b[39mcompiled kernel 17 of 400\r\n",
    "one endless line": b"." * 64,
    "progress lines (bare CR)": b"Downloading [=======>      ] 52.1 %\r",
    "nothing but failures": b"".join(
        [b"loop: Test Failed at test/a.jl:3\n  Expression: a == b\n\nStacktrace:\n"]
        + [b" [1] macro expansion\n   @ stdlib/Test/src/Test.jl:680 [inlined]\n"] * 7
    ),
}


def streamed(path):
    with path.open("rb") as file:
        summary = read_log(iter(partial(file.read, 2**16), b""))
    assert sum(failure.count for failure in summary.failures) == FAILURES_IN_SUITE


def whole(path):
    text = re.sub(r"\x1b\[[0-9;]*m", "", path.read_bytes().decode(errors="replace"))
    pattern = re.compile("Test Failed at|Error During Test at|Test Summary:|Unsatisfiable")
    assert sum(1 for line in text.splitlines() if pattern.search(line)) >= FAILURES_IN_SUITE


def measure(read, path):
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    started = time.process_time()
    read(path)
    extra = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    return time.process_time() - started, extra / (2**20 if sys.platform == "darwin" else 2**10)


def main(megabytes):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "large.log")
        for name, filler in FILLERS.items():
            with path.open("wb") as file:
                for _ in range(megabytes * 10):
                    file.write(filler * (100_000 // len(filler) + 1))
                file.write(b"\n" + SUITE)
            with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
                seconds, memory = pool.apply(measure, (streamed, path))
                base_seconds, base_memory = pool.apply(measure, (whole, path))
            print(
                f"{name:26} {seconds:5.2f} s, +{memory:3.0f} MB; baseline {base_seconds:5.2f} s, "
                f"+{base_memory:3.0f} MB; time ratio {seconds / base_seconds:.2f}"
            )
            assert memory < 100, "the reader is over its memory budget"


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
