"""From a tick to its command, and this feature's part of `/backline status`.

A tick becomes a comment of ours that names the person and the command. From there on it is that
person's command: the dispatcher checks their permission, keeps it in order with typed commands,
and answers. The comment also records on GitHub that the tick was taken.
"""

from collections.abc import Sequence

from backline.features.dashboard.config import is_enabled
from backline.features.dashboard.ticks import Tick
from backline.github import comments
from backline.service import markdown
from backline.service.commands import dispatch
from backline.service.commands.catch_up import OLDEST_COMMAND, oldest_command
from backline.service.commands.parser import MAX_CALLS, Call
from backline.service.commands.request import Request
from backline.service.commands.restore import stands_for
from backline.service.comments import is_ours, marker_for
from backline.service.markdown import Markdown
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.tables.dashboard import DashboardRow


def give(repo: Repo, number: int, ticks: Sequence[Tick]) -> None:
    """Give each tick's command, or say why not. Safe to repeat."""
    said = list(comments.list_comments(repo.api, number))

    def find(key: str) -> comments.DatedComment | None:
        return next((comment for comment in said if is_ours(repo, comment, key)), None)

    def post(key: str, content: Markdown) -> int:
        body = markdown.body(content, marker_for(key))
        return comments.create_comment(repo.api, number, body).id

    refusals = 0
    for tick in ticks:
        taken = f"tick {tick.revision.id} {tick.command}"
        refused = f"tick not run {tick.edition} {tick.command}"
        if receipt := find(taken):
            # As with typed commands, those from before our records began have been dealt with.
            if receipt.created_at >= oldest_command(repo) and tick.obstacle is None:
                _dispatch(repo, number, receipt.id, tick)
        elif find(refused):
            continue
        elif tick.obstacle is None:
            _dispatch(repo, number, post(taken, _receipt(tick)), tick)
        elif (refusals := refusals + 1) <= MAX_CALLS:
            post(refused, render("dashboard/not_run.md", tick=tick, days=OLDEST_COMMAND.days))


def _call(tick: Tick) -> Call:
    name, *words = (word.strip("`") for word in tick.command.removeprefix("/").split())
    return Call(name, tuple(words))


def _receipt(tick: Tick) -> Markdown:
    assert tick.revision.editor is not None
    hidden = stands_for(tick.revision.editor.login, _call(tick))
    return Markdown(f"{render('dashboard/ticked.md', tick=tick)}\n\n{hidden}")


def _dispatch(repo: Repo, number: int, comment_id: int, tick: Tick) -> None:
    assert tick.revision.editor is not None
    thread, calls = dispatch.Thread(repo.id, number, False), [_call(tick)]
    with repo.context.transaction() as tx:
        dispatch.take_on(
            tx, thread, comment_id, tick.revision.editor.login, calls, tick.revision.at
        )


def status(request: Request) -> str:
    repo = request.repo
    with repo.context.database.read() as session:
        row = session.get(DashboardRow, repo.id)
    if row is None or not is_enabled(repo.context, repo.row):
        return ""
    return render("dashboard/status.md", row=row, here=request.number)
