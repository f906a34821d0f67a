"""Every "installs" and "does not install" of `backline plan`, judged by Julia's own Pkg.

For each package on each line, and each Julia on which the plan has a verdict, Pkg resolves a copy
of the package's project file, with `[sources]` leading to the siblings that it needs. One Julia
1.12 answers everything; for other versions it is given their standard libraries.

Usage: python -m benchmarks.verdicts JULIA_1_12 GENERAL_FOLDER CLONE... [--sample N]
"""

import argparse
import random
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import rtoml

from backline.julia.stdlibs import find_julia
from tests.support.cli import backline
from tests.support.pkg import ask_pkg


def project_files(clone, commit):
    """By name, the shallowest project file of each package. Nothing of Backline's reads them."""

    def git(*arguments):
        return subprocess.run(
            ["git", "-C", clone, *arguments], capture_output=True, check=True, text=True
        ).stdout

    paths = git("ls-tree", "-r", "--name-only", commit).splitlines()
    paths = [path for path in paths if Path(path).name == "Project.toml"]
    deepest_first = sorted(paths, key=lambda path: -path.count("/"))
    projects = [rtoml.loads(git("show", f"{commit}:{path}")) for path in deepest_first]
    return {project["name"]: project for project in projects if "name" in project}


def write_packages(folder, projects):
    """Side by side and in no workspace, so that Pkg resolves each by itself."""
    for name, project in projects.items():
        siblings = project.get("deps", {}).keys() & projects.keys()
        sources = {each: {"path": str(folder / each)} for each in siblings}
        kept = {key: value for key, value in project.items() if key != "workspace"}
        (folder / name / "src").mkdir(parents=True)
        (folder / name / "src" / f"{name}.jl").touch()
        (folder / name / "Project.toml").write_text(rtoml.dumps(kept | {"sources": sources}))


def cases_for(clone, general, scratch):
    for line in backline("plan", clone, "--registry", general, "--json").json["lines"]:
        folder = Path(tempfile.mkdtemp(dir=scratch))
        projects = project_files(clone, line["commit"])
        write_packages(folder, {name: projects[name] for name in line["packages"]})
        for name, verdicts in line["packages"].items():
            for julia, installs in verdicts.items():
                yield {
                    "project": str(folder / name),
                    "julia": str(find_julia(julia).version),
                    "clone": Path(clone).name,
                    "about": f"{line['branch']} {name}",
                    "expected": installs,
                }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("julia")
    parser.add_argument("general")
    parser.add_argument("clones", nargs="+")
    parser.add_argument("--sample", type=int, help="Ask about only this many verdicts.")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        cases = [
            c for clone in arguments.clones for c in cases_for(clone, arguments.general, scratch)
        ]
        print(f"{len(cases)} verdicts", flush=True)
        if arguments.sample:
            cases = random.Random(1).sample(cases, min(arguments.sample, len(cases)))
        answers = ask_pkg(arguments.general, cases, arguments.julia)
    # An error that is not the resolver's would be a refusal for the wrong reason.
    wrong = [a for a in answers if a["ok"] != a["expected"] or not (a["ok"] or is_unsatisfiable(a))]
    asked, missed = (
        Counter((a["clone"], a["expected"]) for a in each) for each in (answers, wrong)
    )
    for (clone, installs), count in sorted(asked.items()):
        claim = "installs" if installs else "does not install"
        print(f"{clone}, {claim}: Pkg agrees on {count - missed[clone, installs]} of {count}")
    for answer in wrong:
        print(
            answer["clone"], answer["about"], answer["julia"], answer.get("error", "resolves")[:300]
        )
    print(f"Pkg took {sum(answer['cpu_seconds'] for answer in answers):.0f} s of CPU")
    raise SystemExit(bool(wrong))


def is_unsatisfiable(answer):
    return answer["error_type"] == "ResolverError" or "version requirement" in answer["error"]


if __name__ == "__main__":
    main()
