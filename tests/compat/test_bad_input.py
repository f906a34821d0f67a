"""Bad input names the file and the cause, and stops only what it must."""

import pytest

from tests.support.cli import backline
from tests.support.packages import project_toml

GOOD = project_toml("Ours", "0.9.0", {"Kernel": "1"})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name = ", "is not valid TOML"),
        (GOOD.replace('Kernel = "1"', 'Kernel = "1-2"'), "'1-2' is not a version bound"),
        (GOOD.replace('"1.10"', "1.10"), "julia must be text in quotes"),
        (GOOD + 'Stray = "1"\n', "names Stray, which is not in [deps]"),
        (GOOD.replace("0.9.0", "nine"), "'nine' is not a version number"),
        (GOOD.encode("utf-16"), "is saved as UTF-16"),
        (GOOD.encode() + b"# caf\xe9", "is not valid UTF-8"),
        (GOOD + "#" * 1_000_000, "is larger than the limit"),
        (GOOD + "[x]\ny = " + "[" * 5000 + "]" * 5000, "nests deeper than the limit"),
        (GOOD + "[]" * 40 + '"\\' * 400_000, "is not valid TOML"),
        (GOOD.replace('"1.10"', f'"{"1, " * 500}1"'), "more than the limit of 500 parts"),
    ],
    ids=lambda value: value if len(value) < 45 else "",
)
def test_a_broken_line_stops_alone(world, content, cause):
    world.strand().repo.commit("Break it", {"Project.toml": content}, branch="release-0.9")
    result = world.cli("plan", "--json")
    sound, broken = result.json["lines"]
    assert (result.status, sound["findings"][0]["state"]) == (0, "needed")
    assert broken["error"].startswith("Project.toml: ") and cause in broken["error"]
    alone = world.cli("plan", "--branch", "release-0.9")
    assert alone.status == 2 and f"release-0.9: {broken['error']}" in alone.stderr


def test_a_broken_default_branch_stops_the_repository(world):
    world.strand().repo.commit("Break it", {"Project.toml": "name = "}, branch="main")
    result = world.cli("plan", "--json")
    assert (result.status, result.stdout) == (2, "")
    assert "main: Project.toml: is not valid TOML" in result.stderr


def test_a_broken_registry_entry_stops_only_the_lines_that_reach_it(world):
    world.strand().register("Other", "1.0.0")
    world.line("release-1.5", "1.5.0", {"Other": "1", "Compiler": "2"})
    (world.registry.path / "O/Other/Compat.toml").write_text('["1"]\njulia = "one"\n')
    broken, sound = world.cli("plan", "--json").json["lines"]
    assert broken["error"].endswith("O/Other/Compat.toml: julia: 'one' is not a version range")
    assert sound["findings"][0]["state"] == "needed"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("plan --branch release-1.O", "no such branch; did you mean release-1.0?"),
        ("plan --upstream Compilr@1", "is not in the Example registry; did you mean Compiler?"),
        ("plan --upstream Compiler@7", "is not a registered version; the newest is 2.0.0"),
        ("plan --upstream Compiler@", "is not NAME@VERSION"),
        ("plan --upstream Ours@1", "is a package of release-1.0 itself"),
        ("plan --julia 1.5", "is older than 1.6.0"),
        ("plan --julia latest", "is not a Julia version"),
        ("plan --registry nowhere", "nowhere: does not exist"),
        ("bump --branch release-1.0 --upstream Compiler@1.1 --into main", "already exists"),
        ("bump --branch release-1.0 --upstream Compiler@1.1 --into=-x", "not a valid branch name"),
        ("bump --branch release-1.0 --julia 1.6 --into x", "does not claim Julia 1.6"),
    ],
)
def test_bad_arguments_exit_2(world, arguments, message):
    result = world.strand().cli(*arguments.split())
    assert (result.status, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_repository_with_no_lines_says_so_and_still_refuses_an_unknown_upstream(world):
    world.strand().repo.git("branch", "-D", "release-1.0")
    result = world.cli("plan")
    assert result.status == 0 and "No branch is named like a release line" in result.stdout
    assert world.cli("plan", "--upstream", "Compilr@1").status == 2


def test_a_folder_that_is_no_repository(tmp_path):
    result = backline("plan", tmp_path)
    assert (result.status, result.stderr) == (2, f"backline: {tmp_path}: is not a git repository\n")


@pytest.mark.parametrize("form", ["url", "bare", "clone", "worktree"])
def test_every_form_of_repository_plans_alike(world, tmp_path, form):
    expected = world.strand().cli("plan", "--json").json
    location = f"file://{world.repo.path}" if form == "url" else tmp_path / form
    if form == "worktree":
        world.repo.git("worktree", "add", "-q", location, "release-1.0")
    elif form != "url":
        world.repo.git("clone", "-q", *["--bare"] * (form == "bare"), ".", location)
    assert backline("plan", location, "--registry", world.registry.path, "--json").json == expected
