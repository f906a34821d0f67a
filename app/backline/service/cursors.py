"""Cursors: how far one of GitHub's lists has been read, in GitHub's time."""

from datetime import datetime

from sqlalchemy import update

from backline.clock import CLOCK_TOLERANCE
from backline.service.context import Context, Transaction
from backline.store.base import insert_new
from backline.store.tables.core import MarkRow


def read(context: Context, name: str, *, first: datetime) -> datetime:
    """A new cursor starts at `first`. So does one that a fast clock has left in the future."""
    with context.database.write() as session:
        insert_new(session, MarkRow, name=name, at=first)
        cursor = session.get_one(MarkRow, name)
        if is_in_the_future(context, cursor.at):
            cursor.at = first
        return cursor.at


def move(tx: Transaction, name: str, at: datetime) -> None:
    """Forwards only."""
    tx.session.execute(update(MarkRow).where(MarkRow.name == name, MarkRow.at < at).values(at=at))


def is_in_the_future(context: Context, moment: datetime) -> bool:
    return moment > context.github_time() + CLOCK_TOLERANCE
