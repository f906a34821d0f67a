"""What a run adds for people to look at."""

import pytest

from tests.service.world import LINE
from tests.web.test_static_site import dead_links
from tests.workflow.runner import Runner

pytestmark = pytest.mark.full


def test_the_owner_of_a_personal_token_ticks_like_anybody_else(world, runner):
    runner.token = world.repo.grant("ann", "write").token()
    runner.run()
    [dashboard] = world.repo.issues
    dashboard.tick("/compat", by="ann")
    runner.run_later()
    [pull] = world.compat_pulls
    assert dashboard.comments[0].body.startswith(f"@ann ticked `/compat {LINE}")
    assert f"#{pull.number} is open" in dashboard.body and len(dashboard.comments) == 2

    dashboard.close()
    runner.delete_state()
    runner.run()
    assert world.repo.issues == [dashboard, pull] and len(dashboard.comments) == 2


def test_the_site_shows_a_private_repository_only_when_told_to(world, runner, tmp_path):
    site = tmp_path / "site"
    line = site / f"repositories/acme/Widget.jl/lines/{LINE}/index.html"
    world.repo.set_private(True)
    assert "leaves this private repository out" in runner.run(None, ["--site", str(site)]).stderr
    assert not line.exists()

    runner.environment["BACKLINE_SHOW_PRIVATE"] = "true"
    runner.run(None, ["--site", str(site)])
    assert f"/compat {LINE} Compiler@2" in line.read_text() and dead_links(site) == []
    assert "overdue" not in (site / "index.html").read_text()

    result = runner.run(None, ["--site", str(line)], status=2)
    assert "cannot be written" in result.stderr and result.summary


def test_a_ticked_conflict_of_an_old_fix_is_still_listed_after_a_lost_state(world, tmp_path):
    repo = world.repo
    repo.commit("One way", {"src/a.jl": "line\n"}, branch=LINE)
    fix = repo.propose("Fix a crash", {"src/a.jl": "main\n"})
    fix.label("regression")
    fix.merge()
    world.github.advance(3600)
    runner = Runner(repo, tmp_path, tmp_path / "registry")
    runner.run()
    dashboard = repo.issues[-1]
    dashboard.tick("/backport")
    runner.run_later()
    assert "Conflict in 1 file" in (shown := dashboard.body)
    runner.delete_state()
    runner.run()
    assert dashboard.body == shown and len(dashboard.comments) == 2
