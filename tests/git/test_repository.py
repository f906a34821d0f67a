import os
import stat
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from backline.git.command import GitError, GitTimeoutError, Remote
from backline.git.mirror import Mirror, cache_name
from backline.git.repository import BACKLINE, Repository
from tests.support.gitrepo import GitRepo


@pytest.fixture
def origin(tmp_path):
    repo = GitRepo(tmp_path / "origin")
    repo.commit("Start", {"a.txt": "one\n", "odd name\nhere": "x"})
    return repo


@pytest.fixture
def mirror(tmp_path):
    with Mirror.at(tmp_path / "mirror.git") as mirror:
        yield mirror


def test_reads_stay_in_step_after_misses_and_cut_reads(origin):
    with Repository.open(origin.path) as repository:
        assert repository.read_file("main", "no 12\nsuch 5") is None
        assert repository.read_file("main", "a.txt", limit=2) == b"on"
        assert repository.read_file("main", "odd name\nhere") == b"x"
        assert repository.commit_of("--all") is None
        assert repository.read_file("main", "a.txt") == b"one\n"


def test_writing_runs_nothing_that_the_repository_configures(origin, tmp_path):
    script = tmp_path / "hooks" / "reference-transaction"
    script.parent.mkdir()
    script.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\ncat\n")
    script.chmod(stat.S_IRWXU)
    origin.commit("Filter everything", {".gitattributes": "* filter=mark\n"})
    for key in ("core.fsmonitor", "filter.mark.clean", "gpg.program"):
        origin.git("config", key, script)
    origin.git("config", "commit.gpgSign", "true")
    origin.git("config", "core.hooksPath", script.parent)
    with Repository.open(origin.path) as repository:
        tree = repository.write_tree("main", {"a.txt": b"two\r\n"})
        commit = repository.write_commit(tree, [repository.commit_of("main")], "Edit\n", BACKLINE)
        repository.create_branch("edited", commit)
        assert repository.read_file("edited", "a.txt") == b"two\r\n"
    assert not (tmp_path / "ran").exists()


def test_a_push_never_overwrites_what_it_did_not_expect(origin, mirror):
    remote = Remote(str(origin.path))
    mirror.fetch(remote)
    first = mirror.commit_of("main")
    assert mirror.push(remote, first, "ours", expected=None).accepted
    theirs = origin.commit("A person's commit", branch="ours")
    origin.switch("main")
    rebuilt = mirror.write_commit(f"{first}^{{tree}}", [first], "Rebuilt\n", BACKLINE)
    assert mirror.push(remote, rebuilt, "ours", expected=first).stale
    assert origin.git("rev-parse", "ours") == theirs


def test_a_lock_left_by_a_dead_git_does_not_stop_a_fetch(origin, mirror):
    (mirror.git_dir / "refs/heads/main.lock").touch()
    mirror.fetch(Remote(str(origin.path)))
    assert list(mirror.branches()) == ["main"]


@pytest.fixture
def server():
    """Records the credentials it is sent. It refuses at once, or under /slow never answers."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.seen.append(self.headers["Authorization"])
            if self.path.startswith("/slow"):
                self.rfile.read(1)
            else:
                self.send_error(403)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.seen = []
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


def test_a_password_reaches_the_server_and_nowhere_else(mirror, server, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_TRACE", str(tmp_path / "argv.log"))
    remote = Remote.parse(f"http://robot:hunter2@127.0.0.1:{server.server_port}/private.git")
    with pytest.raises(GitError) as failure:
        mirror.fetch(remote)
    assert server.seen == ["Basic cm9ib3Q6aHVudGVyMg=="]
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"private.git" in written
    for secret in ("hunter2", "cm9ib3Q6aHVudGVyMg"):
        assert secret not in f"{failure.value} {remote!r} {written!r}"


def test_git_is_stopped_at_its_time_limit(tmp_path, server):
    mirror = Mirror.at(tmp_path / "mirror.git", timeout=0.5)
    with pytest.raises(GitTimeoutError, match=r"no answer within 0\.5 s"):
        mirror.fetch(Remote(f"http://127.0.0.1:{server.server_port}/slow.git"))


def test_reading_an_object_has_the_time_limit_too(origin, tmp_path, server):
    origin.git("config", "uploadpack.allowFilter", "true")
    origin.git("clone", "-q", "--bare", "--filter=blob:none", origin.path.as_uri(), tmp_path / "c")
    with Repository.open(tmp_path / "c", timeout=0.5) as partial:
        slow = f"http://127.0.0.1:{server.server_port}/slow.git"
        partial.run("config", "remote.origin.url", slow, timeout=30)
        with pytest.raises(GitTimeoutError, match=r"cat-file failed: no answer within 0\.5 s"):
            partial.read_file("main", "a.txt")


def test_an_address_can_become_neither_an_option_nor_a_path(mirror, tmp_path):
    with pytest.raises(GitError):
        mirror.fetch(Remote(f"--upload-pack=touch {tmp_path}/ran"))
    assert not (tmp_path / "ran").exists()
    assert all(
        os.sep not in cache_name(odd) and cache_name(odd)[0] != "." for odd in ("a/..", "../../x")
    )


@pytest.mark.parametrize("algorithm", ["sha1", "sha256"])
def test_a_file_is_removed_whatever_the_hash(origin, tmp_path, algorithm):
    origin.git("init", "-q", "-b", "main", f"--object-format={algorithm}", tmp_path / "new")
    commit = GitRepo(tmp_path / "new").commit("Start", {"kept": "", "gone": ""})
    with Repository.open(tmp_path / "new") as repository:
        tree = repository.write_tree(commit, {"gone": None})
        assert [entry.path for entry in repository.list_files(tree)] == ["kept"]
