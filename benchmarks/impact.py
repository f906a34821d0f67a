"""`backline impact` on all of General: its time beside one of Pkg's resolves, and Pkg's verdict.

Pkg judges a seeded sample of dependents. A `ready` one must install with the version. A `capped`
one must not, until the bounds that Backline names lose their ceilings. A `blocked` one must not,
even with no ceilings of its own.

Usage: python -m benchmarks.impact JULIA_1_12 GENERAL_FOLDER [--sample 100] [--answers FILE]
"""

import argparse
import json
import random
import tempfile
from collections import Counter
from pathlib import Path

import rtoml

from backline.cli.registries import open_catalog
from backline.julia.bounds import ANY, as_compat
from backline.julia.registry.package import JULIA
from backline.julia.stdlibs import claimed_julias
from backline.julia.version import dotted, parse_version
from benchmarks.processes import BACKLINE, median, pkg_resolve, run
from tests.support.pkg import ask_pkg

UPSTREAMS = ("ForwardDiff", "PrettyTables")
"""The first is timed. Both have left many dependents behind on an older series."""


def impact(general, name):
    return run(BACKLINE, "impact", name, "--registry", general, "--json")


def sample(reports, count):
    """As many of each state as there are, up to a third."""
    judged = [(r, d) for r in reports for d in r["dependents"] if d["julia"]]
    random.Random(1).shuffle(judged)
    seen, ranked = Counter(), []
    for report, dependent in judged:
        seen[dependent["state"]] += 1
        ranked.append((seen[dependent["state"]], report, dependent))
    return [each[1:] for each in sorted(ranked, key=lambda each: each[0])[:count]]


def uncapped_project(package, version, names):
    """The release's project file. The bounds in `names`, or else all, keep only their floors."""
    project = {"name": package.name, "uuid": package.uuid, "version": str(version)}
    project |= {"deps": {}, "weakdeps": {}, "compat": {}}
    for uuid, need in package.needs_of(version).items():
        if uuid != JULIA:
            name = package.names[uuid]
            project["weakdeps" if need.weak else "deps"][name] = uuid
            if names is None or name in names:
                if any(need.allowed.floor):
                    project["compat"][name] = f">= {dotted(need.allowed.floor)}"
            elif need.allowed != ANY:
                project["compat"][name] = as_compat(need.allowed)
    return project


def questions(catalog, report, dependent):
    """What Pkg is asked about one dependent, each with the answer that Backline implies."""
    package, upstream = catalog.find(dependent["name"]), catalog.find(report["upstream"])
    version, state = parse_version(dependent["version"]), dependent["state"]
    # A package may claim a minor version only from a later patch on.
    claim = package.supported_julias(version).intersection(
        upstream.supported_julias(parse_version(report["version"]))
    )
    [julia] = [each for each in claimed_julias(claim, None) if each.label == dependent["julia"]]
    common = {
        "julia": str(julia.version),
        "pin": {upstream.name: [upstream.uuid, f"={report['version']}"]},
    }
    if state != "blocked":
        exactly = {package.name: f"={dotted(version.triple)}"}
        user = {"name": "User", "uuid": "7b0e2a52-5f0c-4f0e-9d55-0c1a5d1f3a11", "compat": exactly}
        yield common | {"toml": user | {"deps": {package.name: package.uuid}}}, state == "ready"
    if state != "ready":
        names = dependent["bounds"] if state == "capped" else None
        yield common | {"toml": uncapped_project(package, version, names)}, state == "capped"


def pkg_answers(arguments, asked, scratch):
    """By each question's JSON text. Only those that the answers file lacks are put to Pkg."""
    file = arguments.answers
    known = json.loads(file.read_text()) if file and file.exists() else {}
    cases = []
    for key in sorted(set(asked) - known.keys()):
        case, folder = json.loads(key), Path(tempfile.mkdtemp(dir=scratch))
        (folder / "Project.toml").write_text(rtoml.dumps(case.pop("toml")))
        cases.append((key, case | {"project": str(folder)}))
    answers = ask_pkg(arguments.general, [c for _, c in cases], arguments.julia) if cases else []
    for (key, _), answer in zip(cases, answers, strict=True):
        known[key] = {part: answer.get(part) for part in ("ok", "error_type", "cpu_seconds")}
    if file:
        file.write_text(json.dumps(known))
    return known


def compare_with_pkg(arguments, reports):
    catalog = open_catalog([arguments.general])
    claims = [
        (dependent, {json.dumps(q): ok for q, ok in questions(catalog, report, dependent)})
        for report, dependent in sample(reports, arguments.sample)
    ]
    with tempfile.TemporaryDirectory() as scratch:
        answers = pkg_answers(arguments, [key for _, each in claims for key in each], scratch)
    asked, agreed = Counter(), Counter()
    for dependent, expected in claims:
        # An error that is not the resolver's would be a refusal for the wrong reason.
        wanted = [(ok, None if ok else "ResolverError") for ok in expected.values()]
        got = [(answers[key]["ok"], answers[key]["error_type"]) for key in expected]
        asked[dependent["state"]] += 1
        agreed[dependent["state"]] += got == wanted
        if got != wanted:
            print(f"Pkg gives {got} for {dependent}")
    for state, count in sorted(asked.items()):
        print(f"{state}: Pkg agrees on {agreed[state]} of {count}")
    return agreed == asked


def compare_times(arguments):
    rounds = [
        (pkg_resolve(arguments.julia, arguments.general), impact(arguments.general, UPSTREAMS[0]))
        for _ in range(arguments.rounds)
    ]
    pkg, ours = (median(each) for each in zip(*rounds, strict=True))
    report = json.loads(ours.output)
    print(f"Pkg, one resolve of CUDA: {pkg.cpu_seconds:.1f} s of CPU, {pkg.megabytes:.0f} MB")
    print(
        f"impact, {len(report['dependents'])} dependents of {UPSTREAMS[0]}: "
        f"{ours.cpu_seconds:.1f} s of CPU, {ours.megabytes:.0f} MB; "
        f"{ours.cpu_seconds / pkg.cpu_seconds:.1f} resolves, and the aim is under 10",
        flush=True,
    )
    return report


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("julia")
    parser.add_argument("general")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--sample", type=int, default=100)
    parser.add_argument("--answers", type=Path, help="Keeps Pkg's answers for the next run.")
    arguments = parser.parse_args()
    reports = [compare_times(arguments)]
    reports += [json.loads(impact(arguments.general, name).output) for name in UPSTREAMS[1:]]
    raise SystemExit(not compare_with_pkg(arguments, reports))


if __name__ == "__main__":
    main()
