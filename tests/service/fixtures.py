"""Import these into a conftest.py: `from tests.service.fixtures import *`."""

from contextlib import ExitStack

import pytest

from tests.service.databases import SqliteFiles, postgres_server
from tests.service.harness import Service
from tests.service.interruptions import interrupting, interruption_of
from tests.service.world import World
from tests.standin.fixtures import github

__all__ = ["databases", "github", "postgres", "service", "start_service", "world"]

on_sqlite_alone = pytest.mark.parametrize("databases", ["sqlite"], indirect=True)
"""For a slow test of something else, whose queries other tests run on both databases."""


@pytest.fixture(scope="session")
def postgres(tmp_path_factory):
    with postgres_server(tmp_path_factory.mktemp("postgres")) as server:
        yield server


@pytest.fixture(scope="session", params=("sqlite", "postgresql"))
def databases(request, tmp_path_factory):
    if request.param == "postgresql":
        return request.getfixturevalue("postgres")
    return SqliteFiles(tmp_path_factory.mktemp("sqlite"))


@pytest.fixture
def start_service(github, databases, tmp_path, request):
    """Starts the test's one service, with these settings. `app=False` leaves the App out."""
    how = interruption_of(request, is_on_sqlite=isinstance(databases, SqliteFiles))

    def start(*, app=True, **settings):
        usual = {
            "data_dir": tmp_path / "data",
            "database_url": databases.prepared(),
            "registries": [str(tmp_path / "registry")],
        }
        if mark := request.node.get_closest_marker("features"):
            [usual["features"]] = mark.args
        service = Service(github if app else None, **usual | settings)
        if how:
            started.enter_context(interrupting(service, how))
        started.callback(service.finish)
        return service.start()

    with ExitStack() as started:
        yield start


@pytest.fixture
def service(start_service):
    """Running, with the App installed nowhere yet."""
    return start_service()


@pytest.fixture
def world(github, start_service, tmp_path):
    """A Julia package and its registry. Nothing runs until `world.install()`."""
    return World(github, start_service, tmp_path / "registry")
