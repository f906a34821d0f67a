"""What was registered between a check's last pass and its failure."""

from contextlib import suppress

from sqlalchemy import select

from backline.errors import InputError
from backline.julia.version import parse_version
from backline.planning.ci.drift import turned_red
from backline.planning.ci.situation import Registration, Situation
from backline.service.core.registry_poll import snapshot
from backline.service.registries import RegistryUnavailableError
from backline.service.repo import Repo
from backline.store.tables.ci import RegisteredRow
from backline.store.tables.compat import ClosureRow, LineRow


def registered_since_green(repo: Repo, situation: Situation) -> tuple[Registration, ...]:
    """Of the packages that the line depends on, or that the jobs in question installed."""
    turned = list(turned_red(situation))
    if not turned:
        return ()
    since = min(passed.started_at for passed, _ in turned)
    line = select(LineRow.id).filter_by(repository_id=repo.id, branch=situation.branch)
    with repo.context.database.read() as session:
        rows = session.scalars(select(RegisteredRow).where(RegisteredRow.at > since)).all()
        closure = set(session.scalars(select(ClosureRow.uuid).where(ClosureRow.line_id.in_(line))))
    names = {name for pair in turned for one in pair if one.log for name, _ in one.log.installed}
    if rows and closure:
        # The page shows a broken registry by itself.
        with suppress(RegistryUnavailableError, InputError):
            catalog = snapshot(repo.context).catalog
            names |= {listing.name for uuid in closure for listing in catalog.listings(uuid)}
    return tuple(
        Registration(row.name, parse_version(row.version), merged_at=row.at)
        for row in rows
        if row.name in names
    )
