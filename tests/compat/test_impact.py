"""`backline impact`: who can install a version, and who must release first."""

import pytest

from backline.cli.registries import open_catalog
from backline.julia.bounds import as_compat, parse_compat, parse_ranges
from backline.julia.target import Target
from backline.julia.version import Version
from backline.planning.compat.impact import find_version, order_in_waves
from backline.planning.compat.rollout import ActiveLine, Organisation, plan_rollout
from tests.support.cli import backline
from tests.support.cuda import apply_overlay, build_registry
from tests.support.gitrepo import GitRepo, write_files
from tests.support.packages import RegistryFolder, project_toml


@pytest.fixture
def registry(tmp_path):
    """Core 2 is not registered. Solver needs Arrays, and both cap Core at 1."""
    registry = RegistryFolder(tmp_path / "registry")
    registry.register("Base", "1.0.0").register("Base", "2.0.0")
    registry.register("Core", "1.0.0", {"Base": "1"})
    registry.register("Arrays", "1.0.0", {"Core": "1"})
    registry.register("Solver", "1.0.0", {"Core": "1", "Arrays": "1"})
    return registry.register("Plots", "1.0.0", {"Core": "1-2", "Base": "1"})


def impact(registry, *arguments):
    result = backline("impact", *arguments, "--registry", registry.path, "--json")
    assert result.status == 0, result.stderr
    return result.json


def states(report):
    return {each["name"]: (each["state"], *each["blockers"]) for each in report["dependents"]}


def test_a_planned_version_has_the_dependencies_of_the_newest(registry):
    report = impact(registry, "Core@2")
    assert (report["version"], report["stage"]) == ("2.0.0", "planned")
    assert states(report) == {
        "Arrays": ("capped",),
        "Plots": ("ready",),
        "Solver": ("blocked", "Arrays"),
    }
    assert report["waves"] == [["Arrays"], ["Solver"]]


def test_the_waves_advance_with_each_registration(registry):
    registry.register("Core", "2.0.0").register("Core", "2.1.0")
    registry.register("Arrays", "1.0.1", {"Core": "1-2"})
    report = impact(registry, "Core@2")
    assert (report["version"], report["stage"]) == ("2.1.0", "registered")
    assert (states(report)["Solver"], report["waves"]) == (("capped",), [["Solver"]])


def test_a_rollout_leaves_out_a_tag_whose_users_can_upgrade(registry):
    for version in ("1.1.0", "1.2.0", "2.0.0"):
        registry.register("Arrays", version, {"Core": "1"})
    catalog = open_catalog([str(registry.path)])
    lines = [
        ActiveLine(1, f"release-1.{minor}", "Arrays", Version(1, minor), ["Core"], minor == 0)
        for minor in range(3)
    ]
    upcoming = find_version(catalog, catalog.find("Core"), Target("Core", "2"))
    rollout = plan_rollout(catalog, upcoming, Organisation({}, {"Arrays": 1}, lines))
    assert [step.branch for step in rollout.steps] == [None, "release-1.0", "release-1.2"]


def test_a_project_gives_the_planned_version_its_dependencies_and_siblings(registry, tmp_path):
    sources = '[sources]\nInner = {path = "inner"}\n'
    files = {
        "Project.toml": project_toml("Core", "2.1.0-DEV", {"Inner": "1"}) + sources,
        "inner/Project.toml": project_toml("Inner", "1.0.0", {"Base": "2"}),
    }
    write_files(tmp_path / "Core", files)
    report = impact(registry, "Core@2", "--project", tmp_path / "Core")
    plots = next(each for each in report["dependents"] if each["name"] == "Plots")
    assert (report["version"], plots["state"], plots["bounds"]) == ("2.1.0", "capped", ["Base"])


def test_a_pending_version_is_read_from_its_registry_pull_request(registry):
    repo = GitRepo(registry.path)
    repo.commit("Registry")
    registry.register("Core", "2.0.0", {"Base": "2"})
    repo.git("update-ref", "refs/pull/7/head", repo.commit("New version"))
    repo.git("reset", "-q", "--hard", "HEAD^")
    arguments = ("--registry", registry.path.as_uri(), "--json")
    report = backline("impact", "Core@2", "--pending", 7, *arguments).json
    assert (report["stage"], states(report)["Plots"]) == ("pending", ("capped",))
    for version, number, cause in (("3", 7, "is not a new version"), ("2", 8, "no pull request 8")):
        refusal = backline("impact", f"Core@{version}", "--pending", number, *arguments)
        assert refusal.status == 2 and cause in refusal.stderr


def test_one_that_only_waits_is_in_no_wave_and_a_blocker_need_be_no_dependent(registry):
    registry.register("Core", "2.0.0", {"Base": "2"})
    registry.register("Patient", "1.0.0", {"Core": "1-2", "Stranger": "1"})
    registry.register("Stranger", "1.0.0", {"Base": "1"})
    report = impact(registry, "Core@2")
    assert states(report)["Patient"] == ("blocked", "Stranger")
    assert "Stranger" not in states(report)
    assert report["waves"] == [["Arrays", "Plots", "Stranger"], ["Solver"]]


def test_one_that_pins_its_blocker_exactly_must_release_too(registry):
    registry.register("Bundle", "1.0.0", {"Core": "1-2", "Arrays": "1.0.0"})
    assert impact(registry, "Core@2")["waves"] == [["Arrays"], ["Bundle", "Solver"]]


def test_only_the_newest_version_makes_a_dependent_and_a_weak_bound_counts(registry):
    registry.register("Arrays", "2.0.0").register("Extension", "1.0.0", weak={"Core": "1"})
    found = states(impact(registry, "Core@2"))
    assert "Arrays" not in found
    assert (found["Extension"], found["Solver"]) == (("capped",), ("capped",))


def test_a_bound_on_the_dependent_itself_is_obeyed(registry):
    """Helper is installed beside Cyclic, and works only with its old series."""
    registry.register("Helper", "1.0.0", weak={"Cyclic": "1"})
    registry.register("Cyclic", "1.0.0").register("Cyclic", "2.0.0", {"Core": "1-2", "Helper": "1"})
    registry.register("Other", "1.0.0", {"Core": "1-2", "Helper": "1", "Cyclic": "1"})
    found = states(impact(registry, "Core@2"))
    assert (found["Cyclic"], found["Other"]) == (("blocked", "Helper"), ("ready",))


def test_what_no_release_can_mend_is_blocked_with_its_cause(registry):
    registry.register("Core", "2.0.0", julia="1.10-1")
    registry.register("Ancient", "1.0.0", {"Core": "1-2"}, julia="1.6-1.9")
    registry.register("Ahead", "1.0.0", {"Core": "3"})
    registry.register("Broken", "1.0.0").register("Victim", "1.0.0", {"Core": "2", "Broken": "1"})
    write_files(registry.path, {"B/Broken/Compat.toml": "["})
    report = impact(registry, "Core@2")
    causes = {each["name"]: each["cause"] for each in report["dependents"] if each["cause"]}
    assert causes.keys() == {"Ancient", "Ahead", "Victim"}
    assert "supports Julia 1.6 to 1.9" in causes["Ancient"]
    assert "no edit lowers a bound" in causes["Ahead"] and "Compat.toml" in causes["Victim"]
    assert report["waves"] == [["Arrays"], ["Solver"]]


def test_one_that_installs_only_on_the_long_term_release_is_judged_there(registry):
    registry.register("Old", "1.0.0", julia="1.0-1.10")
    registry.register("User", "1.0.0", {"Core": "1-2", "Old": "1"})
    user = impact(registry, "Core@2")["dependents"][-1]
    assert (user["state"], user["julia"]) == ("ready", "1.10")
    assert states(impact(registry, "Core@2", "--julia", "1.12"))["User"] == ("blocked", "Old")


def test_a_version_that_cannot_be_installed_by_itself_says_so(registry):
    registry.register("Core", "2.0.0", {"Base": "9"})
    text = backline("impact", "Core@2", "--registry", registry.path).stdout
    assert "It cannot be installed even by itself. Core 2.0.0 needs Base 9.x" in text


def test_people_read_the_waves_with_what_each_package_must_do(registry):
    assert backline("impact", "Core@2", "--registry", registry.path).stdout.splitlines()[1:] == [
        "3 dependents: 1 ready, 1 capped by their own bounds, 1 blocked.",
        "",
        "Wave 1 (1 package)",
        "  Arrays 1.0.0  must widen Core; holds up 1",
        "",
        "Wave 2 (1 package)",
        "  Solver 1.0.0  waits for Arrays, then must widen Core",
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["Kore@2"], "did you mean Core"),
        (["Core@two"], "is not NAME@VERSION"),
        (["Base@2"], "is yanked"),
        (["Core@2", "--project", "missing"], "is not a folder"),
        (["Core@2", "--project", "other"], "is not the project file of Core"),
    ],
)
def test_bad_input_names_its_cause(registry, tmp_path, monkeypatch, arguments, cause):
    registry.yank("Base", "2.0.0")
    write_files(tmp_path / "other", {"Project.toml": project_toml("Other", "1.0.0")})
    monkeypatch.chdir(tmp_path)
    refusal = backline("impact", *arguments, "--registry", registry.path)
    assert (refusal.status, refusal.stdout) == (2, "") and cause in refusal.stderr


def test_packages_that_wait_for_each_other_share_a_wave():
    waits_for = {"A": [], "B": ["A", "C"], "C": ["B"], "D": ["C"], "E": ["A"]}
    assert order_in_waves(waits_for) == [["A"], ["B", "C", "E"], ["D"]]


@pytest.mark.parametrize("ranges", ["0-1", "0.0.3", ["0.2.1-0.4", "2-*"], "1.2-1.2.5", "2-1"])
def test_a_registrys_ranges_can_be_written_as_a_compat_entry(ranges):
    assert parse_compat(as_compat(parse_ranges(ranges))) == parse_ranges(ranges)


@pytest.mark.full
def test_llvm_10_is_seen_to_block_cuda_before_it_is_registered(tmp_path):
    folder = build_registry(tmp_path / "registry")

    def cuda_core():
        report = backline("impact", "LLVM@10", "--registry", folder, "--json").json
        wave = next(n for n, names in enumerate(report["waves"], 1) if "CUDACore" in names)
        return states(report)["CUDACore"], wave

    assert cuda_core() == (("blocked", "GPUArrays", "GPUCompiler", "GPUToolbox"), 2)
    apply_overlay(folder, "next")
    apply_overlay(folder, "ecosystem")
    assert not {"GPUArrays", "GPUToolbox"} & set(cuda_core()[0])
