"""What must hold before anything is registered, and what is only ever offered."""

import pytest

from tests.service.ci import failing
from tests.service.releasing import ALONE, LINE, NEEDED, Releasing, handed_over
from tests.standin.buildkite import Buildkite

FULL = "name: Full\non: workflow_dispatch\n"
DEVICE = "Checked on a real device"
UNASKED = "- [ ] The branch may have moved since the request"


def tick(comment, by="maintainer", text=None):
    comment.edit((text or comment.body).replace("- [ ] ", "- [x] "), by=by)


def gate_check(repo, revision):
    return [c for c in repo.latest_checks(repo.sha(revision)) if "release gate" in c.name][-1]


def test_ci_pipelines_and_ticks_must_all_hold_for_one_commit(github, start_service, tmp_path):
    config = f'workflows = ["full.yml"]\nbuildkite = ["acme/gpu"]\nmanual = ["{DEVICE}"]'
    scene = Releasing(github, tmp_path / "registry", ALONE, config=config)
    repo, manual = scene.repo, f"manual:{DEVICE}"
    for branch in ("main", LINE):
        repo.commit("Add a full run", {".github/workflows/full.yml": FULL}, branch=branch)
    with Buildkite() as buildkite:
        builds = buildkite.create_pipeline("acme/gpu", repo).builds
        service = scene.install(start_service, **buildkite.settings()).service
        first = scene.fix(version="1.2.1")
        scene.ask()
        assert (len(repo.dispatches), [build.commit for build in builds]) == (1, [first])

        tick(scene.status, by="passer-by")
        service.settle()
        assert (scene.gate[manual], "- [ ] " in scene.status.body) == ("pending", True)
        with github.faults.fail("GET", "*/permission", times=None):
            tick(scene.status)
            service.settle()
        assert service.failures() and "- [ ] " in scene.status.body
        stale = scene.status.body
        tick(scene.status)
        repo.workflow_runs[-1].job("everything", "failure")
        builds[-1].job("gpu")
        scene.wait(60)
        assert f"Ticked by maintainer at {first[:9]}" in scene.status.body
        assert (scene.gate["ci"], scene.gate["pipeline:full.yml"]) == ("failed", "failed")
        assert gate_check(repo, first).state == "failure"
        assert sum("does not pass the gate on" in c.body for c in scene.thread.app_comments) == 1

        second = scene.fix("Mend the full run")
        service.settle()
        assert "A new commit cleared the tick" in scene.status.body
        scene.status.edit(stale)
        tick(scene.status)
        repo.workflow_runs[-1].job("everything")
        builds[-1].job("gpu", "failed")
        scene.wait(60)
        assert (scene.gate[manual], scene.gate["pipeline:acme/gpu"]) == ("pending", "failed")

        scene.ask("/backline retry")
        assert (len(repo.dispatches), [b.commit for b in builds]) == (2, [first, second, second])
        scene.wait(13 * 3600)
        assert "It has not finished" in scene.status.body
        builds[-1].job("gpu")
        service.sweep()
        assert handed_over(scene.thread) == []
        assert "@maintainer, v1.2.1 has passed every check" in scene.thread.app_comments[-1].body
        tick(scene.status)
        service.settle()
    assert (scene.release["state"], scene.release["commit"]) == ("registering", second)
    assert gate_check(repo, second).state == "success"


@pytest.mark.full
def test_only_what_was_asked_for_goes_through(github, start_service, tmp_path):
    scene = Releasing(github, tmp_path / "registry", ALONE).install(start_service)
    repo, service = scene.repo, scene.service
    issue = repo.open_issue("Time for a release")
    service.ask(issue, "/release 1.2")
    assert "@maintainer, Backline may not write in #2" in repo.commit_comments[-1].body
    assert "nothing to release" in repo.commit_comments[-1].body

    repo.commit("Keep a changelog", {"CHANGELOG.md": "# Changelog\n\n## 1.2.0\n"}, branch=LINE)
    refusals = {
        "/release": "needs the line's branch",
        "/release 1.2 once CI is fixed": "was not expected",
        "/release 1.2 --cancle": "--cancel",
        "/release change-1": "is not a release line",
        "Merge #5, then /release 1.2": "its line to itself",
    }
    scene.ask("\n".join(refusals))
    for answer, comment in zip(refusals.values(), scene.thread.app_comments, strict=True):
        assert answer in comment.body
    assert "needs write access" in scene.ask(by="passer-by")
    assert service.api("releases") == []

    service.ask(issue, "/release 1.2")
    pull = repo.open_pulls[-1]
    scene.fix("Mend another leak")
    service.settle()
    assert (len(pull.commits), pull.base_sha) == (1, repo.sha(LINE))
    assert "Mend another leak" in pull.body
    assert "Mend another leak" in pull.read("CHANGELOG.md")
    pull.close()
    service.settle()
    assert (scene.release["state"], pull.head in repo.branches) == ("cancelled", False)

    scene.ask()
    with github.webhooks.held():
        scene.merge_pull()
        repo.commit("Lose the licence", {"LICENSE": None}, branch=LINE)
    scene.pass_ci()
    assert (scene.gate["licence"], UNASKED in scene.status.body) == ("failed", True)
    scene.ask()
    assert (scene.release["state"], UNASKED in scene.status.body) == ("checking", False)

    with github.webhooks.held():
        scene.thread.comment(f"/release {LINE}")
        github.advance(2)
        unasked = repo.commit("Put the licence back", {"LICENSE": "MIT\n"}, branch=LINE)
    scene.pass_ci()
    assert (UNASKED in scene.status.body, handed_over(scene.thread)) == (True, [])
    tick(scene.status)
    service.settle()
    assert (scene.release["state"], scene.release["commit"]) == ("registering", unasked)


@pytest.mark.full
def test_a_failure_that_the_last_release_has_too_lets_the_release_through(
    github, start_service, tmp_path
):
    scene = Releasing(github, tmp_path / "registry", ALONE)
    repo, head = scene.repo, scene.fix(version="1.2.1")
    service = scene.install(start_service).service
    scene.ask()
    scene.wait(31 * 60)
    service.sweep()
    told = scene.thread.app_comments[-1].body
    assert told.startswith("@maintainer, v1.2.1 does not pass") and "only on pull requests" in told

    repo.report_job(head, "test", "failure", log=failing("old"))
    service.settle()
    assert scene.gate["ci"] == "failed"
    assert f"/backline baseline {LINE} runs Top 1.2.0 today" in scene.status.body
    scene.ask(f"/backline baseline {LINE}")
    control = repo.pulls[-1]
    service.sweep()
    assert scene.gate["ci"] == "pending"
    assert 'version = "1.2.0"' in control.read("Project.toml")
    repo.report_job(control.head_sha, "test", "failure", log=failing("old"))
    service.settle()
    assert "1 also fails on Top 1.2.0" in scene.status.body
    scene.finish()
    assert (scene.release["state"], scene.registered()) == ("done", {"Top": scene.tree("Top")})
    assert control.state == "closed"


def test_without_a_julia_package_a_github_release_is_drafted(github, start_service):
    service = start_service(features=NEEDED)
    repo = github.create_repository("acme/tool", {"setup.py": ""})
    repo.create_branch(LINE)
    for tag in ("v1.2.9", "v1.2.10", "v1.3.0"):
        repo.tag(tag, repo.commit(tag, {"version": tag}, branch=LINE if "1.2" in tag else "main"))
    commit = repo.commit("Mend a leak (#7)", {"tool.py": ""}, branch=LINE)
    thread = repo.propose("Mend the docs", {"README.md": "Docs\n"})
    github.install("acme")
    service.settle()
    service.ask(repo.open_issue("Time for a release"), f"/release {LINE}")
    assert "on any pull request" in repo.commit_comments[-1].body
    assert service.api("releases") == []

    repo.report_check(commit, "test")
    assert "may be about to start" in service.ask(thread, f"/release {LINE}")
    assert repo.releases == []

    github.faults.disconnect("POST", "/repos/*/releases", after=True)
    service.advance(60)
    [draft] = repo.releases
    assert (draft.tag_name, draft.target_commitish, draft.draft) == ("v1.2.11", commit, True)
    assert (draft.make_latest, "Mend a leak (#7" in draft.body) == ("false", True)
    assert "publish without “Set as the latest release”" in thread.app_comments[0].body
    service.advance(600)
    service.sweep()
    assert "@maintainer, v1.2.11 has passed the gate" in thread.app_comments[-1].body

    repo.publish_release(draft)
    service.settle()
    assert "v1.2.11 of `release-1.2` is released" in thread.app_comments[0].body

    github.advance(660)
    repo.report_check(repo.commit("Mend more", {"more.py": ""}, branch=LINE), "test")
    service.ask(thread, f"/release {LINE}")
    service.advance(60)
    assert service.api("releases")[0]["state"] == "drafted"
    unchecked = repo.commit("Slip this in", {"late.py": ""}, branch=LINE)
    repo.tag("v1.2.12", unchecked)
    service.sweep()
    assert any("The gate checked" in comment.body for comment in thread.app_comments)
    assert repo.latest_checks(unchecked) == []


@pytest.mark.full
def test_a_renamed_repository_fails_before_its_version_is_bumped(github, start_service, tmp_path):
    scene = Releasing(github, tmp_path / "registry", ALONE).install(start_service)
    registered_at = scene.repo.clone_url
    scene.repo.rename("Summit.jl")
    scene.repo.commit("Relicense", {"LICENSE": "Ask us first.\n"}, branch=LINE)
    scene.ask()
    [pull] = [each for each in scene.repo.open_pulls if each.base == LINE]
    assert (scene.gate["registrator"], scene.gate["licence"]) == ("failed", "passed")
    assert gate_check(scene.repo, pull.head_sha).state == "failure"
    said = pull.app_comments[-1].body
    assert "Summit.jl" in said and "Note: LICENSE was not recognised" in said
    assert registered_at in str(scene.release["gate"])
