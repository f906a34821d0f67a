from pathlib import Path

import pytest

from backline.features.catalog import FEATURES
from backline.features.setup.permissions import events
from tests.standin.buildkite import Buildkite
from tests.support.cli import backline
from tests.support.gitrepo import GitRepo


@pytest.fixture
def doctor(world, monkeypatch, tmp_path):
    """Runs it on the stand-in's App, and returns what is not well, by check."""
    world.github.app.events = events(FEATURES)
    usual = world.github.environment() | {
        "BACKLINE_DATA_DIR": tmp_path / "data",
        "BACKLINE_REGISTRIES": world.registry.path,
    }

    def run(**settings):
        for name, value in (
            usual | {f"BACKLINE_{k.upper()}": v for k, v in settings.items()}
        ).items():
            monkeypatch.setenv(name, str(value))
        result = backline("doctor", "--json")
        ills = [each for each in result.json["checks"] if each["health"] != "ok"]
        assert result.status == any(each["health"] == "failed" for each in ills)
        return {each["check"]: "{health}: {found} / {remedy}".format(**each) for each in ills}

    return run


def test_a_working_service_is_well_until_its_webhooks_fail(world, doctor):
    clone = GitRepo(world.registry.path)
    clone.commit("Start")
    private = world.github.create_repository("acme/Registry", source=clone, private=True)
    service = world.install()
    thread = world.thread()
    service.settle()
    settings = {"database_url": service.settings["database_url"], "registries": private.clone_url}
    assert doctor(**settings) == {}
    assert "is current" in backline("doctor").stdout

    secret, world.github.app.webhook_secret = world.github.app.webhook_secret, "another"
    service.ask(thread, "Hello")
    assert "The secrets differ" in doctor(**settings)["deliveries"]
    world.github.app.webhook_secret = secret
    service.ask(thread, "Hello again")
    assert doctor(**settings)["deliveries"].startswith("warning: 1 of")


def test_each_fault_comes_with_its_remedy_and_nothing_is_changed(world, doctor, tmp_path):
    github = world.github
    github.app.events.remove("issue_comment")
    github.app.permissions["issues"] = "write"
    github.app.permissions["administration"] = "write"
    github.install("acme", contents="read")
    ills = doctor(registries=f"{github.url}/acme/Nothing.git", organisations="acme,other")
    assert "failed: lacks Contents: write" in ills["installation acme"]
    assert "/installations/new" in ills["installation other"]
    assert "not needed: administration: write" in ills["permissions"]
    assert "issues" not in ills["permissions"]
    assert "lacks issue_comment" in ills["events"]
    assert "is off" in ills["webhook"]
    assert "acme/Nothing.git" in ills["registry"]
    assert github.writes == [] and not (tmp_path / "data").exists()


def test_the_dashboards_permission_and_event_are_optional(world, doctor):
    app = world.github.app
    app.events.remove("issues")
    assert "events" not in doctor()
    app.permissions["issues"] = "write"
    assert doctor()["events"].startswith("warning: lacks issues, so a box ticked on a dashboard")


def test_faults_of_the_key_the_database_and_the_settings(world, doctor, tmp_path, monkeypatch):
    assert "clock" in doctor(app_id=1)["App"]
    with world.github.faults.fail("GET", "/app", 502):
        assert "can reach" in doctor()["GitHub"]
    Path(world.github.folder, "app.pem").chmod(0o644)
    assert "chmod 600" in doctor()["key"]
    (junk := tmp_path / "junk").write_text("Neither a key nor a database.\n" * 10)
    ills = doctor(private_key_file=junk, database_url=f"sqlite:///{junk}")
    assert "generate a private key" in ills["key"] and "not a database" in ills["database"]
    assert "BACKLINE_POLL_SECONDS" in doctor(poll_seconds="often")["settings"]
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "Install git" in doctor()["git"]


def test_optional_permissions_are_named_and_never_surplus(world, doctor):
    assert "permissions" not in doctor()
    assert "Members: read (to ask teams for reviews)" in backline("doctor").stdout
    world.github.app.permissions["members"] = "read"
    assert "permissions" not in doctor()
    assert "Members" not in backline("doctor").stdout


def test_faults_of_the_address_the_secret_and_the_buildkite_token(world, doctor):
    world.github.webhooks.send_to(f"{world.github.url}/webhook")
    world.github.app.webhook_secret = ""
    with Buildkite() as buildkite:
        buildkite.scopes.remove("read_pipelines")
        ills = doctor(public_url="https://example.org/backline", **buildkite.settings())
        assert "the token lacks read_pipelines (" in ills["Buildkite"]
        assert "does not accept the token" in doctor(buildkite_token="expired")["Buildkite"]
    assert "has the path /backline" in ills["public address"]
    assert "GitHub has none" in ills["webhook secret"]
