"""Installations, registries, bad input and CI, through the running service."""

import logging

import pytest

from tests.service.databases import dbos_client
from tests.service.world import CONFIG, LINE, widget
from tests.support.effort import Effort, effort
from tests.support.gitrepo import GitRepo


@pytest.mark.full
def test_renamed_suspended_and_removed(world):
    service = world.install()
    world.repo.rename("Gadget.jl")
    world.installation.suspend()
    service.settle()
    assert world.strand() == []
    assert [each["state"] for each in service.api("repositories")] == ["suspended"]
    world.installation.unsuspend()
    service.poll()
    assert [each["repository"] for each in service.api("pull-requests")] == ["acme/Gadget.jl"]
    world.installation.uninstall()
    service.settle()
    assert service.api("repositories") == service.api("findings") == []
    assert not list(service.settings["data_dir"].glob("mirrors/*.git"))


def test_a_registration_touches_only_the_lines_it_concerns_and_downtime_hides_none(world):
    world.registry.register("Timers", "1.0.0")
    world.repo.commit("Release 0.9", widget("0.9.0", Timers="1"), branch="release-0.9", start=LINE)
    service = world.install()
    requests = len(world.github.requests)
    with effort() as spent:
        world.register("Unrelated", "1.0.0")
    assert spent == Effort(planned=[], questions=0, git_calls=0)
    assert len(world.github.requests) == requests and service.api("activity") == []
    with effort() as spent:
        world.register("Timers", "2.0.0")
    assert spent.planned == [("Widget", "release-0.9")] and spent.questions and spent.git_calls
    assert "Timers" in {finding["upstream"] for finding in service.api("findings")}
    service.stop()
    world.registry.register("Compiler", "1.1.0", {"Backend": "2"})
    service.start()
    assert [pull.base for pull in world.compat_pulls] == [LINE]


@pytest.mark.full
def test_a_private_registry_triggers_by_push_and_no_token_is_kept(world, caplog):
    caplog.set_level(logging.DEBUG, "backline")
    clone = GitRepo(world.registry.path)
    clone.commit("Start")
    registry = world.github.create_repository("acme/Registry", source=clone, private=True)
    service = world.install(registries=[registry.clone_url])
    world.registry.register("Compiler", "1.1.0", {"Backend": "2"})
    clone.commit("New version")
    registry.push(clone, "main")
    service.settle()
    assert len(world.compat_pulls) == 1

    kept = [caplog.text.encode(), service.page().encode()]
    kept += [f.read_bytes() for f in service.settings["data_dir"].rglob("*") if f.is_file()]
    with service.context.database.engine.connect() as connection:
        for table in ("jobs", "registries"):
            kept.append(repr(connection.exec_driver_sql(f"SELECT * FROM {table}").all()).encode())
    workflows = dbos_client(service.context.database).list_workflows()
    kept += [repr(vars(workflow)).encode() for workflow in workflows]
    assert workflows and world.github.tokens
    assert not any(token.encode() in text for token in world.github.tokens for text in kept)
    assert "acme/Registry" not in service.page()


def test_bad_input_stops_only_its_line_or_repository(world):
    world.repo.commit("Break", widget("0.9.0", Backend="one"), branch="release-0.9")
    service = world.install("[compat]\nlables = []")
    assert "did you mean labels" in service.page() and world.strand() == []
    world.repo.commit("Mend", {CONFIG: "\ufeff[compat]\r\nlabels = []\r\n"})
    service.settle()
    errors = {line["branch"]: line["error"] for line in service.api("lines")}
    assert errors[LINE] is None and "Project.toml" in errors["release-0.9"]
    assert "Held up" in service.page() and service.api("findings", state="needed")


@pytest.mark.full
def test_ci_is_read_from_both_kinds_in_any_order(world):
    service = world.install()
    [pull] = world.strand()

    def state():
        service.settle()
        return service.api("pull-requests")[0]["ci"]

    world.repo.report_check(pull.head_sha, "docs", "skipped")
    assert state() == "none"
    with world.github.webhooks.held(reverse=True):
        world.repo.report_check(pull.head_sha, "test", "in_progress")
        world.repo.report_check(pull.head_sha, "test", "success")
        world.repo.report_status(pull.head_sha, "buildkite", "pending")
        world.repo.report_status(pull.head_sha, "buildkite", "failure")
    assert state() == "failing"
    world.github.webhooks.drop("status")
    world.repo.report_status(pull.head_sha, "buildkite", "success")
    service.sweep()
    assert state() == "passing"
    pull.commit("More", {"a.txt": "1\n"})
    assert state() == "none"


def test_without_an_app_it_contacts_nobody_and_watching_writes_nothing(world, start_service):
    service = start_service(app=False, registries=[f"{world.github.url}/acme/Registry.git"])
    assert world.github.requests == [] and "No repositories" in service.page()
    service.stop()
    service.start(registries=[str(world.registry.path)], watch=[world.repo.clone_url])
    world.service = service
    assert world.strand() == [] and world.github.requested() == []
    assert "would open a pull request" in service.page()
