"""`/backline impact`, and rollouts from their start to their end."""

import pytest

from backline.features.compat.feature import COMPAT
from backline.features.compat.pending import poll_pending
from backline.features.impact.feature import IMPACT
from backline.store.tables.core import JobRow
from backline.store.tables.impact import RolloutRow
from tests.service.features import running
from tests.service.test_pending import HostedRegistry
from tests.service.world import LINE
from tests.support.packages import RegistryFolder, project_toml

pytestmark = running(COMPAT, IMPACT)


def package(world, name, deps=None, *, private=False):
    """Registered at 1.0.0 from a repository of acme's that has no line."""
    repo = world.github.create_repository(
        f"acme/{name}.jl", project(name, "1.0.0", deps), private=private
    )
    world.registry.register(name, "1.0.0", deps, repo=repo.clone_url)
    return repo


def project(name, version, deps=None):
    return {"Project.toml": project_toml(name, version, deps)}


def waves(service):
    [rollout] = service.api("rollouts")
    return [[(step["name"], step["progress"]) for step in wave] for wave in rollout["waves"]]


@pytest.fixture
def core(world):
    """Solver needs Arrays, a third party. Both cap Core at 1."""
    core = package(world, "Core")
    world.registry.register("Arrays", "1.0.0", {"Core": "1"})
    world.registry.register("Stranger", "1.0.0", {"Core": "1"})
    world.solver = package(world, "Solver", {"Core": "1", "Arrays": "1"})
    return core


def test_a_breaking_bump_is_answered_and_followed_until_the_last_release(world, core):
    service = world.install(public_url="https://backline.test")
    bump = core.propose("Break things", project("Core", "2.0.0"))
    reply = service.ask(bump, "/backline impact")
    assert "**Core 2.0.0** (as this pull request would release it). 3 dependents: 0 ready" in reply
    assert "<details open><summary>Wave 1" in reply and "<details><summary>Wave 2" in reply
    assert "- **Solver** 1.0.0 waits for Arrays, then must widen Core" in reply
    assert "(https://backline.test/rollouts/Core%402)" in reply
    assert waves(service) == [[("Arrays", "capped")], [("Solver", "blocked")]]
    assert service.api("rollouts")[0]["stage"] == "planned"

    world.register("Core", "2.0.0")
    world.register("Arrays", "1.0.1", {"Core": "1-2"})
    assert (service.api("rollouts")[0]["stage"], len(service.rows(RolloutRow))) == ("registered", 1)
    assert waves(service) == [[("Solver", "capped")]]

    # Only a pull request that really makes the edit is the step's.
    world.solver.propose("Explain Core", {"README.md": "Core\n"})
    widened = {"Core": "1, 2", "Arrays": "1"}
    pull = world.solver.propose("Bump compat for Core", project("Solver", "1.0.1", widened))
    service.settle()
    assert waves(service) == [[("Solver", "open")]]
    assert f'/acme/Solver.jl/pull/{pull.number}">Pull request' in service.page("/rollouts/Core%402")

    pull.merge()
    service.settle()
    assert waves(service) == [[("Solver", "merged")]]
    world.register("Solver", "1.0.1", {"Core": "1-2", "Arrays": "1"})
    assert waves(service) == []
    assert "1 of 1 ready" in service.page("/rollouts")

    service.advance(181 * 86400)
    assert service.api("rollouts") == []


def test_a_pending_breaking_release_starts_a_rollout_of_the_lines_that_it_concerns(world):
    registry = HostedRegistry(world)
    service = world.install(registries=[registry.repo.clone_url])
    mistake = registry.propose("Compiler", "3.0.0", {"Backend": "1"})
    service.run(poll_pending())
    [rollout] = service.api("rollouts")
    # The line never took Compiler 2, so Compiler 3 is no news to it.
    assert (rollout["stage"], [s["id"] for s in rollout["waves"][0]]) == (
        "pending",
        ["Widget@2.0.0"],
    )
    mistake.close()
    service.run(poll_pending())
    assert service.rows(RolloutRow) == []


def test_a_line_is_shown_with_the_pull_request_that_backline_opened_for_it(world):
    world.registry.yank("Backend", "2.0.0")
    service = world.install()
    world.register("Backend", "3.0.0")
    assert ("Widget", "blocked") in waves(service)[1]
    world.register("Compiler", "1.0.1", {"Backend": "1-3"})
    service.ask(world.thread(), f"/compat {LINE} Backend@3")
    [pull] = world.compat_pulls
    [rollout] = service.api("rollouts")
    steps = {step["branch"]: step for wave in rollout["waves"] for step in wave}
    assert (steps[LINE]["id"], steps[LINE]["pull"]) == ("Widget@1.0.0", pull.number)


def test_what_is_private_stays_out_of_public_answers_and_pages(world, core, tmp_path):
    secret = package(world, "Secret", {"Core": "1"}, private=True)
    inner = RegistryFolder(tmp_path / "inner", "Inner").register("Hidden", "1.0.0", {"Core": "1"})
    service = world.install(registries=[str(world.registry.path), str(inner.path)])
    thread = secret.propose("Docs", {"README.md": "Docs\n"})
    assert "Hidden" in service.ask(thread, "/backline impact Core@2")
    assert service.api("rollouts") == [] and service.http.get("/rollouts/Core@2").status_code == 404

    thread = core.propose("Docs", {"README.md": "Docs\n"})
    assert "Hidden" not in service.ask(thread, "/backline impact Core@2")
    assert waves(service) == [[("Arrays", "capped")], [("Solver", "blocked")]]


def test_with_nothing_to_follow_it_says_so_and_runs_no_job(world, core):
    service = world.install()
    patch = core.propose("Mend things", project("Core", "1.1.0"))
    assert "No registered package gets a breaking version" in service.ask(patch, "/backline impact")
    assert "did you mean Core" in service.ask(patch, "/backline impact Kore@2")
    world.register("Stranger", "2.0.0")
    world.register("Compiler", "2.1.0", {"Backend": "1"})
    service.sweep()
    assert service.rows(JobRow, JobRow.kind.startswith("impact.")) == []
