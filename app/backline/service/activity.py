"""What the status page is told: writes that GitHub refused, and advice given on pull requests."""

from sqlalchemy import delete, select

from backline.github.errors import RefusedError
from backline.service.dry_run import WithheldError
from backline.service.logs import redact
from backline.service.repo import Repo
from backline.store.tables.core import ActivityRow, AdviceRow


def record_refusal(repo: Repo, kind: str, what: str, error: RefusedError) -> None:
    """Show it on the activity page, once. A dry run lists what it withholds by itself."""
    if isinstance(error, WithheldError):
        return
    entry = {"kind": kind, "cause": what, "outcome": redact(str(error))}
    with repo.context.transaction() as tx:
        shown = select(ActivityRow.id).filter_by(repository_id=repo.id, **entry)
        if tx.session.scalar(shown.limit(1)) is None:
            tx.record(repo.id, entry["kind"], entry["cause"], entry["outcome"])


def record_advice(repo: Repo, number: int, key: str, head_sha: str, markdown: str) -> None:
    """Replaces the earlier advice under `key`. Empty `markdown` withdraws it."""
    names = {"repository_id": repo.id, "number": number, "key": key}
    with repo.context.database.write() as session:
        if markdown:
            session.merge(AdviceRow(**names, head_sha=head_sha, markdown=str(markdown)))
        else:
            session.execute(delete(AdviceRow).filter_by(**names))
