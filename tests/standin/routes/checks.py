"""Check runs and commit statuses."""

from tests.standin.errors import Refused, found
from tests.standin.payloads import accounts, checks, commits
from tests.standin.routing import REPO, Routes, created
from tests.standin.world.base import by_id
from tests.standin.world.checks import CheckRun

routes = Routes()


@routes.get(REPO + "/commits/{ref}/check-runs", "checks:read")
def list_check_runs(call):
    repo, query, sha = call.repo, call.query, call.repo.existing_sha(call["ref"])
    everything = [check for check in repo.check_runs if check.head_sha == sha]
    listed = [
        check
        for check in (everything if query.get("filter") == "all" else repo.latest_checks(sha))
        if query.get("check_name") in (None, check.name)
        and query.get("status") in (None, check.status)
        and query.get("app_id") in (None, str(accounts.app(call.github, check.app)["id"]))
    ]
    return call.counted("check_runs", sorted(listed, key=lambda c: -c.id), checks.check_run)


@routes.get(REPO + "/check-runs/{check_run_id}", "checks:read")
def get_check_run(call):
    return checks.check_run(found(by_id(call.repo.check_runs, call["check_run_id"])))


@routes.post(REPO + "/check-runs", "checks:write")
def create_check_run(call):
    _require_an_app(call)
    sha = call.repo.existing_sha(call.body["head_sha"])
    return created(_write(call, CheckRun(call.repo, sha, call.body["name"], call.token.app_slug)))


@routes.patch(REPO + "/check-runs/{check_run_id}", "checks:write")
def update_check_run(call):
    return _write(call, found(by_id(call.repo.check_runs, call["check_run_id"])))


def _require_an_app(call):
    if call.token.app_slug is None:
        raise Refused(403, "You must authenticate via a GitHub App.")


def _write(call, check):
    _require_an_app(call)
    if check.app != call.token.app_slug:
        raise Refused(403, "Invalid app_id: the check run can only be modified by its own App.")
    state = call.body.get("conclusion") or call.body.get("status") or check.state
    if state == "completed":
        raise Refused(422, 'Invalid request.\n\n"conclusion" wasn\'t supplied.')
    output = call.body.get("output", {})
    details = {key: output[key] for key in ("title", "summary", "text") if key in output}
    details |= call.given("name", "details_url", "external_id")
    annotations = check.annotations + output.get("annotations", [])
    return checks.check_run(check.update(state, annotations=annotations, **details))


@routes.get(REPO + "/commits/{ref}/status", "statuses:read")
def get_combined_status(call):
    repo, sha = call.repo, found(call.repo.sha(call["ref"]))
    latest = repo.latest_statuses(sha)
    states = {status.state for status in latest}
    unfailed = "success" if states == {"success"} else "pending"
    url = commits.pointer(repo, sha)["url"]
    return {
        **call.counted("statuses", latest, lambda status: checks.status(repo, status)),
        "state": "failure" if states & {"failure", "error"} else unfailed,
        "sha": sha,
        "repository": accounts.repository(repo),
        "commit_url": url,
        "url": f"{url}/status",
    }


def _with_creator(repo, status):
    return checks.status(repo, status) | {"creator": accounts.user(status.creator)}


@routes.get(REPO + "/commits/{ref}/statuses", "statuses:read")
def list_statuses(call):
    sha = found(call.repo.sha(call["ref"]))
    listed = [status for status in reversed(call.repo.statuses) if status.sha == sha]
    return call.page(listed, lambda status: _with_creator(call.repo, status))


@routes.post(REPO + "/statuses/{sha}", "statuses:write")
def create_status(call):
    details = {"context": "default"} | call.given("context", "state", "description", "target_url")
    status = call.repo.report_status(call["sha"], **details, by=call.user)
    return created(_with_creator(call.repo, status))
