"""Labels on a source pull request that say where its backports conflict or have landed."""

from collections.abc import Collection, Sequence

from sqlalchemy import delete, select

from backline.features.backport.config import BackportConfig, fill
from backline.features.backport.records import FEATURE
from backline.features.backport.single import NOW_CONFLICTS
from backline.features.backport.work import Work
from backline.github import pulls
from backline.github.errors import RefusedError
from backline.github.labels import remove_label
from backline.service.refusals import record_refusal
from backline.store.tables.backport import LANDED, BackportRow, BackportState, OutcomeLabelRow
from backline.store.tables.core import PullRow


def wanted_labels(
    config: BackportConfig, rows: Sequence[BackportRow], unmergeable: Collection[str]
) -> set[str]:
    """`unmergeable` are the targets whose open pull request has a conflict."""

    def template(row: BackportRow) -> str:
        if row.state in LANDED:
            return config.landed_label
        # The label stays on while a conflict is tried again, so that it does not flicker.
        is_retried = row.state == BackportState.QUEUED and row.report.get("conflicts")
        is_stuck = row.state == BackportState.OPEN and row.target in unmergeable
        has_conflict = row.state == BackportState.CONFLICT or is_retried or is_stuck
        return config.conflict_label if has_conflict else ""

    return {fill(template(row), {"target": row.target}) for row in rows} - {""}


def reconcile(work: Work, number: int, rows: Sequence[BackportRow]) -> None:
    """Costs no request while no outcome changes, so a label that a person takes off stays off."""
    unmergeable = {
        r.target for r in rows if work.config.conflict_label and _is_unmergeable(work, r)
    }
    wanted = wanted_labels(work.config, rows, unmergeable)
    with work.repo.context.database.read() as session:
        its = select(OutcomeLabelRow).filter_by(repository_id=work.repo.id, number=number)
        known = {label.name: label for label in session.scalars(its)}
    # Removals go first: to GitHub, names that differ only in case are one label.
    changes = [(_remove, name) for name in sorted(known.keys() - wanted)]
    changes += [(_add, n) for n in sorted(wanted) if n not in known or not known[n].is_on]
    for change, name in changes:
        try:
            change(work, number, name)
        except RefusedError as error:
            # It is tried again with the next update of the status.
            record_refusal(work.repo, FEATURE, f"The label {name} on #{number}", error)


def _is_unmergeable(work: Work, row: BackportRow) -> bool:
    """The line has moved and nobody has adapted the branch, or it is a draft with markers."""
    branch = work.ledger.branch(row.branch_id)
    if branch is None or branch.number is None:
        return False
    if row.problem == NOW_CONFLICTS.format(target=row.target) and branch.head_sha in branch.pushed:
        return True
    with work.repo.context.database.read() as session:
        pull = session.get_one(PullRow, (work.repo.id, branch.number))
    # Whoever settles the conflicts marks the draft ready.
    return bool(branch.conflicts) and pull.draft


def _add(work: Work, number: int, name: str) -> None:
    _record(work, number, name, is_on=False)
    pulls.add_labels(work.repo.api, number, [name])
    _record(work, number, name, is_on=True)


def _remove(work: Work, number: int, name: str) -> None:
    _record(work, number, name, is_on=False)
    remove_label(work.repo.api, number, name)
    with work.repo.context.database.write() as session:
        names = {"repository_id": work.repo.id, "number": number, "name": name}
        session.execute(delete(OutcomeLabelRow).filter_by(**names))


def _record(work: Work, number: int, name: str, *, is_on: bool) -> None:
    row = OutcomeLabelRow(repository_id=work.repo.id, number=number, name=name, is_on=is_on)
    with work.repo.context.database.write() as session:
        session.merge(row)
