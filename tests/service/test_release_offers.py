"""Releases beside the other features: what leads to one, and what follows from one."""

from backline.features.catalog import FEATURES
from tests.service.releasing import ALONE, LINE, Releasing, handed_over
from tests.support.packages import project_toml


def test_a_backport_and_a_compat_merge_are_released_and_told(github, start_service, tmp_path):
    scene = Releasing(github, tmp_path / "registry", ALONE, "machine-user")
    for version in ("1.0.0", "2.0.0", "3.0.0"):
        scene.upstreams.register("Backend", version)
    scene.julia.registry.publish()
    files = {"Project.toml": project_toml("Top", "1.2.0", {"Backend": "1"})}
    scene.repo.commit("Use Backend", files, branch=LINE)
    needs_it = {"Project.toml": project_toml("User", "1.0.0", {"Top": "1.2.1"})}
    github.create_repository("acme/User.jl", needs_it).create_branch("release-1.0")
    service = scene.install(start_service, FEATURES).service
    assert service.api("findings", kind="uninstallable")

    source = scene.repo.propose("Mend a leak", {"src/leak.jl": "1\n"}, by="contributor")
    source.merge()
    service.ask(source, "/backport 1.2")
    scene.merge_pull()
    scene.ask(f"/compat {LINE} Backend@2")
    scene.merge_pull()
    service.settle()
    assert f"comment `/release {LINE}`" in scene.thread.app_comments[-1].body
    assert service.api("releases") == []
    assert f"`/release {LINE}` releases 1.2.1" in scene.ask("/backline status")
    scene.ask()
    scene.pass_ci()
    assert f"Mend a leak (#{source.number}, by contributor)" in scene.repo.commit_comments[-1].body
    assert "being registered" in scene.ask("/backline status"), "waiting holds nothing else up"

    with github.webhooks.drop(times=None):
        scene.finish()
    service.sweep()
    assert (scene.release["state"], scene.commands) == ("done", [""])
    assert "released in v1.2.1" in source.app_comments[0].body.lower()
    assert service.api("findings", kind="uninstallable") == []

    scene.ask(f"/compat {LINE} Backend@3")
    scene.configure('after_compat = "relase"')
    scene.merge_pull()
    service.settle()
    assert scene.release["version"] == "1.2.1", "the merge waits for a valid configuration"
    scene.configure('after_compat = "release"')
    scene.pass_ci()
    assert (scene.release["version"], scene.release["requested_by"]) == ("1.2.2", None)
    [command] = handed_over(scene.thread)
    assert "Backend is now `1, 2, 3` (was `1, 2`)" in command
