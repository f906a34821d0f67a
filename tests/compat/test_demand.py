"""Who cannot leave a line, and how that ranks its findings."""

import pytest

from backline.julia.registry.catalog import Catalog
from backline.julia.registry.files import FolderFiles
from backline.julia.registry.registry import Registry
from backline.julia.registry.source import RegistrySource
from backline.julia.version import Version
from backline.planning.compat.findings import Want
from tests.support.gitrepo import write_files
from tests.support.packages import uuid_of


@pytest.fixture
def lines(world):
    """Lines 1.0 and 2.0 lack Log 2 and Math 2. Main took Log with bounds only, and ported Math."""
    for name in ("Log", "Math"):
        world.register(name, "1.0.0").register(name, "2.0.0")
    for version in ("1.0.0", "2.0.0", "3.0.0"):
        world.register("Ours", version)
        world.line("main", version, {"Log": "1", "Math": "1"}, date="2025-06-01T00:00Z")
        if version != "3.0.0":
            world.repo.git("branch", f"release-{version[:3]}")
    world.line("main", "3.0.0", {"Log": "1, 2", "Math": "1"})
    world.line("main", "3.0.0", {"Log": "1, 2", "Math": "2"}, {"src/Ours.jl": "ported\n"})
    return world


def steps(world):
    with world.planner() as planner:
        return [(s.line.branch, s.finding.upstream, s.priority) for s in planner.plan().next]


def test_a_dependent_counts_for_the_highest_line_that_its_newest_version_admits(lines):
    lines.register("Stuck", "1.0.0", {"Ours": "1"})
    lines.register("Extension", "1.0.0", weak={"Ours": "1"})
    lines.register("Halfway", "1.0.0", {"Ours": "1-2"})
    lines.register("Moved", "1.0.0", {"Ours": "1"}).register("Moved", "1.1.0", {"Ours": "3"})
    lines.register("Left", "1.0.0", {"Ours": "1"}).register("Left", "2.0.0")
    lines.register("Unbounded", "1.0.0", {"Ours": None})
    lines.register("Back", "1.0.0", {"Ours": "2"}).register("Back", "1.1.0", {"Ours": "3"})
    lines.registry.yank("Back", "1.1.0")
    counts = {branch: plan.dependents for branch, plan in lines.plan().items()}
    assert (counts["release-1.0"], counts["release-2.0"]) == (2, 2)


def test_dead_and_broken_packages_are_no_demand(lines):
    lines.register("Ancient", "1.0.0", {"Ours": "1"}, julia="1.0-1.5")
    lines.register("Deprecated", "1.0.0", {"Ours": "1"}).register("Broken", "1.0.0", {"Ours": "1"})
    files = {
        "D/Deprecated/Package.toml": '[metadata.deprecated]\nreason = "Done"\n',
        "B/Broken/Compat.toml": "[",
    }
    write_files(lines.registry.path, files)
    plan = lines.plan()["release-1.0"]
    assert (plan.dependents, plan.error) == (0, None)


def test_demand_and_then_cost_decide_what_comes_first(lines):
    lines.register("Stuck", "1.0.0", {"Ours": "1", "Log": "1-2"})
    lines.register("Other", "1.0.0", {"Ours": "1", "Log": None})
    lines.register("Extension", "1.0.0", weak={"Ours": "1"})
    lines.register("User", "1.0.0", {"Stuck": "1"}).register("Far", "1.0.0", {"User": "1"})
    lines.register("Unconcerned", "1.0.0", {"Extension": "1"})
    first, second, third = steps(lines)
    assert [each[:2] for each in (first, second, third)] == [
        ("release-1.0", "Log"),
        ("release-1.0", "Math"),
        ("release-2.0", "Log"),
    ]
    assert first[2].command == "/compat release-1.0 Log@2.0.0"
    assert first[2].reason == (
        "3 packages cannot move past this line, and 2 more depend on those; "
        "1 of them already admits Log 2; the default branch took it with bounds only."
    )


def test_with_no_demand_only_a_bounds_only_bump_is_worth_naming(lines):
    assert [each[:2] for each in steps(lines)] == [("release-2.0", "Log"), ("release-1.0", "Log")]


@pytest.mark.parametrize(("date", "first"), [("2026-11-01", "1.0"), ("2026-06-01", "2.0")])
def test_a_recent_backport_release_puts_its_line_first(lines, date, first):
    lines.repo.git("tag", "v2.0.0", "release-2.0")
    lines.line("release-1.0", "1.0.1", {"Log": "1", "Math": "1"}, date=f"{date}T00:00Z")
    lines.repo.git("tag", "v1.0.1")
    branch, _, priority = steps(lines)[0]
    assert branch == f"release-{first}"
    assert ("backport release" in priority.reason) == (first == "1.0")


def test_an_idle_line_and_a_deliberate_cap_rank_lower_and_say_why(world):
    world.register("Log", "1.0.0").register("Log", "2.0.0").register("Ours", "4.0.0")
    for major, bound, year in ((1, "1", 2020), (2, "~1.0", 2026), (3, "1", 2026)):
        world.register("Ours", f"{major}.0.0")
        world.line("main", f"{major}.0.0", {"Log": bound}, date=f"{year}-01-01T00:00Z")
        world.repo.git("branch", f"release-{major}.0")
    world.line("main", "4.0.0", {"Log": "1, 2"})
    for name, major in (("A", "1"), ("B", "1"), ("C", "2"), ("D", "2"), ("E", "3")):
        world.register(name, "1.0.0", {"Ours": major})
    assert [(branch, why.reason.split("; ")[-1]) for branch, _, why in steps(world)] == [
        ("release-3.0", "the default branch took it with bounds only."),
        ("release-2.0", 'Log = "~1.0" in Project.toml is a deliberate cap.'),
        ("release-1.0", "the line has not changed since 2020."),
    ]


def test_upstreams_that_move_together_are_one_step(lines):
    lines.register("Log", "3.0.0", {"Math": "3"}).register("Math", "3.0.0", {"Log": "3"})
    lines.register("Stuck", "1.0.0", {"Ours": "1"})
    assert len(lines.plan()["release-1.0"].findings) == 2
    assert [branch for branch, *_ in steps(lines)] == ["release-1.0"]


@pytest.mark.parametrize(("following", "expected"), [("1.1.0", []), ("2.0.0", ["release-1.0"])])
def test_the_newest_tag_is_no_step_if_its_users_can_take_the_next_release(
    world, following, expected
):
    world.register("Log", "1.0.0").register("Log", "2.0.0").register("Ours", "1.0.0")
    world.register("User", "1.0.0", {"Ours": "1"})
    world.line("main", "1.0.0", {"Log": "1"})
    world.repo.git("tag", "v1.0.0")
    world.line("main", following, {"Log": "1, 2"})
    assert [branch for branch, *_ in steps(world)] == expected


def test_a_port_that_was_merged_straight_after_the_fork_is_seen(world):
    world.register("Log", "1.0.0").register("Log", "2.0.0")
    world.register("Ours", "1.0.0").register("Ours", "2.0.0")
    world.register("Stuck", "1.0.0", {"Ours": "1"})
    world.line("main", "1.0.0", {"Log": "1"})
    for branch in ("release-1.0", "next"):
        world.repo.git("branch", branch)
    world.line("release-1.0", "1.0.1", {"Log": "1"})
    world.line("next", "2.0.0", {"Log": "2"}, {"src/Ours.jl": "ported\n"})
    world.repo.git("checkout", "-q", "main")
    world.repo.git("merge", "-q", "--no-ff", "-m", "Merge next", "next")
    [(_, _, priority)] = steps(world)
    assert "the default branch had to change code for it" in priority.reason


def test_a_branch_that_is_older_than_its_lines_newest_release_is_pointed_out(lines):
    lines.register("Ours", "1.0.3")
    notes = {branch: plan.notes for branch, plan in lines.plan().items()}
    assert notes["release-1.0"] == (
        "1.0.3 is released, but the branch says 1.0.0 and may lack it.",
    )
    assert notes["release-2.0"] == ()


def test_what_is_needed_comes_before_any_demand(world):
    world.strand().register("Stuck", "1.0.0", {"Ours": "1"})
    first = world.cli("plan", "--json").json["next"][0]
    assert (first["branch"], first["state"]) == ("release-1.0", "needed")
    assert first["command"] == "/compat release-1.0 Compiler@1.1.0"
    assert first["reason"].startswith("1 package cannot move past this line")


def test_a_git_registry_has_the_same_dependents_as_its_folder(lines, tmp_path):
    lines.register("Stuck", "1.0.0", {"Ours": "1"}).register("Weak", "1.0.0", weak={"Ours": "2"})
    source = RegistrySource(str(lines.registry.path), tmp_path / "cache")
    catalogs = (
        Catalog([source.open(source.poll())]),
        Catalog([Registry(FolderFiles(lines.registry.path))]),
    )
    from_git, from_folder = (each.dependents(each.find("Ours").uuid) for each in catalogs)
    source.close()
    assert from_git == from_folder
    assert {each.name for each in from_git} == {"Stuck", "Weak"}


@pytest.mark.parametrize("order", [(3, 2, 1), (1, 2, 3), (2, 1, 3), (2, 3, 1)])
def test_each_line_gets_the_commits_since_its_own_fork_whichever_is_asked_first(world, order):
    commits = []
    for major in (1, 2, 3):
        commits.append(world.line("main", f"{major}.0.0", {"Kernel": str(major)}))
        world.repo.git("branch", f"release-{major}.0")
        commits.append(world.repo.commit("Document it", {"README.md": str(major)}))
    commits.append(world.line("main", "4.0.0", {"Kernel": "4"}))
    want = Want(uuid_of("Kernel"), "Kernel", Version(4))
    with world.planner() as planner:
        for major in order:
            port = planner.ports(planner.survey.line(f"release-{major}.0")).find([want])
            assert [each.commit for each in port.commits] == commits[2 * major :: 2]
