"""Every feature works on every push, so a test runs only those that it is about.

The stories, the fault run and the tests of the pages run them all together.
"""

import pytest

from backline.features.catalog import FEATURES
from backline.service.commands.feature import COMMANDS
from backline.service.core.feature import CORE
from backline.service.feature import Features


def only(*features):
    """With the core and commands. The other features' settings stay valid."""
    chosen = Features(CORE, *features, COMMANDS)
    chosen.config = FEATURES.config
    return chosen


def running(*features):
    """A mark for a test or a module: `start_service` runs `only` these."""
    return pytest.mark.features(only(*features))
