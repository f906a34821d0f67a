"""Our record of each compat pull request, kept in step with what people did to it on GitHub."""

from collections.abc import Sequence
from itertools import count

from sqlalchemy import select

from backline.features.compat.config import CompatConfig
from backline.features.compat.policy import History, Subject
from backline.github import pulls
from backline.github.pulls import Pull
from backline.service.core.pulls import builds_on, follow
from backline.service.repo import Repo
from backline.store.tables.compat import ProposalRow, ProposalState
from backline.store.tables.core import PullRow

FEATURE = "compat"


class Proposals:
    """A repository's proposals, for one job. Change a row, then `save` it."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        with repo.context.database.read() as session:
            own = select(ProposalRow).filter_by(repository_id=repo.id).order_by(ProposalRow.id)
            self._rows = list(session.scalars(own))
            still_open = select(PullRow.number).filter_by(repository_id=repo.id, state="open")
            self._open_numbers = set(session.scalars(still_open))

    def catch_up(self) -> None:
        """Learn of closes, merges and reopenings, and of a pull request that a crash hid."""
        for row in self._having(ProposalState.OPEN):
            assert row.number is not None
            self._note(row, pulls.get_pull(self._repo.api, row.number))
        for row in self._having(ProposalState.WANTED):
            if row.head and (pull := self._unrecorded(row.head, row.line, "all", row.pushed)):
                self._note(row, pull)
        for row in self._having(ProposalState.DECLINED, ProposalState.WITHDRAWN):
            if row.number in self._open_numbers:
                self._note_reopened(row)

    @property
    def open_lines(self) -> list[str]:
        return [row.line for row in self._having(ProposalState.OPEN)]

    @property
    def wanted_lines(self) -> list[str]:
        return [row.line for row in self._having(ProposalState.WANTED)]

    def live(self, line: str) -> ProposalRow:
        """The line's open or wanted proposal; failing that, a new one that is not saved yet."""
        for row in self._having(ProposalState.OPEN, ProposalState.WANTED, line=line):
            return row
        empty: dict[str, list[object]] = {"asks": [], "subjects": [], "pushed": []}
        return ProposalRow(
            repository_id=self._repo.id, line=line, state=ProposalState.WANTED, **empty
        )

    def history(self, line: str) -> History:
        def subjects(state: ProposalState) -> list[Subject]:
            return [Subject.load(s) for row in self._having(state, line=line) for s in row.subjects]

        return History(subjects(ProposalState.DECLINED), subjects(ProposalState.MERGED))

    def undecline(self, line: str, asked: Sequence[Subject]) -> None:
        """A command outweighs an earlier close."""
        upstreams = {subject.upstream for subject in asked}
        for row in self._having(ProposalState.DECLINED, line=line):
            row.subjects = [each for each in row.subjects if each["upstream"] not in upstreams]
            self.save(row)

    def find_head(self, row: ProposalRow) -> None:
        """Give it a branch name that is free, or the open pull request of ours that has one."""
        stem = self._repo.config(CompatConfig).branch_prefix + row.line
        for number in count(1):
            row.head = stem if number == 1 else f"{stem}-{number}"
            if row.head not in self._repo.branches:
                return
            if pull := self._unrecorded(row.head, row.line, "open"):
                row.pushed = [pull.head.sha] if self._is_all_ours(row.line, row.head) else []
                row.decorated = True
                self._note(row, pull)
                return

    def save(self, row: ProposalRow, pull: Pull | None = None) -> None:
        with self._repo.context.transaction() as tx:
            tx.session.add(row)
            if pull is not None:
                follow(tx, self._repo.id, pull, FEATURE)
        if row not in self._rows:
            self._rows.append(row)

    def discard(self, row: ProposalRow) -> None:
        if row in self._rows:
            self._rows.remove(row)
            with self._repo.context.database.write() as session:
                session.delete(row)

    def _having(self, *states: ProposalState, line: str | None = None) -> list[ProposalRow]:
        return [row for row in self._rows if row.state in states and line in (None, row.line)]

    def _note(self, row: ProposalRow, pull: Pull) -> None:
        # GitHub closes a pull request whose base is deleted, and that is nobody's refusal.
        is_our_close = row.closing or row.line not in self._repo.branches
        closed = ProposalState.WITHDRAWN if is_our_close else ProposalState.DECLINED
        row.number = pull.number
        row.state = closed if pull.outcome == "closed" else ProposalState(pull.outcome)
        if pull.outcome == "open" and pull.base.ref != row.line:
            # A person has pointed it at another branch, and so made it their own.
            row.state = ProposalState.DECLINED
        self.save(row, pull)

    def _note_reopened(self, row: ProposalRow) -> None:
        assert row.number is not None
        current = self.live(row.line)
        if current.state == ProposalState.OPEN:
            return
        pull = pulls.get_pull(self._repo.api, row.number)
        if pull.outcome == "open" and pull.base.ref == row.line:
            row.kept, row.closing = row.kept or row.state == ProposalState.WITHDRAWN, False
            row.asks = [*row.asks, *current.asks]
            self._note(row, pull)
            self.discard(current)

    def _unrecorded(
        self, head: str, line: str, state: str, commits: Sequence[str] = ()
    ) -> Pull | None:
        known = {row.number for row in self._rows}
        for pull in pulls.pulls_from(self._repo.api, head, line, state):
            is_ours = pull.author == self._repo.app.login and pull.number not in known
            if is_ours and (pull.state == "open" or builds_on(self._repo, pull, commits)):
                return pull
        return None

    def _is_all_ours(self, line: str, head: str) -> bool:
        branches = self._repo.branches
        span = f"{branches[line].commit}..{branches[head].commit}"
        # By committer: a port's commits keep their authors.
        people = self._repo.git.run("log", "--format=%cn", span).text.split("\n")
        return set(people) == {self._repo.identity.name}
