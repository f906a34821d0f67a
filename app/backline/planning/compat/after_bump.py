"""The follow-ups for every upstream that a finding moves."""

from collections.abc import Mapping

from backline.julia.source.followups import Bump, FollowUps, UpstreamRules, follow_ups
from backline.planning.compat.findings import Finding
from backline.planning.compat.planner import Planner


def follow_ups_of(
    planner: Planner, branch: str, finding: Finding, rules: Mapping[str, UpstreamRules]
) -> list[FollowUps]:
    """Only those that have something to say."""
    line, found = planner.survey.line(branch), []
    moved = {want.uuid: want for want in (*finding.wants, finding.target) if want}
    for uuid, want in moved.items() if finding.edits and line.workspace else ():
        package = planner.catalog.package(uuid)
        assert line.workspace is not None
        admitted = line.workspace.admitted(uuid)
        earlier = (
            [v for v in package.versions if v < want.version and admitted.admits(v)]
            if package
            else []
        )
        if earlier:
            bump = Bump(want.name, earlier[-1], want.version)
            each = follow_ups(planner.survey.repository, line.commit, bump, rules.get(want.name))
            found += [each] if each.gates or each.checklist else []
    return found
