from contextlib import closing

import pytest

from backline.clock import SYSTEM_CLOCK
from backline.github.client import GitHubApp
from tests.standin.fixtures import github  # noqa: F401
from tests.standin.world.accounts import private_key


@pytest.fixture
def repo(github):  # noqa: F811
    repo = github.create_repository("acme/Widget.jl", {"a.txt": "1\n"})
    github.install("acme")
    return repo


@pytest.fixture
def installation(github, repo):  # noqa: F811
    """The client, against the stand-in."""
    with closing(
        GitHubApp(github.app.id, private_key(), github.api_url, clock=SYSTEM_CLOCK)
    ) as app:
        yield app.installation(repo.installation.id)
