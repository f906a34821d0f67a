import pytest

from tests.service.fixtures import *  # noqa: F403
from tests.service.world import World
from tests.workflow.runner import Runner


@pytest.fixture
def world(github, tmp_path):
    return World(github, None, tmp_path / "registry")


@pytest.fixture
def runner(world, tmp_path):
    return Runner(world.repo, tmp_path, tmp_path / "registry")
