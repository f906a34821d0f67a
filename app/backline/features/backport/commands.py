"""`/backport`, and this feature's parts of `/backline status` and `/backline retry`."""

from contextlib import suppress

from backline.errors import InputError
from backline.features.backport import branches, progress, requests, status, targets
from backline.features.backport.arguments import Arguments, read_arguments
from backline.features.backport.records import Ledger, account_of
from backline.features.backport.work import Work
from backline.features.ci.queries import ci_status
from backline.planning.lines.branch_lookup import newest_lines
from backline.service.commands.request import OVERTAKEN, Request
from backline.service.comments import say_if_allowed
from backline.service.feature import Command, CommandResult, Permission
from backline.service.pushing import needs_remaking
from backline.service.templates import render
from backline.store.base import Json
from backline.store.tables.backport import (
    LANDED,
    NEEDS_A_PERSON,
    BackportRow,
    BackportState,
    SourceRow,
)
from backline.store.tables.core import CommandStatus, PullRow


def _backport(request: Request) -> CommandResult:
    if not request.on_pull_request:
        raise InputError("/backport", "works on a pull request, and this is an issue")
    work = Work(request.repo)
    source = work.sources.read(request.number)
    requests.refuse_own_backport(work, source)
    arguments = read_arguments(request.words, work.tips)
    if not arguments.targets:
        raise InputError("/backport", f"needs a branch{newest_lines(targets.lines(work))}")
    for name in arguments.including:
        work.sources.included(name)
    earlier_status = _status_before(work, source, request)
    remarks = _record(work, source, request, arguments)
    rows = work.ledger.backports(source.number)
    progress.advance(work, rows)
    status.show(work, [source.number])
    meant = {_target_meant(work, source, word) for word in arguments.targets}
    named = [row for row in rows if row.target in meant]
    new_status = status.wording(source, rows)
    if not say_if_allowed(work.repo, source.number, status.KEY, new_status):
        request.reply_elsewhere(new_status)
    elif new_status == earlier_status or request.was_reply_interrupted():
        # The status comment has not changed, so it would look as if nobody had listened.
        about = {"arguments": arguments, "rows": named, "remarks": remarks}
        request.reply(render("backport/unchanged.md", **about))
    return _result(named, remarks)


def _result(rows: list[BackportRow], remarks: list[Json]) -> CommandResult:
    """The status is that of the target that fared worst."""
    accounts = [f"{row.target}: {account_of(row)}" for row in rows]
    text = " ".join([*accounts, *(f"{each['word']}: {each['reason']}" for each in remarks)])
    states = {row.state for row in rows}
    if BackportState.FAILED in states:
        return CommandResult(CommandStatus.FAILED, text)
    if BackportState.CONFLICT in states:
        return CommandResult(CommandStatus.CONFLICT, text)
    if remarks:
        return CommandResult(CommandStatus.REFUSED, text)
    if states <= {*LANDED, BackportState.ELSEWHERE, BackportState.ABANDONED}:
        return CommandResult(CommandStatus.NOTHING, text)
    return CommandResult(CommandStatus.DONE, text)


def _status_before(work: Work, source: SourceRow, request: Request) -> str | None:
    """The status comment's text. None if an earlier attempt at this comment has changed it."""
    rows = work.ledger.backports(source.number)
    comments = [*(row.asked_in for row in rows), *(each.get("comment") for each in source.remarks)]
    return None if request.comment_id in comments else status.wording(source, rows)


def _record(work: Work, source: SourceRow, request: Request, arguments: Arguments) -> list[Json]:
    """Returns the remarks on what cannot be done."""
    wish = requests.Ask(
        request.author, request.comment_id, None, arguments.including, arguments.draft
    )
    unread = "was not read, as it follows other words; ask for it in a command of its own"
    remarks = [requests.remark(word, InputError(word, unread)) for word in arguments.unread]
    settled = _settled_later(work, source, request)
    for word in arguments.targets:
        try:
            if settled and _target_meant(work, source, word) in settled:
                raise InputError(word, OVERTAKEN)
            if arguments.cancel:
                _cancel(work, source, word)
            else:
                target = targets.resolve(work, source, word, create=arguments.create)
                work.ledger.save(requests.ask(work, source, target, wish))
        except InputError as error:
            remarks.append(requests.remark(word, error))
    remarks = [each | {"comment": request.comment_id} for each in remarks]
    # An earlier comment's mistakes have been seen by now. A label's last until it is made good.
    kept = [
        each
        for each in source.remarks
        if each["word"] not in (*arguments.targets, *arguments.unread)
        and (each["label"] or each.get("comment", 0) >= request.comment_id)
    ]
    source.remarks = [*kept, *remarks]
    work.ledger.save(source)
    return remarks


def _settled_later(work: Work, source: SourceRow, request: Request) -> set[str]:
    """The targets that later comments have asked for or cancelled."""
    rows = work.ledger.backports(source.number)
    settled = {row.target for row in rows if (row.asked_in or 0) > request.comment_id}
    for call in request.overtaken_by("backport"):
        with suppress(InputError):
            later = read_arguments(call.words, work.tips)
            cancelled = later.targets if later.cancel else ()
            settled |= {_target_meant(work, source, word) for word in cancelled}
    return settled


def _target_meant(work: Work, source: SourceRow, word: str) -> str:
    """The word itself if it names no branch, or none yet."""
    with suppress(InputError):
        return targets.resolve(work, source, word)
    return word


def _cancel(work: Work, source: SourceRow, word: str) -> None:
    rows = {row.target: row for row in work.ledger.backports(source.number)}
    row = rows.get(word) or rows.get(targets.resolve(work, source, word))
    if row is None:
        raise InputError(word, "no backport to it was asked for")
    requests.cancel(row)
    work.ledger.save(row)


def describe(request: Request) -> str:
    ledger, here = Ledger(request.repo), request.number
    rows = ledger.find(
        BackportRow, (BackportRow.number == here) | (BackportRow.pull_number == here)
    )
    sentences = {}
    with request.repo.context.database.read() as session:
        for row in rows:
            is_open = row.state == BackportState.OPEN and row.number == here
            pull = session.get(PullRow, (row.repository_id, row.pull_number)) if is_open else None
            if pull and (ci := ci_status(session, row.repository_id, pull.head_sha)):
                sentences[row.target] = ci.sentence
    return render("backport/summary.md", rows=rows, ci=sentences)


def retry(request: Request) -> str:
    try:
        work = Work(request.repo)
    except InputError:
        return ""
    rows = [row for row in work.ledger.backports(request.number) if row.state in NEEDS_A_PERSON]
    remade = _to_remake(work, request.number)
    rows += remade
    for row in rows:
        branches.requeue(work, row)
    # Enqueued first, as a repeat would no longer find these rows open. They run after this job.
    for target in {row.target for row in remade}:
        request.repo.context.enqueue(progress.read_target(request.repo.id, target=target))
    work.ledger.save(*rows)
    if request.on_pull_request:
        request.repo.context.enqueue(progress.read_source(request.repo.id, number=request.number))
    return render("backport/retry.md", rows=rows)


def _to_remake(work: Work, number: int) -> list[BackportRow]:
    """Open backports from before a signing key or a sign-off was configured."""
    concerned = (BackportRow.number == number) | (BackportRow.pull_number == number)
    return [
        row
        for row in work.ledger.find(BackportRow, concerned, BackportRow.state == BackportState.OPEN)
        if (branch := work.ledger.branch(row.branch_id))
        and branch.name in work.tips
        and not branches.is_shared(work, branch)
        and needs_remaking(work.repo, work.tips[branch.name])
    ]


BACKPORT_COMMAND = Command(
    "backport",
    "BRANCH... [--with #N] [--create] [--draft] [--cancel]",
    "Backport this pull request, now or once it is merged.",
    Permission.WRITE,
    _backport,
)
