"""The `[commits]` table."""

from backline.service.config import Section


class CommitsConfig(Section):
    table = "commits"

    sign_off: bool = False
