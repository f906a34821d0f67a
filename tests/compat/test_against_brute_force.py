"""On random registries, the resolver and its repairs against trying every combination."""

import itertools
import random

import pytest
import rtoml

from backline.julia.bounds import parse_compat, parse_ranges
from backline.julia.project import parse_project
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.files import MemoryFiles
from backline.julia.registry.registry import Registry
from backline.julia.resolver.problem import Pin, pose
from backline.julia.resolver.resolver import Resolver
from backline.julia.stdlibs import find_julia
from backline.julia.version import parse_version
from backline.julia.workspace import Workspace
from backline.planning.compat.prover import Prover
from tests.support.packages import project_toml, uuid_of

NAMES = "ABCDE"
VERSIONS = ("1.0.0", "1.1.0", "2.0.0", "3.0.0")
JULIA = find_julia("1.12")


def random_world(chance):
    """{name: {version: {dependency: (range, is_weak)}}}, our bounds by file, and a pin."""
    spans = ["1", "1.1-1", "2", "3", "1-2", "2-3", "1-3", "1.0"]
    packages = {
        name: {
            version: {
                other: (chance.choice(spans), chance.random() < 0.25)
                for other in NAMES
                if other != name and chance.random() < (0.4 if other > name else 0.05)
            }
            for version in VERSIONS
            if chance.random() < 0.85 or version == "1.1.0"
        }
        for name in NAMES
    }
    ours = {
        file: {
            name: chance.choice(["1", "1", "1.1", "1, 2", "2"])
            for name in chance.sample(NAMES, size)
        }
        for file, size in (("Project.toml", 3), ("lib/Project.toml", 1))
    }
    name = chance.choice(NAMES[:3])
    return packages, ours, (name, chance.choice(list(packages[name])))


def as_catalog(packages):
    files = {"Registry.toml": {"packages": {uuid_of(n): {"name": n, "path": n} for n in packages}}}
    for name, versions in packages.items():
        files[f"{name}/Versions.toml"] = {version: {"git-tree-sha1": "0"} for version in versions}
        for version, deps in versions.items():
            for other, (span, is_weak) in deps.items():
                for kind, value in (("Deps", uuid_of(other)), ("Compat", span)):
                    file = files.setdefault(f"{name}/{'Weak' * is_weak}{kind}.toml", {})
                    file.setdefault(version, {})[other] = value
    contents = {path: rtoml.dumps(table).encode() for path, table in files.items()}
    return Catalog([Registry(MemoryFiles("random", contents))])


def as_workspace(ours):
    """The root package needs the other one."""
    projects = [
        parse_project(
            project_toml(f"Ours{n}", "1.0.0", bounds | ({} if n else {"Ours1": None})).encode(),
            file,
        )
        for n, (file, bounds) in enumerate(ours.items())
    ]
    return Workspace(tuple(projects))


def as_pin(name, version):
    return Pin.exactly(name, uuid_of(name), parse_version(version))


def installations(packages, required, pin, lifted=()):
    """Every valid choice of versions. Packages in `lifted` have their ceilings raised."""
    choices = [
        [pin[1]] if n == pin[0] else [*packages[n], *[None] * (n not in required)] for n in NAMES
    ]
    for choice in itertools.product(*choices):
        chosen = {name: parse_version(v) for name, v in zip(NAMES, choice, strict=True) if v}
        if all(
            is_weak
            if other not in chosen
            else parse_ranges(span).admits(chosen[other])
            or (name in lifted and chosen[other].triple >= parse_ranges(span).floor)
            for name, version in chosen.items()
            for other, (span, is_weak) in packages[name][str(version)].items()
        ):
            yield chosen


def fewest_edits(installable, entries):
    """None if every installation would need a bound lowered."""
    costs = [
        sum(not parse_compat(bound).admits(chosen[name]) for name, bound in entries)
        for chosen in installable
        if all(chosen[name].triple >= parse_compat(bound).floor for name, bound in entries)
    ]
    return min(costs, default=None)


def check(seed):
    packages, ours, target = random_world(random.Random(seed))
    entries = [entry for bounds in ours.values() for entry in bounds.items()]
    required = {name for name, _ in entries}
    installable = list(installations(packages, required, target))
    fewest = fewest_edits(installable, entries)
    pin = as_pin(*target)
    with Resolver(as_catalog(packages)) as resolver:
        prover = Prover(resolver, as_workspace(ours), JULIA)
        if solution := prover.ask(JULIA, pin).solution():
            assert fewest == 0 and dict(solution.values()) in installable
            return "resolves"
        remedy = prover.remedy([JULIA], pin)
    assert remedy.proof.steps
    if remedy.edits:
        new = {(edit.file, edit.name): edit.new for edit in remedy.edits}
        edited = [
            (n, new.get((file, n), b)) for file, bounds in ours.items() for n, b in bounds.items()
        ]
        assert fewest_edits(installable, edited) == 0, "the edits do not work"
        assert len(remedy.edits) == fewest, "a smaller set of edits works"
        assert all(parse_compat(e.new).floor == parse_compat(e.old).floor for e in remedy.edits)
        return "repaired"
    assert fewest is None, "blocked, though an edit would help"
    if not remedy.blocking_bounds:
        assert fewest_edits(installations(packages, required, target, NAMES), entries) is None
        return "hopeless"
    assert target[0] not in remedy.blockers
    if not remedy.blockers:
        others = set(NAMES) - {target[0]}
        assert fewest_edits(installations(packages, required, target, others), entries) is None
        return "hopeless"
    helped = fewest_edits(installations(packages, required, target, remedy.blockers), entries)
    assert helped is not None, "these blockers' releases would not be enough"
    for fewer in itertools.combinations(set(NAMES) - {target[0]}, len(remedy.blockers) - 1):
        on_newest = {name: newest_series(packages[name]) for name in fewer}
        enough = installations(packages | on_newest, required, target, fewer)
        assert fewest_edits(enough, entries) is None, "fewer releases would be enough"
    return "blocked"


def newest_series(versions):
    return {version: deps for version, deps in versions.items() if version[0] == max(versions)[0]}


@pytest.mark.parametrize("first_seed", range(0, 600, 200))
def test_answers_agree_with_brute_force(first_seed):
    outcomes = [check(seed) for seed in range(first_seed, first_seed + 200)]
    assert all(
        outcomes.count(each) >= 10 for each in ("resolves", "repaired", "blocked", "hopeless")
    )


def test_an_answer_does_not_depend_on_what_was_asked_before():
    """Or planning one line would not give what planning them all gives."""
    for seed in range(50):
        packages, ours, _ = random_world(random.Random(seed))
        catalog, workspace = as_catalog(packages), as_workspace(ours)
        pins = [as_pin(name, version) for name in NAMES for version in packages[name]]

        def answers(pins, catalog=catalog, workspace=workspace):
            with Resolver(catalog) as resolver:
                prover = Prover(resolver, workspace, JULIA)
                return [prover.ask(JULIA, p).solution() or prover.remedy([JULIA], p) for p in pins]

        assert answers(pins) == answers(pins[::-1])[::-1], seed


def test_a_package_may_be_a_sibling_in_one_question_and_registered_in_the_next():
    """One formula serves both, as when a line's side package does not install the root."""
    outcomes = []
    for seed in range(60):
        chance = random.Random(seed)
        packages, _, _ = random_world(chance)
        local = {name: chance.choice(VERSIONS) for name in "CDE"}
        with Resolver(as_catalog(packages)) as resolver:
            for siblings in ("CDE", "", "D", "CE", "CDE"):
                files = [project_toml(name, local[name]) for name in siblings]
                projects = [parse_project(each.encode(), "Project.toml") for each in files]
                world = packages | {name: {local[name]: {}} for name in siblings}
                for pin in (("A", "1.1.0"), ("B", "1.1.0")):
                    found = resolver.ask(pose(projects, JULIA), as_pin(*pin)).resolves()
                    assert found == any(installations(world, set(siblings), pin)), seed
                    outcomes.append(found)
    assert min(outcomes.count(True), outcomes.count(False)) >= 50
