"""A repository's release lines as every feature sees them, and starting a branch from a tag."""

from collections.abc import Iterable

from sqlalchemy import select
from sqlalchemy.orm import Session

from backline.errors import InputError
from backline.planning.lines.survey import Line, Survey, survey
from backline.service.lines_config import LinesConfig
from backline.service.pushing import PushRefusedError, push
from backline.service.repo import Repo
from backline.store.tables.compat import LineRow
from backline.store.tables.core import RepositoryRow


def survey_lines(repo: Repo) -> Survey:
    """Uses the last valid configuration, so that a broken file stops no lookup."""
    repo.read_config_once()
    return survey(repo.git, repo.default_branch, LinesConfig.stored_in(repo.row).rules)


def is_line(session: Session, repository: RepositoryRow, branch: str) -> bool:
    return branch in lines_among(session, repository, [branch])


def lines_among(session: Session, repository: RepositoryRow, branches: Iterable[str]) -> set[str]:
    """Without reading git: those named like a line, and those that the last plan found."""
    rules, others = LinesConfig.stored_in(repository).rules, set(branches)
    others.discard(repository.default_branch or "")
    lines = {branch for branch in others if rules.precedence(branch) is not None}
    if lines != others:
        planned = select(LineRow.branch).filter_by(repository_id=repository.id)
        lines |= others.intersection(session.scalars(planned))
    return lines


def create_branch(repo: Repo, line: Line, feature: str, cause: str) -> None:
    """Give a line that has only a tag its branch, at that tag. Safe to repeat.

    Call it only when a person has asked. `cause` is their command, for the activity page.
    """
    if line.tag is None or line.branch in repo.branches:
        return
    try:
        push(repo, line.commit, line.branch, expected=None)
    except PushRefusedError as refusal:
        raise InputError(line.branch, str(refusal)) from None
    with repo.context.transaction() as tx:
        tx.record(repo.id, feature, cause, f"Created {line.branch} at {line.tag}.")
