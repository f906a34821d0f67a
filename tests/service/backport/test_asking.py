import pytest

from backline.features.backport.sweep import sweep
from backline.features.catalog import FEATURES
from tests.service.backport.project import NEW, OLD, WITH_CI, subjects, text, three
from tests.service.interruptions import interrupted, uninterrupted


@uninterrupted
def test_a_comment_opens_a_pull_request_for_each_target_within_15_requests(project, github):
    fix = project.merged("Fix the third line", {"a.txt": text(l3="fixed")}, by="contributor")
    several = [project.merged(how, *three(how), method=how) for how in ("rebase", "merge")]
    service = project.install(features=FEATURES)

    def requests(pull, comment):
        before = len(github.requested("*", "*"))
        service.ask(pull, comment)
        return len(github.requested("*", "*")) - before

    project.backport(fix, "1.0")
    assert requests(fix, "Thanks! /Backport to `v2.0`, please") <= 15
    [backport] = project.backports(NEW)
    assert backport.title == f"[{NEW}] Fix the third line (#1)"
    assert (backport.head, backport.read("a.txt")) == (f"backport-1-to-{NEW}", text(l3="fixed"))
    [commit] = backport.commits
    assert f"(cherry picked from commit {fix.merge_commit_sha})" in commit.message
    assert commit.author.name == "contributor"
    [status] = fix.app_comments
    assert f"| `{NEW}` | 📬 #5 is open. |\n| `{OLD}` | 📬 #4 is open. |\n" in status.body
    assert "Proposed in #5." in [row["outcome"] for row in service.api("activity")]

    writes = len(github.writes)
    github.webhooks.repeat(new_id=True)
    service.sweep()
    assert len(github.writes) == writes

    assert "📬 #5 is open." in project.ask(fix, f"/backport {NEW} {OLD}")
    assert len(project.repo.pulls) == 5
    assert "Backport of #1 to `release-1.0`: 📬 #4" in service.ask(fix, "/backline status")

    assert max(requests(pull, "/backport 2.0") for pull in several) <= 15
    assert [subjects(pull) for pull in project.backports(NEW)[1:]] == [
        [f"{how}, part {n}" for n in (1, 2, 3)] for how in ("rebase", "merge")
    ]


@interrupted("death")
@pytest.mark.full
def test_what_cannot_be_done_is_explained_and_the_rest_goes_ahead(project):
    repo = project.repo
    for tag in ("v0.9.2", "v0.9.10", "v0.9.11-rc1"):
        repo.tag(tag, repo.commit(tag, {"VERSION": tag}, branch="old", start="main"))
    repo.delete_branch("old")
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    unmerged = repo.propose("Unreviewed", {"c.txt": "c"})
    service = project.install()

    assert "needs write access" in service.ask(fix, "/backport 2.0", by="stranger")
    assert f"the newest lines are {NEW} and {OLD}" in service.ask(fix, "/backport")
    service.ask(repo.open_issue("Broken"), "/backport 2.0")
    service.ask(repo.issues[-1], "/backline help", by="stranger")
    [answer] = repo.commit_comments
    assert answer.body.startswith("@maintainer, Backline may not write in #3")
    assert "is an issue" in answer.body
    eleven = " ".join(f"1.{minor}" for minor in range(11))
    assert "at most 10 branches, not 11" in service.ask(fix, f"/backport {eleven}")
    assert "is not merged" in service.ask(fix, f"/backport 2.0 --with #{unmerged.number}")
    assert "not a commit on any" in service.ask(fix, "/backport 2.0 --with 0123456789")
    assert project.backports() == []

    status = project.ask(fix, "/backport 0.9 2.0 but not 1.0")
    assert "release-0.9 can start from v0.9.10" in status
    assert "`/backport 0.9 --create`" in status
    assert "| `1.0` | ❓ Not done: was not read" in status
    assert project.states(fix) == {NEW: "open"}
    assert "release-0.9" not in repo.branches

    backport = project.backport(fix, "0.9 --create")
    assert (backport.base, repo.sha("release-0.9")) == ("release-0.9", repo.sha("v0.9.10"))
    assert "Not done" not in project.status(fix)

    project.ask(fix, "/backport 0.9 --cancel")
    assert (backport.state, project.states(fix)["release-0.9"]) == ("closed", "cancelled")
    assert backport.head not in repo.branches

    def overtake(earlier, later):
        with project.github.faults.fail("GET", f"/repos/*/pulls/{fix.number}", times=None):
            service.ask(fix, earlier)
        assert service.failures()
        service.ask(fix, later)
        assert "a later command" in project.ask(fix, "/backline retry")
        return project.states(fix)

    assert OLD not in overtake("/backport 1.0", f"/backport {OLD} --cancel")
    assert overtake("/backport 2.0 --cancel", "/backport 2.0")[NEW] == "open"
    states = overtake("/backport 2.0 1.0", "/backport 2.0 --cancel")
    assert (states[NEW], states[OLD]) == ("cancelled", "open")


def test_labels_ask_wait_for_the_merge_and_cancel(project):
    repo = project.repo
    repo.commit("Diverge", {"a.txt": text(l3="old")}, branch=OLD)
    repo.grant("triager", "triage")
    fix = repo.propose("Fix", {"a.txt": text(l3="fixed")})
    rejected = repo.propose("Rejected", {"c.txt": "no"})
    rejected.close()
    project.install()

    rejected.label("backport 2.0")
    fix.label("backport pending")
    project.service.settle()
    assert fix.app_comments == rejected.app_comments == []
    fix.label("backport 2.0", by="triager")
    assert "triager, who has no write access" in project.status(fix)
    fix.unlabel("backport 2.0")
    fix.label("backport 2.0", f"Backport {OLD}")
    status = project.status(fix)
    assert f"| `{NEW}` | ⏳ Waits for the merge. It would apply cleanly. |" in status
    assert f"| `{OLD}` | ⏳ Waits for the merge. It would conflict. |" in status
    assert "triager" not in status

    fix.commit("Fix it elsewhere", {"a.txt": text(l8="fixed")})
    assert "would conflict" not in project.status(fix)
    fix.close()
    assert set(project.states(fix).values()) == {"abandoned"}
    fix.reopen()
    fix.unlabel(f"Backport {OLD}")
    assert project.backports() == []
    fix.merge("squash")
    assert project.states(fix) == {NEW: "open", OLD: "cancelled"}

    [backport] = project.backports()
    backport.commit("Adapt it", {"c.txt": "mine"})
    fix.unlabel("backport 2.0")
    assert "Not cancelled. Somebody has pushed" in project.status(fix)
    assert backport.state == "open"
    assert len(fix.app_comments) == 1


@pytest.mark.full
def test_the_sweep_makes_up_for_lost_webhooks_but_not_for_the_past(project, github):
    github.advance(-60)
    ancient = project.merged("Ancient", {"b.txt": text(l1="ancient")})
    ancient.label("backport 2.0")
    github.advance(60)
    waiting = project.repo.propose("Waits", {"a.txt": text(l1="waits")})
    service = project.install()
    project.ask(waiting, "/backport 2.0")

    with github.webhooks.drop(times=None):
        waiting.merge("squash")
        labelled = project.merged("Labelled", {"a.txt": text(l9="labelled")})
        labelled.label("backport 2.0")
        assert project.backports() == []
        service.run(sweep(project.repo.id))
        first, second = project.backports()
        first.merge("squash")
        second.close()
        service.sweep()
    states = [project.states(pull)[NEW] for pull in (waiting, labelled)]
    assert (sorted(states), ancient.app_comments) == (["closed", "merged"], [])


@interrupted("outage")
def test_a_pull_request_that_github_hides_counts_as_closed(project):
    spam = project.repo.propose("Spam", {"c.txt": "c"}, base=OLD)
    service = project.install(features=WITH_CI)
    project.ask(spam, "/backport 2.0")
    project.repo.issues.remove(spam)
    project.repo.commit("Move on", {"d.txt": "d"}, branch=NEW)
    service.sweep()
    assert project.states(spam) == {NEW: "abandoned"}
    assert [pull["state"] for pull in service.api("pull-requests")] == ["closed"]
