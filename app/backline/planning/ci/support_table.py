"""A line's support table: which Julia versions it claims, resolves on, tests and fails on.

The table is exported as JSON, Markdown and a badge, with labels and check names escaped.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from html import escape
from itertools import groupby
from typing import Any

from backline.julia.bounds import VersionSet
from backline.julia.ci_config.channels import is_preview, julia_in_name, resolve_channel
from backline.julia.ci_config.files import CiFiles
from backline.julia.ci_config.jobs import Job, matches
from backline.julia.stdlibs import known_julias
from backline.julia.version import parse_version
from backline.planning.ci.checks import Attempt, Outcome, histories

JULIA = "Julia"
_MINOR = re.compile(r"\d{1,3}\.\d{1,3}")

_ANSWERS = {True: "yes", False: "no", None: ""}
_GREEN, _YELLOW, _RED, _GREY = "#2e7d32", "#9a6700", "#c62828", "#555"
_MAX_BADGE_TEXT = 80
_MAX_FAILING_SHOWN = 3


class SupportStatus(StrEnum):
    TESTED = "tested"
    FAILING = "failing"
    UNRESOLVABLE = "does not resolve"
    NO_RESULT = "in CI, no result"
    UNTESTED = "should work, untested"


@dataclass(frozen=True)
class Entry:
    """A configured row: one GPU, toolkit or compiler. Without patterns it is untested."""

    axis: str
    label: str
    checks: tuple[str, ...] = ()


@dataclass(frozen=True)
class LineFacts:
    branch: str
    today: date
    files: CiFiles = field(default_factory=CiFiles)
    claimed: VersionSet | None = None
    """`Project.julia`; None where there is no Project.toml."""
    resolves: tuple[tuple[str, bool], ...] = ()
    attempts: tuple[Attempt, ...] = ()
    """Attempts on the line's commits, without pipeline statuses of builds that skipped jobs."""
    entries: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class Row:
    axis: str
    label: str
    claimed: bool | None
    resolves: bool | None
    """`claimed` and `resolves` are None where they do not apply or were not checked."""
    in_ci: tuple[str, ...]
    """How CI asks for it: "1.10", "lts", or the configured patterns."""
    tested: Attempt | None
    """The newest pass."""
    failing: tuple[Attempt, ...]
    """The checks whose newest result is a failure."""

    @property
    def status(self) -> SupportStatus:
        if self.failing:
            return SupportStatus.FAILING
        # Today's resolver outranks a pass of some earlier day.
        if self.resolves is False:
            return SupportStatus.UNRESOLVABLE
        if self.tested:
            return SupportStatus.TESTED
        return SupportStatus.NO_RESULT if self.in_ci else SupportStatus.UNTESTED


@dataclass(frozen=True)
class SupportTable:
    branch: str
    rows: tuple[Row, ...]
    notes: tuple[str, ...]


def build_table(facts: LineFacts) -> SupportTable:
    seen = (one for history in histories(facts.attempts).values() for one in history)
    results = sorted((one for one in seen if one.has_result), key=lambda a: (a.started_at, a.id))
    julias = list(_julia_rows(facts, results))
    others = [
        Row(entry.axis, entry.label, True, None, entry.checks, *_evidence(own))
        for entry in facts.entries
        for own in [[one for one in results if matches(one.name, entry.checks)]]
    ]
    notes = [*facts.files.notes]
    if any(row.label == "1" for row in julias):
        notes.append("1 is the newest Julia on the day of a run. Only a log can say which it was.")
    if any(is_pipeline(one) and one.outcome is Outcome.FAILED for one in _newest(results)):
        notes.append("A Buildkite pipeline fails, and its status does not say on which Julia.")
    return SupportTable(facts.branch, (*julias, *others), tuple(notes))


def _julia_rows(facts: LineFacts, results: list[Attempt]) -> Iterator[Row]:
    in_ci: defaultdict[str, set[str]] = defaultdict(set)
    for job in facts.files.jobs:
        if job.runs_tests:
            in_ci[resolve_channel(job.julia, facts.today, facts.claimed)].add(str(job.julia))
    by_julia = defaultdict(list)
    jobs = {
        name: [job for job in facts.files.jobs if job.reports_as(name)]
        for name in {one.name for one in results}
    }
    for attempt in results:
        for label in _julias_of(attempt, jobs[attempt.name], facts):
            by_julia[label].append(attempt)
    resolves = dict(facts.resolves)
    claimed = {julia.label for julia in known_julias() if _claims(facts, julia.label)}
    for label in sorted({*claimed, *resolves, *in_ci, *by_julia}, key=_order):
        asked = tuple(sorted(in_ci[label]))
        evidence = _evidence(by_julia[label])
        yield Row(JULIA, label, _claims(facts, label), resolves.get(label), asked, *evidence)


def _julias_of(attempt: Attempt, named: list[Job], facts: LineFacts) -> set[str]:
    day, has_passed = attempt.started_at.date(), attempt.outcome is Outcome.PASSED
    if is_pipeline(attempt):
        # A passed pipeline means that every step passed. A failed one does not say which failed.
        steps = [job for job in facts.files.jobs if job.is_buildkite and not job.is_conditional]
        written = {job.julia for job in steps if has_passed and job.runs_tests and not job.may_fail}
        return {resolve_channel(julia, day, facts.claimed) for julia in written}
    # Buildkite reports a step that may fail as passed, whatever happened.
    telling = [job for job in named if not (job.is_buildkite and job.may_fail and has_passed)]
    written = {job.julia for job in telling if job.runs_tests}
    if not named and facts.claimed is not None and (from_name := julia_in_name(attempt.name)):
        written = {from_name}
    if written and attempt.log and attempt.log.julia and not any(map(is_preview, written)):
        written = {attempt.log.julia}
    labels = {resolve_channel(julia, day, facts.claimed) for julia in written}
    # Jobs that share a name cannot be told apart.
    return labels if len(labels) == 1 else set()


def is_pipeline(attempt: Attempt) -> bool:
    return bool(re.fullmatch(r"buildkite/[^/]+(?:/pr)?", attempt.name))


def _newest(results: Iterable[Attempt]) -> list[Attempt]:
    return list({one.check: one for one in results}.values())


def _evidence(results: list[Attempt]) -> tuple[Attempt | None, tuple[Attempt, ...]]:
    passes = [one for one in results if one.outcome is Outcome.PASSED]
    failing = tuple(one for one in _newest(results) if one.outcome is Outcome.FAILED)
    return (passes[-1] if passes else None), failing


def _claims(facts: LineFacts, label: str) -> bool | None:
    if facts.claimed is None or not _MINOR.fullmatch(label):
        return None
    line = VersionSet.prefixed(parse_version(label).line)
    return not facts.claimed.intersection(line).is_empty


def _order(label: str) -> tuple[bool, tuple[int, int], bool, str]:
    is_minor = bool(_MINOR.fullmatch(label))
    return (
        not is_minor,
        parse_version(label).line if is_minor else (0, 0),
        label == "nightly",
        label,
    )


def as_json(table: SupportTable) -> dict[str, Any]:
    rows = [
        {
            "axis": row.axis,
            "label": row.label,
            "standing": row.status.value,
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
    tested = _runs_of(rows, SupportStatus.TESTED)
    # A failing nightly, which nobody claims, is no reason for a red badge.
    failing = _runs_of([row for row in rows if row.claimed or axis != JULIA], SupportStatus.FAILING)
    parts = [f"{word} {what}" for word, what in (("tested", tested), ("failing", failing)) if what]
    is_whole = all(row.status is SupportStatus.TESTED for row in rows if row.claimed)
    colour = _RED if failing else _GREY if not tested else _GREEN if is_whole else _YELLOW
    return badge(f"{table.branch} {axis}", "; ".join(parts) or "untested", colour)


def _run(attempt: Attempt) -> dict[str, Any]:
    return {"check": attempt.name, "at": attempt.started_at.isoformat(), "url": attempt.url}


def _cells(row: Row) -> list[str]:
    failing = [_text(attempt.name) for attempt in row.failing[:_MAX_FAILING_SHOWN]]
    more = len(row.failing) - len(failing)
    return [
        _text(row.label),
        row.status.value,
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


def _runs_of(rows: list[Row], status: SupportStatus) -> str:
    """Neighbouring minor versions of Julia are written as a range."""
    labels = [row.label for row in rows if row.status is status]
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
