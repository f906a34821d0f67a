from functools import partial

import pytest

from backline.cli.registries import open_catalog
from backline.git.mirror import Mirror
from backline.julia.source.addresses import Refusal, check_address
from backline.julia.source.files import UnreadableError
from backline.julia.source.sources import CloneCache, Sources
from tests.support.cli import backline
from tests.support.gitrepo import GitRepo
from tests.support.packages import project_toml, uuid_of

PUBLIC = "93.184.216.34"


@pytest.mark.parametrize(
    "url",
    [
        *("http://h.test/a", "ssh://h.test/a", "git@h.test:a", "file:///a", "/a", "-o", ""),
        *("https://u@h.test/a", "https://h.test\\@x/a", "https://h.test/a\n", "https://h.test./a"),
        *("https://h.test:99999/a", "https://2130706433/a", "https://0x7f.1/a", "https://127.1/a"),
    ],
)
def test_only_plain_https_passes_whatever_the_operator_allows(url):
    assert isinstance(check_address(url, lambda _: [PUBLIC], allow_private=True), Refusal)


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "192.168.0.1", "169.254.0.7", "100.64.0.1", "0.0.0.0"),
        *("::1", "fe80::1", "fc00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "224.0.0.1"),
    ],
)
def test_a_private_address_needs_the_operators_leave(address):
    literal = f"[{address}]" if ":" in address else address
    for url in ("https://h.test/a.git", f"https://{literal}/a.git"):
        assert "private" in check_address(url, lambda _: [PUBLIC, address]).reason
        assert check_address(url, lambda _: [address], allow_private=True).url == url


def test_a_public_host_is_pinned_to_what_was_checked():
    assert check_address("https://H.test/a.git", lambda _: [PUBLIC]).pin == f"h.test:443:{PUBLIC}"
    assert "private" in check_address("https://a.localhost/a", lambda _: [PUBLIC]).reason
    assert "no usable address" in check_address("https://h.test/a", lambda _: []).reason


def test_the_command_clones_a_private_upstream_only_if_allowed(server, tmp_path, monkeypatch):
    app = GitRepo(tmp_path / "app")
    project = project_toml("App", "1.0.0", {"Dep": "1"})
    app.commit("Start", {"Project.toml": project, "src/App.jl": "using Dep: fresh"})
    registry = server.register("127.0.0.1", "/.git")
    run = partial(backline, "floors", app.path, "main", "--json", "--registry", registry)
    assert "loopback" in run().json["unchecked"][0]["reason"]
    assert server.paths == []
    monkeypatch.setenv("BACKLINE_ALLOW_PRIVATE_UPSTREAMS", "true")
    monkeypatch.setenv("BACKLINE_GIT_TIMEOUT_SECONDS", "777")
    limits, fetch = [], Mirror.fetch
    monkeypatch.setattr(Mirror, "fetch", lambda m, *a: limits.append(m.timeout) or fetch(m, *a))
    assert (run().json["floors"][0]["needs"], limits) == ("1.1.0", [777])
    server.paths.clear()
    assert (run().json["floors"][0]["needs"], server.paths) == ("1.1.0", [])


def test_a_clone_is_not_evicted_while_it_is_read(server, tmp_path):
    catalog = open_catalog([server.register("127.0.0.1", "/.git")])
    with Sources(catalog, cache=CloneCache(tmp_path / "cache", allow_private=True)) as sources:
        sources.open("Dep", uuid_of("Dep"))
        [mirror] = map(Mirror, tmp_path.glob("cache/*.git"))
        assert not mirror.evict()
    assert mirror.evict()


def test_git_goes_to_the_checked_address_and_follows_no_redirect(server, tmp_path):
    catalog = open_catalog([server.register("dep.test", "/moved")])
    cache = CloneCache(tmp_path / "cache", allow_private=True, resolve=lambda _: ["127.0.0.1"])
    with Sources(catalog, cache=cache) as sources, pytest.raises(UnreadableError, match="redirect"):
        sources.open("Dep", uuid_of("Dep"))
    assert [path.partition("?")[0] for path in server.paths] == ["/moved/info/refs"]
