"""Closing the control runs that a lost database has left open."""

from backline.features.ci import control_runs, heads
from backline.service.feature import History
from backline.service.managed_pull import feature_of
from backline.service.repo import Repo
from backline.store.tables.ci import ControlRow, ControlState


def restore(repo: Repo, history: History) -> None:
    """Nothing says any more what one is to be compared with. The sweep does the closing."""
    rows = [
        ControlRow(
            repository_id=repo.id,
            branch=pull.base.ref,
            state=ControlState.CLOSING,
            cause=f"#{pull.number} was found open",
            started_at=pull.created_at,
            number=pull.number,
            url=pull.html_url,
            problem="Backline's record of it was lost.",
        )
        for pull in history.open_pulls
        if pull.head.ref.startswith(control_runs.PREFIX) and feature_of(repo, pull) == heads.FEATURE
    ]
    with repo.context.database.write() as session:
        session.add_all(rows)
