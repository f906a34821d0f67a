"""Finding the commands whose webhook was lost, and retrying jobs that failed during an outage."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from backline.github import comments
from backline.github.changes import has_comment_after
from backline.github.errors import RefusedError
from backline.service import cursors
from backline.service.commands import dispatch
from backline.service.feature import features_of
from backline.service.jobs.model import Job, repository_job
from backline.service.jobs.runner import resumable, resume
from backline.service.repo import Repo

# Whoever asked longer ago has moved on, and would be surprised.
OLDEST_COMMAND = timedelta(days=7)
OVERLAP = timedelta(minutes=1)


def due(repo: Repo, _since: datetime) -> Iterator[Job]:
    context = repo.context
    with context.database.read() as session:
        if resumable(context, session, repo.id, _resumed_kinds(repo)):
            yield catch_up(repo.id)


def due_while_paused(repo: Repo) -> Iterator[Job]:
    """Without webhooks, commands are found only here, and the reserve is kept for them."""
    if has_comment_after(repo.api, _read_until(repo)):
        yield catch_up(repo.id)


def _cursor(repo: Repo) -> str:
    return f"comments {repo.id}"


def oldest_command(repo: Repo) -> datetime:
    return max(repo.row.added_at, repo.context.clock() - OLDEST_COMMAND)


def _read_until(repo: Repo) -> datetime:
    oldest = oldest_command(repo)
    return max(oldest, cursors.read(repo.context, _cursor(repo), first=oldest))


def _resumed_kinds(repo: Repo) -> list[str]:
    """While the configuration is broken, most jobs would end without doing their work."""
    return [dispatch.report.name] if repo.row.config_error else features_of(repo.context).resumed


@repository_job("commands.catch_up", lane="commands")
def catch_up(repo: Repo) -> None:
    if repo.is_watched:
        return
    context, oldest = repo.context, oldest_command(repo)
    since = max(oldest, _read_until(repo) - OVERLAP)
    try:
        recent = list(comments.list_recent_comments(repo.api, since))
    except RefusedError:
        # The App may not read comments here. `backline doctor` and the page say so.
        recent = []
    with context.transaction() as tx:
        for comment in recent:
            thread = dispatch.Thread(repo.id, comment.number, comment.is_on_pull_request)
            # Whoever edited a comment need not be its author.
            if not comment.is_edited and comment.created_at >= oldest:
                dispatch.notice(tx, thread, comment, comment.created_at)
            elif context.is_workflow and comment.created_at >= oldest:
                # A workflow's lost event is gone. The App has its failed webhooks sent again and
                # then runs the command as first written, so "it was not run" could be false.
                dispatch.notice_edited(tx, thread, comment)
            cursors.move(tx, _cursor(repo), comment.updated_at)
        resume(tx, repo.id, _resumed_kinds(repo))
