"""The dry run and the allow-list."""

import pytest

from tests.service.world import CONFIG, LINE, widget


def test_a_dry_run_writes_nothing_says_what_it_would_and_leaves_the_work_to_do(world):
    service, github = world.install(dry_run=True), world.github
    thread = world.thread()
    thread.merge()
    world.repo.propose("Configure", {CONFIG: ""})
    branches = {name: world.repo.sha(name) for name in world.repo.branches}
    assert world.strand() == []
    assert service.ask(thread, "/backline status") == ""
    assert service.ask(thread, f"/backport {LINE}") == ""
    service.sweep()

    assert github.writes == github.requested("*", "*/git-receive-pack", kind="git") == []
    assert {name: world.repo.sha(name) for name in world.repo.branches} == branches
    deeds = [row["cause"] for row in service.api("activity") if row["kind"] == "dry run"]
    assert deeds.count(f"Would push to compathelper/backline/{LINE}") == 1
    assert {f"Would push to backport-1-to-{LINE}", "Would publish a check"} <= set(deeds)
    assert f"Would comment on #{thread.number}" in service.page("/activity")

    service.stop()
    service.start(dry_run=False)
    assert len(world.compat_pulls) == 1
    assert f"backport-1-to-{LINE}" in [pull.head for pull in world.repo.open_pulls]


@pytest.mark.full
def test_only_listed_organisations_are_served(world):
    github = world.github
    theirs = github.create_repository("other/Gadget.jl", widget())
    service = world.install(organisations="ACME")
    github.install("other")
    thread = theirs.propose("Mend the docs", {"README.md": "Docs\n"})
    assert service.ask(thread, "/backline help") == ""
    service.sweep()
    assert [each["name"] for each in service.api("repositories")] == ["acme/Widget.jl"]
    assert github.requested("*", "*/other/*", kind=None) == []

    service.stop()
    service.start(organisations="other")
    assert [each["name"] for each in service.api("repositories")] == ["other/Gadget.jl"]
    assert "/backline status" in service.ask(thread, "/backline help")
    assert not list(service.settings["data_dir"].glob(f"mirrors/*{world.repo.id}.git"))
