"""The titles and descriptions of our pull requests. No I/O here."""

from backline.features.backport.config import BackportConfig, fill
from backline.planning.backport.messages import defuse_ci_markers, without_line_prefix
from backline.service import markdown
from backline.service.markdown import Markdown
from backline.store.tables.backport import BackportRow, SourceRow

_BEGIN = "<!-- backline:backport Edits from here to the end mark are overwritten. -->"
_END = "<!-- backline:backport end -->"
MAX_COPIED = 20_000


def title(config: BackportConfig, source: SourceRow, row: BackportRow) -> str:
    values = {key: markdown.title(value) for key, value in _values(source, row).items()}
    excess = len(fill(config.title, values)) - markdown.MAX_TITLE
    if excess > 0:
        values["title"] = values["title"][: -excess - 1] + "…"
    return fill(config.title, values)[: markdown.MAX_TITLE]


def introduction(config: BackportConfig, source: SourceRow, row: BackportRow) -> str:
    """The repository's own wording. It is written once, and is then people's to edit."""
    values = {key: markdown.text(value) for key, value in _values(source, row).items()}
    copied = defuse_ci_markers(source.body[:MAX_COPIED]).splitlines()
    quoted = "\n".join(f"> {markdown.text(line)}" for line in copied)
    branches = {"target": markdown.code(row.target), "base": markdown.code(source.base)}
    return fill(config.body, values | branches | {"body": quoted, "url": source.url})


def new_body(introduction: str, notes: Markdown) -> str:
    return markdown.body(f"{introduction}\n\n{_BEGIN}\n\n{notes}", _END)


def with_notes(body: str, notes: Markdown) -> str:
    """`body` with our part replaced. What people wrote around it stays, to the byte."""
    before, _, rest = body.partition(_BEGIN)
    old, has_end, after = rest.rpartition(_END)
    if not has_end or old.replace("\r\n", "\n").strip() == notes:
        return body
    kept = before + after
    # The filler stands for their text while ours is cut to what room is left.
    ours = markdown.body(f"{'.' * len(kept)}{_BEGIN}\n\n{notes}", _END)[len(kept) :]
    return before + ours + after if ours.startswith(_BEGIN) else body


def is_ours(body: str) -> bool:
    return _BEGIN in body


def _values(source: SourceRow, row: BackportRow) -> dict[str, str]:
    return {
        "number": str(source.number),
        "target": row.target,
        "base": source.base,
        "title": defuse_ci_markers(without_line_prefix(source.title, source.base)),
        "author": source.author,
        "requester": row.asked_by,
    }
