"""`/backport`, and this feature's parts of `/backline status` and `/backline retry`."""

from contextlib import suppress
from dataclasses import replace
from itertools import product

from backline.errors import InputError
from backline.features.backport import apply, events, requests, status
from backline.features.backport.arguments import USAGE, Arguments, read_arguments
from backline.features.backport.load import Work
from backline.features.backport.records import Records, account_of
from backline.features.ci.queries import ci_status
from backline.planning.backport import machine
from backline.planning.backport.facts import LANDED, NEEDS_A_PERSON, BackportState
from backline.planning.lines.branch_lookup import newest_lines
from backline.service.commands.request import OVERTAKEN, Request
from backline.service.comments import say_if_allowed
from backline.service.digests import digest
from backline.service.feature import Command, CommandResult, Permission
from backline.service.pushing import needs_remaking
from backline.service.templates import render
from backline.store.tables.backport import BackportRow, Remark, SourceRow
from backline.store.tables.core import CommandStatus, PullRow


def _backport(request: Request) -> CommandResult:
    work = Work(request.repo)
    here = request.number if request.on_pull_request else 0
    arguments = read_arguments(request.words, work.repo.branches, here, work.repo.row.full_name)
    if not here and not arguments.pulls:
        cause = "this is an issue, so name the pull requests, as in /backport 1.2 #34 #56"
        raise InputError("/backport", cause)
    if not arguments.targets:
        raise InputError("/backport", f"needs a branch{newest_lines(requests.line_branches(work))}")
    for name in arguments.options.including:
        work.sources.included(name)
    if arguments.pulls in ((), (here,)):
        return _backport_this(work, request, arguments)
    return _backport_named(work, request, arguments)


def _backport_this(work: Work, request: Request, arguments: Arguments) -> CommandResult:
    """The pull request that was commented on. Its status comment is the answer."""
    source = work.sources.read(request.number)
    requests.refuse_own_backport(work, source)
    shown = status.wording(source, work.records.backports(source.number))
    earlier_status = request.as_at_first_attempt(digest(shown))
    remarks = _record(work, source, request, arguments)
    _keep_remarks(work, source, request, arguments, remarks)
    rows = work.records.backports(source.number)
    apply.advance(work, rows)
    status.show(work, [source.number])
    named, new_status = _rows_meant(work, source, arguments), status.wording(source, rows)
    if not say_if_allowed(work.repo, source.number, status.KEY, new_status):
        request.reply_elsewhere(new_status)
    elif digest(new_status) == earlier_status:
        # The status comment has not changed, so it would look as if nobody had listened.
        about = {"arguments": arguments, "rows": named, "remarks": remarks}
        request.reply(render("backport/unchanged.md", **about))
    return _result(named, remarks)


def _backport_named(work: Work, request: Request, arguments: Arguments) -> CommandResult:
    """Pull requests that are named by number. A wrong number holds up no other."""
    rows: list[BackportRow] = []
    remarks: list[Remark] = []
    for number in sorted(arguments.pulls):
        try:
            source = work.sources.read(number)
            requests.refuse_own_backport(work, source)
        except InputError as error:
            remarks.append(requests.remark(f"#{number}", error))
            continue
        remarks += _record(work, source, request, arguments)
        rows += _rows_meant(work, source, arguments)
    apply.advance(work, rows)
    remarks = list(dict.fromkeys(remarks))
    request.reply(render("backport/named.md", rows=rows, remarks=remarks))
    return _result(rows, remarks)


def _restore(request: Request) -> None:
    work, here = Work(request.repo), request.number if request.on_pull_request else 0
    arguments = read_arguments(request.words, work.repo.branches, here, work.repo.row.full_name)
    is_listed = len(arguments.pulls) > 1
    ask = machine.Ask(request.author, arguments.options, request.comment_id, is_listed=is_listed)
    for number, word in product(filter(None, arguments.pulls or [here]), arguments.targets):
        with suppress(InputError):
            source = work.sources.stored(number)
            requests.refuse_own_backport(work, source)
            if arguments.cancel:
                _cancel(work, source, word)
            else:
                requests.record(work, source, requests.find_target(work, source, word), ask)


def _rows_meant(work: Work, source: SourceRow, arguments: Arguments) -> list[BackportRow]:
    meant = {_target_meant(work, source, word) for word in arguments.targets}
    return [row for row in work.records.backports(source.number) if row.target in meant]


def _result(rows: list[BackportRow], remarks: list[Remark]) -> CommandResult:
    """The status is that of the target that fared worst."""
    is_list = len({row.number for row in rows}) > 1
    accounts = [f"{f'#{r.number} to ' if is_list else ''}{r.target}: {account_of(r)}" for r in rows]
    text = " ".join([*accounts, *(f"{each.word}: {each.reason}" for each in remarks)])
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


def _record(work: Work, source: SourceRow, request: Request, arguments: Arguments) -> list[Remark]:
    """Returns the remarks on what cannot be done."""
    is_listed = len(arguments.pulls) > 1
    ask = machine.Ask(request.author, arguments.options, request.comment_id, is_listed=is_listed)
    unread = "was not read, as it follows other words; ask for it in a command of its own"
    remarks = [Remark(word, unread, comment=request.comment_id) for word in arguments.unread]
    settled = _settled_later(work, source, request)
    for word in arguments.targets:
        try:
            if settled and _target_meant(work, source, word) in settled:
                raise InputError(word, OVERTAKEN)
            if arguments.cancel:
                _cancel(work, source, word)
            else:
                target = requests.find_or_create_target(work, source, word, create=arguments.create)
                requests.record(work, source, target, ask)
        except InputError as error:
            remarks.append(requests.remark(word, error, comment=request.comment_id))
    return remarks


def _keep_remarks(
    work: Work, source: SourceRow, request: Request, arguments: Arguments, remarks: list[Remark]
) -> None:
    """They replace those on earlier comments. Those on a label stay for as long as it is wrong."""
    kept = [
        each
        for each in source.remarks
        if each.word not in (*arguments.targets, *arguments.unread)
        and (each.label or each.comment >= request.comment_id)
    ]
    source.remarks = [*kept, *remarks]
    work.records.save(source)


def _settled_later(work: Work, source: SourceRow, request: Request) -> set[str]:
    """The targets that later comments have asked for or cancelled."""
    rows = work.records.backports(source.number)
    settled = {row.target for row in rows if (row.asked_in or 0) > request.comment_id}
    on_source = replace(request, number=source.number).overtaken_by("backport")
    for call in request.overtaken_by("backport", anywhere=True):
        with suppress(InputError):
            later = read_arguments(call.words, work.repo.branches)
            is_about_it = source.number in later.pulls if later.pulls else call in on_source
            if later.cancel and is_about_it:
                settled |= {_target_meant(work, source, word) for word in later.targets}
    return settled


def _target_meant(work: Work, source: SourceRow, word: str) -> str:
    """The word itself if it names no branch, or none yet."""
    with suppress(InputError):
        return requests.find_target(work, source, word)
    return word


def _cancel(work: Work, source: SourceRow, word: str) -> None:
    rows = {row.target: row for row in work.records.backports(source.number)}
    row = rows.get(word) or rows.get(requests.find_target(work, source, word))
    if row is None:
        raise InputError(word, "no backport to it was asked for")
    row.status = machine.on_cancel(row.status)
    work.records.save(row)


def describe(request: Request) -> str:
    records, here = Records(request.repo), request.number
    rows = records.find(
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
    rows = [row for row in work.records.backports(request.number) if row.state in NEEDS_A_PERSON]
    remade = _to_remake(work, request.number)
    rows += remade
    for row in rows:
        requests.retry(work, row)
    # Enqueued before the rows are stored, as a retry of this job would not find them open.
    for target in {row.target for row in remade}:
        request.repo.context.enqueue(events.read_target(request.repo.id, target=target))
    work.records.save(*rows)
    if request.on_pull_request:
        request.repo.context.enqueue(events.read_source(request.repo.id, number=request.number))
    return render("backport/retry.md", rows=rows)


def _to_remake(work: Work, number: int) -> list[BackportRow]:
    """Open backports from before a signing key or a sign-off was configured."""
    concerned = (BackportRow.number == number) | (BackportRow.pull_number == number)
    return [
        row
        for row in work.records.find(
            BackportRow, concerned, BackportRow.state == BackportState.OPEN
        )
        if (branch := work.records.branch(row.branch_id))
        and (tip := work.tip(branch.name))
        and not work.managed(branch).has_foreign_commits
        and needs_remaking(work.repo, tip)
    ]


BACKPORT_COMMAND = Command(
    "backport",
    USAGE,
    "Backport this pull request, or those that are named, now or once merged.",
    Permission.WRITE,
    _backport,
    _restore,
    restoring_suffices=True,
)
