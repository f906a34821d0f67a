"""A support table as JSON, Markdown and a badge. Labels and check names stay text."""

import re
from html import escape
from itertools import groupby
from typing import Any

from backline.planning.ci.checks import Attempt
from backline.planning.ci.support.table import JULIA, Row, Standing, SupportTable

_ANSWERS = {True: "yes", False: "no", None: ""}
_GREEN, _YELLOW, _RED, _GREY = "#2e7d32", "#9a6700", "#c62828", "#555"
_MAX_BADGE_TEXT = 80
_MAX_FAILING_SHOWN = 3


def as_json(table: SupportTable) -> dict[str, Any]:
    rows = [
        {
            "axis": row.axis,
            "label": row.label,
            "standing": row.standing.value,
            "claimed": row.claimed,
            "resolves": row.resolves,
            "in_ci": list(row.in_ci),
            "tested": _run(row.tested) if row.tested else None,
            "failing": [_run(attempt) for attempt in row.failing],
        }
        for row in table.rows
    ]
    return {"branch": table.branch, "rows": rows, "notes": list(table.notes)}


def as_markdown(table: SupportTable) -> str:
    lines = [f"### Support on {_text(table.branch)}"]
    for axis in dict.fromkeys(row.axis for row in table.rows):
        heads = [_text(axis), "Status", "Claimed", "Resolves", "In CI as", "Last passed", "Failing"]
        rows = [_cells(row) for row in table.rows if row.axis == axis]
        shown = [n for n in range(len(heads)) if any(row[n] for row in rows)]
        lines.append("")
        for cells in (heads, ["---"] * len(heads), *rows):
            lines.append(f"| {' | '.join(cells[n] for n in shown)} |")
    if table.notes:
        lines += ["", *(f"- {_text(note)}" for note in table.notes)]
    return "\n".join(lines) + "\n"


def as_badge(table: SupportTable, axis: str | None = None) -> str:
    """An SVG for one axis: the first, unless another is named."""
    axis = axis or (table.rows[0].axis if table.rows else "support")
    rows = [row for row in table.rows if row.axis == axis]
    tested = _runs_of(rows, Standing.TESTED)
    # A failing nightly, which nobody claims, is no reason for a red badge.
    failing = _runs_of([row for row in rows if row.claimed or axis != JULIA], Standing.FAILING)
    parts = [f"{word} {what}" for word, what in (("tested", tested), ("failing", failing)) if what]
    is_whole = all(row.standing is Standing.TESTED for row in rows if row.claimed)
    colour = _RED if failing else _GREY if not tested else _GREEN if is_whole else _YELLOW
    return badge(f"{table.branch} {axis}", "; ".join(parts) or "untested", colour)


def _run(attempt: Attempt) -> dict[str, Any]:
    return {"check": attempt.name, "at": attempt.started_at.isoformat(), "url": attempt.url}


def _cells(row: Row) -> list[str]:
    failing = [_text(attempt.name) for attempt in row.failing[:_MAX_FAILING_SHOWN]]
    more = len(row.failing) - len(failing)
    return [
        _text(row.label),
        row.standing.value,
        _ANSWERS[row.claimed] if row.axis == JULIA else "",
        _ANSWERS[row.resolves],
        ", ".join(map(_text, row.in_ci)),
        row.tested.started_at.date().isoformat() if row.tested else "",
        ", ".join(failing) + (f" and {more} more" if more else ""),
    ]


def _printable(value: str) -> str:
    return "".join(filter(str.isprintable, " ".join(value.split())))


def _text(value: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]|~$]", r"\\\g<0>", escape(_printable(value), quote=False))
    # A word joiner keeps GitHub from making a mention, a reference or a link of it.
    return re.sub(r"[@#]|:(?=//)|www(?=\.)", "\\g<0>\u2060", escaped)


def _runs_of(rows: list[Row], standing: Standing) -> str:
    """Neighbouring minor versions of Julia are written as a range."""
    labels = [row.label for row in rows if row.standing is standing]
    if not rows or rows[0].axis != JULIA:
        return ", ".join(labels)

    def run_key(numbered: tuple[int, str]) -> object:
        place, label = numbered
        return int(label[2:]) - place if re.fullmatch(r"1\.[0-9]{1,3}", label) else label

    runs = [[label for _, label in run] for _, run in groupby(enumerate(labels), run_key)]
    return ", ".join(f"{run[0]}\u2013{run[-1]}" if run[1:] else run[0] for run in runs)


def badge(label: str, message: str, colour: str) -> str:
    texts = [_shortened(_printable(text)) for text in (label, message)]
    left, right = (round(6.5 * len(text)) + 12 for text in texts)
    label, message = map(escape, texts)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img" '
        f'aria-label="{label}: {message}"><title>{label}: {message}</title>'
        f'<rect width="{left}" height="20" fill="#333"/>'
        f'<rect x="{left}" width="{right}" height="20" fill="{colour}"/>'
        '<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">'
        f'<text x="6" y="14" textLength="{left - 12}">{label}</text>'
        f'<text x="{left + 6}" y="14" textLength="{right - 12}">{message}</text></g></svg>'
    )


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_BADGE_TEXT else text[: _MAX_BADGE_TEXT - 1] + "…"
