"""Backline's proposals on General, judged by Julia's own Pkg.

Old releases of random packages stand in for lines. Each is asked to take the newest version of an
upstream that it does not admit. Pkg must refuse the line as it stands and accept it as edited;
refuse it with any one edit of several left out; and refuse a blocked one with no ceilings at all.

Usage: python -m benchmarks.differential JULIA_1_12 GENERAL_FOLDER [--proposals 200]
"""

import argparse
import random
from collections import Counter

import rtoml

from backline.cli.registries import open_catalog
from backline.julia.bounds import parse_compat
from backline.julia.project import parse_project
from backline.julia.resolver.problem import Pin
from backline.julia.resolver.resolver import Resolver
from backline.julia.stdlibs import find_julia
from backline.julia.version import dotted
from backline.julia.workspace import Workspace
from backline.planning.compat.prover import Prover
from benchmarks.projects import as_project
from tests.support.pkg import ask_pkg

ROOT = {"name": "Line", "uuid": "7b0e2a52-5f0c-4f0e-9d55-0c1a5d1f3a11", "version": "1.0.0"}


def propose(catalog, chance, julia):
    """A line, a pin that it does not admit, and the remedy; None if this draw gives none."""
    package = catalog.package(chance.choice(list(catalog.registries[0].entries)))
    if not package.versions:
        return None
    project = as_project(catalog, package, chance.choice(package.versions))
    newer = [
        upstream
        for name, bound in project["compat"].items()
        if (upstream := catalog.package((project["deps"] | project["weakdeps"])[name]))
        and upstream.versions[-1].triple >= parse_compat(bound).ceiling
        and upstream.supported_julias(upstream.versions[-1]).admits(julia.version)
    ]
    if not newer:
        return None
    upstream = chance.choice(newer)
    pin = Pin.exactly(upstream.name, upstream.uuid, upstream.versions[-1])
    workspace = Workspace((parse_project(rtoml.dumps(ROOT | project).encode(), "Project.toml"),))
    with Resolver(catalog) as resolver:
        return project, pin, Prover(resolver, workspace, julia).remedy([julia], pin)


def questions_for_pkg(project, pin, remedy):
    def case(what, expected, bounds):
        pinned = {pin.name: [pin.uuid, f"={dotted(pin.allowed.floor)}"]}
        compat = project["compat"] | bounds
        return project | {"compat": compat, "pin": pinned, "what": what, "expected": expected}

    if not remedy.edits:
        floors = {n: f">= {dotted(parse_compat(b).floor)}" for n, b in project["compat"].items()}
        yield case("blocked: no edit helps", False, floors)
        return
    edits = {edit.name: edit.new for edit in remedy.edits}
    yield case("as it stands", False, {})
    yield case("as edited", True, edits)
    for left_out in edits.keys() - {pin.name}:
        yield case("one edit left out", False, {n: b for n, b in edits.items() if n != left_out})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("julia")
    parser.add_argument("general")
    parser.add_argument("--proposals", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    catalog, chance = open_catalog([arguments.general]), random.Random(arguments.seed)
    cases, sizes = [], Counter()
    while sizes.total() - sizes[0] < arguments.proposals:
        if proposal := propose(catalog, chance, find_julia("1.12")):
            cases += questions_for_pkg(*proposal)
            sizes[len(proposal[2].edits)] += 1
    print(f"Edits per proposal (0 is blocked): {dict(sorted(sizes.items()))}", flush=True)
    answers = ask_pkg(arguments.general, cases, arguments.julia)
    wrong = [answer for answer in answers if answer["ok"] != answer["expected"]]
    for what, count in Counter(answer["what"] for answer in answers).items():
        print(f"{what}: Pkg agrees on {count - sum(a['what'] == what for a in wrong)} of {count}")
    for answer in wrong:
        print(answer["what"], answer["pin"], answer["compat"], answer.get("error", "")[:300])
    raise SystemExit(bool(wrong))


if __name__ == "__main__":
    main()
