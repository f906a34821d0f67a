"""The job that ranks a line, and tells each backport's pull request of its follow-ups."""

from sqlalchemy import delete, select, update

from backline.features.candidates.load import question_for, refresh, state_of
from backline.features.candidates.queries import Listed, follow_ups
from backline.github.pull_details import pulls_that_merged
from backline.planning.backport.facts import BackportState
from backline.service.comments import say_if_allowed
from backline.service.jobs.model import repository_job
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.base import Json
from backline.store.tables.backport import BackportRow
from backline.store.tables.candidates import NoticeRow, RankingRow


@repository_job("candidates.rank")
def rank_line(repo: Repo, branch: str) -> None:
    # The page shows a broken configuration by itself, and mending it plans the lines again.
    if repo.row.config_error or not repo.default_branch or branch not in repo.branches:
        return
    ranking, state = refresh(repo, branch), state_of(question_for(repo, branch))
    if not repo.is_watched and not ranking.error:
        _report(repo, branch, is_first=ranking.reported is None)
    if ranking.reported != state:
        own = update(RankingRow).filter_by(repository_id=repo.id, branch=branch)
        with repo.context.database.write() as session:
            session.execute(own.values(reported=state))


def _report(repo: Repo, branch: str, *, is_first: bool) -> None:
    line = {"repository_id": repo.id, "branch": branch}
    with repo.context.database.read() as session:
        current = {each.row.commit: each for each in follow_ups(session, repo.id, branch)}
        notices = list(session.scalars(select(NoticeRow).filter_by(**line)))
    known = {(notice.commit, notice.backport) for notice in notices}
    for commit, listed in current.items():
        for link in listed.row.follows:
            if (commit, link["backport"]) not in known:
                known.add((commit, link["backport"]))
                notice = NoticeRow(**line, commit=commit, backport=link["backport"])
                notice.name = listed.row.name
                notice.number = _thread_for(repo, listed, link, is_first=is_first)
                with repo.context.database.write() as session:
                    session.add(notice)
                notices.append(notice)
    for notice in notices:
        _update_comment(repo, notice, current.get(notice.commit))


def _thread_for(repo: Repo, listed: Listed, link: Json, *, is_first: bool) -> int | None:
    """The backport's pull request. What predates the App waits on the page, and pings nobody."""
    if listed.dismissed_by:
        return None
    with repo.context.database.read() as session:
        ours = session.get(BackportRow, (repo.id, link["pull"] or 0, listed.row.branch))
    if ours and ours.pull_number and ours.state == BackportState.MERGED:
        return ours.pull_number
    merged = [] if is_first else pulls_that_merged(repo.api, link["backport"])
    return next((pull.number for pull in merged if pull.base.ref == listed.row.branch), None)


def _update_comment(repo: Repo, notice: NoticeRow, listed: Listed | None) -> None:
    """`listed` is None once it is no longer a follow-up that the line lacks."""
    if notice.number:
        content = render("candidates/follow_up.md", notice=notice, listed=listed)
        say_if_allowed(repo, notice.number, f"follow-up {notice.commit}", content)
    if listed is None:
        own = delete(NoticeRow).filter_by(repository_id=repo.id, branch=notice.branch)
        with repo.context.database.write() as session:
            session.execute(own.filter_by(commit=notice.commit))
