"""On random workspaces, `plan`, `bump` and `resolve` never contradict each other."""

import json
import random
from collections import Counter

import pytest

from tests.compat.conftest import World
from tests.support.cli import backline
from tests.support.gitrepo import write_files
from tests.support.packages import project_toml

UPSTREAMS = ("Arrays", "Backend", "Checker", "Driver")
VERSIONS = ("1.0.0", "1.1.0", "2.0.0")
FOLDERS = {"Ours": ".", "Core": "lib/Core", "Side": "lib/Side"}
JULIAS = ("1.11", "1.12")
LINE = "release-1.0"


def register(world, chance):
    for index, name in enumerate(UPSTREAMS):
        for version in VERSIONS:
            later = [other for other in UPSTREAMS[index + 1 :] if chance.random() < 0.3]
            deps = {other: chance.choice(["1", "1-2", "1-2", "2"]) for other in later}
            world.register(name, version, deps, julia=chance.choice(["1"] * 4 + ["1.6-1.11"]))


def random_package(chance, name, siblings):
    sections = {"deps": dict.fromkeys(siblings), "weak": {}, "extras": {}}
    for upstream in chance.sample(UPSTREAMS, chance.choice([1, 2, 3])):
        section = chance.choice(["deps", "deps", "weak", "extras"])
        sections[section][upstream] = chance.choice(["1", "1", "1, 2", "1, 2", "~1.0", "2"])
    sources = [
        f'{each} = {{path = "{"../../" * (name != "Ours")}{FOLDERS[each]}"}}' for each in siblings
    ]
    if chance.random() < 0.25:
        sections["deps"]["Private"] = "1"
        sources.append('Private = {url = "https://example.com/Private.jl"}')
    elif chance.random() < 0.08:
        sections[chance.choice(["deps", "weak"])]["Ghost"] = None
    julia = chance.choice(["1.11 - 1.12"] * 5 + ["~1.11"] * (name != "Ours"))
    text = project_toml(name, "1.0.0", **sections, julia=julia)
    return text + "\n".join(["[sources]", *sources, ""])


def random_files(chance):
    needs = {
        "Ours": ["Core"] * chance.randint(0, 1),
        "Core": [],
        "Side": ["Ours"] * chance.randint(0, 1),
    }
    return {
        f"{FOLDERS[name]}/Project.toml".removeprefix("./"): random_package(chance, name, siblings)
        for name, siblings in needs.items()
    }


def resolve(world, checkout, julia, *pin):
    """Whether each package resolves, and whether it is refused only for an unregistered name."""
    folders = [checkout / folder for folder in FOLDERS.values()]
    options = ("--julia", julia, "--registry", world.registry.path, "--json")
    answers = map(json.loads, backline("resolve", *folders, *options, *pin).stdout.splitlines())
    return {
        name: None if "Ghost" in " ".join(answer.get("explanation", [])) else answer["ok"]
        for name, answer in zip(FOLDERS, answers, strict=True)
    }


def check_verdicts(world, checkout, seen):
    [line] = world.cli("plan", "--json").json["lines"]
    assert line["error"] is None and line["resolves"] == line["packages"]["Ours"]
    for julia in JULIAS:
        resolves = resolve(world, checkout, julia)
        for name, verdicts in line["packages"].items():
            if julia in verdicts:
                assert verdicts[julia] is bool(resolves[name]), (name, julia)
                seen["installs" if verdicts[julia] else "does not install"] += 1
    for finding in line["findings"]:
        assert finding["package"] in FOLDERS and finding["upstream"] not in finding["blockers"]
        if finding["kind"] == "uninstallable":
            for name in (finding["package"], *finding["also"]):
                assert not any(line["packages"][name][julia] for julia in finding["julia"])


def check_bump(world, checkout, target, julia, seen):
    """Without a `target`, the question is only whether the root package installs on this Julia."""
    into = f"bump-{seen.total()}"
    pin, upstream = (("--pin", target), ("--upstream", target)) if target else ((), ())
    question = ("--branch", LINE, *upstream, "--julia", julia, "--json")
    result = world.cli("bump", *question, "--into", into)
    if result.status == 2:
        assert "does not claim Julia" in result.stderr
        return
    outcome, findings = result.json["outcome"], result.json["findings"]
    seen[outcome] += 1
    [line] = world.cli("plan", *question).json["lines"]
    planned = {(f["package"], json.dumps(f["edits"])) for f in line["findings"]}
    assert {(f["package"], json.dumps(f["edits"])) for f in findings} <= planned
    before = resolve(world, checkout, julia, *pin)
    asked = first_to_name(checkout, target.partition("@")[0], julia) if target else "Ours"
    if outcome == "unchanged":
        assert before[asked] is not False
    elif outcome == "blocked":
        assert not before[asked] or "[extras]" in findings[0]["summary"]
    else:
        after = checkout.with_name(into)
        files = [f"{folder}/Project.toml" for folder in FOLDERS.values()]
        write_files(after, {file: world.repo.git("show", f"{into}:{file}") for file in files})
        resolves = resolve(world, after, julia, *pin)
        assert resolves[asked] is not False
        for finding in filter(lambda each: each["edits"], findings):
            assert all(resolves[n] is not False for n in (finding["package"], *finding["also"]))


def first_to_name(checkout, upstream, julia):
    texts = {name: (checkout / at / "Project.toml").read_text() for name, at in FOLDERS.items()}
    claiming = [name for name in texts if julia == "1.11" or '"~1.11"' not in texts[name]]
    texts["Ours"] += texts["Core"] * ("Core" in texts["Ours"])
    return next((name for name in claiming if upstream in texts[name]), "Ours")


def check(folder, seed, seen):
    chance, world = random.Random(seed), World(folder)
    register(world, chance)
    files = random_files(chance)
    world.line("main", "2.0.0")
    world.repo.commit("A line", files, branch=LINE)
    write_files(folder / "checkout", files)
    check_verdicts(world, folder / "checkout", seen)
    targets = [f"{name}@{chance.choice(VERSIONS[1:])}" for name in chance.sample(UPSTREAMS, 3)]
    for target in (*targets, None):
        check_bump(world, folder / "checkout", target, chance.choice(JULIAS), seen)


@pytest.mark.parametrize("seed", [0, 5, 61])
def test_plan_bump_and_resolve_agree(tmp_path, seed):
    check(tmp_path, seed, Counter())


@pytest.mark.full
def test_they_agree_on_every_kind_of_answer(tmp_path):
    seen = Counter()
    for seed in range(6, 30):
        check(tmp_path / str(seed), seed, seen)
    kinds = ("installs", "does not install", "bumped", "unchanged", "blocked")
    assert all(seen[kind] >= 4 for kind in kinds), seen
