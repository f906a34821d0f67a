"""Which line a branch holds where its name and the tags disagree, and whether it is in use."""

import pytest

from backline.planning.lines.branches import LineRules
from tests.support.packages import project_toml


def tagged(world, branch, tag, date, files=None):
    world.repo.commit(tag, files or {"main.c": tag}, branch=branch, date=f"{date}T00:00Z")
    world.repo.git("tag", tag)


def versions(world, rules=None):
    return {branch: line.version for branch, line in world.plan(rules).items() if not line.tag}


def next_tag(world, branch):
    world.repo.commit("Fix", {"fix.c": branch}, branch=branch)
    return world.cli("release", "--branch", branch, "--json").json["tag"]


@pytest.mark.parametrize(("date", "status"), [("2026-11-01", "active"), ("2026-01-01", "retired")])
def test_a_recent_backport_release_keeps_a_superseded_line_active(world, date, status):
    tagged(world, "main", "v3.1.0", "2025-01-01")
    world.repo.git("branch", "3-1-stable")
    tagged(world, "main", "v3.2.0", "2025-02-01")
    tagged(world, "3-1-stable", "v3.1.1", date)
    assert world.plan()["3-1-stable"].status == status


@pytest.mark.parametrize(("old", "new", "listed"), [(24, 25, []), (4, 5, ["release-4.3"])])
def test_the_last_release_of_a_year_ends_no_series(world, old, new, listed):
    tagged(world, "main", f"{old}.3.0", "2024-12-30")
    tagged(world, "main", f"{new}.1.0", "2025-02-01")
    assert list(world.plan()) == listed


def test_an_abandoned_attempt_at_a_major_version_is_no_line(world):
    tagged(world, "main", "1.0.0", "2017-01-01")
    world.repo.commit("Rewrite", {"new.c": ""}, branch="v2", date="2017-05-01T00:00Z")
    tagged(world, "main", "2.0.0", "2023-01-01")
    tagged(world, "main", "2.1.0", "2023-06-01")
    assert versions(world) == {}
    assert list(versions(world, LineRules(add=("v2",)))) == ["v2"]


def test_a_series_whose_tags_lie_beside_its_branch_gets_a_patch_release(world):
    tagged(world, "main", "2.0.0", "2020-01-01")
    world.repo.git("branch", "3.x-stable")
    tagged(world, "built", "3.0.0", "2021-01-01")
    tagged(world, "built", "3.1.0", "2022-01-01")
    assert next_tag(world, "3.x-stable") == "3.1.1"


def test_a_branch_that_went_on_to_a_higher_line_does_not_hold_the_lower(world):
    tagged(world, "main", "1.0.0", "2019-01-01")
    tagged(world, "release", "1.1.0", "2019-02-01")
    tagged(world, "release", "1.2.0", "2019-03-01")
    world.repo.git("branch", "1.2.x")
    assert versions(world) == {"1.2.x": "1.2.0"}


def test_a_number_far_beyond_the_releases_is_a_name_once_they_go_on_without_it(world):
    tagged(world, "main", "9.7.0", "2025-01-01")
    world.repo.git("branch", "stable/2025.1")
    assert versions(world) == {"stable/2025.1": None}
    tagged(world, "main", "10.0.0", "2025-07-01")
    world.repo.git("branch", "stable/2025.2")
    world.repo.git("branch", "stable/11.0")
    assert versions(world) == {
        "stable/11.0": None,
        "stable/2025.2": "10.0.0",
        "stable/2025.1": "9.7.0",
    }
    assert next_tag(world, "stable/2025.1") == "9.7.1"


def test_a_tags_suffix_for_final_releases_is_read_and_written(world):
    tagged(world, "main", "release-2.0.1-stable", "2020-01-01")
    tagged(world, "patches-2.0", "release-2.0.2-stable", "2020-02-01")
    assert versions(world) == {"patches-2.0": "2.0.2"}
    assert next_tag(world, "patches-2.0") == "release-2.0.3-stable"


def test_without_a_package_nothing_is_said_of_findings_or_bumps(world):
    tagged(world, "main", "1.0.0", "2020-01-01")
    world.repo.git("branch", "1.0.x")
    assert "needed" not in world.cli("plan").stdout
    result = world.cli("bump", "--branch", "1.0", "--bounds-only", "--into", "x")
    assert result.status == 2 and "No Project.toml" in result.stderr


def test_a_standard_librarys_branch_may_spell_out_julia(world):
    world.repo.commit("Start", {"Project.toml": project_toml("Printf", "1.6.0")})
    world.repo.git("branch", "release-julia-1.12")
    assert "ships with Julia 1.12" in world.plan()["release-julia-1.12"].activity


@pytest.mark.parametrize(("next_version", "lines"), [("2.0.0", ["master"]), ("1.2.0", [])])
def test_master_is_a_line_while_the_default_branch_prepares_the_next_major(
    world, next_version, lines
):
    world.line("main", "1.0.0")
    world.line("master", "1.1.0")
    world.repo.git("tag", "v1.1.0")
    world.line("main", next_version)
    assert list(versions(world)) == lines


@pytest.fixture
def rootless(world):
    """Ours moved from the root to a folder, beside Extra, which installs it and so is primary."""

    def both(ours, extra):
        return {
            "Ours/Project.toml": project_toml("Ours", ours),
            "Extra/Project.toml": project_toml("Extra", extra, {"Ours": "0.1 - 3"}),
        }

    tagged(world, "main", "v0.1.0", "2026-01-01", {"Project.toml": project_toml("Ours", "0.1.0")})
    world.repo.git("rm", "-q", "Project.toml")
    tagged(world, "main", "Ours-v0.6.0", "2026-02-01", both("0.6.0", "0.5.0"))
    tagged(world, "main", "Ours-v0.7.0", "2026-03-01", both("0.7.0", "0.5.0"))
    tagged(world, "main", "Extra-v0.6.0", "2026-04-01", both("0.8.0", "0.6.0"))
    tagged(world, "main", "Extra-v1.0.0", "2026-05-01", both("1.0.0", "1.0.0"))
    return world


def test_plain_tags_stay_with_the_package_that_left_the_root(rootless):
    line = rootless.plan()["release-Ours-0.1"]
    assert (line.package, line.tag) == ("Ours", "v0.1.0")


def test_without_a_root_package_a_number_selects_a_tag_only_if_one_fits(rootless):
    [line] = rootless.cli("plan", "--branch", "0.7", "--json").json["lines"]
    assert line["tag"] == "Ours-v0.7.0"
    result = rootless.cli("plan", "--branch", "0.6")
    assert result.status == 2 and "could mean Extra-v0.6.0 or Ours-v0.6.0" in result.stderr
