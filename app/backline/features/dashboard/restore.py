"""A hidden list of the needed findings, by which a lost database tells the new ones from the old.

Without it, a registration that came after the last run would count as older than the install.
"""

import re

from sqlalchemy import select
from sqlalchemy.orm import Session

from backline.features.compat.apply import load_and_plan
from backline.features.compat.load import PENDING_PREFIX, RULES
from backline.github.issues import Issue
from backline.planning.compat.findings import State
from backline.service.digests import digest
from backline.service.repo import Repo
from backline.store.tables.compat import FindingRow, LineRow, PlanRow

# Other rules find other things, and none of those is news.
_START = f"<!-- backline:needed {RULES}"
_LIST = re.compile(rf"(?m)^{_START} ([0-9a-f ]*)-->\r?$")


def hidden_list(session: Session, repository_id: int) -> str:
    plan = session.get(PlanRow, repository_id)
    if plan is None or plan.first_planned_at is None:
        return ""
    return " ".join([_START, *sorted(_needed(session, repository_id)), "-->"])


def mark_new_findings(repo: Repo, dashboard: Issue) -> None:
    """A closed dashboard has not been kept current."""
    if dashboard.is_open and (known := _LIST.search(dashboard.body or "")):
        load_and_plan(repo)
        with repo.context.database.write() as session:
            for name, row in _needed(session, repo.id).items():
                row.is_news = name not in known[1].split()


def _needed(session: Session, repository_id: int) -> dict[str, FindingRow]:
    found = select(LineRow.branch, FindingRow).join(FindingRow, FindingRow.line_id == LineRow.id)
    found = found.where(LineRow.repository_id == repository_id, FindingRow.state == State.NEEDED)
    rows = session.execute(found.where(~FindingRow.key.startswith(PENDING_PREFIX)))
    return {digest(branch, row.key)[:12]: row for branch, row in rows}
