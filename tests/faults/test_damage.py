"""Whichever object of a mirror is damaged, the answer is the right one or a cause for repair."""

from dataclasses import replace

import pytest

from backline.git.command import GitError, Remote
from backline.git.mirror import Mirror, suggests_damage
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.files import FolderFiles
from backline.julia.registry.registry import Registry
from backline.planning.backport.picker import Picker
from backline.planning.compat.planner import Planner
from backline.planning.lines.survey import survey
from backline.planning.release.plan import plan_release
from tests.support.gitrepo import GitRepo
from tests.support.packages import RegistryFolder, project_toml

LINE = "release-1.0"


def widget(version, bound):
    return {"Project.toml": project_toml("Widget", version, {"Base": bound})}


@pytest.fixture
def clone(tmp_path):
    """The fix on main changes a project file, which has to be reconciled with the line's."""
    clone, registry = GitRepo(tmp_path / "clone"), RegistryFolder(tmp_path / "registry")
    clone.commit("Start", widget("1.0.0", "1") | {"src/a.jl": "a\n"})
    registry.register("Base", "1.0.0").register("Base", "1.1.0")
    registry.register("Widget", "1.0.0", {"Base": "1"}, tree=clone.git("rev-parse", "HEAD:"))
    clone.commit("Note", {"NOTES": "1\n"}, branch=LINE)
    clone.commit("Move on", widget("2.0.0", "1"), branch="main")
    clone.commit("Mend", widget("2.0.1", "1.1") | {"src/a.jl": "b\n"})
    return clone


def fetched(clone):
    mirror = Mirror.at(clone.path.with_name("mirror.git"))
    mirror.fetch(Remote(str(clone.path)))
    return mirror


def plan(mirror, catalog):
    with Planner(survey(mirror, "main"), catalog) as planner:
        return [line.as_json() for line in planner.plan().lines]


def pick(mirror, _catalog):
    with Picker(mirror) as picker:
        backport = picker.pick(picker.commits("main"), LINE)
    return backport.outcome, backport.commit and mirror.objects.read(f"{backport.commit}:").sha


def release(mirror, catalog):
    plan = plan_release(survey(mirror, "main"), catalog, LINE)
    return replace(plan, waves=()), [(p.name, p.version, p.reason) for p in plan.packages]


@pytest.mark.parametrize("remains", [None, b""], ids=["lost", "emptied"])
@pytest.mark.parametrize("decide", [plan, pick, release])
def test_a_damaged_object_never_changes_an_answer(clone, tmp_path, decide, remains):
    catalog = Catalog([Registry(FolderFiles(tmp_path / "registry"))])
    with fetched(clone) as mirror:
        files = sorted(mirror.git_dir.glob("objects/??/*"))
        expected, refusals = decide(mirror, catalog), []
    for file in files:
        content, mirror = file.read_bytes(), Mirror(mirror.git_dir)
        file.unlink()
        if remains is not None:
            file.write_bytes(remains)
        try:
            assert decide(mirror, catalog) == expected, file
        except GitError as error:
            refusals.append(error.detail)
        finally:
            mirror.objects.close()
        file.write_bytes(content)
    assert refusals and [each for each in refusals if not suggests_damage(each)] == []


def test_a_mirror_is_mended_even_if_its_reader_makes_do(clone):
    blob = clone.git("rev-parse", "main:src/a.jl")
    with fetched(clone) as mirror:
        (mirror.git_dir / "objects" / blob[:2] / blob[2:]).unlink()
        with pytest.raises(GitError):
            mirror.objects.read(blob)
    with fetched(clone) as mirror:
        assert mirror.objects.read(blob).content == b"b\n"
        assert mirror.objects.read("1" * 40) is None


def test_half_a_pack_does_not_stay_to_fill_the_disk(clone):
    with fetched(clone) as mirror:
        half = mirror.git_dir / "objects/pack/tmp_pack_abcdef"
        with pytest.raises(GitError), mirror.locked():
            half.write_bytes(b"PACK")
            mirror.run("index-pack", "--stdin", stdin=b"PACK")
        assert list(half.parent.iterdir()) == []
