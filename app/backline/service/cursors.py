"""Remembering how far one of GitHub's lists has been read."""

from datetime import datetime

from sqlalchemy import update

from backline.service.context import Context, Transaction
from backline.store.base import insert_new
from backline.store.tables.core import MarkRow


def read(context: Context, name: str, *, first: datetime) -> datetime:
    with context.database.write() as session:
        insert_new(session, MarkRow, name=name, at=first)
        return session.get_one(MarkRow, name).at


def move(tx: Transaction, name: str, at: datetime) -> None:
    """Forwards only."""
    tx.session.execute(update(MarkRow).where(MarkRow.name == name, MarkRow.at < at).values(at=at))
