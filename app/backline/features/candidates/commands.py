"""`/backline candidates` and `/backline dismiss`, and this feature's part of `/backline status`."""

import re
from collections.abc import Sequence

from sqlalchemy import select

from backline.errors import InputError
from backline.features.candidates import queries
from backline.features.candidates.apply import rank_line
from backline.features.candidates.load import read_merged_pulls, refresh
from backline.features.candidates.queries import Listed
from backline.github.installations import may_write
from backline.phrases import counted, listed
from backline.planning.candidates.ranking import MAX_CHANGES
from backline.service.commands.request import OVERTAKEN, Request
from backline.service.context import Transaction
from backline.service.feature import Command, Permission
from backline.service.signals import CandidatesDismissed
from backline.service.templates import render
from backline.store.tables.candidates import CandidateRow, DismissalRow, RankingRow

_OTHERS_SHOWN = 20
_UNDO = "--undo"
_FILLERS = frozenset({"for", "on", "from", "and", "&"})
_CHANGE = re.compile(r"(?:#|https?://\S+/pull/)?(?P<pull>[0-9]{1,6})/?|(?P<commit>[0-9a-f]{7,64})")


def _list(request: Request) -> str:
    repo, words = request.repo, _plain(request.words)
    if len(words) != 1:
        raise InputError("/backline candidates", "takes one branch")
    branch = request.find_branch(words[0])
    with repo.context.database.read() as session:
        is_ranked = session.get(RankingRow, (repo.id, branch)) is not None
    if not is_ranked and not may_write(repo.api, request.author):
        raise InputError(branch, "is not ranked yet, and starting that needs write access")
    # A label's webhook may have been lost.
    read_merged_pulls(repo)
    ranking, found = _current(request, branch)
    repo.context.enqueue(rank_line(repo.id, branch=branch))
    request.reply(
        render(
            "candidates/list.md",
            ranking=ranking,
            shortlist=queries.shortlist(found),
            total=len(found),
            default=repo.default_branch,
            shown=_OTHERS_SHOWN,
            limit=MAX_CHANGES,
        )
    )
    return f"Ranked the {counted(len(found), 'change')} that {branch} lacks."


def _dismiss(request: Request) -> str:
    branch, names, is_undo = _record_dismissal(request)
    request.reply(render("candidates/dismissed.md", branch=branch, names=names, is_undo=is_undo))
    return f"{'Restored' if is_undo else 'Dismissed'} {listed(names)} for {branch}."


def _restore(request: Request) -> None:
    _record_dismissal(request, is_replayed=True)


def _record_dismissal(request: Request, is_replayed: bool = False) -> tuple[str, list[str], bool]:
    """Returns the branch, the changes' names, and whether it was an undo.

    By the time that a command `is_replayed`, the line may have gained some of its changes.
    """
    repo, words = request.repo, _plain(request.words)
    is_undo = _UNDO in words
    typed, *changes = [word for word in words if word != _UNDO] or [""]
    if not typed or not (changes or request.on_pull_request):
        raise InputError("/backline dismiss", "needs a branch and a change, as in 6.2 #123")
    branch = request.find_branch(typed)
    _, found = _current(request, branch)
    changes = changes or [f"#{request.number}"]
    named = {word: _named(word, found) for word in changes}
    if not is_replayed and (unknown := [word for word in changes if not named[word]]):
        raise InputError(unknown[0], f"is not among the changes that {branch} lacks")
    rows = [row for word in changes for row in named[word]]
    names = list(dict.fromkeys(row.name for row in rows))
    with repo.context.transaction() as tx:
        for row in rows:
            _record(tx, row, None if is_undo else request.author, request.comment_id)
        tx.enqueue(rank_line(repo.id, branch=branch))
        tx.announce(CandidatesDismissed(repo.id, branch))
    return branch, names, is_undo


def _plain(words: Sequence[str]) -> list[str]:
    return [word for word in words if word.lower() not in _FILLERS]


def _current(request: Request, branch: str) -> tuple[RankingRow, list[Listed]]:
    repo = request.repo
    if branch == repo.default_branch:
        raise InputError(branch, "is the default branch; name a release line")
    ranking = refresh(repo, branch, is_asked=True)
    if ranking.error:
        raise InputError(branch, ranking.error)
    with repo.context.database.read() as session:
        return ranking, queries.of_line(session, repo.id, branch)


def _named(word: str, found: Sequence[Listed]) -> list[CandidateRow]:
    if (change := _CHANGE.fullmatch(word.lower())) is None:
        raise InputError(word, f"is not a pull request, as #123, a commit, or {_UNDO}")
    if change["pull"]:
        return [each.row for each in found if each.row.pull == int(change["pull"])]
    return [each.row for each in found if each.row.commit.startswith(change["commit"])]


def _record(tx: Transaction, row: CandidateRow, by: str | None, comment_id: int) -> None:
    line = {"repository_id": row.repository_id, "branch": row.branch}
    is_same = (DismissalRow.commit == row.commit) | (DismissalRow.pull == (row.pull or 0))
    earlier = tx.session.scalars(select(DismissalRow).filter_by(**line).where(is_same)).all()
    for dismissal in earlier or [DismissalRow(**line, commit=row.commit, comment_id=comment_id)]:
        if dismissal.comment_id > comment_id:
            raise InputError(row.name, OVERTAKEN)
        dismissal.pull, dismissal.by, dismissal.comment_id = row.pull, by, comment_id
        tx.session.add(dismissal)


def status(request: Request) -> str:
    with request.repo.context.database.read() as session:
        wanted = queries.wanted(session, request.repo.id)
    likely = (each.row.branch for each in wanted if not (each.row.follow_up or each.backport))
    follow_ups = [each for each in wanted if each.row.follow_up]
    return render("candidates/status.md", follow_ups=follow_ups, likely=dict.fromkeys(likely))


COMMANDS = (
    Command(
        "backline candidates",
        "BRANCH",
        "Rank the default branch's changes that the line lacks.",
        Permission.ANYONE,
        _list,
    ),
    Command(
        "backline dismiss",
        "BRANCH [#N...] [--undo]",
        "Say that the line does not need those changes, or this pull request.",
        Permission.WRITE,
        _dismiss,
        _restore,
        restoring_suffices=True,
    ),
)
