"""Replay real history, and compare the advice on lower bounds with what maintainers did.

    python -m benchmarks.floors REGISTRY NAME=CLONE... [--replay NAME]... [--commits N]

Every clone serves as an upstream; those named by --replay (default: all) are also replayed.
A commit that raised a floor is judged with its raise undone. Other commits should be silent.
With clones of CUDA and GemmKernels, two known cases are checked too; exit status 1 if one fails.
The clones are only read, and nothing is fetched.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path

import tomlkit

from backline.cli.registries import open_catalog
from backline.errors import InputError
from backline.git.command import run_git
from backline.git.repository import BACKLINE, Repository
from backline.julia.project import Bound
from backline.julia.registry.catalog import Catalog
from backline.julia.source.followups import Bump, GateExpression, UpstreamRules, follow_ups
from backline.julia.source.sources import Sources
from backline.julia.version import Version
from backline.julia.workspace import Workspace
from backline.planning.compat.floors import FloorFinder, floors_of_commit
from backline.planning.lines.survey import WorkspaceReader


def bounds(workspace: Workspace | None) -> dict[tuple[str, str], Bound]:
    packages = workspace.packages if workspace else ()
    return {(each.file, each.name): each for package in packages for each in package.bounds()}


def lowest(catalog: Catalog, bound: Bound) -> Version | None:
    package = catalog.package(bound.uuid)
    return next(filter(bound.allowed.admits, package.versions), None) if package else None


def undo(repository: Repository, commit: str, raised: list[tuple[Bound, Bound]]) -> str:
    """The commit, as if it had only added to the bounds that it raised."""
    files: dict[str, bytes | None] = {}
    for old, new in raised:
        document = tomlkit.parse(files.get(new.file) or repository.read_file(commit, new.file))
        document["compat"][new.name] = f"{old.text}, {new.text}"
        files[new.file] = tomlkit.dumps(document).encode()
    return repository.write_commit(repository.write_tree(commit, files), [], "Undo", BACKLINE)


def replay(
    repository: Repository, sources: Sources, catalog: Catalog, known: set[str], count: int
) -> Iterator[tuple[list[tuple[str, str]], float]]:
    """For each commit that changed Julia code: verdicts with their details, and the seconds."""
    reader, finder = WorkspaceReader(repository), FloorFinder(repository, sources)
    log = repository.run("rev-list", "--first-parent", "--parents", f"-{count}", "HEAD").text
    for commit, parent, *_ in (row.split() for row in log.splitlines() if " " in row):
        if ".jl\n" not in repository.run("diff", "--name-only", parent, commit).text + "\n":
            continue
        try:
            before, after = bounds(reader.at(parent)), bounds(reader.at(commit))
        except InputError:
            continue
        raised = [
            (before[key], new)
            for key, new in after.items()
            if key in before and new.name in known
            if Version(0) < (lowest(catalog, before[key]) or Version(0))
            if lowest(catalog, before[key]) < (lowest(catalog, new) or Version(0))
        ]
        head = undo(repository, commit, raised) if raised else commit
        start = time.process_time()
        floors = {(each.edit.file, each.name): each for each in finder.between(parent, head).floors}
        seconds, verdicts = time.process_time() - start, []
        for _, new in raised:
            floor, chosen = floors.pop((new.file, new.name), None), lowest(catalog, new)
            if floor is None:
                verdicts.append(("raise: silent", ""))
            elif floor.needs <= chosen:
                verdicts.append(("raise: exact" if floor.needs == chosen else "raise: lower", ""))
            else:
                verdicts.append(("raise: too high", f"{commit[:9]} {floor.summary}, not {chosen}"))
        if not raised:
            verdicts.append(("other commits", ""))
        for floor in floors.values():
            verdicts.append(("flags", f'{commit[:9]} "{floor.edit.old}" {floor.summary}'))
        yield verdicts, seconds


def known_cases(clones: Mapping[str, Repository]) -> Iterator[tuple[str, bool]]:
    if "CUDA" not in clones:
        return
    if "GemmKernels" in clones:
        report = floors_of_commit(clones["GemmKernels"], "7595233", Sources(None, clones))
        summaries = [floor.summary for floor in report.floors if floor.name == "CUDA"]
        expected = ["needs at least CUDA 3.5.0, for `CuDynamicSharedArray`"]
        yield f"GemmKernels 7595233 {summaries}", summaries == expected
    rules = UpstreamRules(
        (GateExpression("CUSPARSE.version()"),),
        breaking=("Regenerate the wrappers", "Drop the workarounds for the last toolkit"),
        compatible=("Optionally, regenerate the wrappers",),
    )
    bump, start = Bump("CUDA_Runtime_jll", Version(0, 3), Version(0, 4)), time.perf_counter()
    found = follow_ups(clones["CUDA"], "e9141d5ab", bump, rules)
    seconds = time.perf_counter() - start
    newest = [f"{gate.path}:{gate.line}" for gate in found.gates[:2]]
    expected = ["test/cusparse/conversions.jl:78", "test/cusparse/conversions.jl:142"]
    yield (
        f"CUDA e9141d5ab: {len(found.gates)} gates in {seconds:.1f} s, newest {newest}",
        newest == expected and found.checklist == rules.breaking,
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registry")
    parser.add_argument("clones", nargs="+", metavar="NAME=CLONE")
    parser.add_argument("--replay", action="append", metavar="NAME")
    parser.add_argument("--commits", type=int, default=500, help="of each first-parent history")
    arguments = parser.parse_args()
    catalog = open_catalog([arguments.registry])
    paths = dict(each.split("=", 1) for each in arguments.clones)
    clones = {name: Repository.open(Path(path)) for name, path in paths.items()}
    cases = list(known_cases(clones))
    for description, is_right in cases:
        print("right" if is_right else "WRONG", description, flush=True)
    for name in arguments.replay or clones:
        counts, times = Counter[str](), [0.0]
        with tempfile.TemporaryDirectory() as scratch:
            source = str(clones[name].git_dir)
            run_git(None, ["clone", "--quiet", "--bare", "--shared", source, scratch])
            with Repository(Path(scratch)) as copy, Sources(catalog, clones) as sources:
                for verdicts, seconds in replay(
                    copy, sources, catalog, set(clones), arguments.commits
                ):
                    times.append(seconds)
                    counts.update(verdict for verdict, _ in verdicts)
                    for verdict, detail in verdicts:
                        if detail:
                            print(f"  {verdict}: {name} {detail}", flush=True)
        timing = f"CPU median {statistics.median(times):.2f} s, most {max(times):.1f} s"
        print(name, dict(sorted(counts.items())), timing, flush=True)
    return 0 if all(is_right for _, is_right in cases) else 1


if __name__ == "__main__":
    sys.exit(main())
