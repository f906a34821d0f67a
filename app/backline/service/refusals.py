"""Writes that GitHub refused and that a job goes on without. None is dropped unseen."""

from sqlalchemy import select

from backline.github.errors import RefusedError
from backline.service.dry_run import WithheldError
from backline.service.logs import redact
from backline.service.repo import Repo
from backline.store.tables.core import ActivityRow


def record_refusal(repo: Repo, kind: str, what: str, error: RefusedError) -> None:
    """Show it on the activity page, once. A dry run lists what it withholds by itself."""
    if isinstance(error, WithheldError):
        return
    entry = {"kind": kind, "cause": what, "outcome": redact(str(error))}
    with repo.context.transaction() as tx:
        shown = select(ActivityRow.id).filter_by(repository_id=repo.id, **entry)
        if tx.session.scalar(shown.limit(1)) is None:
            tx.record(repo.id, entry["kind"], entry["cause"], entry["outcome"])
