"""Manual items: boxes in the status comment. Only GitHub's word on who edited it counts."""

import re

from sqlalchemy import delete, select, update

from backline.features.release.config import ReleaseConfig
from backline.features.release.records import FEATURE
from backline.github.installations import may_write
from backline.planning.release.gate import Item, Tick, manual_items
from backline.service.context import Transaction
from backline.service.digests import digest
from backline.service.markdown import Markdown
from backline.service.repo import Repo
from backline.store.base import insert_new
from backline.store.tables.core import CommentRow
from backline.store.tables.release import ReleaseRow, ReleaseState, TickRow

PREFIX = "manual:"
CONFIRMATION = "The branch may have moved since the request; release it as it is now"

_BOX = re.compile(r"(?m)^- \[([ xX])\] .*<!-- tick:(\d{1,15}):(\w{1,64}) -->\s*$")


def marker(row: ReleaseRow, key: str) -> Markdown:
    return Markdown(f"<!-- tick:{row.id}:{_token(row, key)} -->")


def changed_boxes(before: str, after: str) -> dict[int, dict[str, bool]]:
    """By release, the boxes that an edit ticked or cleared."""
    old = {(release, token): mark != " " for mark, release, token in _BOX.findall(before)}
    changed: dict[int, dict[str, bool]] = {}
    for mark, release, token in _BOX.findall(after):
        if old.get((release, token)) == (mark == " "):
            changed.setdefault(int(release), {})[token] = mark != " "
    return changed


def record(repo: Repo, row: ReleaseRow, login: str, boxes: dict[str, bool]) -> None:
    counts = row.state == ReleaseState.CHECKING and may_write(repo.api, login)
    with repo.context.transaction() as tx:
        for key in (item["key"] for item in row.gate if item["key"].startswith(PREFIX)):
            is_ticked = boxes.get(_token(row, key)) if counts else None
            title = key.removeprefix(PREFIX)
            tick = {"release_id": row.id, "commit": row.commit, "item": title}
            if is_ticked and insert_new(tx.session, TickRow, **tick, login=login, at=tx.now):
                cause = f"{login} ticked “{title}”"
                tx.record(repo.id, FEATURE, cause, f"It holds for {row.commit[:9]}.")
            elif is_ticked is False:
                tx.session.execute(delete(TickRow).filter_by(**tick))
        redraw(tx, row)


def redraw(tx: Transaction, row: ReleaseRow) -> None:
    """Have the comment written afresh, which undoes any tick that does not count."""
    own = {"repository_id": row.repository_id, "number": row.thread, "key": row.origin}
    tx.session.execute(update(CommentRow).filter_by(**own).values(digest=None))


def check_ticks(repo: Repo, row: ReleaseRow) -> list[Item]:
    """Whoever ticks the configured items vouches for the commit. Without any, ask outright."""
    unasked = [] if row.commit == row.approved else [CONFIRMATION]
    with repo.context.database.read() as session:
        rows = session.scalars(select(TickRow).filter_by(release_id=row.id).order_by(TickRow.at))
        ticks = [Tick(each.item, each.login, each.commit, True) for each in rows]
    return manual_items(row.commit, repo.config(ReleaseConfig).manual or unasked, ticks)


def _token(row: ReleaseRow, key: str) -> str:
    """It names the commit, so a tick on a page that is out of date counts for nothing."""
    return digest(row.commit, key)[:16]
