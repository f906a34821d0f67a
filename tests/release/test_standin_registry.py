"""The stand-in's Registrator and AutoMerge refuse what the real ones do."""

import pytest

from tests.release.support import package
from tests.standin import GitHub
from tests.standin.julia import Ecosystem
from tests.support.packages import RegistryFolder


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    folder = tmp_path_factory.mktemp("world")
    with GitHub(folder / "github") as github:
        repo = github.create_repository("acme/Top.jl", package("Top", "1.2.2"))
        registry = RegistryFolder(folder / "registry").register("Dep", "0.5.0")
        registry.register("Old", "1.0.0", julia="1.6-1.11")
        tree = repo.git.resolve("main:")
        registry.register("Top", "1.2.2", julia="1.10.0-1", tree=tree, repo=repo.clone_url)
        yield repo, Ecosystem(github, registry.path)


def verdict(world, files):
    repo, julia = world
    commit = repo.commit("Try", package("Top", "1.2.3") | files, branch="try", start="main")
    repo.comment_on_commit(commit, "@JuliaRegistrator register")
    julia.registrator.answer()
    if (reply := repo.commit_comments[-1].body).startswith("Error"):
        return reply
    julia.automerge.review()
    return julia.registry.pull_for("Top").comments[-1].body


@pytest.mark.parametrize(
    ("files", "said"),
    [
        (package("Top", "1.2.3", {"Dep": "< 0.9", "Printf": None}), "All guidelines are met"),
        (package("Top", "1.2.3", {"Dep": "0.5 - 1"}), "Dep has no upper bound"),
        (package("Top", "1.2.3", {"Old": "1"}), "without Old 1 on 1.12"),
        (package("Top", "1.2.3", julia="1.10, 2"), "no upper bound below 2"),
        (package("Top", "1.2.3", julia="1.11"), "may not narrow"),
        (package("Top", "1.2.3", julia="0.6, 1"), "< 0.7 not allowed"),
        (package("Top", "1.2.3", weak={"Gone": None}), "not found in registry"),
        (package("Top", "1.1.0"), "less than least"),
        ({"src/top.jl": ""}, "differ only in case"),
    ],
)
def test_rules(world, files, said):
    assert said in verdict(world, files)


def test_a_renamed_repository_is_refused(world):
    world[0].rename("Summit.jl")
    assert "repo URL not allowed" in verdict(world, {})
    world[0].rename("Top.jl")
