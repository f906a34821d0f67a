import pytest

from backline.paths import WORKFLOW_FILE
from tests.service.world import LINE, World
from tests.workflow.runner import Runner
from tests.workflow.stories import merged_fix

pytestmark = pytest.mark.full


@pytest.mark.parametrize("with_file", [True, False])
def test_the_app_stands_by_for_as_long_as_there_is_a_workflow(
    github, start_service, tmp_path, with_file
):
    world = World(github, start_service, tmp_path / "registry")
    repo, service = world.repo, world.install()
    service.settle()
    runner = Runner(repo, tmp_path, tmp_path / "registry", with_file=with_file)
    runner.run()
    service.settle()

    declined = merged_fix(repo)
    declined.comment(f"/backport {LINE}")
    world.strand()
    service.sweep()
    written = [
        each.path.rpartition("/")[2] for each in github.writes if each.actor == "backline[bot]"
    ]
    assert written == ([] if with_file else ["reactions"])
    assert "standing by" in [item["status"] for item in service.api("attention")]
    runner.run_later(0)
    assert [pull.author for pull in repo.open_pulls] == ["github-actions[bot]"] * 2

    for pull in repo.open_pulls:
        pull.close()
    if with_file:
        repo.commit("Move to the App", {WORKFLOW_FILE: None})
    seconds = 5 if with_file else 3 * 86_400
    github.advance(seconds)
    service.advance(seconds)
    service.sweep()
    merged_fix(repo, "later").comment(f"/backport {LINE}")
    service.settle()
    assert [pull.author for pull in repo.open_pulls] == ["backline[bot]"]
