"""What it costs to ask a remote whether it has moved."""

import os

import pytest

from backline.git import mirror as mirror_module
from backline.git.command import Remote
from backline.git.mirror import Mirror
from backline.julia.registry.source import RegistrySource
from tests.support.gitrepo import GitRepo
from tests.support.traffic import add_pull_refs, counting_bytes


@pytest.fixture
def remote(tmp_path):
    remote = GitRepo(tmp_path / "remote")
    remote.commit("Start", {"Registry.toml": ""})
    add_pull_refs(remote, 2000)
    return remote


def test_an_idle_poll_of_a_registry_does_not_list_its_pull_refs(remote, tmp_path):
    with counting_bytes(remote.path) as traffic:
        source = RegistrySource(traffic.url, tmp_path / "cache")
        state, before = source.poll(), traffic.total()
        assert source.poll() == state
        assert 0 < traffic.total() - before < 2000
        source.close()


def test_past_registrations_do_not_make_a_poll_dearer(remote, tmp_path, monkeypatch):
    monkeypatch.setattr(mirror_module, "_LONGEST_SHALLOW_LIST_BYTES", 100)
    source = RegistrySource(remote.path.as_uri(), tmp_path / "cache")
    for number in range(6):
        remote.commit("Register", {"Versions.toml": str(number)})
        source.forget_except({source.poll()})
        for file in (tmp_path / "cache").glob("*.git/objects/*/*"):
            os.utime(file, (0, 0))
    [shallow] = (tmp_path / "cache").glob("*.git/shallow")
    assert len(shallow.read_text().split()) <= 2
    assert not source.repair()
    source.close()


def test_the_default_branch_is_followed_without_listing_pull_refs(remote, tmp_path):
    remote.git("branch", "twin")
    with counting_bytes(remote.path) as traffic, Mirror.at(tmp_path / "mirror.git") as mirror:

        def default_branch():
            mirror.fetch(Remote(traffic.url))
            mirror.follow_default_branch(Remote(traffic.url))
            return mirror.default_branch(mirror.branches())

        remote.git("switch", "-q", "twin")
        assert default_branch() == "twin"
        remote.git("switch", "-q", "-c", "trunk")
        remote.commit("More")
        before = traffic.total()
        assert default_branch() == "trunk"
        assert traffic.total() - before < 5000
