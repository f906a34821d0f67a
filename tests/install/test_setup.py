"""From a first start to a first pull request, in Chromium, on docker-compose.yml's layout."""

import json
import re
import stat
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import yaml

from backline import credentials
from backline.features.setup.permissions import PERMISSIONS
from tests.install.processes import ROOT, do_the_main_job, environment, running
from tests.standin.routes.manifests import registration
from tests.standin.world import accounts
from tests.web.browser import PHONE


@contextmanager
def composed(env, folder):
    """The web process and the workers, as plain processes. No container engine is involved."""
    worker = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]["worker"]
    image_command = json.loads(re.search("^CMD (.*)", (ROOT / "Dockerfile").read_text(), re.M)[1])
    commands = [[*image_command, "--host", "127.0.0.1", "--port", "0"]]
    commands += [worker["command"]] * worker["deploy"]["replicas"]
    env = env | {"PATH": f"{Path(sys.executable).parent}:{env['PATH']}"}
    with ExitStack() as stack:
        yield [
            stack.enter_context(running(command, env, folder / f"{number}.log"))
            for number, command in enumerate(commands)
        ]


def test_the_setup_link_leads_to_an_installed_app_and_then_closes(
    bare_world, postgres, open_tab, tmp_path
):
    world = bare_world
    github, data = world.github, tmp_path / "data"
    env = environment(world, tmp_path, organisations="acme", database_url=postgres.blank())
    with composed(env, tmp_path) as (serve, *workers):
        for each in workers:
            each.says("has no App yet")
        url, link = serve.url, serve.setup_link
        for path in ("/setup", "/setup/review?token=old", "/setup/created?code=1&state=old"):
            assert httpx.get(url + path, timeout=60).status_code == 403
        assert github.requests == []

        tab = open_tab(viewport=PHONE, color_scheme="dark")
        page = tab.page
        page.goto(link)
        tab.audit()
        assert page.get_by_label("Organisation", exact=True).input_value() == "acme"
        page.get_by_label("Public address").fill("http://localhost:8000")
        page.get_by_role("button", name="Continue").click()
        assert "cannot reach" in page.get_by_role("alert").inner_text()
        tab.audit()
        tab.expect_status(400)
        page.get_by_label("Public address").fill("")
        page.get_by_role("button", name="Continue").click()
        page.get_by_text("Its webhook will be off").wait_for()
        tab.audit()

        with github.faults.fail("POST", "/app-manifests/*", 502):
            page.get_by_role("button", name="Create the App").click()
            page.get_by_text("Reload this page").wait_for()
        tab.audit()
        tab.expect_status(502)
        page.reload()
        page.wait_for_url(f"{url}/?installation_id=*")

        assert registration(github).owner == "acme"
        assert github.app.permissions == {need.key: need.level for need in PERMISSIONS}
        for each in workers:
            each.says("worker is running")
        do_the_main_job(world, url)
        assert httpx.get(link).status_code == 404

    stored = json.loads((data / credentials.APP_FILE).read_text())
    assert (stored["format"], stored["app_id"]) == (1, github.app.id)
    paths = (data, data / credentials.APP_FILE, data / credentials.KEY_FILE)
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o600, 0o600]
    assert not any(stored[key] in serve.output for key in ("webhook_secret", "client_secret"))


def test_every_other_test_runs_with_just_the_permissions_that_setup_asks_for():
    assert {need.key: need.level for need in PERMISSIONS} == accounts.PERMISSIONS
