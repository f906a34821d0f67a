"""Our comments: one for each purpose on a pull request, edited in place.

A comment is recognised by its author and by the marker on its last line, so none is repeated even
if the database is lost. Its key must therefore not depend on the database, as a row's id does.
"""

from backline.github import comments
from backline.github.comments import Comment
from backline.github.errors import RefusedError
from backline.github.models import Account
from backline.service import markdown
from backline.service.activity import record_refusal
from backline.service.digests import digest
from backline.service.dry_run import WithheldError
from backline.service.markdown import Markdown
from backline.service.repo import Repo
from backline.store.base import insert_new
from backline.store.tables.core import CommentRow


def marker_for(*key: object) -> str:
    """An invisible line that identifies a text of ours."""
    return f"<!-- backline:{digest(*key)} -->"


def last_line(comment: Comment) -> str:
    """Where a comment of ours has its marker."""
    return (comment.body or "").rstrip().rpartition("\n")[2]


def has_marker(comment: Comment) -> bool:
    return last_line(comment).startswith("<!-- backline:")


def could_be_ours(repo: Repo, author: Account) -> bool:
    """Whether to believe a marker in this author's text. Anybody can copy one.

    Another bot counts, because a repository may move between an App and a workflow.
    """
    return author.login == repo.app.login or author.is_bot


def find(repo: Repo, number: int, key: str) -> Comment | None:
    """Our comment `key` on pull request `number`, judged from GitHub alone."""
    found = [c for c in comments.list_comments(repo.api, number) if is_ours(repo, c, key)]
    return min(found, key=lambda each: each.author.login != repo.app.login, default=None)


def say(repo: Repo, number: int, key: str, content: Markdown) -> None:
    """Make our comment `key` on pull request `number` read `content`. Safe to repeat."""
    body = markdown.body(content, marker_for(key))
    names = {"repository_id": repo.id, "number": number, "key": key}
    with repo.context.database.write() as session:
        insert_new(session, CommentRow, **names)
        row = session.get_one(CommentRow, names)
        if row.digest == digest(body):
            return
        # Cleared first, so that after a crash the comment is written again.
        row.digest = None
    comment_id = row.comment_id
    if comment_id is not None and not _edit(repo, comment_id, body):
        comment_id = None
    if comment_id is None:
        comment_id = _adopt(repo, number, key, body)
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
    """Posted once, and never edited."""
    if not any(is_ours(repo, each, key) for each in comments.list_commit_comments(repo.api, sha)):
        comments.comment_on_commit(repo.api, sha, markdown.body(content, marker_for(key)))


def is_ours(repo: Repo, comment: Comment, key: str) -> bool:
    """The marker must be the whole last line: a quotation of our comment holds it too."""
    return last_line(comment) == marker_for(key) and could_be_ours(repo, comment.author)


def _edit(repo: Repo, comment_id: int, body: str) -> bool:
    """False if someone has deleted the comment."""
    try:
        comments.edit_comment(repo.api, comment_id, body)
    except RefusedError as error:
        if error.status != 404:
            raise
        return False
    return True


def _adopt(repo: Repo, number: int, key: str, body: str) -> int | None:
    """Find and update a comment that was posted but not recorded."""
    comment = find(repo, number, key)
    if comment and (comment.body == body or _edit(repo, comment.id, body)):
        return comment.id
    return None
