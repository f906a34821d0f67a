"""Every feature of the service."""

from backline.features.backport.feature import BACKPORT
from backline.features.candidates.feature import CANDIDATES
from backline.features.ci.feature import CI
from backline.features.compat.feature import COMPAT
from backline.features.dashboard.feature import DASHBOARD
from backline.features.impact.feature import IMPACT
from backline.features.release.feature import RELEASE
from backline.features.setup.feature import SETUP
from backline.service.commands.feature import COMMANDS
from backline.service.core.feature import CORE
from backline.service.feature import Features

FEATURES = Features(
    CORE,
    COMPAT,
    IMPACT,
    BACKPORT,
    CANDIDATES,
    CI,
    RELEASE,
    DASHBOARD,
    SETUP,
    COMMANDS,
)
