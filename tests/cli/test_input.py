"""What people type, and the machines they type it on, get a message and never a traceback."""

import os
import subprocess
import sys

import pytest

from backline import tomlfile
from backline.cli.registries import open_catalog
from backline.errors import InputError
from backline.git.command import GitError
from backline.settings import Settings
from tests.support.cli import backline
from tests.support.gitrepo import GitRepo
from tests.support.packages import RegistryFolder


@pytest.fixture
def repo(tmp_path):
    repo = GitRepo(tmp_path / "repo")
    repo.commit("Start", {"a.txt": "one\n"})
    repo.git("branch", "1.2")
    repo.commit("Mend ∑", {"b.txt": "two\n"})
    return repo


@pytest.fixture
def plan(tmp_path):
    registry = RegistryFolder(tmp_path / "registry").path
    return lambda location: backline("plan", location, "--registry", registry, "--json")


def in_a_process(*arguments, **environment):
    command = [sys.executable, "-m", "backline", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("location", "message"),
    [
        ("http://me:secret@[::1/a", "http://[::1/a: is not a valid address"),
        ("~no-such-user/a", "~no-such-user/a: does not exist"),
    ],
)
def test_a_mistyped_location_is_named(repo, plan, location, message):
    for result in (plan(location), backline("plan", repo.path, "--registry", location)):
        assert (result.status, result.stderr) == (2, f"backline: {message}\n")


@pytest.mark.parametrize("pointer", [b"gitdir: gone", b"\xff\xfeg\0"])
def test_a_work_tree_that_has_lost_its_repository(tmp_path, plan, pointer):
    (tmp_path / ".git").write_bytes(pointer)
    assert plan(tmp_path).stderr.endswith(".git: points to no git repository\n")


@pytest.mark.parametrize(
    "variable", ["GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE"]
)
def test_in_another_repositorys_hook_the_named_one_is_used(repo, tmp_path, monkeypatch, variable):
    (other := tmp_path / "other").mkdir()
    for location in (repo.path, repo.path.as_uri()):
        monkeypatch.setenv(variable, str(other))
        picked = backline("pick", location, "main", "--onto", "1.2", "--json")
        assert (picked.stderr, picked.status) == ("", 0)
    assert list(other.iterdir()) == []


def test_a_commit_from_the_far_future_stops_nothing(repo, plan):
    repo.commit("Wrong clock", branch="1.2", date="@999999999999 +0000")
    assert [line["branch"] for line in plan(repo.path).json["lines"]] == ["1.2"]


def test_a_name_that_is_a_tag_and_a_branch_is_not_guessed(repo):
    repo.git("tag", "1.2", "heads/1.2")
    assert backline("pick", repo.path, "main", "--onto", "1.2").status == 0
    repo.git("tag", "--force", "1.2", "main")
    result = backline("pick", repo.path, "main", "--onto", "1.2")
    assert (result.status, "write tags/1.2 or heads/1.2" in result.stderr) == (2, True)
    for onto, outcome in (("heads/1.2", "clean"), ("tags/1.2", "already")):
        result = backline("pick", repo.path, "main", "--onto", onto, "--json")
        assert result.json["outcome"] == outcome


@pytest.mark.parametrize("onto", ["@{u}", "main@{upstream}"])
def test_a_commit_may_be_named_by_a_branchs_upstream(repo, onto):
    repo.git("branch", "--set-upstream-to", "1.2", "main")
    result = backline("pick", repo.path, "main", "--onto", onto, "--json")
    assert (result.status, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("seconds", "status", "message"),
    [("1e-9", 2, "no answer within"), ("soon", 2, "must be a number"), ("1e12", 0, "")],
)
def test_commands_obey_the_limit_on_git(repo, plan, monkeypatch, seconds, status, message):
    monkeypatch.setenv("BACKLINE_GIT_TIMEOUT_SECONDS", seconds)
    result = plan(repo.path)
    assert (result.status, message in result.stderr) == (status, True)


def test_a_machine_without_git(repo, tmp_path):
    done = in_a_process("pick", repo.path, "main", "--onto", "1.2", PATH=str(tmp_path))
    assert (done.returncode, done.stderr.split(";")[0]) == (2, "backline: git is not on the PATH")


def test_a_terminal_that_lacks_a_character(repo):
    done = in_a_process("pick", repo.path, "main", "--onto", "1.2", PYTHONIOENCODING="cp1252")
    assert (done.returncode, "Mend \\u2211" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[line]\nadd = []", "unknown key 'line'; did you mean lines?"),
        ("ignore = []", "unknown key 'ignore'; it belongs under [compat]"),
        ("[ci]\n".encode("utf-16-le"), "is saved as UTF-16"),
        ("[ci]\n".encode("utf-32"), "is saved as UTF-32"),
    ],
)
def test_a_configuration_that_the_app_would_refuse_is_not_passed_over(repo, plan, content, cause):
    repo.commit("Configure", {".github/backline.toml": content})
    assert plan(repo.path).stderr.startswith(f"backline: .github/backline.toml: {cause}")


def test_dotted_keys_count_as_nesting():
    assert tomlfile.parse_limited(b"a." * 32 + b"a = 1", "file")
    for depth in (33, 5000):
        with pytest.raises(InputError, match="file: nests deeper than the limit of 32"):
            tomlfile.parse_limited(b"a." * depth + b"a = 1", "file")


@pytest.mark.parametrize(
    ("name", "value"), [("BACKLINE_POLL_SECONDS", "inf"), ("BACKLINE_BUILDKITE_URL", "ci.test")]
)
def test_a_setting_that_cannot_work_is_refused_at_the_start(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=name):
        Settings.load()


def test_the_limit_on_git_holds_for_a_registry_too(repo, monkeypatch):
    monkeypatch.setenv("BACKLINE_GIT_TIMEOUT_SECONDS", "1e-9")
    with pytest.raises((InputError, GitError), match="no answer within"):
        open_catalog([f"file://{repo.path}"])
