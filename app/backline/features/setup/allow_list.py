"""Applying a changed allow-list to the repositories that are known already."""

from sqlalchemy import select

from backline.service.context import Context
from backline.service.core.installations import delete_mirror
from backline.service.jobs.model import service_job
from backline.service.mirrors import mirror_folder
from backline.store.tables.core import RepositoryRow


@service_job("setup.apply_allow_list", lane="installations")
def apply_allow_list(context: Context) -> None:
    with context.transaction() as tx:
        for row in tx.session.scalars(select(RepositoryRow)).all():
            if tx.turn_away(row) and mirror_folder(context.settings, row.id).exists():
                tx.enqueue(delete_mirror(row.id, of=row.id))
