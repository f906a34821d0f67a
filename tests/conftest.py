import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from tests.standin import conformance
from tests.support.cores import keep_to_one_core
from tests.support.shared import suite

# A test that uses one of these is left to `make test-all`, as if it were marked `full`.
FULL_SUITE_FIXTURES = {"postgres", "chromium", "openapi"}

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
    parser.addoption("--quick", action="store_true", help="leave out the tests marked `full`")
    parser.addoption("--require-programs", action="store_true", help="fail, not skip, without one")
    choices = ("both", "sqlite", "postgresql")
    parser.addoption("--database", choices=choices, default="both", help="for service tests")
    ways = ("death", "outage", "github")
    parser.addoption("--interrupt", choices=ways, help="their jobs, at every step")


def pytest_configure(config):
    keep_to_one_core()
    suite.is_quick = config.option.quick
    suite.requires_programs = config.option.require_programs
    if suite.is_quick:
        config.option.database = "sqlite"
    # The summary says it once for the whole run.
    config.addinivalue_line("filterwarnings", "ignore:The stand-in is NOT checked")


def pytest_terminal_summary(terminalreporter):
    if conformance.is_available():
        terminalreporter.line("The stand-in was checked against GitHub's OpenAPI description.")
    else:
        terminalreporter.line(conformance.UNCHECKED, yellow=True, bold=True)


def _is_selected(item, options):
    database = item.callspec.params.get("databases") if hasattr(item, "callspec") else None
    if database and options.database not in ("both", database):
        return False
    is_full = item.get_closest_marker("full") or FULL_SUITE_FIXTURES & set(item.fixturenames)
    return not (options.quick and is_full)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(config, items):
    # The fault run is much the longest. Begun late, it would leave the other workers idle.
    items.sort(key=lambda item: not item.nodeid.startswith("tests/faults/"))
    config.hook.pytest_deselected(items=[i for i in items if not _is_selected(i, config.option)])
    items[:] = [item for item in items if _is_selected(item, config.option)]


def pytest_collection_finish():
    """What has been imported stays, so the collector need not scan it again and again."""
    gc.freeze()
    gc.set_threshold(50_000)
