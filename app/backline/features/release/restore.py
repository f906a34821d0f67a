"""A copy of a release's row in its status comment, from which a lost database gets it back.

Running `/release` again would not do: it could start the next version, or register this one twice.
"""

import base64
import json
import re
import zlib
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, inspect

from backline.github.comments import ThreadComment
from backline.service.comments import last_line, marker_for
from backline.service.feature import History
from backline.service.markdown import Markdown
from backline.service.repo import Repo
from backline.store.base import TypedJson, UtcDateTime
from backline.store.tables.release import FOLLOWED, ReleaseRow

_COPY = re.compile(r"(?m)^<!-- backline:release ([A-Za-z0-9+/=]+) -->\r?$")
_COLUMNS = [each for each in inspect(ReleaseRow).columns if each.name != "id"]
MAX_COPY_CHARACTERS = 30_000
_MAX_ROW_BYTES = 10_000_000


def with_copy(repo: Repo, row: ReleaseRow, content: Markdown) -> Markdown:
    """Only in a workflow, until the release ends, and if the copy would not crowd out the text."""
    if not repo.context.is_workflow or row.state not in FOLLOWED:
        return content
    values = {column.name: _dump(column, getattr(row, column.name)) for column in _COLUMNS}
    packed = zlib.compress(json.dumps(values, default=datetime.isoformat).encode())
    copy = f"<!-- backline:release {base64.b64encode(packed).decode()} -->"
    return Markdown(f"{content}\n\n{copy}") if len(copy) <= MAX_COPY_CHARACTERS else content


def restore(repo: Repo, history: History) -> None:
    rows = [row for each in history.own_comments if (row := _read_copy(repo, each))]
    with repo.context.database.write() as session:
        session.add_all({row.origin: row for row in rows}.values())


def _read_copy(repo: Repo, comment: ThreadComment) -> ReleaseRow | None:
    """Editing our comment takes write access, as `/release` does. A damaged copy is ignored."""
    copies = _COPY.findall(comment.body or "")
    if not copies or comment.author.login != repo.app.login:
        return None
    try:
        packed = base64.b64decode(copies[-1])
        values = json.loads(zlib.decompressobj().decompress(packed, _MAX_ROW_BYTES))
        row = ReleaseRow()
        for column in (each for each in _COLUMNS if values.get(each.name) is not None):
            setattr(row, column.name, _load(column, values[column.name]))
    except (ValueError, TypeError, AttributeError, zlib.error):
        return None
    place = (repo.id, comment.number, last_line(comment))
    is_at_home = (row.repository_id, row.thread, marker_for(row.origin)) == place
    return row if is_at_home and _is_on_its_line(repo, row) else None


def _dump(column: ColumnElement[Any], value: Any) -> Any:
    return column.type.dump(value) if value and isinstance(column.type, TypedJson) else value


def _load(column: ColumnElement[Any], value: Any) -> Any:
    if isinstance(column.type, TypedJson):
        return column.type.load(value)
    return datetime.fromisoformat(value) if isinstance(column.type, UtcDateTime) else value


def _is_on_its_line(repo: Repo, row: ReleaseRow) -> bool:
    """Other workflows comment under the same name, so the copy cannot vouch for a commit."""
    tip, commit = repo.branches.get(row.branch), repo.git.commit_of(row.commit)
    return tip is not None and commit is not None and repo.git.is_ancestor(commit, tip.commit)
