"""One comment and one check run on a pull request, both edited in place."""

from dataclasses import replace

from sqlalchemy import select

from backline.features.ci.config import CiConfig
from backline.features.ci.explanation import explain
from backline.features.ci.heads import Subject, recall, save_head
from backline.features.ci.situations import REQUIRED
from backline.planning.ci.diagnosis import Cause
from backline.planning.ci.situation import OWN_CHECK
from backline.planning.ci.verdict import State
from backline.service import check_runs
from backline.service.check_runs import Conclusion, Report
from backline.service.comments import say_if_allowed
from backline.service.digests import digest
from backline.service.markdown import Markdown
from backline.service.repo import Repo
from backline.store.tables.ci import HeadRow
from backline.store.tables.core import CommentRow, PullRow

COMMENT = "ci"

_CONCLUSIONS: dict[State, Conclusion | None] = {
    State.GREEN: "success",
    State.FAILING: "failure",
    State.ALREADY_FAILING: "neutral",
    State.PENDING: None,
    State.WAITING: None,
}


def report(repo: Repo, subject: Subject) -> None:
    head, pull, config = subject.head, subject.pull, CiConfig.stored_in(repo.row)
    if head.verdict is None or repo.row.config_error is not None:
        return
    is_open = pull is not None and pull.state == "open"
    is_required = OWN_CHECK in (recall(head, REQUIRED) or ())
    wants_check = is_open and config.check and (head.state != "none" or is_required)
    wants_comment = pull is not None and is_open and _wants_comment(repo, head, pull)
    if not (wants_check or wants_comment or head.check_is_open):
        return
    content = explanation(repo, head)
    if pull and wants_comment:
        say_if_allowed(repo, pull.number, COMMENT, content)
    if wants_check or head.check_is_open:
        # GitHub lets a neutral check through, so where ours is required doubt must not be neutral.
        doubt: Conclusion = "action_required" if is_required else "neutral"
        conclusion = _CONCLUSIONS.get(State(head.verdict["state"]), doubt)
        check = Report(OWN_CHECK, conclusion, head.summary, content)
        _publish(
            repo, head, check if wants_check else replace(check, conclusion=conclusion or doubt)
        )


def explanation(repo: Repo, head: HeadRow) -> Markdown:
    with repo.context.database.read() as session:
        return explain(session, head)


def _wants_comment(repo: Repo, head: HeadRow, pull: PullRow) -> bool:
    own = select(CommentRow.key).filter_by(repository_id=repo.id, number=pull.number, key=COMMENT)
    with repo.context.database.read() as session:
        if session.scalar(own):
            return True
    whose = CiConfig.stored_in(repo.row).comment
    if whose == "asked" or (whose == "own" and pull.author != repo.app.login):
        return False
    # Unasked, only a particular check that is in the way is worth a notification.
    return any(
        found["name"] and found["blocks"] and cause != Cause.RUNNING
        for cause, group in head.by_cause.items()
        for found in group
    )


def _publish(repo: Repo, head: HeadRow, check: Report) -> None:
    wording = digest(check.conclusion, check.title, check.summary)
    if wording == head.published:
        return
    with repo.context.database.write() as session:
        # Until the write is known to have happened, the check run may say anything.
        save_head(session, head, published=None, check_is_open=True)
    if check_runs.publish_if_allowed(repo, head.sha, check):
        with repo.context.database.write() as session:
            save_head(session, head, published=wording, check_is_open=check.conclusion is None)
        return
    with repo.context.database.write() as session:
        save_head(session, head, check_is_open=False)
