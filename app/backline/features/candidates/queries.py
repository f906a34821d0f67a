"""A line's stored candidates, as comments, pages and the release checklist show them."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Select, and_, or_, select
from sqlalchemy.orm import Session

from backline.planning.backport.facts import UNFINISHED, BackportState
from backline.planning.backport.results import Size
from backline.planning.candidates.ranking import APPLIES, OFFERED
from backline.store.tables.backport import BackportRow
from backline.store.tables.candidates import (
    BEST_FIRST,
    IS_DISMISSED,
    ITS_DISMISSAL,
    CandidateRow,
    DismissalRow,
)

ITS_BACKPORT = and_(
    BackportRow.repository_id == CandidateRow.repository_id,
    BackportRow.number == CandidateRow.pull,
    BackportRow.target == CandidateRow.branch,
    BackportRow.state.in_((*UNFINISHED, BackportState.CLOSED)),
)
DISMISSED_BY = select(DismissalRow.by).where(ITS_DISMISSAL).limit(1).scalar_subquery()


@dataclass(frozen=True)
class Listed:
    row: CandidateRow
    dismissed_by: str | None
    backport: str | None
    """The state of a backport that was asked for, and has not landed."""

    @property
    def summary(self) -> str:
        parts = [APPLIES[self.row.outcome], str(Size(self.row.files, self.row.lines))]
        if self.backport:
            is_closed = self.backport == BackportState.CLOSED
            parts.append("its backport was closed" if is_closed else "its backport was asked for")
        return "; ".join(parts)

    @property
    def why(self) -> str:
        reasons = "; ".join(self.row.reasons)
        return f"{reasons[:1].upper()}{reasons[1:]}."

    @property
    def mends(self) -> str:
        """A follow-up's finding with "It" for its name, to stand after that name and the title."""
        return (self.row.finding or "").replace(self.row.name, "It", 1)

    @property
    def command(self) -> str | None:
        return backport_command([self.row])

    @property
    def pick_command(self) -> str:
        """For a shell. It is the only way to take a commit that came with no pull request."""
        name = self.row.commit[:9]
        return f"backline pick . {name} --onto {shlex.quote(self.row.branch)} --into pick-{name}"

    @property
    def dismissal(self) -> str:
        """The command that dismisses it, or undoes that."""
        undo = " --undo" if self.dismissed_by else ""
        return f"/backline dismiss {self.row.branch} {self.row.name}{undo}"


@dataclass(frozen=True)
class Shortlist:
    offered: list[Listed]
    """The likely ones that nobody has asked for or dismissed."""
    others: list[Listed]
    dismissed: list[Listed]

    @property
    def command(self) -> str | None:
        return backport_command(each.row for each in self.offered)

    @property
    def taken_by_command(self) -> str:
        """What `command` backports, in words. It leaves out commits that had no pull request."""
        pulls = {each.row.pull for each in self.offered if each.row.pull}
        return "these pull requests together" if len(pulls) > 1 else "the pull request"


def candidates() -> Select[CandidateRow, str | None, str]:
    """The fields of `Listed`, best first within each line."""
    rows = select(CandidateRow, DISMISSED_BY, BackportRow.state)
    ordered = rows.order_by(CandidateRow.repository_id, CandidateRow.branch, *BEST_FIRST)
    return ordered.outerjoin_from(CandidateRow, BackportRow, ITS_BACKPORT)


def of_line(
    session: Session, repository_id: int, branch: str, *conditions: ColumnElement[bool]
) -> list[Listed]:
    own = (CandidateRow.repository_id == repository_id, CandidateRow.branch == branch)
    return [Listed(*each) for each in session.execute(candidates().where(*own, *conditions))]


def follow_ups(session: Session, repository_id: int, branch: str) -> list[Listed]:
    return of_line(session, repository_id, branch, CandidateRow.follow_up.is_not(None))


def wanted(session: Session, repository_id: int) -> list[Listed]:
    """Every line's follow-ups and likely candidates, unless they are dismissed."""
    is_wanted = or_(CandidateRow.likely, CandidateRow.follow_up.is_not(None))
    own = (CandidateRow.repository_id == repository_id, is_wanted, ~IS_DISMISSED)
    return [Listed(*each) for each in session.execute(candidates().where(*own))]


def shortlist(listed: list[Listed]) -> Shortlist:
    live = [each for each in listed if not each.dismissed_by]
    offered = [each for each in live if each.row.likely and not each.backport][:OFFERED]
    others = [each for each in live if each not in offered]
    return Shortlist(offered, others, [each for each in listed if each.dismissed_by])


def backport_command(rows: Iterable[CandidateRow]) -> str | None:
    """It takes pull requests only, so a commit that was pushed directly is left out."""
    taken = sorted((row for row in rows if row.pull), key=lambda row: row.sequence)
    names = dict.fromkeys(row.name for row in taken)
    return f"/backport {taken[0].branch} {' '.join(names)}" if taken else None
