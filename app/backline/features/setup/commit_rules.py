"""Tells people when required signatures or a DCO check block one of our pull requests.

A rule that covers only the release line does not reject our push, so nothing else would explain why
the pull request cannot be merged.
"""

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from backline.github.repositories import pull_commits, requires_signatures
from backline.service import commit_remedies
from backline.service.activity import record_advice
from backline.service.commands.request import Request
from backline.service.comments import say_if_allowed
from backline.service.context import Transaction
from backline.service.jobs.model import repository_job
from backline.service.repo import Repo
from backline.service.signals import CiChanged, PullChanged
from backline.service.templates import render
from backline.store.tables.ci import CheckRow
from backline.store.tables.core import CommentRow, PullRow

SIGNATURES, SIGN_OFF = "signatures", "sign-off"
_FEATURES_THAT_COMMIT = ("backport", "compat", "release")


def on_pull_changed(tx: Transaction, change: PullChanged) -> None:
    if tx.session.scalar(_our_open_pulls(change.repository_id).filter_by(number=change.number)):
        tx.enqueue(check_signatures(change.repository_id, number=change.number))


def on_ci_changed(tx: Transaction, change: CiChanged) -> None:
    tested = _our_open_pulls(change.repository_id).filter_by(head_sha=change.sha)
    for pull in tx.session.scalars(tested).all():
        if _failing_dco_check(tx.session, pull) or _has_notice(tx.session, pull, SIGN_OFF):
            tx.enqueue(check_sign_off(pull.repository_id, number=pull.number))


def retry(request: Request) -> str:
    """Check again. Adding the key to the account verifies our commits, but sends no webhook."""
    request.repo.context.enqueue(check_signatures(request.repo.id, number=request.number))
    return ""


@repository_job("commit_rules.signatures")
def check_signatures(repo: Repo, number: int) -> None:
    with repo.context.database.read() as session:
        pull = session.scalar(_our_open_pulls(repo.id).filter_by(number=number))
        if pull is None:
            return
        has_notice = _has_notice(session, pull, SIGNATURES)
    is_required = requires_signatures(repo.api, pull.base)
    reasons = {
        commit.verification.reason
        for commit in (pull_commits(repo.api, number) if is_required else ())
        if commit.committer.name == repo.app.committer and not commit.verification.verified
    }
    if reasons or has_notice:
        settings = repo.context.settings
        predates_key = settings.signing_key_file and reasons == {"unsigned"}
        remedy = None if predates_key else commit_remedies.for_signatures(settings)
        notice = render("setup/signatures.md", pull=pull, reasons=sorted(reasons), remedy=remedy)
        record_advice(repo, number, SIGNATURES, pull.head_sha, notice if reasons else "")
        say_if_allowed(repo, number, SIGNATURES, notice)


@repository_job("commit_rules.sign_off")
def check_sign_off(repo: Repo, number: int) -> None:
    with repo.context.database.read() as session:
        pull = session.scalar(_our_open_pulls(repo.id).filter_by(number=number))
        if pull is None:
            return
        check, has_notice = _failing_dco_check(session, pull), _has_notice(session, pull, SIGN_OFF)
    # The check may be failing on a person's commit, which no setting of ours would mend.
    sign_off = repo.identity.sign_off
    is_missing = check is not None and any(
        commit.committer.name == repo.app.committer and sign_off not in commit.message
        for commit in pull_commits(repo.api, number)
    )
    if is_missing or has_notice:
        remedy = None if repo.identity.signs_off else commit_remedies.SIGN_OFF
        notice = render("setup/sign_off.md", check=is_missing and check, remedy=remedy)
        record_advice(repo, number, SIGN_OFF, pull.head_sha, notice if is_missing else "")
        say_if_allowed(repo, number, SIGN_OFF, notice)


def _our_open_pulls(repository_id: int) -> Select[PullRow]:
    still_open = select(PullRow).filter_by(repository_id=repository_id, state="open")
    return still_open.where(PullRow.feature.in_(_FEATURES_THAT_COMMIT))


def _failing_dco_check(session: Session, pull: PullRow) -> str | None:
    failing = select(CheckRow.name).filter_by(
        repository_id=pull.repository_id, sha=pull.head_sha, state="failing"
    )
    return next(filter(commit_remedies.is_dco_check, session.scalars(failing).all()), None)


def _has_notice(session: Session, pull: PullRow, key: str) -> bool:
    return session.get(CommentRow, (pull.repository_id, pull.number, key)) is not None
