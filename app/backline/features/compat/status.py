"""This feature's part of `/backline status`: what is worth doing, and then the lines."""

from collections.abc import Sequence

from sqlalchemy import select

from backline.features.compat.load import LIVE
from backline.phrases import some_of
from backline.planning.compat.findings import Kind, State
from backline.service.commands.request import Request
from backline.service.templates import render
from backline.store.tables.compat import FindingRow, LineRow, PlanRow, ProposalRow, ProposalState

STEPS_SHOWN = 3


def status(request: Request) -> str:
    own = {"repository_id": request.repo.id}
    with request.repo.context.database.read() as session:
        plan = session.get(PlanRow, request.repo.id)
        lines = session.scalars(select(LineRow).filter_by(**own).order_by(LineRow.position)).all()
        proposals = session.scalars(select(ProposalRow).filter_by(**own)).all()
        stored = select(FindingRow).where(FindingRow.line_id.in_([line.id for line in lines]))
        findings = session.scalars(stored.order_by(FindingRow.key)).all()
    urgent = {line.id: [f for f in findings if is_urgent(f, line)] for line in lines}
    listed = [x for x in lines if x.error or urgent[x.id] or (x.active and not x.tag)]
    return render(
        "compat/status.md",
        plan=plan,
        steps=ranked_steps(lines, findings, proposals)[:STEPS_SHOWN],
        lines=[(line, urgent[line.id]) for line in listed],
        folded=_folded([line for line in lines if line not in listed]),
        proposals=[each for each in proposals if each.state in LIVE],
    )


def is_urgent(finding: FindingRow, line: LineRow) -> bool:
    if finding.line_id != line.id or line.tag:
        return False
    is_contradiction = finding.kind == Kind.INCONSISTENT and line.active
    return finding.state == State.NEEDED or finding.kind == Kind.STRANDED or is_contradiction


def settled_findings(proposals: Sequence[ProposalRow]) -> set[tuple[str, str]]:
    """The branch and key of each finding that has an open or a declined pull request."""
    return {
        (proposal.line, subject.key)
        for proposal in proposals
        if proposal.state in (ProposalState.OPEN, ProposalState.DECLINED)
        for subject in proposal.subjects
    }


def ranked_steps(
    lines: Sequence[LineRow], findings: Sequence[FindingRow], proposals: Sequence[ProposalRow]
) -> list[tuple[LineRow, FindingRow]]:
    """What a comment can start, best first."""
    settled = settled_findings(proposals)
    steps = [
        (line, finding)
        for line in lines
        for finding in findings
        if finding.line_id == line.id and finding.score is not None and not line.error
        if finding.details["priority"]["command"] and not finding.details["pending"]
        if (line.branch, finding.key) not in settled
    ]
    return sorted(steps, key=lambda step: -(step[1].score or 0))


def _folded(lines: Sequence[LineRow]) -> list[tuple[str, int, str]]:
    """For each kind of line that is left out: the kind, how many there are, and a few names."""
    names: dict[str, list[str]] = {"tag-only": [], "retired": [], "dormant": []}
    for line in lines:
        names[line.folded_as].append(line.tag or line.branch)
    return [(kind, len(found), some_of(found)) for kind, found in names.items() if found]
