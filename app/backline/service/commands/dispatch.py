"""From a comment to its commands' handlers. Permission is checked here and nowhere else."""

from collections.abc import Sequence, Sized
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import bindparam, select, update

from backline.errors import InputError
from backline.github import comments, installations
from backline.github.comments import Comment
from backline.github.errors import RefusedError
from backline.github.webhooks import Event
from backline.service.commands.parser import (
    MAX_CALLS,
    UNREAD,
    Call,
    Obstacle,
    find_calls,
    name_meant,
    parse,
)
from backline.service.commands.request import Request, calls_of
from backline.service.comments import has_marker, say_if_allowed
from backline.service.context import Context, Transaction
from backline.service.feature import Command, CommandResult, Features, Permission, features_of
from backline.service.jobs.model import Job, JobKind, repository_job
from backline.service.repo import Repo
from backline.service.signals import JobFailed
from backline.service.templates import render
from backline.store.base import insert_new
from backline.store.tables.core import ActivityRow, CommandRow, CommandStatus, RepositoryRow

FALLBACK = "backline help"
ACCEPTED, TURNED_DOWN = "eyes", "confused"
"""Our reactions to a comment that holds commands."""
MINUTE = timedelta(minutes=1)
_CALLS_BY_AUTHOR = select(CommandRow.calls).where(
    CommandRow.author == bindparam("author"),
    CommandRow.received_at.between(bindparam("start"), bindparam("end")),
    ~CommandRow.throttled,
)


@dataclass(frozen=True)
class Thread:
    repository_id: int
    number: int
    on_pull_request: bool


def on_comment(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    comment_id, number = event.number("comment", "id"), event.number("issue", "number")
    if event.action not in ("created", "edited") or not comment_id or not number:
        return
    comment = Comment.model_validate(event.get("comment"))
    thread = Thread(repository.id, number, event.get("issue", "pull_request") is not None)
    is_by_its_author = event.text("sender", "login") == comment.author.login
    if event.action == "created":
        notice(tx, thread, comment, comment.created_at or tx.now)
    elif is_by_its_author and _is_a_persons(tx.context, comment):
        _notice_edit(tx, thread, comment, event.text("changes", "body", "from"))


def _notice_edit(tx: Transaction, thread: Thread, comment: Comment, old_body: str) -> None:
    """An edit runs nothing, but an author who corrects a command is waiting for an answer."""
    body, names = comment.body or "", _command_names(features_of(tx.context))
    old = parse(old_body or body, names)
    _tell_author(tx, thread, comment, [call for call in parse(body, names) if call not in old])


def notice_edited(tx: Transaction, thread: Thread, comment: Comment) -> None:
    """For one that was edited before we first saw it. Nothing shows who wrote its commands."""
    if (calls := calls_in(tx.context, comment)) and not tx.session.get(CommandRow, comment.id):
        _tell_author(tx, thread, comment, [call for call in calls if call.obstacle is None])


def _tell_author(tx: Transaction, thread: Thread, comment: Comment, calls: Sequence[Call]) -> None:
    if call := next((each for each in calls if each != UNREAD), None):
        about = {"comment_id": comment.id, "author": comment.author.login, "call": str(call)}
        tx.enqueue(Job(answer_edit, thread.repository_id, {"number": thread.number, **about}))


@repository_job("commands.answer_edit", lane="commands")
def answer_edit(repo: Repo, number: int, comment_id: int, author: str, call: str) -> None:
    # Edits are not throttled, so strangers must not be able to spend writes with them.
    if installations.may_write(repo.api, author):
        content = render("commands/edited.md", author=author, call=call)
        say_if_allowed(repo, number, f"edit {comment_id}", content)


def _command_names(features: Features) -> set[str]:
    return {name.split()[0] for name in features.commands}


def calls_in(context: Context, comment: Comment) -> list[Call]:
    return (
        find_calls(comment.body or "", _command_names(features_of(context)))
        if _is_a_persons(context, comment)
        else []
    )


def _is_a_persons(context: Context, comment: Comment) -> bool:
    """With a personal token our own comments, which name commands, have a person as author."""
    is_ours = context.is_workflow and has_marker(comment)
    return not comment.author.is_bot and not is_ours


def notice(tx: Transaction, thread: Thread, comment: Comment, written_at: datetime) -> None:
    """Take on the comment's commands, unless that has been done."""
    if calls := calls_in(tx.context, comment):
        take_on(tx, thread, comment.id, comment.author.login, calls, written_at)


def take_on(
    tx: Transaction,
    thread: Thread,
    comment_id: int,
    author: str,
    calls: Sequence[Call],
    written_at: datetime,
) -> None:
    """Have `calls` run for `author`, once. `comment_id` is the comment that stands for them."""
    # By when they were written, so that a backlog after downtime is no flood.
    window = {"author": author, "start": written_at - MINUTE, "end": written_at}
    lately = [*tx.session.connection().scalars(_CALLS_BY_AUTHOR, window), calls]
    throttled = sum(map(_count, lately)) > tx.context.settings.commands_per_minute
    if insert_new(
        tx.session,
        CommandRow,
        comment_id=comment_id,
        **asdict(thread),
        author=author,
        calls=[asdict(call) for call in calls],
        throttled=throttled,
        received_at=written_at,
    ):
        tx.enqueue(for_comment(refuse if throttled else accept, thread.repository_id, comment_id))


@repository_job("commands.refuse", lane="commands")
def refuse(repo: Repo, comment_id: int) -> None:
    """One answer to a flood, or it would use up the installation's writes."""
    row, limit = _load(repo, comment_id), repo.context.settings.commands_per_minute
    earlier = select(CommandRow.comment_id).where(
        CommandRow.author == row.author,
        CommandRow.repository_id == repo.id,
        CommandRow.throttled,
        CommandRow.handled > 0,
        CommandRow.received_at > row.received_at - MINUTE,
    )
    with repo.context.database.read() as session:
        is_told = session.scalar(earlier.limit(1)) is not None
    if not is_told:
        about = {"calls": calls_of(row), "limit": limit, "fits": _count(row.calls) <= limit}
        content = render("commands/too_many.md", author=row.author, **about)
        request_for(repo, row, f"reply {comment_id} 0").reply(content)
    with repo.context.transaction() as tx:
        _store(tx, comment_id, handled=len(row.calls))
        _record(tx, row, _refused(f"more than {limit} commands a minute."))


@repository_job("commands.accept", lane="commands")
def accept(repo: Repo, comment_id: int) -> None:
    """In a lane of its own, so that the reaction does not wait behind a long job."""
    row = _load(repo, comment_id)
    runnable = [call for call in calls_of(row) if call.obstacle is None]
    needs = {look_up(features_of(repo.context), call)[0].permission for call in runnable}
    may_write = Permission.WRITE in needs and installations.may_write(repo.api, row.author)
    is_welcome = may_write or Permission.ANYONE in needs
    with suppress(RefusedError):
        comments.react(repo.api, comment_id, ACCEPTED if is_welcome else TURNED_DOWN)
    with repo.context.transaction() as tx:
        _store(tx, comment_id, may_write=may_write)
        tx.enqueue(for_comment(run, repo.id, comment_id))


@repository_job("commands.run")
def run(repo: Repo, comment_id: int) -> None:
    row = _load(repo, comment_id)
    for position, call in list(enumerate(calls_of(row)))[row.handled :]:
        command, words = look_up(features_of(repo.context), call)
        key = f"reply {comment_id} {position}"
        request = replace(request_for(repo, row, key), words=words, is_alone=call.is_alone)
        if call == UNREAD:
            request.reply(render("commands/unread.md", author=row.author))
            result = _refused("too much Markdown in one comment.")
        elif call.obstacle:
            # One answer for all of them.
            obstructed = [each for each in calls_of(row) if each.obstacle]
            names = _command_names(features_of(repo.context))
            meant = {each.name: name_meant(each.name, names) for each in obstructed}
            content = render(
                "commands/not_run.md", author=row.author, calls=obstructed, meant=meant
            )
            request_for(repo, row, f"not run {comment_id}").reply(content)
            result = _refused(
                "there is no such command."
                if call.obstacle is Obstacle.SPELLING
                else "it reads as part of a quotation or of code."
            )
        elif position < MAX_CALLS:
            result = _carry_out(command, request, bool(row.may_write))
        else:
            request.reply(render("commands/too_long.md", call=call, limit=MAX_CALLS))
            result = _refused(f"more than {MAX_CALLS} commands in one comment.")
        with repo.context.transaction() as tx:
            _store(tx, comment_id, handled=position + 1, at_first_attempt=None)
            _record(tx, row, result, call)


def on_job_failed(tx: Transaction, failure: JobFailed) -> None:
    if failure.comment_id and (row := tx.session.get(CommandRow, failure.comment_id)):
        _record(tx, row, CommandResult(CommandStatus.FAILED, f"Failed: {failure.reason}"))
        tx.enqueue(report(row.repository_id, comment_id=row.comment_id, reason=failure.reason))


@repository_job("commands.report", lane="commands")
def report(repo: Repo, comment_id: int, reason: str) -> None:
    row = _load(repo, comment_id)
    content = render("commands/failed.md", author=row.author, calls=calls_of(row), reason=reason)
    if not say_if_allowed(repo, row.number, _report_key(row), content):
        # Under a key of its own: nothing is edited there, and a retry's answer must get through.
        request_for(repo, row, f"failure {comment_id}").reply_elsewhere(content)


def retract_report(repo: Repo, comment_id: int) -> None:
    """Some commands answer elsewhere, so their retry would leave "has stopped trying" standing."""
    row = _load(repo, comment_id)
    content = render("commands/restarted.md", calls=calls_of(row))
    say_if_allowed(repo, row.number, _report_key(row), content)


def _report_key(row: CommandRow) -> str:
    """The reply of the command that failed, so that a retry's answer replaces the report."""
    is_unanswered = row.handled < len(row.calls)
    return f"reply {row.comment_id} {row.handled}" if is_unanswered else f"failure {row.comment_id}"


def _carry_out(command: Command, request: Request, may_write: bool) -> CommandResult:
    if command.permission is Permission.WRITE and not may_write:
        # One answer per person and thread, however often they ask.
        once = replace(request, reply_key=f"refusal {request.author}")
        once.reply_in_thread(render("commands/refused.md", author=request.author, command=command))
        return _refused("this command needs write access.")
    try:
        result = command.run(request)
    except InputError as error:
        request.reply(render("commands/bad_input.md", error=error, command=command))
        return _refused(str(error))
    return CommandResult(CommandStatus.DONE, result) if isinstance(result, str) else result


def _refused(reason: str) -> CommandResult:
    return CommandResult(CommandStatus.REFUSED, f"Nothing: {reason}")


def _count(calls: Sized) -> int:
    """One past a comment's limit is kept only to be refused."""
    return min(len(calls), MAX_CALLS)


def request_for(repo: Repo, row: CommandRow, key: str) -> Request:
    where = (repo, row.number, row.on_pull_request, row.comment_id)
    return Request(*where, row.author, (), key, row.received_at, is_alone=False)


def look_up(features: Features, call: Call) -> tuple[Command, tuple[str, ...]]:
    if call.words and (command := features.commands.get(f"{call.name} {call.words[0].lower()}")):
        return command, call.words[1:]
    return features.commands.get(call.name) or features.commands[FALLBACK], call.words


def for_comment(kind: JobKind, repository_id: int, comment_id: int) -> Job:
    return Job(kind, repository_id, {"comment_id": comment_id}, comment_id)


def _load(repo: Repo, comment_id: int) -> CommandRow:
    with repo.context.database.read() as session:
        return session.get_one(CommandRow, comment_id)


def _store(tx: Transaction, comment_id: int, **values: object) -> None:
    tx.session.execute(update(CommandRow).where(CommandRow.comment_id == comment_id).values(values))


def _record(tx: Transaction, row: CommandRow, result: CommandResult, *calls: Call) -> None:
    """Add to the activity page what came of `calls`, or of the whole comment."""
    tx.session.add(
        ActivityRow(
            repository_id=row.repository_id,
            at=tx.now,
            kind="command",
            cause=f"{row.author} on #{row.number}: {', '.join(map(str, calls or calls_of(row)))}",
            outcome=result.text,
            status=result.status,
            comment_id=row.comment_id,
        )
    )
