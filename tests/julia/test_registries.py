"""Every kind of registry location, and following one over time."""

import shutil
import subprocess
import tarfile

import pytest
import zstandard

from backline.cli.registries import open_catalog
from backline.errors import InputError
from backline.julia.registry.source import RegistrySource
from tests.support.gitrepo import GitRepo
from tests.support.packages import RegistryFolder, uuid_of

LONG_NAME = "Long" * 30


@pytest.fixture
def registry(tmp_path):
    folder = RegistryFolder(tmp_path / "registry")
    return folder.register("Leaf", "1.0.0").register(LONG_NAME, "1.0.0", {"Leaf": "1"})


def versions(catalog, name):
    return list(map(str, catalog.find(name).versions))


def tarball(registry, mode="w:gz", prefix="", format=tarfile.PAX_FORMAT):
    path = registry.path.with_suffix(".tar")
    with tarfile.open(path, mode, format=format) as archive:
        for child in registry.path.iterdir():
            archive.add(child, prefix + child.name)
    return path


def zstd(registry):
    path = tarball(registry, "w")
    path.write_bytes(zstandard.compress(path.read_bytes()))
    return path


def stub(registry):
    path = registry.path.with_suffix(".toml")
    path.write_text(f'path = "{tarball(registry).name}"\n')
    return path


def clone(registry):
    GitRepo(registry.path).commit("Register")
    return registry.path


def bare(registry):
    GitRepo(clone(registry)).git("clone", "-q", "--bare", ".", "../bare.git")
    return registry.path.with_name("bare.git")


LOCATIONS = {
    "folder": lambda registry: registry.path,
    "clone": clone,
    "bare clone": bare,
    "url": lambda registry: f"file://{clone(registry)}",
    "Pkg's tarball": lambda registry: tarball(registry, format=tarfile.USTAR_FORMAT),
    "tarball with a folder": lambda registry: tarball(
        registry, "w:xz", "./General/", tarfile.GNU_FORMAT
    ),
    "zstd tarball": zstd,
    "depot stub": stub,
}


@pytest.mark.parametrize("kind", LOCATIONS)
def test_every_kind_of_location_reads_alike(registry, tmp_path, kind):
    if kind == "Pkg's tarball":
        shutil.rmtree(registry.path / "L" / LONG_NAME)
    location = str(LOCATIONS[kind](registry))
    source = RegistrySource(location, tmp_path / "cache")
    assert versions(open_catalog([location]), "Leaf") == ["1.0.0"]
    assert list(map(str, source.open(source.poll()).listing(uuid_of("Leaf")).releases())) == [
        "1.0.0"
    ]
    if kind != "Pkg's tarball":
        assert uuid_of("Leaf") in open_catalog([location]).find(LONG_NAME).needs


def test_several_registries_are_one(registry, tmp_path):
    registry.register("Leaf", "1.1.0").yank("Leaf", "1.1.0")
    private = RegistryFolder(tmp_path / "private", "Private").register("Secret", "0.1.0")
    private.register("Leaf", "1.1.0").register("Leaf", "2.0.0", {"Secret": "0.1"})
    catalog = open_catalog([str(registry.path), str(private.path)])
    assert versions(catalog, "Leaf") == ["1.0.0", "1.1.0", "2.0.0"]
    assert [need.versions for need in catalog.find("Leaf").needs[uuid_of("Secret")]] == [0b100]


def test_only_the_packages_asked_for_are_read(registry):
    (registry.path / "L" / LONG_NAME / "Versions.toml").write_text("broken [")
    catalog = open_catalog([str(registry.path)])
    assert versions(catalog, "Leaf") == ["1.0.0"]
    with pytest.raises(InputError, match=r"Versions\.toml: is not valid TOML"):
        catalog.find(LONG_NAME)


def test_a_path_cannot_lead_out_of_the_registry(registry):
    index = registry.path / "Registry.toml"
    index.write_text(index.read_text().replace("L/Leaf", "L/../../elsewhere"))
    with pytest.raises(InputError, match="leads out of the registry"):
        open_catalog([str(registry.path)]).find("Leaf")


@pytest.mark.parametrize(
    "damage", [lambda whole: whole[: len(whole) // 2], lambda _: b"plain text"]
)
def test_a_damaged_tarball_is_refused(registry, damage):
    path = tarball(registry)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match="is not a readable tarball"):
        open_catalog([str(path)])


def test_a_tarball_that_would_unpack_too_large_is_refused_at_its_header(tmp_path):
    member = tarfile.TarInfo("Registry.toml")
    member.size = 2_000_000_000
    (path := tmp_path / "huge.tar").write_bytes(member.tobuf() + b"x" * 512)
    with pytest.raises(InputError, match="more than the limit"):
        open_catalog([str(path)])


@pytest.mark.parametrize("kind", ["url", "folder"])
def test_no_change_is_missed_across_downtime_or_a_force_push(registry, tmp_path, kind):
    registry.register("Capped", "1.0.0").register("Gone", "1.0.0").register("Gone", "1.1.0")
    location = str(LOCATIONS[kind](registry))
    stored = RegistrySource(location, tmp_path / "cache").poll()
    repo = GitRepo(registry.path)
    registry.register("Leaf", "1.1.0").register("New", "0.1.0+2")
    repo.commit("New version: Something v9.9.9")
    registry.yank("Leaf", "1.0.0").register("Capped", "1.0.0", julia="1.6-1.9")
    del registry.packages["Gone"]["1.1.0"]
    registry.register("Gone", "1.0.0")
    repo.git("checkout", "-q", "--orphan", "rewritten")
    repo.commit("History rewritten")
    restarted = RegistrySource(location, tmp_path / "cache")
    changes = restarted.changes(stored, restarted.poll())
    assert [(c.name, c.kind, str(c.version or "")) for c in changes] == [
        ("Capped", "edited", ""),
        ("Gone", "removed", "1.1.0"),
        ("Leaf", "yanked", "1.0.0"),
        ("Leaf", "registered", "1.1.0"),
        ("New", "registered", "0.1.0+2"),
    ]
    restarted.forget_except([restarted.poll()])
    assert RegistrySource(location, tmp_path / "cache").changes(stored, restarted.poll()) is None


def test_a_url_is_cached_bare_and_shallow_and_fetched_only_when_it_moves(registry, tmp_path):
    repo = GitRepo(clone(registry))
    repo.commit("Second")
    source = RegistrySource(f"file://{registry.path}", tmp_path / "cache")
    state = source.poll()
    (cache,) = (tmp_path / "cache").glob("*.git")
    assert subprocess.check_output(["git", "-C", cache, "rev-list", "--count", state]) == b"1\n"
    objects = set(cache.glob("objects/*/*"))
    assert source.poll() == state
    assert set(cache.glob("objects/*/*")) == objects
