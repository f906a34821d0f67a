"""Finds the release lines of real clones, and checks them against the lines that are known.

    python -m benchmarks.lines REGISTRY EXPECTED CLONE...

EXPECTED has one JSON object a line: {"repo": "owner/Name.jl", "lines": ["0.10"]}. A clone is
matched to it by its folder's name. Any other clone is only listed.

A branch that was found by evidence is judged apart from the code that found it: no other
branch may lie between it and the line's newest tag, as the line's own branch does
below a topic branch. Exits 1 if a known line is missed or a branch fails that test.
"""

import json
import os
import sys
from pathlib import Path

from backline.cli.registries import open_catalog
from backline.git.repository import Repository
from backline.julia.version import dotted
from backline.planning.compat.planner import Planner
from backline.planning.lines.branches import LineRules
from backline.planning.lines.survey import Line, Survey, survey


def branches_below(found: Survey, line: Line) -> list[str]:
    """Other branches that hold the line's newest release, and that this one has grown from."""
    if line.release is None:
        return []
    between = ("--contains", line.release.ref.commit, "--merged", line.commit, "refs/heads/")
    listing = found.repository.run("for-each-ref", "--format=%(refname:strip=2)", *between)
    return [name for name in listing.text.split() if found.branches[name].commit != line.commit]


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def check(clone: Path, registry: str, expected: set[str]) -> bool:
    with Repository.open(clone) as repository:
        start = cpu_seconds()
        found = survey(repository)
        with Planner(found, open_catalog([registry])) as planner:
            lines = planner.lines
        seconds = cpu_seconds() - start
        unusual = [each for each in found.lines if LineRules().precedence(each.branch) is None]
        topics = [each.branch for each in unusual if branches_below(found, each)]
    missed = expected - {dotted(line.number) for line in lines if line.package is None}
    print(
        f"{clone.name}: {len(found.lines)} of {len(found.branches)} branches, and "
        f"{len(lines) - len(found.lines)} lines with only a tag, in {seconds:.2f} s of CPU"
    )
    for line in lines:
        if line in unusual or (line.package is None and dotted(line.number) in expected):
            print(f"    {line.package or ''} {dotted(line.number)}: {line.tag or line.branch}")
    for problem in (*(f"MISSED {each}" for each in missed), *(f"TOPIC {each}" for each in topics)):
        print(f"    {problem}")
    return not (missed or topics)


def main(registry: str, expected_file: str, *clones: str) -> int:
    rows = map(json.loads, Path(expected_file).read_text().splitlines())
    expected = {row["repo"].partition("/")[2]: set(row["lines"]) for row in rows}
    paths = list(map(Path, clones))
    results = [check(path, registry, expected.get(path.name, set())) for path in paths]
    checked = sum(len(expected.get(path.name, ())) for path in paths)
    print(f"{sum(results)} of {len(results)} clones are right; they hold {checked} known lines.")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
