import pytest

from tests.release.support import BRANCH, failures, package
from tests.support.cli import backline
from tests.support.cuda import copy_writable
from tests.support.gitrepo import GitRepo
from tests.support.shared import shared

FIX = {"src/fix.jl": "fixed\n"}


def lockstep(version):
    pin = {"Core": f"={version}"}
    return (
        package("Top", version, pin | {"Extra": f"={version}"})
        | package("Core", version, weak={"Extra": "1"})
        | package("Extra", version, pin)
    )


def test_nothing_to_release_creates_no_branch(single):
    result = single.run("--into", "next")
    assert (result.status, result.stdout.split(":")[0]) == (0, "Nothing to release")
    assert single.repo.git("branch", "--list", "next") == ""


@pytest.mark.parametrize("says", ["1.2.2", "1.2.3", "1.2.3-DEV", "1.2.7"])
def test_the_next_version_is_one_step_up_whatever_the_branch_says(single, says):
    single.commit("Fix", FIX | package("Top", says))
    plan = single.plan("--into", "next")
    assert (plan["versions"], failures(plan)) == ({"Top": "1.2.3"}, {})
    assert 'version = "1.2.3"' in single.repo.show("next", "Project.toml")
    again = single.plan(branch="next")
    assert (again["versions"], again["files"]) == ({"Top": "1.2.3"}, [])


@pytest.mark.parametrize(
    ("branch", "how"),
    [(BRANCH, "pick"), (BRANCH, "merge"), (BRANCH, "unreleased"), ("with-prerequisite", "pick")],
)
def test_no_version_is_planned_outside_the_line(single, branch, how):
    single.repo.git("branch", "-f", "main")
    single.commit("Break", package("Top", "1.3.0") | {"new.jl": ""}, branch="main")
    if how != "unreleased":
        single.register("Top", "1.3.0")
    single.repo.switch(BRANCH)
    single.commit("Fix", FIX, branch=branch)
    single.repo.git(*(("merge", "--no-edit") if how == "merge" else ("cherry-pick",)), "main")
    result = single.run("--into", "next", branch=branch)
    assert result.status == 2
    assert f"says 1.3.0, but {branch} is the 1.2 line" in " ".join(result.stderr.split())
    assert single.repo.git("branch", "--list", "next") == ""


def test_a_new_line_does_not_release_the_one_before(single):
    single.commit("Feature", FIX, branch="release-1.3")
    assert "Set a 1.3 version" in " ".join(single.run(branch="release-1.3").stderr.split())


@pytest.mark.parametrize("branch", ["release-1", "julia-1.3", "release-1.10"])
def test_a_branch_may_be_named_for_a_series_or_a_julia(single, branch):
    single.commit("Fix", FIX, branch=branch)
    assert single.plan(branch=branch)["versions"] == {"Top": "1.2.3"}


def test_a_branch_that_maintainers_moved_to_the_next_line_stays_there(single):
    single.released(package("Top", "1.3.0"), Top="1.3.0")
    single.commit("Fix", FIX)
    assert single.plan()["versions"] == {"Top": "1.3.1"}


def test_a_yanked_number_is_not_used_again(single):
    single.registry.register("Top", "1.2.3").yank("Top", "1.2.3").register("Top", "1.3.0")
    single.commit("Fix", FIX | package("Top", "1.2.3"))
    plan = single.plan()
    assert (plan["versions"], failures(plan)) == ({"Top": "1.2.4"}, {})


def test_lockstep_and_resuming_half_way(line):
    line.released(lockstep("1.2.2"), Top="1.2.2", Core="1.2.2", Extra="1.2.2")
    line.commit("Fix", FIX)
    plan = line.plan("--into", "next")
    assert (plan["waves"], failures(plan)) == ([["Core"], ["Extra"], ["Top"]], {})
    for file, text in lockstep("1.2.3").items():
        assert line.repo.show("next", file) + "\n" == text
    line.register("Core", "1.2.3", at="next")
    rest = line.plan(branch="next")
    assert (rest["versions"], rest["files"]) == ({"Extra": "1.2.3", "Top": "1.2.3"}, [])
    line.commit("Fix again", {"lib/core/fix.jl": ""}, branch="next")
    mended = line.plan(branch="next")
    assert mended["versions"] == {"Core": "1.2.4", "Extra": "1.2.3", "Top": "1.2.3"}
    assert failures(mended) == {}


def test_bounds_come_back_with_a_version_that_jumped(line):
    line.released(lockstep("1.2.2"), Top="1.2.2", Core="1.2.2", Extra="1.2.2")
    line.commit("Jump", lockstep("1.2.5") | package("Extra", "1.2.5", {"Core": "~1.2.5"}))
    plan = line.plan()
    assert {edit["new"] for edit in plan["edits"]} == {"=1.2.3", "~1.2.3"}
    assert failures(plan) == {}


@pytest.fixture
def apart(line):
    files = package("Top", "1.2.2") | package("Side", "0.4.0", {"Top": "~1.2"})
    line.released(files | package("Unborn", "0.1.0"), Top="1.2.2", Side="0.4.0")
    return line


def test_one_by_one(apart):
    apart.commit("Fix", FIX)
    plan = apart.plan()
    assert plan["versions"] == {"Top": "1.2.3"}
    assert "Unborn is left out" in plan["remarks"][0]


def test_a_subdirectory_takes_the_root_along_only_while_it_is_unreleased(apart):
    apart.commit("Fix", {"lib/side/fix.jl": ""})
    assert apart.plan()["waves"] == [["Top"], ["Side"]]
    assert apart.plan("--leave-out", "Top", "--into", "next")["versions"] == {"Side": "0.4.1"}
    apart.register("Side", "0.4.1", at="next")
    assert apart.plan(branch="next")["versions"] == {}


def test_a_sibling_that_went_on_elsewhere_is_released_only_for_a_new_change(apart):
    apart.registry.register("Side", "0.4.1", julia="1.10-1")
    apart.released(package("Top", "1.2.3") | {"lib/side/old.jl": ""}, Top="1.2.3")
    assert apart.plan()["versions"] == {}
    apart.commit("Fix", {"lib/side/fix.jl": ""})
    plan = apart.plan()
    assert (plan["versions"]["Side"], list(failures(plan))) == ("0.4.2", ["history"])


def test_a_sibling_first_registered_on_a_later_line_is_left_out(apart):
    apart.registry.register("Unborn", "1.0.0")
    apart.commit("Fix", FIX)
    assert apart.plan()["versions"] == {"Top": "1.2.3"}


def test_the_configuration_leaves_packages_out_here_too(apart):
    apart.commit("Fix", {"lib/side/fix.jl": ""})
    config = {".github/backline.toml": '[release]\nleave_out = ["Top", "OnAnotherLine"]'}
    apart.commit("Configure", config, branch="main")
    assert apart.plan()["versions"] == {"Side": "0.4.1"}


@pytest.mark.parametrize(
    ("config", "released"),
    [
        ('[compat]\nignore = ["Top"\n# leave_out = ["Top"]', {"Side", "Top"}),
        ('[release]\nway = "post"\nleave_out = ["Top"]', {"Side"}),
        ('[release]\nleave_out = "OnAnotherLine"', {"Side", "Top"}),
    ],
)
def test_a_broken_configuration_is_only_warned_of(apart, config, released):
    apart.commit("Fix", {"lib/side/fix.jl": "", **FIX})
    apart.commit("Configure", {".github/backline.toml": config}, branch="main")
    result = apart.run("--json")
    assert (result.status, set(result.json["versions"])) == (0, released)
    assert ".github/backline.toml" in result.stderr


@pytest.mark.parametrize(
    "config",
    ['[release]\nleave_out = "Top"', '[release\nleave_out = ["Top"]', 'leave-out = ["Top"]'],
)
def test_a_package_that_a_broken_configuration_may_leave_out_is_not_released(apart, config):
    apart.commit("Fix", {"lib/side/fix.jl": "", **FIX})
    apart.commit("Configure", {".github/backline.toml": config}, branch="main")
    refused = apart.run()
    assert refused.status == 2 and "--leave-out Top" in refused.stderr
    assert apart.plan("--leave-out", "Top")["versions"] == {"Side": "0.4.1"}


def test_a_byte_order_mark_is_kept_and_warned_of(single):
    single.commit("Save", {"Project.toml": "\ufeff" + package("Top", "1.2.2")["Project.toml"]})
    [remark] = single.plan("--into", "next")["remarks"]
    assert remark == "Project.toml: starts with a byte-order mark, which Julia 1.10 rejects."
    assert single.repo.show("next", "Project.toml").startswith("\ufeffname")


def test_a_shallow_clone_is_not_taken_for_a_lost_release(single, tmp_path):
    single.commit("Fix", FIX)
    single.repo.git("clone", "-q", "--depth=1", f"file://{single.repo.path}", tmp_path / "shallow")
    single.repo = GitRepo(tmp_path / "shallow")
    assert "git fetch --unshallow" in failures(single.plan())["history"]


def test_a_project_file_that_is_no_package_is_not_passed_over_in_silence(line):
    line.commit("Start", {"Project.toml": 'name = "Top"\nversion = "1.2.0"\n'})
    plan = line.plan()
    assert (plan["tag"], "lacks a name or a uuid" in plan["remarks"][0]) == ("v1.2.0", True)


def test_a_julia_line_from_before_project_files_is_not_said_to_reach_pkg(line):
    line.commit("Start", {"REQUIRE": "julia 0.6\n"})
    line.commit("Add a project file", package("Top", "2.0.0"), branch="main")
    assert line.plan()["remarks"] == [
        f"{BRANCH} has no Project.toml, so Pkg will not see this release."
    ]


def test_a_default_branch_named_for_a_major_version_gets_the_next_patch(line):
    line.repo.git("branch", "-D", "main")
    line.repo.git("branch", "-m", "v1.x")
    line.repo.git("tag", "v1.52.1")
    line.commit("Fix", {"main.c": ""})
    assert line.plan(branch="v1.x")["tag"] == "v1.52.2"


def test_bad_input(single):
    for result, cause in (
        (single.run(branch="release-1.3"), "no such branch"),
        (single.run("--into", BRANCH), "already exists"),
        (single.run("--leave-out", "Tpo"), "not a package"),
    ):
        assert result.status == 2
        assert cause in result.stderr


def plan_cuda(tmp_path, branch):
    repo = GitRepo(tmp_path)
    copy_writable(shared(f"julia/projects/{branch}"), repo.path)
    repo.commit("Project files")
    options = ("--registry", shared("julia/registry-2026"), "--into", "next", "--json")
    result = backline("release", repo.path, "--branch", "main", *options)
    assert result.status == 0
    return repo, result.json


@pytest.mark.full
def test_cuda_6_2(tmp_path):
    repo, plan = plan_cuda(tmp_path, "release-6.2")
    assert set(plan["versions"].values()) == {"6.2.3"}
    assert [len(wave) for wave in plan["waves"]] == [1, 9, 3, 1]
    assert plan["waves"][2:] == [["CUDATools", "cuSOLVER", "cuTensorNet"], ["CUDA"]]
    assert "14 files changed, 39 insertions" in repo.git("diff", "--shortstat", "main", "next")


@pytest.mark.full
def test_cuda_4_0(tmp_path):
    _, plan = plan_cuda(tmp_path, "release-4.0")
    assert (plan["versions"], plan["files"]) == ({"CUDA": "4.0.2"}, [])
    assert "Julia 1.12, the highest" in failures(plan)["installs"]


@pytest.mark.parametrize("prefix", ["", "tool-v"])
def test_without_a_project_file_tags_decide(line, prefix):
    for version in ("1.2.9", "1.2.10", "1.2.11rc1"):
        line.commit(version, {"main.c": version})
        line.repo.git("tag", prefix + version)
        assert version != "1.2.10" or line.plan()["tag"] is None
    line.repo.git("tag", f"{prefix}1.20.0", "main")
    plan = line.plan()
    assert (plan["tag"], failures(plan)) == (f"{prefix}1.2.11", {})
    line.repo.git("tag", f"{prefix}1.2.11", line.commit("Elsewhere", branch="other"))
    line.commit("Fix", FIX, branch=BRANCH)
    plan = line.plan()
    assert (plan["tag"], list(failures(plan))) == (f"{prefix}1.2.12", ["history"])
