"""Many diffs or merges in one process give what one process for each gives."""

import pytest

from backline.git.command import GitError
from backline.git.commits import read_commit, read_log
from backline.git.diffs import hunks_between, hunks_between_each, paths_between_each
from backline.git.merge import Merger, Trees
from backline.git.repository import Repository
from backline.git.sandbox import Sandbox, ScratchSandbox
from tests.support.gitrepo import GitRepo

ODD = 'odd "name"\nhere'


@pytest.fixture(scope="module")
def repo(tmp_path_factory):
    repo = GitRepo(tmp_path_factory.mktemp("batches"))
    files = {"a": "1\n2\n3\n", "b": "1\n", "deep/log": "0\n", "deep/.gitattributes": "log -merge\n"}
    repo.commit("Start", files | {"deep/log": "0\n1\n2\n3\n4\n"})
    line = {"b": "line\n", "deep/log": "line\n1\n2\n3\n4\n", "c/file": "x\n"}
    repo.commit("Line", line, branch="line")
    repo.commit("Clean", {"a": "1\n2\nthree\n", ODD: "x\n"}, branch="main")
    repo.commit("Empty")
    repo.commit("Conflict", {"b": "main\n"})
    repo.commit("A file where the line has a folder", {"c": "y\n", "a": None})
    repo.commit("Not to be merged", {"deep/log": "0\n1\n2\n3\nmain\n"})
    return repo


def changes(repository):
    commits = read_log(repository, "main")[::-1]
    assert commits[1] == read_commit(repository, commits[1].sha)
    return [(commits[n].tree, commits[n + 1].tree) for n in range(len(commits) - 1)]


def test_diffs(repo):
    with Repository.open(repo.path) as repository, Sandbox(repository) as sandbox:
        trees = changes(repository)
        one_by_one = [hunks_between(sandbox, old, new, context=1) for old, new in trees]
        assert hunks_between_each(sandbox, trees, context=1) == one_by_one
        assert paths_between_each(sandbox, trees)[:2] == [{"a": "M", ODD: "A"}, {}]
        with pytest.raises(GitError):
            paths_between_each(sandbox, [("1" * 40, trees[0][1]), *trees])


def test_merges_and_that_scratch_ones_leave_nothing_behind(repo):
    before = repo.git("count-objects")
    with Repository.open(repo.path) as repository:
        trees, ours = changes(repository), read_commit(repository, "line").tree
        with ScratchSandbox(repository) as scratch:
            merges = Merger(scratch).merge_each(ours, trees)
            assert scratch.read_file(merges[0].tree, "a") == b"1\n2\nthree\n"
        assert repo.git("count-objects") == before
        with Sandbox(repository) as sandbox:
            singly = [Merger(sandbox).merge(Trees(old, ours, new)) for old, new in trees]
    paths = [[file.path for file in merge.unmerged] for merge in merges]
    assert paths == [[], [], ["b"], ["a", "c"], ["deep/log"]]
    assert paths == [[file.path for file in merge.unmerged] for merge in singly]
    assert merges[:2] == singly[:2]
