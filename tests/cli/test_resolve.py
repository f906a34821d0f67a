import json
import subprocess
import sys

import pytest

from backline.julia.stdlibs import TABLE_FILE, find_julia
from backline.julia.version import parse_version
from tests.support.cli import backline
from tests.support.gitrepo import write_files
from tests.support.packages import RegistryFolder, project_toml
from tests.support.shared import program, shared


@pytest.fixture
def resolve(tmp_path):
    registry = RegistryFolder(tmp_path / "registry").register("Core", "0.1.0")
    registry.register("Leaf", "1.0.0").register("Leaf", "1.1.0").register("Leaf", "2.0.0")

    def resolve(files, *arguments, folders=(".",), julia="1.12"):
        write_files(tmp_path / "work", files)
        paths = [tmp_path / "work" / folder for folder in folders]
        options = ("--julia", julia, "--registry", registry.path, "--json")
        return backline("resolve", *paths, *options, *arguments)

    return resolve


def test_versions_order_as_in_julia():
    ordered = ["0.9.9", "1.0.0-", "1.0.0-2", "1.0.0-10", "1.0.0-DEV", "1.0.0-rc1", "1.0.0"]
    ordered += ["1.0.0+2", "1.0.0+10", "1.0.1-rc1"]
    assert list(map(str, sorted(map(parse_version, reversed(ordered))))) == ordered


def test_one_line_for_each_folder_in_order_and_the_worst_status(resolve):
    files = {
        "good/Project.toml": project_toml(deps={"Leaf": "1"}),
        "none/Project.toml": project_toml(deps={"Leaf": "3"}),
        "bad/Project.toml": "[deps",
    }
    assert resolve(files, folders=["good"]).status == 0
    assert resolve(files, folders=["none", "good"]).status == 1
    result = resolve(files, folders=["bad", "none", "good"])
    answers = [json.loads(row) for row in result.stdout.splitlines()]
    assert [(each["ok"], each["versions"]) for each in answers] == [
        (False, {}),
        (False, {}),
        (True, {"Leaf": "1.1.0"}),
    ]
    assert result.status == 2 and "bad/Project.toml: is not valid TOML" in result.stderr


@pytest.mark.parametrize(("pin", "chosen"), [("1.0.0", "1.0.0"), ("1", "1.1.0"), ("2.0.0", None)])
def test_pins(resolve, pin, chosen):
    files = {"Project.toml": project_toml("Ours", "1.0.0", weak={"Leaf": "1"})}
    assert resolve(files, "--pin", f"Leaf@{pin}").json["versions"].get("Leaf") == chosen


def test_julia_project_toml_wins(resolve):
    files = {"JuliaProject.toml": project_toml(deps={"Leaf": "=1.0.0"}), "Project.toml": "broken ["}
    assert resolve(files).json["versions"] == {"Leaf": "1.0.0"}


@pytest.mark.parametrize("julia", ["1.10", "1.12"])
def test_sources_are_followed_and_never_taken_from_the_registry(resolve, julia):
    files = {
        "Project.toml": project_toml("Ours", "1.0.0", {"Core": "5"})
        + '[sources]\nCore = {path = "a/../c"}\n',
        "c/Project.toml": project_toml("Core", "5.0.0", {"Leaf": "=1.0.0"}),
    }
    assert resolve(files, julia=julia).json["versions"] == {"Core": "5.0.0", "Leaf": "1.0.0"}


@pytest.mark.parametrize(("julia", "leaf"), [("1.11", "2.0.0"), ("1.12", "1.1.0")])
@pytest.mark.parametrize("folder", [".", "docs"])
def test_a_workspace_is_one_resolve_from_julia_1_12(resolve, julia, leaf, folder):
    members = '[workspace]\nprojects = ["test", "docs", "absent"]\n'
    files = {
        "Project.toml": project_toml("Ours", "1.0.0", {"Leaf": "1, 2"}) + members,
        "test/Project.toml": project_toml(deps={"Leaf": "1"}),
        "docs/Project.toml": project_toml(deps={"Ours": None}),
    }
    assert resolve(files, folders=[folder], julia=julia).json["versions"]["Leaf"] == leaf


@pytest.mark.parametrize(("julia", "ok"), [("1.12", False), ("1.13", True)])
def test_julia_1_13_ignores_an_unmet_bound_on_a_standard_library(resolve, julia, ok):
    files = {"Project.toml": project_toml("Ours", "1.0.0", {"SHA": "0.6"})}
    assert resolve(files, julia=julia).json["ok"] is ok


def test_a_julia_newer_than_the_table_says_so(resolve):
    result = resolve({"Project.toml": project_toml(deps={"SHA": None})}, julia="1.99")
    assert result.json["versions"] == {"SHA": "0.7.0"}
    assert "Julia 1.99.0 is newer than Backline's table" in result.stderr


@pytest.mark.full
def test_the_table_agrees_with_the_recorded_one():
    for julia, libraries in json.loads(shared("julia/stdlibs-by-patch.json").read_text()).items():
        expected = {
            uuid: (
                row["version"] and parse_version(row["version"]),
                {*row["deps"]} - {*row["weakdeps"]},
            )
            for uuid, row in libraries.items()
            if not row["upgradable"]
        }
        ours = find_julia(julia).stdlibs
        assert {uuid: (each.version, set(each.deps)) for uuid, each in ours.items()} == expected, (
            julia
        )


@pytest.mark.full
def test_the_refresh_script_restores_a_row_from_a_real_julia(tmp_path):
    table = tmp_path / "stdlibs.toml"
    rows = TABLE_FILE.read_text().partition('[julia."1.12.0"]')[0].partition("[uuids]")[2]
    table.write_text(f'newest_release = "1.11.5"\n[uuids]{rows}')
    script = TABLE_FILE.parents[3] / "scripts/refresh_stdlibs.py"
    subprocess.run([sys.executable, script, program("julia"), "--table", table], check=True)
    assert "JuliaSyntaxHighlighting = " in table.read_text().partition('[julia."1.12.')[2]
    assert 'newest_release = "1.12.' in table.read_text()
