"""Our own check runs: one of each name on a commit, edited in place."""

from dataclasses import dataclass
from typing import Literal

from backline.github.errors import RefusedError
from backline.service import markdown
from backline.service.activity import record_refusal
from backline.service.markdown import Markdown
from backline.service.repo import Repo

MAX_TITLE = 200
Conclusion = Literal["success", "failure", "neutral", "action_required"]


@dataclass(frozen=True)
class Report:
    name: str
    conclusion: Conclusion | None
    """None while it is in progress."""
    title: str
    summary: Markdown


def publish(repo: Repo, sha: str, report: Report) -> None:
    """Safe to repeat: it looks first, and writes only what differs."""
    summary = markdown.check_summary(report.summary)
    output = {"title": report.title[:MAX_TITLE], "summary": summary}
    state = {"status": "completed", "conclusion": report.conclusion}
    if report.conclusion is None:
        state = {"status": "in_progress"}
    path = f"/commits/{sha}/check-runs"
    runs = repo.api.get(path, check_name=report.name, app_id=repo.app.id)["check_runs"]
    run = max(runs, key=lambda each: each["id"], default=None)
    # GitHub keeps the old conclusion of a run that is set going again, so that takes a new one.
    if run is None or (report.conclusion is None and run["status"] == "completed"):
        repo.api.write(
            "POST", "/check-runs", name=report.name, head_sha=sha, output=output, **state
        )
        return
    shown = run | (run.get("output") or {})
    if any(shown.get(key) != value for key, value in (state | output).items()):
        repo.api.write("PATCH", f"/check-runs/{run['id']}", output=output, **state)


def publish_if_allowed(repo: Repo, sha: str, report: Report) -> bool:
    """For a check that must not stop the job. A refusal goes to the activity page."""
    try:
        publish(repo, sha, report)
    except RefusedError as error:
        record_refusal(repo, "check", f"The check {report.name}", error)
        return False
    return True
