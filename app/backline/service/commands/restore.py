"""Rebuilding from GitHub what a lost database knew of people's requests.

A command that was answered is never run again, and one that was not is taken on as usual. What an
answered command left standing, such as a backport that waits for a merge, is recorded again
without a word. Nothing here writes to GitHub.
"""

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import timedelta
from functools import cache, partial
from itertools import islice, takewhile
from urllib.parse import quote, unquote

from backline.errors import InputError
from backline.github import comments, installations, pulls
from backline.github.comments import ThreadComment
from backline.github.errors import RefusedError
from backline.github.models import Account
from backline.service.commands import dispatch
from backline.service.commands.parser import MAX_CALLS, Call
from backline.service.comments import could_be_ours, has_marker, last_line, marker_for
from backline.service.feature import History, Permission, features_of
from backline.service.repo import Repo
from backline.store.tables.core import CommandRow

REMEMBERED = timedelta(days=90)
# These keep a rebuild well within the 1,000 requests an hour that a workflow's token has.
MAX_COMMENTS = 3000
MAX_OLD_PULLS = 200
# Only just above the marker: elsewhere our comments quote logs and code, which anybody can write.
_STANDS_FOR = re.compile(r"(?m)^<!-- backline:for (\S+) (\S+) -->\s+<!-- backline:\w+ -->\s*\Z")


def stands_for(author: str, call: Call) -> str:
    """The hidden end of a comment of ours that gives a command in a person's name."""
    return f"<!-- backline:for {quote(author)} {quote(' '.join((call.name, *call.words)))} -->"


def restore(repo: Repo) -> None:
    """For a repository that has no other rows yet. If it fails, discard the database."""
    history = _read_history(repo)
    markers = {(each.number, last_line(each)) for each in history.own_comments}
    may_write = cache(partial(installations.may_write, repo.api))
    for comment in history.comments:
        if calls := dispatch.calls_in(repo.context, comment):
            _restore_comment(repo, comment, comment.author.login, calls, markers, may_write)
        elif (given := _STANDS_FOR.search(comment.body or "")) and _is_by_us(repo, comment.user):
            name, *words = unquote(given[2]).split(" ")
            calls = [Call(name, tuple(words))]
            _restore_comment(repo, comment, unquote(given[1]), calls, markers, may_write)
    for feature in features_of(repo.context).all:
        if feature.restore:
            feature.restore(repo, history)


def _read_history(repo: Repo) -> History:
    since = repo.context.clock() - REMEMBERED
    still_open = pulls.list_pulls(repo.api)
    found = list(islice(comments.list_latest_comments(repo.api, since), MAX_COMMENTS))
    if len(found) == MAX_COMMENTS:
        since = found[-1].created_at
    for pull in [each for each in still_open if each.created_at < since][:MAX_OLD_PULLS]:
        found += comments.list_thread(repo.api, pull.number)
    in_order = sorted({each.id: each for each in found}.values(), key=lambda each: each.id)
    own = [each for each in in_order if has_marker(each) and could_be_ours(repo, each.author)]
    return History(since, in_order, own, still_open)


def _restore_comment(
    repo: Repo,
    comment: ThreadComment,
    author: str,
    calls: list[Call],
    markers: Collection[tuple[int, str]],
    may_write: Callable[[str], bool],
) -> None:
    def has_answer(position: int, call: Call) -> bool:
        key = f"not run {comment.id}" if call.obstacle else f"reply {comment.id} {position}"
        return (comment.number, marker_for(key)) in markers

    features = features_of(repo.context)
    answered = [position for position, call in enumerate(calls) if has_answer(position, call)]
    reactions = _own_reactions(repo, comment)
    handled = len(calls) if dispatch.TURNED_DOWN in reactions else max(answered, default=-1) + 1
    if dispatch.ACCEPTED in reactions:
        unanswered = (dispatch.look_up(features, call)[0] for call in calls[handled:])
        handled += len(list(takewhile(lambda command: command.restoring_suffices, unanswered)))
    if not handled:
        return
    row = CommandRow(
        comment_id=comment.id,
        repository_id=repo.id,
        number=comment.number,
        on_pull_request=comment.is_on_pull_request,
        author=author,
        calls=[asdict(call) for call in calls],
        may_write=dispatch.TURNED_DOWN not in reactions and may_write(author),
        handled=handled,
        received_at=comment.created_at,
    )
    with repo.context.transaction() as tx:
        tx.session.add(row)
        if handled < len(calls) and not comment.is_edited and row.received_at >= repo.row.added_at:
            tx.enqueue(dispatch.for_comment(dispatch.run, repo.id, comment.id))
    for position, call in enumerate(calls[: min(handled, MAX_CALLS)]):
        command, words = dispatch.look_up(features, call)
        is_permitted = row.may_write or command.permission is Permission.ANYONE
        if command.restore and is_permitted and call.obstacle is None:
            request = dispatch.request_for(repo, row, f"reply {comment.id} {position}")
            # It was refused at the time too.
            with suppress(InputError):
                command.restore(replace(request, words=words, is_alone=call.is_alone))


def _is_by_us(repo: Repo, author: Account | None) -> bool:
    return author is not None and author.login == repo.app.login


def _own_reactions(repo: Repo, comment: ThreadComment) -> set[str]:
    """Another bot's acceptance counts, as it may be the App's. Only our own refusal does."""
    with suppress(RefusedError):
        found = comments.list_reactions(repo.api, comment.id)
        return {
            each.content
            for each in found
            if _is_by_us(repo, each.user)
            or (each.content == dispatch.ACCEPTED and each.user and each.user.is_bot)
        }
    return set()
