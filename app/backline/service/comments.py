"""Our comments: one for each purpose on a pull request, edited in place."""

from backline.github import comments
from backline.github.errors import RefusedError
from backline.service import markdown
from backline.service.digests import digest
from backline.service.dry_run import WithheldError
from backline.service.markdown import Markdown
from backline.service.refusals import record_refusal
from backline.service.repo import Repo
from backline.store.base import insert_new
from backline.store.tables.core import CommentRow


def marker_for(*key: object) -> str:
    """An invisible line by which we know a text of ours again."""
    return f"<!-- backline:{digest(*key)} -->"


def say(repo: Repo, number: int, key: str, content: Markdown) -> None:
    """Make our comment `key` on pull request `number` read `content`. Safe to repeat."""
    marker = marker_for(key)
    body = markdown.body(content, marker)
    names = {"repository_id": repo.id, "number": number, "key": key}
    with repo.context.database.write() as session:
        is_new = insert_new(session, CommentRow, **names)
        row = session.get_one(CommentRow, names)
        if row.digest == digest(body):
            return
        # If we die in what follows, nobody knows what the comment reads.
        row.digest = None
    comment_id = row.comment_id
    if comment_id is not None and not _edit(repo, comment_id, body):
        comment_id = None
    if comment_id is None and not is_new:
        # An earlier attempt may have posted it and died before recording that.
        comment_id = _adopt(repo, number, marker, body)
    row.comment_id = comment_id or comments.create_comment(repo.api, number, body).id
    row.digest = digest(body)
    with repo.context.database.write() as session:
        session.merge(row)


def say_if_allowed(repo: Repo, number: int, key: str, content: Markdown) -> bool:
    """For a remark that must not stop the job. False if the thread is locked, gone, or an issue."""
    try:
        say(repo, number, key, content)
    except WithheldError:
        pass
    except RefusedError as error:
        record_refusal(repo, "comment", f"A comment on #{number}", error)
        return False
    return True


def say_on_commit(repo: Repo, sha: str, key: str, content: Markdown) -> None:
    """Once, and never edited."""
    marker, earlier = marker_for(key), comments.list_commit_comments(repo.api, sha)
    if not any((each.body or "").endswith(marker) for each in earlier):
        comments.comment_on_commit(repo.api, sha, markdown.body(content, marker))


def _edit(repo: Repo, comment_id: int, body: str) -> bool:
    """False if someone has deleted the comment."""
    try:
        comments.edit_comment(repo.api, comment_id, body)
    except RefusedError as error:
        if error.status != 404:
            raise
        return False
    return True


def _adopt(repo: Repo, number: int, marker: str, body: str) -> int | None:
    for comment in comments.list_comments(repo.api, number):
        if comment.author.login == repo.app.login and (comment.body or "").endswith(marker):
            if comment.body != body:
                comments.edit_comment(repo.api, comment.id, body)
            return comment.id
    return None
