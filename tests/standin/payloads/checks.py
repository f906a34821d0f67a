"""Check runs, statuses and Actions."""

from tests.standin.payloads import accounts, commits, pulls
from tests.standin.payloads.accounts import links, stamp, user


def _progress(check):
    repo = check.repo
    page = f"actions/runs/{check.run.id}/job" if check.run else "runs"
    return {
        "id": check.id,
        "node_id": f"CR_{check.id}",
        "name": check.name,
        "head_sha": check.head_sha,
        "status": check.status,
        "conclusion": check.conclusion,
        "started_at": stamp(check.started_at),
        "completed_at": stamp(check.completed_at),
        "html_url": f"{repo.html_url}/{page}/{check.id}",
    }


def check_run(check):
    url, progress = f"{check.repo.api_url}/check-runs/{check.id}", _progress(check)
    return {
        **progress,
        "url": url,
        "details_url": check.details_url or progress["html_url"],
        "external_id": check.external_id or "",
        "check_suite": {"id": check.suite_id},
        "app": accounts.app(check.github, check.app),
        "pull_requests": pulls.minimal(check.repo, check.head_sha),
        "output": {
            "title": check.title,
            "summary": check.summary,
            "text": check.text,
            "annotations_count": len(check.annotations),
            "annotations_url": f"{url}/annotations",
        },
    }


def _simple_suite(check):
    repo, sha = check.repo, check.head_sha
    conclusion = repo.suite_conclusion(check)
    return {
        "id": check.suite_id,
        "node_id": f"CS_{check.suite_id}",
        "url": f"{repo.api_url}/check-suites/{check.suite_id}",
        "head_sha": sha,
        "head_branch": next((name for name, tip in repo.branches.items() if tip == sha), None),
        "status": "completed" if conclusion else "in_progress",
        "conclusion": conclusion,
        "before": None,
        "after": sha,
        "app": accounts.app(check.github, check.app),
        "pull_requests": pulls.minimal(repo, sha),
        **dict.fromkeys(("created_at", "updated_at"), stamp(check.started_at)),
    }


def suite(check):
    repo, simple = check.repo, _simple_suite(check)
    members = [c for c in repo.latest_checks(check.head_sha) if c.suite_id == check.suite_id]
    return simple | {
        "latest_check_runs_count": len(members),
        "check_runs_url": f"{simple['url']}/check-runs",
        "head_commit": commits.simple_commit(repo.git.commit(check.head_sha)),
    }


def announced_check_run(check):
    return check_run(check) | {"check_suite": _simple_suite(check)}


def status(repo, entry):
    return {
        "id": entry.id,
        "node_id": f"SC_{entry.id}",
        "url": f"{repo.api_url}/statuses/{entry.sha}",
        "avatar_url": None,
        **{key: getattr(entry, key) for key in ("context", "state", "description", "target_url")},
        **dict.fromkeys(("created_at", "updated_at"), stamp(entry.created_at)),
    }


def branch(repo, name, sha):
    protected = bool(repo.protections_of(name))
    return {"name": name, "commit": commits.pointer(repo, sha), "protected": protected}


def announced_status(repo, entry):
    return {
        **{k: v for k, v in status(repo, entry).items() if k not in ("url", "node_id")},
        "sha": entry.sha,
        "name": repo.full_name,
        "commit": commits.commit(repo, repo.git.commit(entry.sha)),
        "branches": [branch(repo, n, sha) for n, sha in repo.branches.items() if sha == entry.sha],
    }


def job(check):
    api, run = check.repo.api_url, check.run
    return {
        **_progress(check),
        "url": f"{api}/actions/jobs/{check.id}",
        "check_run_url": f"{api}/check-runs/{check.id}",
        "run_id": run.id,
        "run_url": f"{api}/actions/runs/{run.id}",
        "run_attempt": check.attempt,
        "workflow_name": run.name,
        "head_branch": run.branch,
        "created_at": stamp(check.started_at),
        "labels": ["ubuntu-latest"],
        "steps": [
            {"name": name, "number": number, "status": "completed", "conclusion": conclusion}
            for number, (name, conclusion) in enumerate(check.steps.items(), 1)
        ],
        **dict.fromkeys(("runner_id", "runner_name", "runner_group_id", "runner_group_name")),
    }


def workflow_run(run):
    repo = run.repo
    url, head = f"{repo.api_url}/actions/runs/{run.id}", repo.git.commit(run.head_sha)
    copied = ("id", "name", "path", "event", "head_sha", "status", "conclusion", "workflow_id")
    return {
        **{key: getattr(run, key) for key in copied},
        "node_id": f"WFR_{run.id}",
        "display_title": head.message.partition("\n")[0],
        "head_branch": run.branch,
        "head_commit": commits.simple_commit(head),
        "run_number": run.number,
        "run_attempt": run.attempt,
        "check_suite_id": run.suite_id,
        "check_suite_node_id": f"CS_{run.suite_id}",
        "pull_requests": pulls.minimal(repo, run.head_sha),
        "url": url,
        "html_url": f"{repo.html_url}/actions/runs/{run.id}",
        "previous_attempt_url": f"{url}/attempts/{run.attempt - 1}" if run.attempt > 1 else None,
        **links(url, ("jobs", "logs", "check_suite", "artifacts", "cancel", "rerun", "workflow")),
        **dict.fromkeys(("created_at", "updated_at", "run_started_at"), stamp(run.created_at)),
        **dict.fromkeys(("actor", "triggering_actor"), user(run.github.user("maintainer"))),
        **dict.fromkeys(("repository", "head_repository"), accounts.repository(repo)),
    }


def workflow(repo, path, name):
    number = repo.workflow_id(path)
    return {
        "id": number,
        "node_id": f"W_{number}",
        "name": name,
        "path": path,
        "state": "active",
        "url": f"{repo.api_url}/actions/workflows/{number}",
        "html_url": f"{repo.html_url}/blob/{repo.default_branch}/{path}",
        "badge_url": f"{repo.html_url}/workflows/{number}/badge.svg",
        **dict.fromkeys(("created_at", "updated_at"), stamp(repo.created_at)),
    }


def announced_run(run, action):
    about = workflow(run.repo, run.path, run.name)
    return {"action": action, "workflow": about, "workflow_run": workflow_run(run)}
