"""Follow-ups as the pull request, the page and the API show them: with permalinks."""

from urllib.parse import quote

from backline.features.compat.config import CompatConfig
from backline.planning.compat.after_bump import follow_ups_of
from backline.planning.compat.findings import Finding
from backline.planning.compat.planner import Planner
from backline.service.repo import Repo
from backline.store.base import Json


class FollowUpFinder:
    """For one job, in which the plan and the pull request ask for the same ones."""

    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._known: dict[object, list[Json]] = {}

    def of(self, planner: Planner, branch: str, finding: Finding) -> list[Json]:
        key = (branch, finding.target, finding.wants)
        if key not in self._known:
            found = follow_ups_of(planner, branch, finding, self._repo.config(CompatConfig).rules)
            self._known[key] = [self._linked(each.as_json()) for each in found]
        return self._known[key]

    def _linked(self, follow_ups: Json) -> Json:
        home = f"{self._repo.context.settings.github_url}/{self._repo.row.full_name}"
        for gate in follow_ups["gates"]:
            path = quote(gate["path"], errors="replace")
            link = f"{home}/blob/{follow_ups['commit']}/{path}#L{gate['line']}"
            gate["url"] = None if self._repo.is_watched else link
        return follow_ups
