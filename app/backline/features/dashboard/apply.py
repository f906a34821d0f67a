"""Keeping the issue: opening it, taking its ticks, and editing it when its content changes."""

from contextlib import suppress

from sqlalchemy import bindparam, select

from backline.features.dashboard import commands, load, ticks
from backline.features.dashboard.body import Body
from backline.features.dashboard.config import is_enabled
from backline.features.dashboard.load import LANE
from backline.features.dashboard.restore import mark_new_findings
from backline.github import issues
from backline.github.errors import RefusedError
from backline.github.issues import Issue, Revision
from backline.service.activity import record_refusal
from backline.service.commands.catch_up import OLDEST_COMMAND
from backline.service.dry_run import WithheldError
from backline.service.feature import History
from backline.service.jobs.model import repository_job
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.tables.core import UNFINISHED_JOB_STATES, JobRow
from backline.store.tables.dashboard import DashboardRow

_OTHER_WORK = (
    select(JobRow.id)
    .where(JobRow.repository_id == bindparam("id"), JobRow.state.in_(UNFINISHED_JOB_STATES))
    .where(JobRow.lane != LANE, JobRow.due_at <= bindparam("now"))
    .limit(1)
)


@repository_job("dashboard.update", lane=LANE)
def update(repo: Repo) -> None:
    """The issue may have changed."""
    if dashboard := Dashboard.of(repo):
        dashboard.reconcile()


@repository_job("dashboard.redraw", lane=LANE)
def redraw(repo: Repo) -> None:
    """What it should show may have changed. If not, this asks GitHub nothing."""
    if not _is_busy(repo) and (dashboard := Dashboard.of(repo)) and dashboard.is_outdated():
        dashboard.reconcile()


def restore(repo: Repo, _history: History) -> None:
    with suppress(RefusedError):
        if issue := load.find_dashboard(repo, among_others=False):
            mark_new_findings(repo, issue)


def _is_busy(repo: Repo) -> bool:
    """An edit would show work half done. The last job to end asks for a redraw."""
    return (
        repo.context.database.scalar(_OTHER_WORK, id=repo.id, now=repo.context.clock()) is not None
    )


def stored(repo: Repo) -> DashboardRow | None:
    with repo.context.database.read() as session:
        return session.get(DashboardRow, repo.id)


class Dashboard:
    def __init__(self, repo: Repo, row: DashboardRow | None) -> None:
        self.repo = repo
        self.is_new = row is None
        self.row = row or DashboardRow(
            repository_id=repo.id, is_open=True, edition=0, is_muted=False
        )
        self.is_enabled = is_enabled(repo.context, repo.row)

    @classmethod
    def of(cls, repo: Repo) -> "Dashboard | None":
        """None if there is nothing to keep. One that is switched off says so, once."""
        dashboard = cls(repo, stored(repo))
        if dashboard.is_enabled or (dashboard.row.number and dashboard.is_outdated()):
            return dashboard
        if dashboard.row.problem:
            dashboard.row.problem = None
            dashboard._save()
        return None

    def is_outdated(self) -> bool:
        return self.row.is_open and self.row.seen != self._wanted(self.row.edition).digest

    def reconcile(self) -> None:
        try:
            if issue := self._find_or_open():
                self._keep(issue)
        except WithheldError:
            raise
        except RefusedError as error:
            record_refusal(self.repo, "dashboard", "The dashboard issue", error)
            self.row.problem = self._explain(error) if self.is_enabled else None
        self._save()

    def _find_or_open(self) -> Issue | None:
        repo, row = self.repo, self.row
        if row.number and (issue := issues.find_issue(repo.api, row.number)):
            return issue
        row.number = row.seen = row.cursor = None
        row.is_open = True
        if not self.is_enabled:
            return None
        issue = load.find_dashboard(repo, among_others=self.is_new)
        if issue is None and not _is_busy(repo):
            body = self._wanted(1)
            issue = issues.create_issue(repo.api, load.TITLE, body.text)
            row.edition, row.seen = 1, body.digest
        return issue

    def _keep(self, issue: Issue) -> None:
        row, shown = self.row, Body.read(issue.body)
        row.number, row.is_open = issue.number, issue.is_open
        if issue.is_open and shown.digest != row.seen:
            self._take_ticks(issue, shown)
            row.seen = shown.digest
        if not issue.is_open or shown == self._wanted(row.edition):
            row.problem = None
        elif not _is_busy(self.repo):
            self._edit(issue)

    def _edit(self, issue: Issue) -> None:
        """If this is cut short, `seen` differs from the new text, so the history is read later."""
        row, wanted = self.row, self._wanted(self.row.edition + 1)
        issues.edit_issue(self.repo.api, issue.number, wanted.text)
        row.edition, row.problem = row.edition + 1, None
        # The edit may have overwritten a tick.
        if self._take_ticks(issue, wanted):
            row.seen = wanted.digest

    def _take_ticks(self, issue: Issue, shown: Body) -> bool:
        """False if the history does not reach `shown` yet, and so may still bring a tick."""
        repo, row, now = self.repo, self.row, self.repo.context.github_time()
        logins = {repo.app.login, issue.author.login}
        revisions = issues.list_revisions(repo.api, repo.context.settings.api_url, issue)
        try:
            history = ticks.relevant(revisions, logins, row.cursor)
        except RefusedError as error:
            record_refusal(repo, "dashboard", "The dashboard's edit history", error)
            history = []
        # The history may be ahead of the text that we have read, or may lack it.
        is_recorded = any(Body.read(each.body) == shown for each in history)
        unrecorded = [] if is_recorded else [Revision("", now, None, shown.text)]
        found = ticks.new_ticks([*history, *unrecorded], logins, row.cursor, now - OLDEST_COMMAND)
        if found and self.is_enabled:
            self._give(issue, found)
        ours = [Body.read(each.body) for each in history if ticks.is_ours(each, logins)]
        editions = [each.edition or 0 for each in (ours or [shown])]
        row.edition = max(row.edition, *editions)
        row.cursor = history[-1].id if history else row.cursor
        return is_recorded

    def _give(self, issue: Issue, found: list[ticks.Tick]) -> None:
        try:
            commands.give(self.repo, issue.number, found)
            self.row.is_muted = False
        except WithheldError:
            raise
        except RefusedError as error:
            record_refusal(self.repo, "comment", f"A comment on #{issue.number}", error)
            self.row.is_muted = True

    def _wanted(self, edition: int) -> Body:
        content = (
            load.content(self.repo, self.row) if self.is_enabled else render("dashboard/off.md")
        )
        return Body.compose(content, edition)

    def _explain(self, error: RefusedError) -> str:
        if error.status == 410:
            remedy = "Switch issues on in the repository's settings."
        elif error.status != 403:
            return str(error)
        elif self.repo.context.is_workflow:
            remedy = "Give the workflow's token “issues: write”."
        else:
            remedy = "Grant the App “Issues: write”, and approve that for this installation."
        return f"GitHub refused: {error.reason.rstrip('.')}. {remedy}"

    def _save(self) -> None:
        with self.repo.context.database.write() as session:
            session.merge(self.row)
