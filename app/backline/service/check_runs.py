"""Our own check runs: one of each name on a commit, edited in place."""

from dataclasses import dataclass
from typing import Literal

from backline.github.checks import CheckRun
from backline.github.errors import RefusedError
from backline.service import markdown
from backline.service.activity import record_refusal
from backline.service.markdown import Markdown
from backline.service.repo import Repo
from backline.store.base import Json

MAX_TITLE = 200
EXTERNAL_ID = "backline"
"""Marks a check run as ours. With a workflow's token, its App is the one that runs CI too."""
Conclusion = Literal["success", "failure", "neutral", "action_required"]


@dataclass(frozen=True)
class Report:
    name: str
    conclusion: Conclusion | None
    """None while it is in progress."""
    title: str
    summary: Markdown


def is_own(repo: Repo, check: CheckRun) -> bool:
    app = repo.context.app
    return check.external_id == EXTERNAL_ID or bool(app and check.app and check.app.id == app.id)


def publish(repo: Repo, sha: str, report: Report) -> None:
    """Safe to repeat: it looks first, and writes only what differs."""
    if not repo.app.can_publish_checks:
        return
    summary = markdown.check_summary(report.summary)
    output = {"title": report.title[:MAX_TITLE], "summary": summary}
    state = {"status": "completed", "conclusion": report.conclusion}
    if report.conclusion is None:
        state = {"status": "in_progress"}
    run = max(_editable(repo, sha, report.name), key=lambda each: each["id"], default=None)
    # GitHub keeps the old conclusion of a run that is set going again, so that takes a new one.
    if run is None or (report.conclusion is None and run["status"] == "completed"):
        names = {"name": report.name, "head_sha": sha, "external_id": EXTERNAL_ID}
        repo.api.write("POST", "/check-runs", output=output, **names, **state)
        return
    shown = run | (run.get("output") or {})
    if any(shown.get(key) != value for key, value in (state | output).items()):
        repo.api.write("PATCH", f"/check-runs/{run['id']}", output=output, **state)


def _editable(repo: Repo, sha: str, name: str) -> list[Json]:
    """Only the App that made a check run can change it."""
    path = f"/commits/{sha}/check-runs"
    if app := repo.context.app:
        return list(repo.api.get(path, check_name=name, app_id=app.id)["check_runs"])
    runs = repo.api.get(path, check_name=name)["check_runs"]
    return [run for run in runs if f"{(run['app'] or {}).get('slug')}[bot]" == repo.app.login]


def publish_if_allowed(repo: Repo, sha: str, report: Report) -> bool:
    """For a check that must not stop the job. A refusal goes to the activity page."""
    try:
        publish(repo, sha, report)
    except RefusedError as error:
        record_refusal(repo, "check", f"The check {report.name}", error)
        return False
    return True
