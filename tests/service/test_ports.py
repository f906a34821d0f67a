"""What a compat pull request holds beyond bounds: the port, follow-ups, and who is waiting."""

import re
import subprocess

import pytest

from backline.features.compat.feature import COMPAT
from tests.service.features import running
from tests.service.world import LINE, widget

pytestmark = running(COMPAT)

OLD, NEW = "compile(f) = Backend.old(f)\n", "compile(f) = Backend.new(f)\n"


def share_code(world):
    for branch in ("main", LINE):
        world.repo.commit("Compile", {"src/Widget.jl": OLD}, branch=branch)


def port(world):
    world.registry.register("Compiler", "2.1.0", {"Backend": "2"})
    files = widget("2.0.0", Compiler="2", Backend="2") | {"src/Widget.jl": NEW}
    return world.repo.commit("Port to Backend 2 (#7)", files, by="porter")


def test_the_body_has_follow_ups_and_gains_the_port_when_the_default_branch_makes_it(world):
    share_code(world)
    tests = 'if pkgversion(Backend) < v"2"\n    @test_broken works()\nend\n'
    head = world.repo.commit("Test", {"test/runtests.jl": tests}, branch=LINE)
    service = world.install('[compat.upstreams.Backend]\nbreaking = ["Regenerate the wrappers"]')
    world.registry.register("Gradient", "1.0.0", {"Compiler": "1.0"})
    world.registry.register("Gradient", "1.1.0", {"Compiler": "1.1", "Backend": "2"})
    [pull] = world.strand()
    assert "- [ ] Backend: Regenerate the wrappers" in pull.body
    assert f"/acme/Widget.jl/blob/{head}/test/runtests.jl#L1" in pull.body
    assert "holds back Gradient 1.1.0" in pull.body
    assert "default branch has not done this yet" in pull.body and not pull.draft

    commit = port(world)
    service.poll()
    assert world.compat_pulls == [pull] and not pull.draft
    assert pull.read("src/Widget.jl") == NEW
    assert 'Backend = "2"' in pull.read("Project.toml")
    assert 'version = "1.0.1"' in pull.read("Project.toml")
    assert commit in pull.body and "#7" in pull.body
    assert "porter" in world.repo.git.run("log", "--format=%an", f"{LINE}..{pull.head}")


@pytest.mark.full
def test_a_port_that_conflicts_makes_a_draft_until_it_applies(world):
    share_code(world)
    commit = port(world)
    world.repo.commit("Diverge", {"src/Widget.jl": "compile(f) = own(f)\n"}, branch=LINE)
    service = world.install()
    [pull] = world.strand()
    assert pull.draft and "may skip CI jobs" in pull.body
    assert f"git cherry-pick -x -m 1 {commit}" in pull.body
    assert 'Backend = "1, 2"' in pull.read("Project.toml")
    [finding] = service.api("findings", state="needed")
    assert [each["commit"] for each in finding["port"]["commits"]] == [commit]
    [asking] = service.api("attention", topic="person")
    assert "git cherry-pick" in asking["next_step"] and asking["next_step"] in pull.body

    world.repo.commit("Converge", {"src/Widget.jl": OLD}, branch=LINE)
    service.settle()
    assert [each["next_step"] for each in service.api("attention")] == [None]
    assert not pull.draft and pull.read("src/Widget.jl") == NEW


def test_a_draft_has_the_commits_that_apply_and_its_command_stops_where_it_says(world, tmp_path):
    share_code(world)
    world.repo.commit("Diverge", {"src/more.jl": "the line's\n"}, branch=LINE)
    world.registry.register("Compiler", "2.1.0", {"Backend": "2"})
    files = widget("2.0.0", Compiler="2", Backend="0.9, 1") | {"src/Widget.jl": NEW}
    applies = world.repo.commit("Prepare for Backend 2", files)
    files = widget("2.0.0", Compiler="2", Backend="2") | {"src/more.jl": "main's\n"}
    conflicts = world.repo.commit("Port to Backend 2", files)
    world.install()
    [pull] = world.strand()
    assert pull.draft and pull.read("src/Widget.jl") == NEW
    assert f"[x] {applies}" in pull.body and f"[ ] {conflicts}" in pull.body

    command = re.search(r"git cherry-pick -x .*", pull.body)[0]
    stop, files = re.search(r"will stop at (\w+), with conflicts in (.*?)\. R", pull.body).groups()
    steps = [
        f"git clone -q --branch {pull.head} {world.repo.clone_url} .",
        "git config user.name M; git config user.email m@example.org",
        f"{command} >&2",
        "git rev-parse --short=9 CHERRY_PICK_HEAD; git diff --name-only --diff-filter=U",
    ]
    (clone := tmp_path / "clone").mkdir()
    done = subprocess.run(["sh", "-c", "\n".join(steps)], cwd=clone, capture_output=True, text=True)
    assert done.stdout.split() == [conflicts[:9], *re.findall("`(.*?)`", files)]
    assert stop == conflicts[:9]


def test_a_line_that_stops_installing_is_a_finding_and_is_revived_on_request(world):
    service = world.install()
    world.register("Compiler", "1.0.0", {"Backend": "1"}, julia="1-1.10")
    [finding] = service.api("findings", kind="uninstallable")
    assert (finding["branch"], finding["state"]) == (LINE, "optional")
    assert "1.10" not in finding["julia"]
    world.registry.yank("Compiler", "1.0.0")
    service.poll()
    [finding] = service.api("findings", kind="uninstallable")
    assert "1.10" in finding["julia"] and world.compat_pulls == []

    reply = service.ask(world.thread(), f"/compat {LINE} --julia 1.12")
    assert "does not install there" in reply
    [pull] = world.compat_pulls
    assert 'Compiler = "1, 2"' in pull.read("Project.toml")
    assert pull.title == f"[{LINE}] Allow Compiler 2, for Julia 1.12"
