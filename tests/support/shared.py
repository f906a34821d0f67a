"""What a test may need beyond Python and git: programs, and the real data in `../shared`."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[3] / "shared"


@dataclass
class Suite:
    """Set from the command line by `tests/conftest.py`."""

    is_quick: bool = False
    requires_programs: bool = False


suite = Suite()


def _refuse_in_quick_suite(what):
    """Also where it is installed, or `make test` would come to need it unnoticed."""
    if suite.is_quick:
        pytest.fail(f"`make test` must not need {what}: mark this test `pytest.mark.full`")


def unavailable(reason):
    """Skips the test, or fails it with --require-programs."""
    (pytest.fail if suite.requires_programs else pytest.skip)(reason)


def require(found, what):
    """Returns `found`, which only a test of the full suite may need."""
    _refuse_in_quick_suite(what)
    return found or unavailable(f"needs {what}")


def program(name):
    """The path in BACKLINE_TEST_<NAME>, else the one on the PATH."""
    variable = "BACKLINE_TEST_" + name.upper().replace("-", "_")
    return require(os.environ.get(variable) or shutil.which(name), f"{name} (or {variable})")


def shared(relative):
    """A fork has no such folder, and skips. Where the folder is, a missing file is a failure."""
    _refuse_in_quick_suite("../shared")
    if not SHARED.is_dir():
        pytest.skip("needs ../shared")
    path = SHARED / relative
    assert path.exists(), f"../shared/{relative} is absent"
    return path
