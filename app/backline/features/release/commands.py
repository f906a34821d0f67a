"""`/release`, and this feature's part of `/backline status` and `/backline retry`."""

from collections.abc import Collection
from contextlib import suppress

from sqlalchemy import select

from backline.errors import InputError
from backline.features.release import publishing, reporting
from backline.features.release.apply import advance, new_release, step
from backline.features.release.gate import mark_failed_for_restart
from backline.features.release.load import find_candidate
from backline.features.release.records import cancel, find_releases, name_of, save
from backline.features.release.restore import with_copy
from backline.julia.version import parse_version
from backline.phrases import did_you_mean
from backline.planning.release.gate import vouches_for
from backline.planning.release.requested_version import parse_requested
from backline.service.commands.request import OVERTAKEN, Request
from backline.service.feature import Command, CommandResult, Permission
from backline.service.markdown import Markdown
from backline.service.templates import render
from backline.store.tables.compat import LineRow
from backline.store.tables.core import CommandStatus, CommentRow
from backline.store.tables.release import (
    BEFORE_THE_GATE,
    FOLLOWED,
    UNDER_WAY,
    ReleaseRow,
    ReleaseState,
    UnreleasedRow,
)

CANCEL = "--cancel"
VERSION = "--version"


def _release(request: Request) -> str | CommandResult:
    repo, (typed, version) = request.repo, _parse(request.words)
    repo.read_config()
    under_way = {row.branch: row for row in find_releases(repo, ReleaseRow.state.in_(UNDER_WAY))}
    branches = {*repo.branches, *under_way}
    branch = request.find_branch(typed, branches)
    own = next(iter(find_releases(repo, ReleaseRow.origin == request.reply_key)), None)
    if own is None and _is_contradicted_later(request, branch, branches):
        raise InputError(branch, OVERTAKEN)
    if CANCEL in request.words:
        return _cancel_release(request, branch, under_way.get(branch))
    if not request.is_alone:
        # "Merge #5, then /release 1.2" describes a plan, and must not start a release.
        raise InputError("/release", "cannot be undone, so it must have its line to itself")
    if own is None and branch in under_way:
        return _ask_again(request, under_way[branch], version)
    if own is None:
        return _start(request, branch, version)
    if own.thread != request.number:
        # The first attempt may not have got this far. Unanswered, it could be run again one day.
        request.reply_in_thread(render("release/moved.md", number=own.thread, name=name_of(own)))
    return _run_first_step(request, own)


def _parse(words: tuple[str, ...]) -> tuple[str, str | None]:
    """The branch as it was typed, and the version if one is asked for.

    Anything unexpected is refused: "/release 1.2 once CI is fixed" must release nothing.
    """
    others, version, rest = [], None, iter(words)
    for word in rest:
        option, has_value, value = word.partition("=")
        if option == VERSION:
            if version is not None:
                raise InputError(VERSION, "is given twice")
            version = str(parse_requested(value if has_value else next(rest, "")))
        elif not word.startswith("-"):
            others.append(word)
        elif word != CANCEL:
            raise InputError(word, f"is not an option{did_you_mean(word, [CANCEL, VERSION])}")
    if not others:
        raise InputError("/release", "needs the line's branch")
    if len(others) > 1:
        raise InputError(others[1], "was not expected; name one branch and nothing else")
    return others[0], version


def _is_contradicted_later(request: Request, branch: str, branches: Collection[str]) -> bool:
    for call in request.overtaken_by("release", anywhere=True):
        is_opposite = (CANCEL in call.words) != (CANCEL in request.words)
        if is_opposite and (call.is_alone or CANCEL in call.words):
            with suppress(InputError):
                if request.find_branch(_parse(call.words)[0], branches) == branch:
                    return True
    return False


def _start(request: Request, branch: str, version: str | None) -> CommandResult:
    repo = request.repo
    candidate = find_candidate(repo, branch, version)
    if candidate.refusal:
        request.reply(render("release/refused.md", refusal=candidate.refusal))
        return CommandResult(CommandStatus.REFUSED, f"Nothing: {candidate.refusal}")
    if candidate.version is None:
        request.reply(render("release/nothing.md", branch=branch, remarks=candidate.plan.remarks))
        return CommandResult(CommandStatus.NOTHING, f"Nothing: {branch} has nothing unreleased.")
    row = new_release(repo, candidate, request.number, request.reply_key)
    row.requested_version = version
    row.requested_by, row.approved = request.author, _approved_commit(request, branch)
    if not candidate.plan.files and not _can_show_status(request, row):
        return _refuse_without_status(request, branch)
    with repo.context.database.write() as session:
        session.add(row)
    return _run_first_step(request, row)


def _run_first_step(request: Request, row: ReleaseRow) -> CommandResult:
    step(request.repo, row)
    has_no_pull = row.state == ReleaseState.PROPOSED and row.thread == request.number
    if has_no_pull and not _can_show_status(request, row):
        outcome = _refuse_without_status(request, row.branch, row.problem)
        cancel(request.repo, row, row.problem or "Its pull request could not be opened.")
        return outcome
    if has_no_pull:
        reporting.report(request.repo, row)
    status = CommandStatus.FAILED if row.problem else CommandStatus.DONE
    text = f"Started the release of {name_of(row)}; see #{row.thread}. {row.problem or ''}"
    return CommandResult(status, text.rstrip())


def _can_show_status(request: Request, row: ReleaseRow) -> bool:
    """Tests the thread with a reply, which the status comment later replaces."""
    if request.on_pull_request:
        return True
    # After a lost state an answered command is not run again, so even this reply has the copy.
    return request.reply_in_thread(with_copy(request.repo, row, render("release/looking.md")))


def _refuse_without_status(
    request: Request, branch: str, problem: str | None = None
) -> CommandResult:
    request.reply(render("release/unseen.md", branch=branch, problem=problem))
    text = "Nothing: Backline cannot comment on that issue. Ask on a pull request."
    return CommandResult(CommandStatus.REFUSED, text)


def _approved_commit(request: Request, branch: str) -> str:
    """The branch's tip, or empty if it may have moved since the comment was written."""
    tip, now = request.repo.branches[branch], request.repo.context.clock()
    return tip.commit if vouches_for(request.written_at, tip.date, now) else ""


def _ask_again(request: Request, row: ReleaseRow, version: str | None) -> str:
    if version and parse_requested(version) != parse_version(row.version):
        cause = f"is being released as {name_of(row)}; end that first with {CANCEL}"
        raise InputError(row.branch, cause)
    if row.state in BEFORE_THE_GATE and row.branch in request.repo.branches:
        row.approved = _approved_commit(request, row.branch) or row.approved
        save(request.repo, row)
        step(request.repo, row)
    _reply_with_summary(request, row)
    return f"The release of {name_of(row)} is under way already."


def _cancel_release(request: Request, branch: str, row: ReleaseRow | None) -> str | CommandResult:
    if row is None:
        request.reply(render("release/not_under_way.md", branch=branch))
        return CommandResult(
            CommandStatus.NOTHING, f"Nothing: no release of {branch} is under way."
        )
    # Enqueued first, as the sweep does not come back to a release that has ended.
    request.repo.context.enqueue(advance(request.repo.id, release_id=row.id))
    cancel(request.repo, row, f"Cancelled by {request.author}.")
    _reply_with_summary(request, row)
    return f"Cancelled the release of {name_of(row)}."


def _reply_with_summary(request: Request, row: ReleaseRow) -> None:
    request.reply(_summary(request, [row], []))


def _summary(request: Request, rows: list[ReleaseRow], unreleased: list[UnreleasedRow]) -> Markdown:
    releases = [(row, reporting.headline(row)) for row in rows]
    return render(
        "release/summary.md", releases=releases, unreleased=unreleased, here=request.number
    )


def status(request: Request) -> str:
    rows = find_releases(request.repo, ReleaseRow.state.in_(FOLLOWED))
    waiting = select(UnreleasedRow).filter_by(repository_id=request.repo.id)
    dormant = select(LineRow.branch).filter_by(repository_id=request.repo.id, dormant=True)
    waiting = waiting.where(
        UnreleasedRow.total > 0,
        UnreleasedRow.next_version.is_not(None),
        UnreleasedRow.branch.not_in([row.branch for row in rows]),
        UnreleasedRow.branch.not_in(dormant),
    )
    with request.repo.context.database.read() as session:
        unreleased = list(session.scalars(waiting.order_by(UnreleasedRow.branch)))
    return _summary(request, rows, unreleased)


def retry(request: Request) -> str:
    """Only in the release's own thread: a retry of something else must register nothing."""
    repo, resumed, elsewhere = request.repo, [], []
    for row in find_releases(repo, ReleaseRow.state.in_(UNDER_WAY)):
        if row.thread != request.number and not _was_asked_here(request, row):
            elsewhere += [row] if row.state == ReleaseState.STOPPED else []
        elif row.state == ReleaseState.STOPPED:
            publishing.resume_registration(repo, row, request.reply_key)
            resumed.append(row)
        elif row.state == ReleaseState.CHECKING:
            mark_failed_for_restart(row)
            save(repo, row)
            with repo.context.transaction() as tx:
                reporting.redraw_status(tx, row)
    return render("release/retry.md", resumed=resumed, elsewhere=elsewhere)


def _was_asked_here(request: Request, row: ReleaseRow) -> bool:
    names = {"repository_id": row.repository_id, "number": request.number, "key": row.origin}
    with request.repo.context.database.read() as session:
        return session.get(CommentRow, names) is not None


RELEASE_COMMAND = Command(
    "release",
    f"BRANCH [{VERSION} V] [{CANCEL}]",
    "Check and register the line's next patch release, or that version. Or end one under way.",
    Permission.WRITE,
    _release,
)
