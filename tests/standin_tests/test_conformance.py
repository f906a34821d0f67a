import re
from pathlib import Path

import pytest

from tests.standin import GitHub, conformance
from tests.standin.payloads import accounts
from tests.standin.routing import all_routes
from tests.standin_tests.support import client, get
from tests.support.shared import require


@pytest.fixture
def openapi():
    return require(conformance.load("rest"), "GitHub's OpenAPI description (run .ci/fetch-openapi)")


def test_every_route_is_one_of_githubs(openapi):
    ours = {f"{route.method} {route.template}" for route in all_routes() if route.kind == "api"}
    assert ours - openapi.operations.keys() == {"POST /graphql"}


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("/pulls?stat=all", None, 200, "unknown parameter stat"),
        ("/pulls?state=merged", None, 200, "'merged' is not one of"),
        ("/pulls?per_page=many", None, 200, "not of type 'integer'"),
        ("/labels", {"name": "a", "colour": "ffffff"}, 201, "unknown key $.colour"),
        ("/labels", {"name": 1}, 422, "not of type 'string'"),
        ("/labels", {}, 422, "'name' is a required property"),
        (
            "/check-runs",
            {"name": "a", "head_sha": "main", "output": {"title": "", "summary": "", "txt": ""}},
            201,
            "unknown key $.output.txt",
        ),
    ],
)
def test_a_wrong_request_is_noted(openapi, github, api, path, body, status, words):
    assert api.request("GET" if body is None else "POST", path, json=body).status_code == status
    assert words in github.violations.pop()


def test_wrong_answers_and_webhooks_are_noted_after_right_ones(openapi, github, repo, monkeypatch):
    get(repo.api_url)
    repo.set_private(False)
    assert github.violations == []
    right = accounts.repository
    monkeypatch.setattr(accounts, "repository", lambda repo: right(repo) | {"id": "1"})
    get(repo.api_url)
    repo.set_private(False)
    assert [violation.split()[0] for violation in github.violations] == ["Answer", "Webhook"]
    github.violations.clear()


def test_a_missing_route_fails_on_closing_even_without_the_description(tmp_path):
    github = GitHub(tmp_path, validate=False)
    assert get(f"{github.api_url}/zen").status_code == 404
    with pytest.raises(AssertionError, match="GET /zen: the stand-in has no such route"):
        github.close()


def test_the_stand_in_knows_nothing_of_the_product():
    sources = Path(conformance.__file__).parent.rglob("*.py")
    pattern = re.compile(r"^\s*(from|import) backline", re.MULTILINE)
    assert [path for path in sources if pattern.search(path.read_text())] == []


def test_rarer_states_conform_too(openapi, github, app):
    github.app.events += ["issues", "release"]
    github.webhooks.send_to(lambda body, headers: 200)
    repo = github.user("owner") and github.create_repository("owner/Own.jl", {"a": ""})
    installation = github.install("owner", [repo], issues="write", administration="read")
    repo.create_branch("release")
    repo.protect("release", required_checks=("ci",))
    fork = repo.fork()
    fork.commit("Fix", {"b": ""}, branch="fix")
    pulls = [repo.open_pull("contributor:fix"), repo.propose("Fix", {"c": ""}, by=github.app.bot)]
    milestone = repo.create_milestone("1.0")
    for issue in (*pulls, repo.open_issue("Question")):
        issue.label("bug", "other")
        issue.assign("maintainer")
        issue.set_milestone(milestone)
        issue.comment("Hello", by="other[bot]").edit("Goodbye")
        issue.close()
        issue.reopen()
    for pull in pulls:
        pull.request_review("maintainer")
        pull.set_draft(True)
        pull.retarget("release")
        pull.commit("Rewritten", {"d": ""}, start="main")
    for state in ("waiting", "stale", "startup_failure", "cancelled", "skipped", "timed_out"):
        repo.report_job(pulls[1].head, state, state, workflow=state)
    fork.delete()
    for issue in repo.issues:
        issue.edit(title="Renamed", body="Text")
        issue.unlabel("other")
        issue.unassign("maintainer")
        issue.set_milestone(None)
        issue.comment("Later").delete()
    repo.create_release("v1.0.0")
    repo.comment_on_commit("main", "Hello")

    paths = [
        *("pulls?state=all", "pulls/1", "pulls/2", "pulls/1/requested_reviewers", "milestones"),
        *("issues?state=all", "issues/events", "issues/comments", "issues/3", "issues/1/labels"),
        *("issues/1/events", "issues/2/events", "issues/3/events", "labels/bug", "comments"),
        *("actions/runs", f"commits/{pulls[1].head}/check-runs", "releases/latest"),
        *("branches/release/protection", "git/ref/tags/v1.0.0"),
        *(f"actions/jobs/{job.id}" for job in repo.check_runs),
    ]
    with client(repo.api_url, installation.token()) as api:
        assert [path for path in paths if api.get(path).status_code != 200] == []
    for path in ("/app/installations", "/app/hook/config", "/app/hook/deliveries?per_page=100"):
        assert app.get(path).status_code == 200
    repo.transfer("acme")
    assert github.violations == []
