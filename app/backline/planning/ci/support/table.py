"""The support table of one line: claimed, resolves, tested, failing."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from backline.julia.bounds import VersionSet
from backline.julia.stdlibs import known_julias
from backline.julia.version import parse_version
from backline.planning.ci.checks import Attempt, Outcome, histories, matches
from backline.planning.ci.support.channels import is_preview, julia_in_name, meaning
from backline.planning.ci.support.files import CiFiles
from backline.planning.ci.support.jobs import Job

JULIA = "Julia"
_MINOR = re.compile(r"\d{1,3}\.\d{1,3}")


class Standing(StrEnum):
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
    """On the line's commits. Leave out a pipeline's own status if a marker thinned its build."""
    entries: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class Row:
    axis: str
    label: str
    claimed: bool | None
    resolves: bool | None
    """None, in both: it does not apply, or was not asked."""
    in_ci: tuple[str, ...]
    """How CI asks for it: "1.10", "lts", or the configured patterns."""
    tested: Attempt | None
    """The newest pass."""
    failing: tuple[Attempt, ...]
    """The checks whose newest result is a failure."""

    @property
    def standing(self) -> Standing:
        if self.failing:
            return Standing.FAILING
        # Today's resolver outranks a pass of some earlier day.
        if self.resolves is False:
            return Standing.UNRESOLVABLE
        if self.tested:
            return Standing.TESTED
        return Standing.NO_RESULT if self.in_ci else Standing.UNTESTED


@dataclass(frozen=True)
class SupportTable:
    branch: str
    rows: tuple[Row, ...]
    notes: tuple[str, ...]


def support_table(facts: LineFacts) -> SupportTable:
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
            in_ci[meaning(job.julia, facts.today, facts.claimed)].add(str(job.julia))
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
        # Its pass is every step's, but its failure could be any one's.
        steps = [job for job in facts.files.jobs if job.is_buildkite and not job.is_conditional]
        written = {job.julia for job in steps if has_passed and job.runs_tests and not job.may_fail}
        return {meaning(julia, day, facts.claimed) for julia in written}
    # Buildkite reports a step that may fail as passed, whatever happened.
    telling = [job for job in named if not (job.is_buildkite and job.may_fail and has_passed)]
    written = {job.julia for job in telling if job.runs_tests}
    if not named and facts.claimed is not None and (from_name := julia_in_name(attempt.name)):
        written = {from_name}
    if written and attempt.log and attempt.log.julia and not any(map(is_preview, written)):
        written = {attempt.log.julia}
    labels = {meaning(julia, day, facts.claimed) for julia in written}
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
