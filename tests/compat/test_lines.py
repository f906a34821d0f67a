"""Finding the lines, and telling which are active."""

import pytest

from backline.planning.lines.branches import LineRules
from tests.support.packages import project_toml

LINES = "release-6.2 release-3 release/1.2 backport-0.40 backports-0.11 2.16 v0.9.x julia-1.10 v2"
NOT_LINES = (
    "backports-release-1.10 vc/backport-release-0.16 npr-1.9-backports backport-1234 1234 main "
    "release-1.2.3 release-notes compathelper/backline/release-6.2 backport-12-to-release-6.2"
)


def test_branch_names_seen_in_the_wild():
    names = [*LINES.split(), *NOT_LINES.split()]
    assert [name for name in names if LineRules().precedence(name) is not None] == LINES.split()


def test_the_project_file_says_which_line_a_branch_holds_and_release_wins(world):
    world.line("main", "4.0.0")
    world.line("release-3", "3.7.1")
    world.line("backports-3.7", "3.7.2")
    world.line("v1.x", "1.12.0")
    world.line("maintenance", "2.0.5")
    plan = world.plan(LineRules(add=("maint*",)))
    assert [(branch, str(line.version)) for branch, line in plan.items()] == [
        ("release-3", "3.7.1"),
        ("maintenance", "2.0.5"),
        ("v1.x", "1.12.0"),
    ]


@pytest.mark.parametrize(
    ("version", "julia", "active", "reason"),
    [
        ("2.2.0", "1.10", True, "is newer than any release"),
        ("2.1.0", "1.10", True, "holds the newest release"),
        ("2.0.0", "1.10", True, "was superseded within 180 days"),
        ("1.3.0", "1.10", True, "is the last of the 1.x series"),
        ("1.2.0", "1.10", False, "was superseded by 1.3"),
        ("1.1.0", "1.8", True, "is the last for Julia 1.8, 1.9"),
        ("1.0.0", "1.8", False, "was superseded by 1.1"),
        ("0.3.0", "1.10", True, "is the last of the 0.3.x series"),
    ],
)
def test_activity(world, version, julia, active, reason):
    releases = {"0.3.0": "2019", "0.4.0": "2019", "1.0.0": "2020", "1.1.0": "2020", "1.2.0": "2021"}
    releases |= {"1.3.0": "2022", "2.0.0": "2023", "2.1.0": "2026"}
    for released, year in releases.items():
        world.register("Ours", released, julia="1.8-1" if year <= "2020" else "1.10-1")
        world.line("main", released, date=f"{year}-07-01T00:00Z")
        world.repo.git("tag", f"v{released}")
    world.line("release-9", version, files={"own.jl": ""}, julia=julia, date="2026-01-01T00:00Z")
    line = world.plan()["release-9"]
    assert (line.active, line.activity) == (active, reason)


def test_fixtures_and_tools_are_not_packages_of_the_line(world):
    world.line("main", "2.0.0")
    files = {
        "test/packages/Broken/Project.toml": "not toml [",
        "test/packages/Fake/Project.toml": project_toml("Fake", "1.0.0", {"Ours": "0.1"}),
        "lib/Real/JuliaProject.toml": project_toml("Real", "1.0.0"),
        "lib/Real/Project.toml": "ignored, as Pkg ignores it [",
        "docs/Project.toml": "broken = ",
    }
    world.line("release-1.0", "1.0.0", files=files)
    with world.planner() as planner:
        packages = planner.survey.line("release-1.0").workspace.packages
        (line,) = planner.plan().lines
    assert [package.name for package in packages] == ["Ours", "Real"]
    assert (line.error, line.findings) == (None, ())
    assert line.notes[0].startswith("docs/Project.toml: is not valid TOML")


def test_a_repository_without_packages_has_lines_and_no_findings(world):
    world.repo.commit("Start", {"CMakeLists.txt": "project(x)\n"})
    for branch in ("release-1.9", "release-1.10"):
        world.repo.git("branch", branch)
    lines = world.cli("plan", "--json").json["lines"]
    assert [(each["branch"], each["version"], each["findings"]) for each in lines] == [
        ("release-1.10", None, []),
        ("release-1.9", None, []),
    ]
