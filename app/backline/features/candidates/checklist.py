"""The release gate's item about follow-ups."""

from backline.features.candidates.load import refresh
from backline.features.candidates.queries import Listed, follow_ups
from backline.julia.registry_tools import Caveat
from backline.planning.candidates.links import Relation
from backline.planning.candidates.ranking import MAX_CHANGES
from backline.planning.release.gate import Item, judged
from backline.service.repo import Repo

_TITLE = "No backport has since been reverted or fixed"
# The others may be improvements that the line can do without, so they stop no release.
_STOPS_A_RELEASE = (Relation.REVERTS, Relation.FIXES)


def check_follow_ups(repo: Repo, branch: str) -> list[Item]:
    """Nothing for a line that has taken no backport."""
    if branch == repo.default_branch:
        return []
    ranking = refresh(repo, branch, is_asked=True)
    with repo.context.database.read() as session:
        findings = [_finding(each) for each in follow_ups(session, repo.id, branch)]
    if ranking.unranked:
        newest = f"the newest {MAX_CHANGES:,} changes on {repo.default_branch}"
        findings.append(Caveat(f"Only {newest} were looked at."))
    if not (ranking.backported or findings):
        return []
    return [judged("follow-ups", _TITLE, findings, f"Compared with {ranking.source[:9]}.")]


def _finding(listed: Listed) -> str | Caveat:
    if listed.dismissed_by:
        return Caveat(f"{listed.row.finding} {listed.dismissed_by} has dismissed that.")
    if listed.row.follow_up not in _STOPS_A_RELEASE:
        return Caveat(f"{listed.row.finding} The line lacks it.")
    dismiss = f"/backline dismiss {listed.row.branch} {listed.row.name.removeprefix('#')}"
    return f"{listed.row.finding} Backport it too, or comment “{dismiss}”."
