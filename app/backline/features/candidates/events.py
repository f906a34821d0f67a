"""What calls for ranking a line again. There is no sweep job: planning the lines says when."""

from datetime import timedelta

from sqlalchemy import delete, select

from backline.features.candidates.apply import rank_line
from backline.features.candidates.load import note_pull, state_of
from backline.github.pull_details import DetailedPull
from backline.github.webhooks import Event
from backline.planning.candidates.ranking import Question
from backline.service.context import Transaction
from backline.service.signals import LinesPlanned
from backline.store.tables.candidates import CandidateRow, RankingRow
from backline.store.tables.core import RepositoryRow

#: A line stays ranked for this long after its last commit, or after someone asked for its list.
KEPT_FOR = timedelta(days=365)


def on_lines_planned(tx: Transaction, planned: LinesPlanned) -> None:
    survey, since = planned.survey, tx.now - KEPT_FOR
    if survey.default is None:
        return
    own = select(RankingRow).filter_by(repository_id=planned.repository_id)
    rows = {row.branch: row for row in tx.session.scalars(own)}
    wanted = {name for name in planned.active if survey.branches[name].date > since}
    wanted |= {name for name, row in rows.items() if row.asked_at and row.asked_at > since}
    wanted &= survey.branches.keys() - {survey.default.branch}
    tips = {name: ref.commit for name, ref in survey.branches.items()}
    for branch in sorted(wanted):
        state = state_of(Question(branch, survey.default.branch, tips, survey.rules))
        if branch not in rows or rows[branch].reported != state:
            tx.enqueue(rank_line(planned.repository_id, branch=branch))
    for branch in rows.keys() - wanted:
        line = {"repository_id": planned.repository_id, "branch": branch}
        tx.session.execute(delete(CandidateRow).filter_by(**line))
        tx.session.delete(rows[branch])


def on_pull_request(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    """A label counts even if it is put on after the merge."""
    if event.action not in ("labeled", "unlabeled") or not event.get("pull_request", "merged_at"):
        return
    pull = DetailedPull.model_validate(event.get("pull_request"))
    lacking = select(CandidateRow.branch).filter_by(
        repository_id=repository.id, commit=pull.merge_commit_sha
    )
    if branches := tx.session.scalars(lacking).all():
        note_pull(tx, repository.id, pull)
    for branch in branches:
        tx.enqueue(rank_line(repository.id, branch=branch))
