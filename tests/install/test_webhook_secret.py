"""After setup, GitHub signs webhooks with the secret that Backline checks."""

import html
import re
import sys
from contextlib import closing

import httpx
import pytest

from backline import credentials
from tests.install.processes import environment, running
from tests.standin.routes.manifests import registration


def create_app(world, folder, **settings):
    """Follows the setup link without a browser, and returns the page to which GitHub leads back."""
    command = [sys.executable, "-m", "backline", "serve", "--port", "0"]
    with (
        running(command, environment(world, folder, **settings), folder / "log") as serve,
        closing(httpx.Client(timeout=60, trust_env=False, verify=False)) as browser,
    ):
        review = browser.get(serve.setup_link.replace("/setup?", "/setup/review?")).text
        action = html.unescape(re.search(r'action="(.*?/apps/new.*?)"', review)[1])
        manifest = html.unescape(re.search(r'name="manifest" value="(.*?)"', review)[1])
        return browser.get(browser.post(action, data={"manifest": manifest}).headers["location"])


@pytest.mark.parametrize("settings", [{}, {"webhook_secret": "the operator's"}])
@pytest.mark.full
def test_a_secret_that_github_lacks_is_set_on_the_app(bare_world, tmp_path, settings):
    github = bare_world.github
    registration(github).gives_secret = bool(settings)
    assert create_app(bare_world, tmp_path, **settings).status_code == 303
    stored = credentials.load(tmp_path / "data").webhook_secret
    assert github.app.webhook_secret == stored == settings.get("webhook_secret", stored)


@pytest.mark.full
def test_the_operator_is_told_if_it_cannot_be_set(bare_world, tmp_path):
    registration(bare_world.github).gives_secret = False
    with bare_world.github.faults.fail("PATCH", "/app/hook/config", 502):
        page = create_app(bare_world, tmp_path).text
    assert "could not give it a webhook secret" in page and "/installations/new" in page
    assert credentials.load(tmp_path / "data").webhook_secret not in page
