"""What a source pull request shows of its backports: one comment, and labels."""

from collections.abc import Iterable

from backline.features.backport import outcome_labels
from backline.features.backport.work import Work, backport_job
from backline.planning.lines.branches import number_in
from backline.service.comments import say_if_allowed
from backline.service.markdown import Markdown
from backline.service.templates import render
from backline.store.tables.backport import BackportRow, SourceRow
from backline.store.tables.core import CommentRow

KEY = "backport status"


def show(work: Work, numbers: Iterable[int]) -> None:
    """Costs no request where they are right already."""
    for number in dict.fromkeys(numbers):
        source, rows = work.sources.stored(number), work.ledger.backports(number)
        with work.repo.context.database.read() as session:
            was_said = session.get(CommentRow, (work.repo.id, number, KEY)) is not None
        if rows or source.remarks or was_said:
            say_if_allowed(work.repo, number, KEY, wording(source, rows))
        outcome_labels.reconcile(work, number, rows)


@backport_job("status")
def update(work: Work, number: int) -> None:
    """The job that ended a backport may have died before saying so, and its retry passes it by."""
    show(work, [number])


def wording(source: SourceRow, rows: list[BackportRow]) -> Markdown:
    newest_first = sorted(rows, key=lambda row: number_in(row.target), reverse=True)
    return render("backport/status.md", source=source, rows=newest_first)
