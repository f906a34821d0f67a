"""Reading and writing the backport tables. Only jobs of a repository's main lane write them."""

from dataclasses import dataclass
from typing import TypeVar

from sqlalchemy import ColumnElement, inspect, select
from sqlalchemy.orm.attributes import instance_state

from backline.github.pulls import Pull
from backline.phrases import listed
from backline.planning.backport.facts import LIVE, UNFINISHED, BackportState
from backline.service.core.pulls import follow
from backline.service.managed_pull import is_numbered
from backline.service.repo import Repo
from backline.store.tables.backport import BackportRow, BranchRow, SourceRow

FEATURE = "backport"

Row = TypeVar("Row", BackportRow, BranchRow, SourceRow)

_ACCOUNTS = {
    BackportState.WAITING: "Waiting for the merge.",
    BackportState.OPEN: "Proposed in #{pull}.",
    BackportState.ELSEWHERE: "Nothing: #{pull} holds it already.",
    BackportState.CONFLICT: "Conflict in {conflicts}.",
    BackportState.FAILED: "Failed: {problem}",
    BackportState.MERGED: "Merged in #{pull}.",
    BackportState.ALREADY: "Nothing: the line has it.",
    BackportState.CLOSED: "#{pull} was closed without it.",
    BackportState.ABANDONED: "Nothing: it was closed without merging.",
    BackportState.CANCELLED: "Cancelled.",
}


@dataclass(frozen=True)
class BackportEnded:
    """A backport of the pull request `number` has landed, or was given up."""

    repository_id: int
    number: int


class Records:
    """Gives out one object for each row, so that all parts of a job see each other's changes."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._known: dict[object, object] = {}

    def find(self, table: type[Row], *conditions: ColumnElement[bool]) -> list[Row]:
        query = select(table).filter_by(repository_id=self._repo.id).where(*conditions)
        with self._repo.context.database.read() as session:
            rows = session.scalars(query.order_by(*table.__table__.primary_key)).all()
        return [self._same(row) for row in rows]

    def source(self, number: int) -> SourceRow | None:
        return next(iter(self.find(SourceRow, SourceRow.number == number)), None)

    def backports(self, number: int) -> list[BackportRow]:
        return self.find(BackportRow, BackportRow.number == number)

    def backport(self, number: int, target: str) -> BackportRow | None:
        return next((row for row in self.backports(number) if row.target == target), None)

    def carried_by(self, branch: BranchRow) -> list[BackportRow]:
        return self.find(BackportRow, BackportRow.branch_id == branch.id)

    def branch(self, branch_id: int | None) -> BranchRow | None:
        found = self.find(BranchRow, BranchRow.id == branch_id) if branch_id else []
        return found[0] if found else None

    def branches_like(self, name: str) -> list[BranchRow]:
        """Ours, past and present, that are called NAME or NAME-<number>."""
        found = self.find(BranchRow, BranchRow.name.startswith(name, autoescape=True))
        return [branch for branch in found if is_numbered(branch.name, name)]

    def live_branch(self, row: BackportRow) -> BranchRow | None:
        branch = self.branch(row.branch_id)
        return branch if branch and branch.is_live else None

    def live_batch(self, target: str) -> BranchRow | None:
        is_batch = (BranchRow.target == target) & BranchRow.is_batch.is_(True)
        found = self.find(BranchRow, is_batch, BranchRow.state.in_(LIVE))
        return found[-1] if found else None

    def save(self, *rows: BackportRow | BranchRow | SourceRow, pull: Pull | None = None) -> None:
        """In one transaction. `pull` is one of ours, as GitHub has just shown it."""
        if not pull and not any(instance_state(row).modified for row in rows):
            return
        with self._repo.context.transaction() as tx:
            for row in rows:
                if isinstance(row, BackportRow) and _has_new_state(row):
                    row.updated_at = tx.now
                    if account := account_of(row):
                        cause = f"{row.asked_by} asked for #{row.number} on {row.target}"
                        tx.record(row.repository_id, FEATURE, cause, account)
                    if row.state not in (*UNFINISHED, BackportState.CANCELLING):
                        tx.announce(BackportEnded(row.repository_id, row.number))
                tx.session.add(row)
            if pull:
                follow(tx, self._repo.id, pull, FEATURE)
        for row in rows:
            self._known[instance_state(row).identity_key] = row

    def _same(self, row: Row) -> Row:
        known = self._known.setdefault(instance_state(row).identity_key, row)
        assert isinstance(known, type(row))
        return known


def account_of(row: BackportRow) -> str:
    """Its state in a plain sentence. Empty while it is being worked on."""
    conflicts = row.report.conflicts
    shown = [*conflicts[:3], "others"] if len(conflicts) > 4 else conflicts
    account = _ACCOUNTS.get(BackportState(row.state), "")
    return account.format(pull=row.pull_number, problem=row.problem, conflicts=listed(shown))


def _has_new_state(row: BackportRow) -> bool:
    return inspect(row).attrs.state.history.has_changes()
