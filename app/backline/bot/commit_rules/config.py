"""The `[commits]` table."""

from backline.bot.config import Section


class CommitsConfig(Section):
    table = "commits"

    sign_off: bool = False
