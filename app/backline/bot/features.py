"""Every feature of the service."""

from backline.bot.backport.feature import BACKPORT
from backline.bot.bumps.feature import BUMPS
from backline.bot.ci.feature import CI
from backline.bot.commands.feature import COMMANDS
from backline.bot.commit_rules.feature import COMMIT_RULES
from backline.bot.compat.feature import COMPAT
from backline.bot.core.feature import CORE
from backline.bot.feature import Features
from backline.bot.pending.feature import PENDING
from backline.bot.release.feature import RELEASE
from backline.bot.setup.feature import SETUP

FEATURES = Features(
    CORE,
    COMPAT,
    PENDING,
    BUMPS,
    BACKPORT,
    CI,
    RELEASE,
    COMMIT_RULES,
    SETUP,
    COMMANDS,
)
