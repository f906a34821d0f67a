"""What a source pull request shows of its backports: one status comment, and labels."""

from collections.abc import Iterable, Sequence

from sqlalchemy import delete, select

from backline.features.backport.config import fill
from backline.features.backport.load import Work
from backline.features.backport.records import FEATURE
from backline.github import pulls
from backline.github.errors import RefusedError
from backline.github.pulls import remove_label
from backline.planning.backport.facts import LANDED, BackportState
from backline.planning.lines.branches import number_in
from backline.service.activity import record_refusal
from backline.service.comments import say_if_allowed
from backline.service.markdown import Markdown
from backline.service.templates import render
from backline.store.tables.backport import BackportRow, OutcomeLabelRow, SourceRow
from backline.store.tables.core import CommentRow, PullRow

KEY = "backport status"


def show(work: Work, numbers: Iterable[int]) -> None:
    """Update the comment and labels of these sources. Those that are right cost no request."""
    for number in dict.fromkeys(numbers):
        source, rows = work.sources.stored(number), work.records.backports(number)
        with work.repo.context.database.read() as session:
            was_said = session.get(CommentRow, (work.repo.id, number, KEY)) is not None
        if rows or source.remarks or was_said:
            say_if_allowed(work.repo, number, KEY, wording(source, rows))
        _reconcile_labels(work, number, rows)


def wording(source: SourceRow, rows: list[BackportRow]) -> Markdown:
    newest_first = sorted(rows, key=lambda row: number_in(row.target), reverse=True)
    return render("backport/status.md", source=source, rows=newest_first)


def _reconcile_labels(work: Work, number: int, rows: Sequence[BackportRow]) -> None:
    """Compares with what we stored, not with GitHub, so a label that a person removes stays off."""
    wanted = {fill(_label_for(work, row), {"target": row.target}) for row in rows} - {""}
    with work.repo.context.database.read() as session:
        its = select(OutcomeLabelRow).filter_by(repository_id=work.repo.id, number=number)
        known = {label.name: label for label in session.scalars(its)}
    # Removals go first: to GitHub, names that differ only in case are one label.
    changes = [(_remove_label, name) for name in sorted(known.keys() - wanted)]
    changes += [(_add_label, n) for n in sorted(wanted) if n not in known or not known[n].is_on]
    for change, name in changes:
        try:
            change(work, number, name)
        except RefusedError as error:
            # It is tried again with the next update of the status.
            record_refusal(work.repo, FEATURE, f"The label {name} on #{number}", error)


def _label_for(work: Work, row: BackportRow) -> str:
    if row.state in LANDED:
        return work.config.landed_label
    label = work.config.conflict_label
    return label if label and _has_conflict(work, row) else ""


def _has_conflict(work: Work, row: BackportRow) -> bool:
    if row.state == BackportState.QUEUED:
        # The label stays on while a conflict is tried again, so that it does not flicker.
        return bool(row.report.conflicts)
    branch = work.records.branch(row.branch_id)
    if row.state != BackportState.OPEN or branch is None:
        return row.state == BackportState.CONFLICT
    if row.has_new_conflict and branch.head_sha in branch.pushed:
        return True
    with work.repo.context.database.read() as session:
        pull = session.get_one(PullRow, (work.repo.id, branch.number))
    # Whoever settles the conflicts marks the draft ready.
    return bool(branch.conflicts) and pull.draft


def _add_label(work: Work, number: int, name: str) -> None:
    _record_label(work, number, name, is_on=False)
    pulls.add_labels(work.repo.api, number, [name])
    _record_label(work, number, name, is_on=True)


def _remove_label(work: Work, number: int, name: str) -> None:
    _record_label(work, number, name, is_on=False)
    remove_label(work.repo.api, number, name)
    with work.repo.context.database.write() as session:
        names = {"repository_id": work.repo.id, "number": number, "name": name}
        session.execute(delete(OutcomeLabelRow).filter_by(**names))


def _record_label(work: Work, number: int, name: str, *, is_on: bool) -> None:
    row = OutcomeLabelRow(repository_id=work.repo.id, number=number, name=name, is_on=is_on)
    with work.repo.context.database.write() as session:
        session.merge(row)
