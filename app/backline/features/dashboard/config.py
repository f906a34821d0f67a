"""The `[dashboard]` table of the configuration file."""

from backline.service.config import Section
from backline.service.context import Context
from backline.store.tables.core import RepositoryRow


class DashboardConfig(Section):
    table = "dashboard"

    enabled: bool | None = None


def is_enabled(context: Context, repository: RepositoryRow) -> bool:
    """By the last valid configuration, so that the dashboard can report a broken one."""
    chosen = DashboardConfig.stored_in(repository).enabled
    is_watched = repository.location is not None
    return not is_watched and (context.is_workflow if chosen is None else chosen)
