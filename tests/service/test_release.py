"""`/release` from the request to the tag. The machine user's run is in test_release_kill.py."""

import pytest

from tests.service.releasing import FOURTEEN, HOSTILE, LINE, Releasing, folder_of

# The other release tests make the same queries, on every database.

POSTERS = {"by-hand": "maintainer", "relay": "github-actions[bot]"}


@pytest.mark.parametrize("way", POSTERS)
@pytest.mark.full
def test_fourteen_packages_are_registered_wave_by_wave(github, start_service, tmp_path, way):
    scene = Releasing(github, tmp_path / "registry", FOURTEEN, way)
    scene.fix(version=None if way == "by-hand" else "1.2.1")
    files = {"lib/core/a.jl": "", "NEWS.md": "# News\n"}
    scene.repo.commit(f"{HOSTILE}\n\n{HOSTILE}", files, branch=LINE)
    service = scene.install(start_service).service
    [line] = service.api("unreleased", branch=LINE)
    assert (line["next_version"], line["commits"][1]["title"]) == ("1.2.1", "Mend a leak")

    said = scene.ask()
    if way == "by-hand":
        assert "#2 sets the versions for v1.2.1" in said
        scene.merge_pull()
        assert "touch x" in scene.repo.read("NEWS.md", LINE)
        assert "@juliaregistrator" not in scene.repo.read("NEWS.md", LINE).lower()
    commit = scene.repo.sha(LINE)
    scene.wait(60)
    assert (scene.gate["ci"], scene.commands) == ("pending", [])
    scene.pass_ci()
    # What comes after the gate has opened is not part of the release.
    scene.fix("Too late")

    for size in (1, 9, 3, 1):
        scene.submit()
        assert len(scene.julia.registry.repo.open_pulls) == size
        scene.merge()
    assert scene.registered() == {name: scene.tree(name, commit) for name in FOURTEEN}
    assert sorted(scene.commands) == sorted(map(folder_of, FOURTEEN))
    triggers = scene.julia.registrator.triggers
    assert {(each.commit, each.source.author) for each in triggers} == {(commit, POSTERS[way])}
    assert [each.arguments for each in (triggers[0], triggers[-1])] == [{"subdir": "lib/core"}, {}]
    for trigger in (triggers[0], triggers[-1]):
        assert "$(touch x) ${{ github.token }}" in trigger.body
        assert trigger.body.lower().count("@juliaregistrator") == 1
    assert "Mend a leak" in scene.julia.registry.pull_for("Top").body
    assert scene.release["state"] == "awaiting-tags"
    page = service.page(f"/repositories/acme/Top.jl/lines/{LINE}")
    assert ("Wave 4" in page, "Too late" in page) == (True, True)

    scene.julia.tagbot.tag()
    service.settle()
    assert (scene.release["state"], scene.release["tags"]) == ("done", {"v1.2.1": "present"})
    assert "is released" in scene.status.body
    [line] = service.api("unreleased", branch=LINE)
    assert [each["title"] for each in line["commits"]] == ["Too late"]

    writes = len(github.writes)
    service.sweep()
    assert len(github.writes) == writes
