"""Explaining CI on GitHub Actions, and what is done about it."""

import pytest

from backline.features.ci import logs
from backline.features.ci.apply import RETRY_SECONDS
from backline.features.ci.feature import CI
from backline.features.ci.queries import ci_status, watch
from backline.features.compat.feature import COMPAT
from tests.service.ci import (
    CRASH,
    UNRESOLVED,
    causes,
    explanations,
    failing,
    own_checks,
    passing,
    verdict,
    wait,
)
from tests.service.features import running
from tests.service.interruptions import interrupted
from tests.service.world import CONFIG, LINE, widget
from tests.standin.faults import Disconnect

pytestmark = running(COMPAT, CI)


def propose(world, title="Mend it", files=None, **more):
    return world.repo.propose(title, files or {"a.jl": title}, base=LINE, **more)


def standing_on(service, repo, sha):
    service.settle()
    with service.context.database.read() as session:
        return ci_status(session, repo.id, sha)


def test_a_persons_pull_request_gets_a_check_and_a_comment_only_when_asked(world):
    repo = world.repo
    repo.report_job(LINE, "test", "failure", log=failing("old"))
    repo.report_job(LINE, "lint")
    repo.fork("stranger").commit("Mend it", {"a.jl": "1"}, branch="mend", start=LINE)
    pull = repo.open_pull("stranger:mend", LINE, by="stranger")
    elsewhere = world.thread()
    sha = pull.head_sha
    hostile = "@maintainer ``` fixes #1 @JuliaRegistrator register"
    repo.report_job(sha, "test", "failure", log=failing("old") + failing("b", expression=hostile))
    repo.report_job(sha, "lint", "failure")
    repo.report_check(sha, "benchmarks @all", "failure", app="other")
    service = world.install('[ci]\nadvisory = ["bench*"]\n')
    repo.report_job(elsewhere.head_sha, "test", "failure")

    assert causes(service, sha) == {"test": "new", "lint": "unknown", "benchmarks @all": "advisory"}
    check = own_checks(repo, sha)[-1]
    assert (check.state, pull.app_comments) == ("failure", [])
    assert check.title == "1 new failure; 1 also fails on release-1.0; 1 failure of unknown cause"
    assert own_checks(repo, elsewhere.head_sha) == []
    assert "release branch" in service.ask(elsewhere, "/backline ci")

    said = service.ask(pull, "/backline ci", by="stranger")
    assert "````text" in said and "@JuliaRegistrator" not in said and "@all" not in said
    assert "write access" in service.ask(pull, "/backline baseline", by="stranger")
    assert check.title in service.ask(pull, "/backline status")

    repo.protect(LINE, required_checks=("benchmarks @all",), ruleset=True)
    service.sweep()
    assert causes(service, sha)["benchmarks @all"] == "unknown"
    assert [each["outcome"] for each in service.api("activity") if each["kind"] == "ci"]

    repo.commit("Configure", {CONFIG: "[ci.support.Julia]\nnew = []\n"})
    service.settle()
    assert "ci.support: the Julia axis" in service.ask(pull, "/backline ci")
    service.failures()


@pytest.mark.full
def test_flaky_jobs_are_rerun_once_within_the_budget_when_their_run_has_ended(world):
    repo, pull = world.repo, propose(world)
    run = repo.start_workflow(pull.head_sha, jobs=["a", "b", "c", "slow"])
    lost = [{"message": "The hosted runner lost communication with the server."}]
    run.job("a", "failure", log=CRASH)
    run.job("b", "failure", annotations=lost)
    service = world.install("[ci]\nreruns = 2\n")
    run.job("c", "failure", log=CRASH)
    service.settle()
    assert run.attempt == 1

    # The request takes effect, and its answer is lost.
    world.github.faults.fail("POST", "/repos/*/actions/jobs/*/rerun", 502, after=True)
    run.job("slow")
    assert not standing_on(service, repo, pull.head_sha).is_settled
    run.job("a")
    service.settle()
    run.job("b", "failure", annotations=lost)
    service.sweep()
    assert sorted(job.name for job in run.all_jobs) == ["a", "a", "b", "b", "c", "slow"]
    evidence = {c["name"]: c["evidence"][-1] for c in verdict(service, pull.head_sha)["checks"]}
    assert evidence == {
        "a": "It failed, then passed on this same commit.",
        "b": "It has had its one automatic rerun.",
        "c": "The automatic reruns for this commit are used up.",
    }
    assert [len(c["attempts"]) for c in service.api("checks", sha=pull.head_sha)] == [2, 2, 1, 1]
    found = standing_on(service, repo, pull.head_sha)
    assert (found.is_settled, found.is_green, found.is_acceptable) == (True, False, False)

    world.installation.set_permissions(actions="read")
    second = propose(world, "Another")
    repo.report_job(second.head_sha, "a", "failure", log=CRASH)
    assert "A rerun was refused" in verdict(service, second.head_sha)["notes"][0]
    assert standing_on(service, repo, second.head_sha).is_settled
    world.installation.set_permissions(actions="write")
    service.ask(second, "/backline retry")
    assert repo.workflow_runs[-1].attempt == 2


def test_green_on_the_old_version_is_not_green(world):
    service, repo = world.install(), world.repo
    world.registry.register("Backend", "3.0.0", julia="1.11-1")
    [pull] = world.strand(backend="3")
    sha = pull.head_sha
    old = {"Compiler": "1.0.0", "Backend": "1.0.0"}
    repo.report_job(sha, "Julia 1.10 - ubuntu", log=passing("1.10.10", **old))
    service.settle()
    assert standing_on(service, repo, sha).is_green, "Backend 3 cannot be installed on 1.10"
    assert pull.app_comments == []

    repo.report_job(sha, "Julia 1.12 - ubuntu", log=passing("1.12.1", **old))
    assert causes(service, sha) == {"Julia 1.12 - ubuntu": "tested the old version"}
    [comment] = explanations(pull)
    assert "It passed with Compiler 1.0.0, not 1.1.0." in comment.body

    new = passing("1.12.1", Compiler="1.1.0", Backend="3.0.0")
    repo.report_job(sha, "Julia 1.12 - ubuntu", log=new)
    assert standing_on(service, repo, sha).is_green
    assert comment.body.startswith("2 checks passed.")
    assert "Compiler 1.1.0 was tested." in comment.body


def test_what_does_not_resolve_is_explained_and_rerun_once_it_does(world):
    repo, pull = world.repo, propose(world, files=widget(Backend="2"))
    log = UNRESOLVED.format(name="Compiler", versions="1")
    repo.report_job(pull.head_sha, "test", "failure", log=log)
    repo.report_job(pull.head_sha, "failed fast", "cancelled")
    service = world.install()
    found = verdict(service, pull.head_sha)["checks"][0]
    assert found["cause"] == "does not resolve" and found["blockers"] == ["Compiler"]
    assert any('Backend = "2"' in sentence for sentence in found["evidence"])

    [run] = repo.workflow_runs
    world.register("Compiler", "1.0.1", {"Backend": "1"})
    assert run.attempt == 1
    # Its registry pull request was never seen.
    world.register("Compiler", "1.0.2", {"Backend": "1-2"})
    assert [job.state for job in run.jobs.values()] == ["queued", "queued"]
    run.job("failed fast")
    run.job("test", "failure", log=log)
    service.settle()
    assert run.attempt == 2, "the package server may lag, so it waits"
    wait(service, 31 * 60)
    run.job("test", log=passing(Backend="2.0.0"))
    assert run.attempt == 3
    assert verdict(service, pull.head_sha)["sentence"] == "2 checks passed"


@pytest.mark.full
def test_what_is_stuck_missing_or_switched_off_is_never_green(world):
    repo = world.repo
    repo.commit("CI", {".github/workflows/ci.yml": "on: push\n"}, branch=LINE)
    repo.protect(LINE, required_checks=("test", "backline"))
    titles = ("Missing", "Stuck", "Queued", "Skipped [skip ci]", "Fine [skip news]")
    missing, stuck, queued, marked, fine = pulls = [propose(world, title) for title in titles]
    repo.report_job(missing.head_sha, "docs")
    repo.report_status(stuck.head_sha, "test", "pending")
    repo.start_workflow(queued.head_sha, "GPU")
    for pull in (queued, marked, fine):
        repo.report_job(pull.head_sha, "test")
    service = world.install()

    def states():
        service.settle()
        return [own_checks(repo, pull.head_sha)[-1].state for pull in pulls]

    assert states() == [*["in_progress"] * 3, "action_required", "success"]
    wait(service, 13 * 3600)
    service.sweep()
    assert states() == [*["action_required"] * 4, "success"]
    assert [causes(service, pull.head_sha) for pull in pulls] == [
        {"test": "never ran"},
        {"test": "stuck"},
        {"GPU": "stuck"},
        {"": "never ran"},
        {},
    ]

    left_behind = stuck.head_sha
    repo.report_status(left_behind, "test", "pending", target_url="https://ci.example/2")
    assert states()[1] == "in_progress"
    stuck.commit("Again", {"a.jl": "2"})
    service.settle()
    assert own_checks(repo, left_behind)[-1].status == "completed"


@interrupted("github")
@pytest.mark.full
def test_a_lines_head_is_compared_with_its_last_release_and_nothing_later(world, monkeypatch):
    # Each interruption would use up one of a log's tries.
    monkeypatch.setattr(logs, "MAX_TRIES", 600)
    repo, workflow = world.repo, ".github/workflows/ci.yml"
    tree = repo.git.resolve(f"{LINE}^{{tree}}")
    world.registry.register("Widget", "1.0.0", {"Compiler": "1", "Backend": "1"}, tree=tree)
    repo.report_job(LINE, "cpu", "failure", log=failing("older"))
    repo.report_job(LINE, "gpu", at=world.github.now() - 30 * 86_400)
    earlier = repo.commit("Break b", {"b.jl": "1"}, branch=LINE)
    repo.report_job(earlier, "gpu", "failure", log=failing("old", "b"))
    head = repo.commit("Later", {workflow: "on: push\n"}, branch=LINE)
    repo.report_job(head, "cpu", "failure", log=failing("older"))
    repo.report_job(head, "gpu", "failure", log=failing("old", "b"))
    thread = world.thread()
    with world.github.faults.fail("GET", "*/jobs/*/logs", times=None):
        service = world.install("[ci]\nbaseline = true\n")
    service.advance(RETRY_SECONDS)
    assert causes(service, head) == {"cpu": "already failing", "gpu": "unknown"}
    found = standing_on(service, repo, head)
    assert (found.reported, found.is_settled, found.is_acceptable) == (True, True, False)
    assert f"/backline baseline {LINE} runs Widget 1.0.0 today" in found.sentence
    assert world.github.writes == [], "no release waits, so no control starts unasked"

    assert "Running Widget 1.0.0" in service.ask(thread, f"/backline baseline {LINE}")
    control = repo.pulls[-1]
    assert set(repo.files(control.head_sha)) == {"Project.toml", workflow}
    assert standing_on(service, repo, earlier) is None
    with service.context.transaction() as tx:
        watch(tx, repo.id, earlier, LINE)
    repo.report_job(control.head_sha, "cpu", "failure", log=failing("older"))
    repo.report_job(control.head_sha, "gpu", "failure", log=failing("old"))
    assert verdict(service, head)["sentence"] == "1 new failure; 2 also fail on Widget 1.0.0"
    assert causes(service, earlier) == {"gpu": "new"}
    assert control.state == "closed" and control.head not in repo.branches

    # The line broke b, and this did not. The release's control must not say otherwise.
    pull = propose(world)
    repo.report_job(pull.head_sha, "gpu", "failure", log=failing("old", "b"))
    assert causes(service, pull.head_sha) == {"gpu": "already failing"}
    repo.report_job(head, "gpu", "failure", log=failing("old"))
    assert standing_on(service, repo, head).is_acceptable


@pytest.mark.full
def test_an_automatic_control_run_starts_once_and_always_cleans_up(world):
    repo, faults = world.repo, world.github.faults
    repo.report_job(LINE, "test", at=world.github.now() - 30 * 86_400)
    pulls = [propose(world, "One"), propose(world, "Two")]
    faults.fail("POST", "/repos/*/pulls", 502, after=True)
    for pull in pulls:
        repo.report_job(pull.head_sha, "test", "failure", log=failing("a"))
    service = world.install("[ci]\nbaseline = true\n")
    [control] = repo.pulls[2:]
    assert "30 days ago" in own_checks(repo, pulls[0].head_sha)[-1].summary

    repo.report_job(control.head_sha, "docs", workflow="Docs")
    service.settle()
    assert control.state == "open", "the check in question has yet to report"
    faults.fail("PATCH", "/repos/*/pulls/*", 502, after=True)
    repo.report_job(control.head_sha, "test")
    assert [causes(service, pull.head_sha) for pull in pulls] == [{"test": "new"}] * 2
    assert control.state == "closed" and control.head not in repo.branches
    assert len(service.api("pull-requests")) == 2

    assert "no such branch" in service.ask(pulls[0], "/backline baseline 7.7")
    service.ask(pulls[0], "/backline baseline")
    wait(service, 32 * 60)
    assert [pull.state for pull in repo.pulls[2:]] == ["closed"] * 2

    def close_before_it_is_recorded(_request):
        repo.pulls[-1].close()
        repo.delete_branch(repo.pulls[-1].head)
        raise Disconnect

    faults.after("POST", "/repos/*/pulls", close_before_it_is_recorded)
    assert "Someone closed it" in service.ask(pulls[0], "/backline baseline")
    assert [pull.state for pull in repo.pulls[2:]] == ["closed"] * 3

    repo.protect("backline/**", restrict_creation=True, ruleset=True)
    assert "No control run" in service.ask(pulls[0], "/backline baseline")
    assert not [branch for branch in repo.branches if branch.startswith("backline/")]


def test_a_control_runs_branch_stays_while_a_persons_pull_request_needs_it(world):
    repo, asking = world.repo, propose(world)
    service = world.install()
    service.ask(asking, "/backline baseline")
    control = repo.pulls[-1]
    theirs = repo.propose("Try a fix on top", {"b.jl": "1"}, base=control.head)
    wait(service, 32 * 60)
    assert (control.state, theirs.state) == ("closed", "open")
    assert control.head in repo.branches


@pytest.mark.full
def test_a_dry_run_reruns_nothing_until_it_ends(world):
    pull = propose(world)
    world.repo.report_job(pull.head_sha, "a", "failure", log=CRASH)
    world.repo.report_job(pull.head_sha, "b", "failure", log=failing("b"))
    service = world.install("[ci]\nbaseline = true\n", dry_run=True)
    assert causes(service, pull.head_sha) == {"a": "flaky", "b": "unknown"}
    assert world.github.writes == [] and len(world.repo.branches) == 3
    service.stop()
    service.start(dry_run=False).sweep()
    assert world.repo.workflow_runs[0].attempt == 2
