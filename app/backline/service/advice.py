"""Keeping the advice that a pull request was given, so that the status page can repeat it."""

from sqlalchemy import delete

from backline.service.repo import Repo
from backline.store.tables.core import AdviceRow


def record_advice(repo: Repo, number: int, key: str, head_sha: str, markdown: str) -> None:
    """Replaces the earlier advice under `key`. Empty `markdown` withdraws it."""
    names = {"repository_id": repo.id, "number": number, "key": key}
    with repo.context.database.write() as session:
        if markdown:
            session.merge(AdviceRow(**names, head_sha=head_sha, markdown=str(markdown)))
        else:
            session.execute(delete(AdviceRow).filter_by(**names))
