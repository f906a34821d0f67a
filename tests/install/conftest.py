import pytest

from tests.service.fixtures import *  # noqa: F403
from tests.service.world import World
from tests.web.browser import *  # noqa: F403


@pytest.fixture
def bare_world(github, tmp_path):
    """For a test that starts processes of its own, on the database that its layout has."""
    return World(github, None, tmp_path / "registry")
