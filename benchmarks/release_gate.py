"""Compare the release gate with the real RegistryTools and AutoMerge, on random registrations.

    python -m benchmarks.release_gate REGISTRYTOOLS_CHECKOUT REGISTRYCI_CHECKOUT [--cases N]

Needs Julia: BACKLINE_TEST_JULIA, else the one on the PATH. RegistryTools writes each case's
registry. Resolving, loading and licences are not compared. The exit status is 1 on a difference.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import uuid
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import tomlkit

from backline.cli.registries import open_catalog
from backline.git.repository import BACKLINE, Repository
from backline.julia.registry_tools import OnGitHub
from backline.planning.lines.survey import survey
from backline.planning.release.checks import check_plan
from backline.planning.release.plan import plan_release

COMPARED = {"registrator", "sequential", "bounded", "julia", "contents"}
GENERAL = 'name = "General"\nuuid = "23338594-aafe-5451-b93e-139f81909106"\n\n[packages]\n'
PRINTF = "de0858da-6303-5e67-8744-51eddeeeb8d7"
JULIAS = ["1", "1.0", "1.6", "1.6.0", "1.6.7", "1.10", "0.7, 1", "1.6 - 1", "~1.6, 1.9", "1 - 1.11"]
NAMES = ["top.jl", "aux.jl", "aux.x.jl", "Com1", "a:b.jl", "a.", "A/x.jl", "a/y.jl", "b /c", ".nul"]


def uuid_of(name: str) -> str:
    return PRINTF if name == "Printf" else str(uuid.uuid5(uuid.NAMESPACE_OID, name))


def random_entry(chance: random.Random, majors: list[int]) -> str:
    def number() -> str:
        parts = [chance.choice(majors), chance.choice([0, 5, 6, 7, 10]), chance.choice([0, 1])]
        return ".".join(map(str, parts[: chance.randint(1, 3)]))

    def item() -> str:
        operator, version = chance.choice(["", "", "", "~", "=", "< ", ">= ", "-", "-"]), number()
        if operator == "-":
            return f"{version} - {number()}"
        is_invalid = version == "0.0.0" or (operator == "< " and not version.strip("0."))
        return item() if is_invalid else operator + version

    return ", ".join(item() for _ in range(chance.choice([1, 1, 2, 3])))


def project(name: str, version: str, **sections: Mapping[str, str]) -> str:
    return tomlkit.dumps({"name": name, "uuid": uuid_of(name), "version": version, **sections})


def registration(text: str, url: str, tree: str = "0" * 40, subdir: str = "") -> dict[str, str]:
    return {"project": text, "url": f"https://github.com/{url}.git", "tree": tree, "subdir": subdir}


def new_project(chance: random.Random, version: str, julia: str) -> str:
    sections: dict[str, dict[str, str]] = {"deps": {}, "weakdeps": {}, "extras": {}}
    compat = {
        "julia": chance.choice(
            [julia, chance.choice(JULIAS), random_entry(chance, [1] * 8 + [0, 2])]
        )
    }
    rare = ["Top", "Unregistered"] if chance.random() < 0.15 else []
    for name in chance.sample(["Dep", "Lib_jll", "Printf", *rare], 2):
        owner = name if chance.random() < 0.97 else f"Other{name}"
        sections[chance.choice(["deps"] * 4 + ["weakdeps", "extras"])][name] = uuid_of(owner)
        if chance.random() < 0.9:
            compat[name] = random_entry(chance, [0, 1, 2])
    return project("Top", version, **sections, compat=compat)


def write_case(chance: random.Random, folder: Path, repository: Repository, root: str) -> str:
    """Returns the commit to release."""
    earlier, version = chance.choice(
        [(["1.2.2"], "1.2.3")] * 6
        + [(["0.4.1"], "0.4.2"), (["1.2.2", "1.3.0"], "1.2.3"), (["1.2.2"], "1.3.0")]
        + [(["1.2.2"], "1.4.0"), (["1.2.2"], "1.1.0"), (["0.4.1"], "1.0.0"), (["1.2.2"], "2.1.0")]
    )
    julia = chance.choice(JULIAS)
    files = {"Project.toml": new_project(chance, version, julia), "src/Top.jl": ""}
    files |= {f"src/{name}": "" for name in chance.sample(NAMES, chance.choice([0, 0, 0, 1, 2]))}
    url = "acme/Top.jl" if chance.random() < 0.95 else "Acme/Top.jl"
    subdir = "" if chance.random() < 0.95 else "lib"
    others = [project(name, "1.0.0") for name in ("Dep", "OtherDep", "Lib_jll")]
    own = [project("Top", each, compat={"julia": julia}) for each in earlier]
    case = {
        "earlier": [registration(text, url, subdir=subdir) for text in others + own],
        "new": registration(files["Project.toml"], "acme/Top.jl"),
    }
    written = {f"code/{path}": text for path, text in files.items()}
    written |= {"case.toml": tomlkit.dumps(case), "registry/Registry.toml": GENERAL}
    for path, text in written.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    tree = repository.write_tree(root, {path: text.encode() for path, text in files.items()})
    return repository.write_commit(tree, [], "Case\n", BACKLINE)


def gate_failures(repository: Repository, commit: str, registry: Path) -> set[str]:
    repository.run("update-ref", "refs/heads/main", commit)
    found, catalog = survey(repository, "main"), open_catalog([str(registry)])
    location = OnGitHub("https://github.com", "acme/Top.jl", is_private=False)
    plan = plan_release(found, catalog, "main")
    items = check_plan(found, catalog, plan, location)
    failed = {item.key for item in items if item.state == "failed"} & COMPARED
    # On purpose, the gate also refuses to drop a Julia where AutoMerge does not look.
    latest = max(plan.headline.status.registered)
    is_judged = latest.major >= 1 and latest.line == plan.headline.version.line
    return failed if is_judged else failed - {"julia"}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("registrytools")
    parser.add_argument("registryci")
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    chance, verdicts, differences = random.Random(options.seed), Counter[str](), 0
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run(["git", "init", "-q", "--bare", f"{scratch}/git"], check=True)
        with Repository.open(Path(scratch, "git")) as repository:
            root = repository.run("mktree", stdin=b"").text
            folders = [Path(scratch, "cases", str(number)) for number in range(options.cases)]
            commits = [write_case(chance, folder, repository, root) for folder in folders]
            julia = [os.environ.get("BACKLINE_TEST_JULIA", "julia"), "--startup-file=no"]
            script = [str(Path(__file__).with_suffix(".jl")), options.registrytools]
            command = [*julia, *script, options.registryci, f"{scratch}/cases"]
            rows = subprocess.check_output(command, text=True).splitlines()
            for folder, commit, row in zip(folders, commits, rows, strict=True):
                theirs, ours = (
                    set(row.split()),
                    gate_failures(repository, commit, folder / "registry"),
                )
                verdicts.update(theirs or ["accepted"])
                # Once RegistryTools has refused, AutoMerge never sees the version.
                is_refused = theirs == {"registrator"} and ours & {"registrator", "sequential"}
                if ours != theirs and not is_refused:
                    differences += 1
                    print(f"theirs {theirs}, ours {ours}\n{(folder / 'case.toml').read_text()}")
    print(
        f"{options.cases - differences} of {options.cases} agree. Their verdicts: {dict(verdicts)}"
    )
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
