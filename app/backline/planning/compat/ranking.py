"""Which findings are most worth acting on, and why.

The weights follow what maintainers have shipped. A bump was about ten times as likely to ship
where dependents were stuck on the line, and twice that again where one of them already admitted
the new version or the line had a recent backport. One that needed a port shipped a quarter as
often as one that did not. The discounts for an idle line and a deliberate cap are judgement.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from math import log2

from backline.julia.stdlibs import LONG_TERM_SUPPORT
from backline.julia.version import dotted, parse_version
from backline.phrases import counted, listed
from backline.planning.compat.demand import MAX_INDIRECT, Demand
from backline.planning.compat.findings import Finding, Kind, Priority, State
from backline.planning.compat.port import PortKind
from backline.planning.lines.tags import LineNumber, ReleaseTags

RECENT = timedelta(days=90)

_NO_EVIDENCE = 0.2
_NEEDED = 1000
"""More than any demand can add up to."""
_STRANDED = _RECENT_BACKPORT = 4
_COST_FACTORS = {PortKind.BOUNDS_ONLY: 1.0, PortKind.NEEDS_PORT: 0.25, PortKind.NOT_YET: 0.15}
_UNKNOWN_COST_FACTOR = 0.1
_IDLE_FACTOR = 0.25
"""A registry has no dates, and most packages that are still on such a line are abandoned too."""
_PROTECTED_FACTOR = 0.5


@dataclass(frozen=True)
class Signs:
    """What is known of a finding's line."""

    branch: str
    demand: Demand
    has_recent_backport: bool
    port: Callable[[], PortKind] | None
    """Finds what kind of port it takes. None if its edits concern only tests and docs."""
    idle_since: int | None
    """The year of its last commit, if that was long ago."""
    protection: str | None
    """Why one of the bounds to be widened was probably meant, as a phrase."""


def has_recent_backport(tags: ReleaseTags, line: LineNumber, now: datetime) -> bool:
    newest = tags.newest(line)
    return newest is not None and now - newest.ref.date <= RECENT and tags.is_backport(newest)


def prioritize(finding: Finding, signs: Signs) -> Priority | None:
    """None if nothing speaks for acting on it. Depends on no other finding, so lines compare."""
    if not _is_candidate(finding, signs):
        return None
    demand = signs.demand
    port = _port(finding, signs)
    wanting = demand.wanting(finding.target) if finding.target else 0
    evidence = (
        log2(1 + len(demand.dependents))
        + log2(1 + demand.indirect) / 2
        + log2(1 + wanting)
        + _RECENT_BACKPORT * signs.has_recent_backport
        + _STRANDED * (finding.kind is Kind.STRANDED)
        + _NEEDED * (finding.state is State.NEEDED)
    )
    if not evidence and port is not PortKind.BOUNDS_ONLY:
        return None
    score = (_NO_EVIDENCE + evidence) * _cost_factor(finding, port)
    clauses = [*_demand_clauses(finding, signs, wanting), *_cost_clauses(finding, port)]
    if finding.state is not State.NEEDED and signs.idle_since:
        score *= _IDLE_FACTOR
        clauses.append(f"the line has not changed since {signs.idle_since}")
    if signs.protection:
        score *= _PROTECTED_FACTOR
        clauses.append(signs.protection)
    reason = "; ".join(clauses)
    return Priority(
        round(score, 3), f"{reason[0].upper()}{reason[1:]}.", finding.command(signs.branch)
    )


def without_repeats(findings: Sequence[Finding]) -> list[Finding]:
    """Upstreams that can only move together have the same edits. Only the best keeps its rank."""
    ranked = [(each.priority.score, each) for each in findings if each.priority and each.edits]
    best = {frozenset(each.edits): each for _, each in sorted(ranked, key=lambda pair: pair[0])}
    return [
        each
        if each.state is State.NEEDED or best.get(frozenset(each.edits), each) is each
        else replace(each, priority=None)
        for each in findings
    ]


def _is_candidate(finding: Finding, signs: Signs) -> bool:
    if finding.state is State.NEEDED or finding.kind is Kind.STRANDED:
        return True
    # Whoever is on a Julia that is no longer supported is not waiting for a release.
    is_current = any(parse_version(julia).line >= LONG_TERM_SUPPORT for julia in finding.julias)
    return bool(finding.edits and signs.port) and (is_current or signs.has_recent_backport)


def _port(finding: Finding, signs: Signs) -> PortKind | None:
    """A repair for another Julia reaches over years of history, so it is read only on request."""
    if finding.port or signs.port is None or finding.kind is Kind.UNINSTALLABLE:
        return finding.port.kind if finding.port else None
    return signs.port()


def _cost_factor(finding: Finding, port: PortKind | None) -> float:
    if finding.state is State.NEEDED or finding.kind is Kind.STRANDED:
        return 1
    return _COST_FACTORS[port] if port else _UNKNOWN_COST_FACTOR


def _demand_clauses(finding: Finding, signs: Signs, wanting: int) -> list[str]:
    clauses = [_dependents_clause(signs.demand)] if signs.demand.dependents else []
    if wanting and finding.target:
        who = "it" if len(signs.demand.dependents) == 1 else f"{wanting:,} of them"
        version = finding.target.version
        # A stranded line admits the series itself, so only the version says anything.
        shown = version if finding.kind is Kind.STRANDED else dotted(version.series)
        upstream = f"{finding.target.name} {shown}"
        clauses.append(f"{who} already admit{'s' * (wanting == 1)} {upstream}")
    if signs.has_recent_backport:
        clauses.append(f"it had a backport release in the last {RECENT.days} days")
    return clauses


def _dependents_clause(demand: Demand) -> str:
    count = len(demand.dependents)
    verb = "cannot move past" if demand.is_superseded else "uses" if count == 1 else "use"
    clause = f"{counted(count, 'package')} {verb} this line"
    if not demand.indirect:
        return clause
    more = f"{'at least ' * (demand.indirect == MAX_INDIRECT)}{demand.indirect:,} more"
    depend = "depends" if demand.indirect == 1 else "depend"
    return f"{clause}, and {more} {depend} on {'it' if count == 1 else 'those'}"


def _cost_clauses(finding: Finding, port: PortKind | None) -> list[str]:
    if finding.blockers:
        return [f"it waits for {listed(finding.blockers)}"]
    if not finding.edits:
        return ["no edit of its bounds can help"]
    if port is None:
        return [f"the repair widens {listed([*dict.fromkeys(e.name for e in finding.edits)])}"]
    if port is PortKind.NEEDS_PORT:
        return ["the default branch had to change code for it"]
    if port is PortKind.NOT_YET:
        return ["the default branch has not taken it yet"]
    return ["the default branch took it with bounds only"]
