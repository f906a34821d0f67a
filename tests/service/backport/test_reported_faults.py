"""The kinds of fault that users have reported against other backport bots."""

import pytest

from backline.features.backport.pull_request import CHECK
from tests.service.backport.project import NEW, OLD, WITH_CI, changed, subjects, text, three
from tests.service.interruptions import interrupted, uninterrupted
from tests.standin.faults import Disconnect
from tests.support.gitrepo import GitRepo


def test_every_commit_of_a_rebase_or_fast_forward_arrives(project, github):
    repo = project.repo
    rebased = project.merged("Rebased", *three("r"), method="rebase")
    forwarded = project.merged("Forwarded", *three("f"), method="fast-forward")
    shortened = repo.propose("Shortened", *three("s"))
    repo.commit("Take the middle one early", three("s")[1])
    shortened.merge("rebase")
    project.install()

    # Just after a merge, GitHub may not know yet whose commits these are.
    landed, rebased.landed = rebased.landed, []
    github.faults.after("GET", f"*/{landed[-1]}/pulls", lambda _: rebased.landed.extend(landed))
    assert subjects(project.backport(rebased)) == [f"Rebased, part {n}" for n in (1, 2, 3)]
    assert changed(project.backport(forwarded)) == ["f1.txt", "f2.txt", "f3.txt"]
    assert changed(project.backport(shortened)) == ["s1.txt", "s3.txt"]


def test_merges_of_the_base_inside_a_pull_request_bring_nothing_along(project, tmp_path):
    repo = project.repo
    squashed = repo.propose("Squashed", {"b.txt": text(l1="first")})
    repo.commit("Unrelated", {"main-only.txt": "no"})
    repo.merge_branch("main", squashed.head)
    squashed.commit("More", {"b.txt": text(l1="first", l9="last")})
    squashed.merge("squash")

    merged = repo.propose("Merged", {"a.txt": text(l1="draft")})
    repo.commit("Collide", {"a.txt": text(l1="main"), "main-too.txt": "no"})
    local = GitRepo(tmp_path / "local")
    local.git("fetch", "-qu", repo.git.path, "refs/heads/*:refs/heads/*")
    local.git("checkout", "-qf", merged.head)
    local.git("merge", "main", check=False)
    local.commit("Merge main", {"a.txt": text(l1="main", l5="resolved")})
    repo.push(local, merged.head)
    merged.merge("merge")

    project.install()
    backport = project.backport(squashed)
    assert (changed(backport), backport.read("b.txt")) == (["b.txt"], text(l1="first", l9="last"))
    backport = project.backport(merged)
    assert (changed(backport), backport.read("a.txt")) == (["a.txt"], text(l5="resolved"))


@interrupted("death")
@pytest.mark.full
def test_what_the_line_has_is_not_a_conflict_and_a_persons_pick_shows_as_done(project):
    repo = project.repo
    repo.commit("Same change", {"b.txt": text(l2="both")}, branch=NEW)
    repo.commit("The middle one", three("m")[1], branch=NEW)
    repo.commit("Diverge", {"a.txt": text(l3="old")}, branch=OLD)
    present = project.merged("Present", {"b.txt": text(l2="both")})
    series = project.merged("Partly", *three("m"), method="rebase")
    fix = project.merged("Fix the third line", {"a.txt": text(l3="fixed")})
    project.install()
    assert "✅ Already there" in project.ask(present, "/backport 2.0")
    partly = project.backport(series)
    assert subjects(partly) == ["Partly, part 1", "Partly, part 3"]
    assert "Partly, part 2 (left out: the line has it)" in partly.body

    ours = project.backport(fix, "2.0 1.0")
    assert project.states(fix) == {NEW: "open", OLD: "conflict"}
    repo.commit("Whatever", {"a.txt": text(l3="fixed")}, branch=NEW)
    subject = f"Fix the third line (#{fix.number})"
    adapted = repo.commit(subject, {"a.txt": text(l3="old, fixed")}, branch=OLD)
    assert project.states(fix) == {NEW: "already", OLD: "already"}
    assert f"Already there, as {adapted[:12]}" in project.status(fix)
    assert ours.state == "closed"


@pytest.mark.full
def test_a_draft_cannot_be_merged_while_a_marker_remains(project):
    repo = project.repo
    repo.commit("Diverge", {"a.txt": text(l3="old"), "b.txt": text(l3="old")}, branch=NEW)
    fix = project.merged("Fix", {"a.txt": text(l3="fixed"), "b.txt": text(l3="fixed")})
    service = project.install("auto_merge = true", WITH_CI)
    draft = project.backport(fix, "2.0 --draft")

    def check():
        service.settle()
        [run] = [run for run in repo.latest_checks(draft.head_sha) if run.name == CHECK]
        return run.state, run.title

    assert draft.draft
    assert "<<<<<<<" in draft.read("a.txt")
    assert check() == ("failure", "2 files still in conflict")

    draft.commit("Resolve one", {"a.txt": text(l3="fixed")})
    repo.report_check(draft.head_sha, "test", "success")
    draft.set_draft(False)
    assert (check(), draft.draft) == (("failure", "1 file still in conflict"), True)

    draft.commit("Resolve the other", {"b.txt": text(l3="fixed")})
    repo.report_check(draft.head_sha, "test", "success")
    draft.set_draft(False)
    assert (check()[0], draft.draft, draft.state) == ("success", False, "open")


def test_a_refused_push_names_the_permission_or_rule(project):
    project.repo.protect("backport-*-to-release-1.0", ruleset=True, restrict_creation=True)
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    workflow = project.merged("Update CI", {".github/workflows/ci.yml": "on: push\n"})
    service = project.install(workflows=None)
    assert "Exempt the App" in project.ask(fix, "/backport 1.0 2.0")
    assert project.states(fix) == {OLD: "failed", NEW: "open"}

    assert "Workflows: read and write" in project.ask(workflow, "/backport 2.0")
    project.installation.set_permissions(workflows="write")
    service.ask(workflow, "/backline retry")
    assert project.states(workflow) == {NEW: "open"}


def test_one_targets_conflict_or_outage_leaves_the_next_alone(project, github):
    project.repo.commit("Diverge", {"a.txt": text(l3="old")}, branch=OLD)
    project.repo.create_branch("release-3.0")
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    service = project.install()

    def fail_for_one(request):
        if request.body["base"] == NEW:
            raise Disconnect

    with github.faults.before("POST", "*/pulls", fail_for_one, times=None):
        service.ask(fix, "/backport 1.0 2.0 3.0")
    assert project.states(fix) == {OLD: "conflict", NEW: "queued", "release-3.0": "open"}
    assert len(service.failures()) == 1
    service.sweep()
    assert project.states(fix)[NEW] == "open"


def test_line_endings_quotations_and_branch_names(project):
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    service = project.install()
    assert service.ask(fix, "Yes.\r\n\r\nOn Monday, Ann wrote:\r\n> /backport 2.0\r\n") == ""
    assert service.ask(fix, "/backport 2.0", by="helper[bot]") == ""
    assert project.backport(fix, f"{NEW}\r\n\r\nthanks").base == NEW

    project.repo.create_branch("release-2.1", NEW)
    assert project.backport(fix, "release-2.1").base == "release-2.1"
    assert f"did you mean {OLD}" in project.ask(fix, "/backport relaese-1.0")


@pytest.mark.full
def test_closing_keeps_the_branch_and_blocks_no_second_try(project):
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    repo, service = project.repo, project.install()
    first = project.backport(fix)
    first.close()
    service.sweep()
    assert (project.states(fix), project.backports()) == ({NEW: "closed"}, [])
    first.reopen()
    assert project.states(fix) == {NEW: "open"}

    first.close()
    second = project.backport(fix)
    assert second.head == first.head
    mine = second.commit("Adapt it", {"c.txt": "mine"})
    second.close()
    third = project.backport(fix)
    assert (third.head, repo.sha(second.head)) == (f"{first.head}-2", mine)


def test_a_backport_is_never_backported(project):
    service = project.install('copy_labels = ["*"]\nlabels = ["backport 1.0", "backport"]')
    fix = project.repo.propose("Fix", {"a.txt": text(l3="fixed")})
    fix.label("bug", "backport 2.0")
    fix.merge("squash")
    [backport] = project.backports()
    assert sorted(backport.labels) == ["backport", "bug"]
    backport.merge("squash")
    assert "Merged in #2." in project.status(fix)
    assert backport.head not in project.repo.branches
    backport.label("backport 1.0")
    assert "is a backport" in project.status(backport)
    assert "is a backport" in service.ask(backport, "/backport 1.0")
    status = project.ask(fix, "/backport main 2.0")
    assert "own base" in status
    assert "Merged in #2." in status
    assert len(project.repo.pulls) == 2


@pytest.mark.full
def test_auto_merge_needs_real_green_at_the_tested_commit(project, github):
    repo = project.repo
    repo.commit("Diverge", {"b.txt": text(l4="old")}, branch=NEW)
    fix = project.merged("Clean", {"a.txt": text(l1="fixed")})
    adjacent = project.merged("Adjacent", {"b.txt": text(l5="fixed")})
    other = project.merged("Overtaken", {"c.txt": "c"})
    service = project.install("auto_merge = true", WITH_CI)
    clean = project.backport(fix)
    service.sweep()
    assert clean.state == "open"
    repo.report_check(clean.head_sha, "test", "queued")
    service.advance(13 * 3600)
    assert "📬 #4 is open. 1 check stuck" in service.ask(fix, "/backline status")
    for state in ("skipped", "failure"):
        repo.report_check(clean.head_sha, "test", state)
        assert project.backports() == [clean]
    repo.report_check(clean.head_sha, "test", "success")
    assert project.backports() == []
    assert "cherry picked from" in repo.git.commit(NEW).message

    reconciled = project.backport(adjacent)
    assert "`b.txt:5`" in reconciled.body
    overtaken = project.backport(other)
    push = github.faults.before("PUT", "*/merge", lambda _: overtaken.commit("Mine", {"d": "d"}))
    for pull in (reconciled, overtaken):
        repo.report_check(pull.head_sha, "test", "success")
    assert (project.backports(), push.hits) == ([reconciled, overtaken], 0), "slow checks may come"
    service.advance(60)
    assert (project.backports(), push.hits) == ([reconciled, overtaken], 1)


@uninterrupted
@pytest.mark.full
def test_more_commits_than_github_lists(project, github):
    repo = project.repo
    pulls = []
    for size, method in ((101, "merge"), (251, "fast-forward")):
        commits = "".join(
            f"commit refs/heads/long-{size}\ncommitter A <a@example.org> {n} +0000\n"
            f"data <<.\nStep {n} of {size}\n.\n{'from ' + repo.sha() + chr(10) if n == 1 else ''}"
            f"M 100644 inline {size}.txt\ndata <<.\n{n}\n.\n"
            for n in range(1, size + 1)
        )
        repo.git.run("fast-import", "--quiet", stdin=commits.encode())
        repo.refs_moved("maintainer")
        pulls.append(repo.open_pull(f"long-{size}", title=f"{size} steps"))
        pulls[-1].merge(method)
    files = [{f"{n}.txt": f"number {n}\n"} for n in range(12)]
    pulls.append(repo.propose("Shortened", *files))
    repo.commit("Take some early", files[2] | files[5] | files[9], by="other")
    pulls[-1].merge("rebase")
    project.install()
    for pull, landed in zip(pulls, (101, 251, 9), strict=True):
        before = len(github.requested("GET", "*/commits/*/pulls"))
        assert len(project.backport(pull).commits) == landed
        assert len(github.requested("GET", "*/commits/*/pulls")) - before <= 2


def test_a_fork_that_is_gone_is_not_needed(project):
    fork = project.repo.fork("contributor")
    for files in three("k"):
        fork.commit(f"Add {next(iter(files))}", files, branch="topic", by="contributor")
    fix = project.repo.open_pull("contributor:topic", title="From a fork", by="contributor")
    project.install()
    assert "would apply cleanly" in project.ask(fix, "/backport 1.0")
    fix.merge("merge")
    fork.delete()
    project.ask(fix, "/backport 2.0")
    assert [changed(pull) for pull in project.backports()] == [["k1.txt", "k2.txt", "k3.txt"]] * 2
