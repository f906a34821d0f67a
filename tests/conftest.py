import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.cores import keep_to_one_core

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=20_000)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _sealed_environment(tmp_path_factory):
    """No setting of the machine reaches a test, and no child process leaves loopback.

    pytest-socket guards this process. For git and other children, every other host goes
    through a proxy that does not exist.
    """
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            is_ours = name.startswith("BACKLINE_") and not name.startswith("BACKLINE_TEST_")
            if is_ours or name.startswith("GIT_") or name.lower().endswith("_proxy"):
                patch.delenv(name)
        for name in ("http_proxy", "https_proxy", "all_proxy"):
            patch.setenv(name, "http://127.0.0.1:1")
        patch.setenv("no_proxy", "127.0.0.1,localhost")
        patch.setenv("GIT_SSH_COMMAND", "false")
        patch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("BACKLINE_DATA_DIR", str(tmp_path_factory.mktemp("data")))
        yield


def pytest_addoption(parser):
    choices = ("both", "sqlite", "postgresql")
    parser.addoption("--database", choices=choices, default="both", help="for service tests")
    ways = ("death", "outage", "github")
    parser.addoption("--interrupt", choices=ways, help="their jobs, at every step")


def pytest_configure():
    keep_to_one_core()


def _database_of(item):
    return item.callspec.params.get("databases") if hasattr(item, "callspec") else None


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    # The fault run is much the longest. Begun late, it would leave the other workers idle.
    items.sort(key=lambda item: not item.nodeid.startswith("tests/faults/"))
    if config.option.database != "both":
        wanted = (None, config.option.database)
        config.hook.pytest_deselected(items=[i for i in items if _database_of(i) not in wanted])
        items[:] = [item for item in items if _database_of(item) in wanted]


def pytest_collection_finish():
    """What has been imported stays, so the collector need not scan it again and again."""
    gc.freeze()
    gc.set_threshold(50_000)
