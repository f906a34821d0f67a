"""Commands of which no webhook told us, and jobs that an outage has outlasted."""

from datetime import timedelta

from backline.bot import marks
from backline.bot.commands import dispatch
from backline.bot.jobs.model import repository_job
from backline.bot.jobs.runner import resume
from backline.bot.repo import Repo
from backline.github import comments
from backline.github.errors import RefusedError

# Whoever asked longer ago has moved on, and would be surprised.
OLDEST_COMMAND = timedelta(days=7)
OVERLAP = timedelta(minutes=1)


@repository_job("commands.catch_up", lane="commands")
def catch_up(repo: Repo) -> None:
    if repo.is_watched:
        return
    context, mark = repo.context, f"comments {repo.id}"
    oldest = max(repo.row.added_at, context.clock() - OLDEST_COMMAND)
    since = max(oldest, marks.read(context, mark, first=oldest) - OVERLAP)
    try:
        recent = list(comments.list_recent_comments(repo.api, since))
    except RefusedError:
        # The App may not read comments here. `backline doctor` and the page say so.
        recent = []
    with context.transaction() as tx:
        for comment in recent:
            # Whoever edited a comment need not be its author.
            if not comment.is_edited and comment.created_at >= oldest:
                thread = dispatch.Thread(repo.id, comment.number, comment.is_on_pull_request)
                dispatch.notice(tx, thread, comment, comment.created_at)
            marks.move(tx, mark, comment.updated_at)
        # While the configuration is broken, most jobs would end without doing their work.
        kinds = [dispatch.report.name] if repo.row.config_error else context.features.resumed
        resume(tx, repo.id, kinds)
