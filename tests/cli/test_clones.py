"""Clones that lack history, branches or objects, and repositories that use SHA-256."""

import re
import shlex

import pytest

from tests.support.cli import backline
from tests.support.gitrepo import GitRepo
from tests.support.packages import RegistryFolder, project_toml

COMMANDS = {
    "plan": "--registry {registry}",
    "bump": "--branch 1.0 --upstream Backend@2 --into bumped --registry {registry}",
    "pick": "main --onto 1.0",
    "floors": "main --registry {registry}",
    "release": "--branch v1.0 --registry {registry}",
}


def make_origin(folder, *options):
    GitRepo(folder / "parent").git("init", "-q", "-b", "main", *options, folder / "origin")
    origin = GitRepo(folder / "origin")
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.commit("Start", {"Project.toml": project_toml("Widget", "1.0.0", {"Backend": "1"})})
    origin.git("branch", "bump-1.0")
    origin.commit("Diverge", {"old.txt": "old"}, branch="release-1.0")
    two = {"Project.toml": project_toml("Widget", "2.0.0", {"Backend": "2"})}
    origin.commit("Move on", two, branch="main")
    origin.commit("Fix", {"fix.txt": "fixed"})
    return origin


def follow_advice(origin, clone, complaint):
    for command in re.search("`(git .*?)`", complaint)[1].split("&&"):
        origin.git("-C", clone, *shlex.split(command)[1:])


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setenv("BACKLINE_DATA_DIR", str(tmp_path / "data"))
    registry = RegistryFolder(tmp_path / "registry").register("Backend", "1.0.0")
    registry.register("Backend", "2.0.0").register("Widget", "1.0.0", {"Backend": "1"})

    def run(command, repo):
        arguments = [each.format(registry=registry.path) for each in COMMANDS[command].split()]
        return backline(command, repo, *arguments)

    return run


@pytest.mark.parametrize(
    ("options", "command", "cause"),
    [
        ("--depth=1", "plan", "shallow, single-branch clone"),
        ("--depth=1 --bare", "release", "shallow, single-branch clone"),
        ("--single-branch", "bump", "single-branch clone"),
        ("--depth=1 --no-single-branch", "floors", "shallow clone"),
        ("--filter=tree:0", "pick", "partial clone"),
    ],
)
def test_an_incomplete_clone_is_named_with_a_command_that_completes_it(
    run, tmp_path, options, command, cause
):
    origin, clone = make_origin(tmp_path), tmp_path / "clone"
    origin.git("clone", "-q", *options.split(), origin.path.as_uri(), clone)
    if "--bare" not in options:
        origin.git("-C", clone, "branch", "mine")
    refusal = run(command, clone)
    assert refusal.status == 2 and cause in refusal.stderr and not refusal.stdout
    follow_advice(origin, clone, refusal.stderr)
    result = run(command, clone)
    assert (result.status, result.stderr) == (0, "")


def test_the_advice_also_settles_a_repository_that_has_only_one_branch(run, tmp_path):
    origin, clone = make_origin(tmp_path), tmp_path / "clone"
    origin.git("branch", "-D", "release-1.0", "bump-1.0")
    origin.git("clone", "-q", "--depth=1", origin.path.as_uri(), clone)
    follow_advice(origin, clone, run("plan", clone).stderr)
    result = run("plan", clone)
    assert (result.status, result.stderr) == (0, "") and "No branch is named" in result.stdout


def test_a_partial_clone_whose_remote_is_gone_is_named(run, tmp_path):
    origin, clone = make_origin(tmp_path), tmp_path / "clone"
    origin.git("clone", "-q", "--filter=blob:none", origin.path.as_uri(), clone)
    origin.path.rename(tmp_path / "gone")
    assert "is a partial clone" in run("plan", clone).stderr


def test_a_shallow_repository_by_url_keeps_its_branches(run, tmp_path):
    origin, clone = make_origin(tmp_path), tmp_path / "clone"
    origin.git(
        "clone", "-q", "--bare", "--depth=2", "--no-single-branch", origin.path.as_uri(), clone
    )
    result = run("pick", clone.as_uri())
    assert result.status == 0 and "is a shallow repository" in result.stderr


def test_every_command_reads_a_sha256_repository_by_url_and_a_line_by_its_number(run, tmp_path):
    url = make_origin(tmp_path, "--object-format=sha256").path.as_uri()
    results = {command: run(command, url) for command in COMMANDS}
    assert {(each.status, each.stderr) for each in results.values()} == {(0, "")}
    assert results["release"].stdout.startswith("release-1.0:")
    assert re.search(r"\b[0-9a-f]{64}\b", results["pick"].stdout)
