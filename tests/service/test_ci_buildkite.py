"""Buildkite's logs and retries, and where the operator's token may go."""

import pytest

from backline.buildkite.client import Buildkite as Client
from backline.errors import InputError
from backline.features.ci.feature import CI
from tests.service.ci import CRASH, causes, failing, verdict, wait
from tests.service.features import running
from tests.service.interruptions import uninterrupted
from tests.service.world import LINE
from tests.standin.buildkite import TOKEN, Buildkite

pytestmark = running(CI)


@pytest.fixture
def buildkite():
    with Buildkite() as server:
        yield server


@uninterrupted
def test_jobs_with_statuses_of_their_own_are_compared_and_retried(world, buildkite):
    pipeline = buildkite.create_pipeline("acme/widget", world.repo, status_per_job=True)
    log = failing("old", expression=f'token == "bkua_{"0a" * 20}"')
    pipeline.start(LINE).job("GPU", "failed", log=log)
    world.repo.protect(LINE, required_checks=("buildkite/widget",))
    pull = world.repo.propose("Mend it", {"a.jl": "1"}, base=LINE)
    buildkite.failing = 503
    build = pipeline.start(pull.head_sha, jobs=["GPU", "CPU"])
    build.job("GPU", "failed", log=log)
    build.job("CPU", "failed", exit_status=-1)
    service = world.install(**buildkite.settings())
    assert verdict(service, pull.head_sha)["state"] == "unknown"

    # Two commits are due, and the first to meet the limit pauses the other.
    buildkite.failing, asked = 429, len(buildkite.requests)
    wait(service, 121)
    assert len(buildkite.requests) == asked + 1

    buildkite.failing = None
    wait(service, 121)
    assert build.jobs["CPU"].state == "scheduled"
    build.job("CPU")
    assert causes(service, pull.head_sha) == {
        "buildkite/widget/cpu": "flaky",
        "buildkite/widget/gpu": "already failing",
    }
    shown = str(verdict(service, pull.head_sha))
    assert 'token == "[redacted]"' in shown and "bkua_" not in shown
    asked = len(buildkite.requests)
    service.sweep()
    assert len(buildkite.requests) == asked


@pytest.mark.full
def test_the_token_serves_only_this_repositorys_builds_at_the_configured_address(world, buildkite):
    repo, other = world.repo, world.github.create_repository("other/Secret.jl", {"a": "1"})
    secret = buildkite.create_pipeline("other/secret", other).start("main")
    secret.job("test", "failed", log=CRASH)
    of_the_line = buildkite.create_pipeline("acme/widget", repo).start(LINE)
    of_the_line.job("test")
    pull = repo.propose("Mend it", {"a.jl": "1"}, base=LINE)
    with Buildkite() as stranger:
        links = {
            "elsewhere": f"{stranger.url}/acme/widget/builds/1",
            "climbing": f"{buildkite.url}/acme/../other/secret/builds/1",
            "another repository": f"{secret.url}#{secret.jobs['test'].id}",
            "another commit": of_the_line.url,
        }
        for name, url in links.items():
            repo.report_status(pull.head_sha, name, "failure", target_url=url)
        service = world.install(**buildkite.settings())
        found = verdict(service, pull.head_sha)
        assert stranger.requests == []
    assert {check["evidence"][0] for check in found["checks"]} == {"Judged by its status alone."}
    assert {request.path.rpartition("/pipelines/")[2] for request in buildkite.requests} == {
        "secret/builds/1",
        "widget/builds/1",
    }

    service.stop()
    service.start(buildkite_token=None)
    asked = len(buildkite.requests)
    buildkite.pipelines["acme/widget"].start(pull.head_sha).job("test", "failed", log=CRASH)
    assert causes(service, pull.head_sha)["buildkite/widget"] == "new"
    assert len(buildkite.requests) == asked


@uninterrupted
def test_a_closed_pull_request_does_not_wait_for_buildkite(world, buildkite):
    pull = world.repo.propose("Mend it", {"a.jl": "1"}, base=LINE)
    buildkite.create_pipeline("acme/widget", world.repo).start(pull.head_sha).job("GPU", "failed")
    buildkite.failing = 503
    service = world.install(**buildkite.settings())
    pull.close()
    wait(service, 121)
    asked = len(buildkite.requests)
    wait(service, 121)
    assert len(buildkite.requests) == asked > 0


def test_a_refusal_names_the_scope_that_the_token_lacks(world, buildkite):
    buildkite.create_pipeline("acme/widget", world.repo)
    client = Client(buildkite.url, TOKEN, world.repo.full_name, lambda *_: None, lambda _: None)
    with client:
        for scope in ("write_builds", "read_pipelines"):
            buildkite.scopes.remove(scope)
            with pytest.raises(InputError, match=f"needs the scope {scope}"):
                client.start_build("acme/widget", world.repo.sha(LINE), LINE)
