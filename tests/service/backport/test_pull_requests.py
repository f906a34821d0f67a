import re
import subprocess

import pytest

from backline.service.signals import LineReleased
from tests.service.backport.project import NEW, OLD, WITH_CI, subjects, text
from tests.service.interruptions import interrupted
from tests.support.gitrepo import GitRepo

OPTIONS = """
branch = "bp/{target}/{number}"
title = "{title} for {target}"
body = "From #{number} by @{author}:\\n\\n{body}"
reviewers = ["{author}", "outsider"]
copy_reviewers = true
assignees = ["{requester}"]
copy_milestone = true
"""


def printed_commands(status):
    return status.partition("To finish by hand:\n\n```text\n")[2].partition("```")[0]


@interrupted("death")
@pytest.mark.full
def test_options_shape_the_pull_request_and_copied_text_stays_text(project):
    repo = project.repo
    for login in ("ann", "bob"):
        repo.grant(login, "write")
    body = "Fixes #7, thanks @eve.\r\n`@JuliaRegistrator register` [only cuda] {target}"
    fix = repo.propose("[skip ci] Fix #7 @eve", {"a.txt": text(l3="fixed")}, body=body, by="ann")
    fix.request_review("bob")
    fix.set_milestone(repo.create_milestone("Next"))
    fix.merge("squash")
    later = project.merged("Later", {"c.txt": "c"})
    service = project.install(OPTIONS)
    backport = project.backport(fix)

    assert backport.head == f"bp/{NEW}/1"
    assert backport.title.replace("\u2060", "") == f"(skip ci) Fix #7 @eve for {NEW}"
    assert backport.body.startswith("From #1 by @ann:\n\n> Fixes")
    assert "{target}" in backport.body
    for live in ("#7", "@eve", "@JuliaRegistrator", "[only"):
        assert live not in backport.title + backport.body
    assert "[skip ci]" not in backport.title + backport.commits[0].message
    assert (backport.reviewers, backport.assignees) == (["ann", "bob"], ["maintainer"])
    assert backport.milestone is fix.milestone
    assert any("not a collaborator" in row["outcome"] for row in service.api("activity"))

    backport.merge("squash")
    released = repo.sha(NEW)
    project.backport(later).merge("squash")
    service.settle()
    with service.context.transaction() as tx:
        tx.announce(LineReleased(repo.id, NEW, released, "2.0.1"))
    assert "and released in v2.0.1." in project.status(fix)
    assert "released" not in project.status(later)
    repo.tag("v2.0.2", NEW)
    assert "and released in v2.0.2." in project.status(later)


def test_a_conflict_names_files_prerequisites_and_commands_that_work(project, tmp_path):
    repo = project.repo
    first = project.merged("Rework the line", {"a.txt": text(l3="reworked")})
    fix = project.merged("Fix the line", {"a.txt": text(l3="reworked, fixed")})
    project.install()
    status = project.ask(fix, "/backport 2.0 1.0")
    assert "@maintainer, these files conflict:\n\n- `a.txt`" in status
    assert f"`/backport {NEW} --with #1`" in status

    local = GitRepo(tmp_path / "local")
    local.git("remote", "add", "origin", repo.git.path)
    script = printed_commands(status)
    identity = ["git config user.name A", "git config user.email a@example.org"]
    subprocess.run(["sh", "-c", "\n".join([*identity, script])], cwd=local.path, check=False)
    assert local.git("status", "--porcelain") == "UU a.txt"

    backport = project.backport(fix, f"{NEW} --with #1")
    assert subjects(backport) == ["Rework the line (#1)", "Fix the line (#2)"]
    assert f"#{backport.number} has it already" in project.ask(first, "/backport 2.0")

    # Once the line has the prerequisite, nobody needs to ask again.
    project.backport(first, OLD).merge("rebase")
    assert [subjects(pull) for pull in project.backports(OLD)] == [["Fix the line (#2)"]]


def test_a_persons_backport_is_not_repeated(project):
    repo = project.repo
    repo.propose("Unrelated", {"a.txt": text(l9="other")}, base=NEW)
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    same = repo.propose("Mend it here too", {"a.txt": text(l3="fixed")}, base=NEW)
    body = f"Backport of #{fix.number}"
    adapted = repo.propose("Mend", {"a.txt": text(l3="adapted")}, base=OLD, body=body)
    project.install()
    status = project.ask(fix, "/backport 2.0 1.0")
    assert all(f"#{pull.number} has it already" in status for pull in (same, adapted))
    assert project.backports() == []

    adapted.merge("squash")
    same.close()
    assert project.states(fix) == {OLD: "merged", NEW: "open"}


def test_a_backport_of_a_namesake_is_not_taken_for_this_one(project):
    repo, title = project.repo, "Update the base image"
    first = project.merged(title, {"a.txt": text(l1="first")})
    second = project.merged(title, {"a.txt": text(l1="first", l9="second")})
    body = f"Backport of #{first.number}"
    theirs = repo.propose(f"[{NEW}] {title}", {"a.txt": text(l1="first")}, base=NEW, body=body)
    project.install()
    ours = project.backport(second)
    theirs.merge("squash")
    assert project.states(second) == {NEW: "open"}
    assert ours.read("a.txt") == text(l9="second")


def test_a_merge_delivers_only_what_the_line_then_has(project):
    repo = project.repo
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    body = f"Backport of #{fix.number}"
    theirs = repo.propose("Mend", {"a.txt": text(l3="adapted")}, base=OLD, body=body)
    project.install()
    ours = project.backport(fix, f"{NEW} {OLD}")
    assert project.states(fix) == {NEW: "open", OLD: "elsewhere"}

    with project.github.webhooks.held():
        for pull in (ours, theirs):
            pull.commit("On second thoughts", {"a.txt": text(l9="something else")})
            pull.merge("squash")
    assert project.states(fix) == {NEW: "closed", OLD: "open"}
    assert "Merged in" not in project.status(fix)


def test_a_release_that_has_the_revert_too_did_not_release_it(project):
    repo = project.repo
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    project.install()
    project.backport(fix).merge("squash")
    assert "Merged in" in project.status(fix)
    repo.tag("v2.0.1", repo.commit("Take it back", {"a.txt": text()}, branch=NEW))
    assert "released in" not in project.status(fix)
    repo.tag("v2.0.2", repo.commit("Once more", {"a.txt": text(l3="fixed")}, branch=NEW))
    assert "released in v2.0.2" in project.status(fix)


def test_the_printed_commands_finish_a_conflict_in_a_clone_of_one_branch(project, tmp_path):
    project.repo.commit("Diverge", {"a.txt": text(l3="the line's")}, branch=NEW)
    extra = project.merged("Prepare", {"b.txt": text(l1="ready")})
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    project.install()
    status = project.ask(fix, f"/backport {NEW} --with #{extra.number}")
    script = printed_commands(status)
    clone = tmp_path / "clone"
    subprocess.run(["git", "clone", "-q", "--single-branch", project.repo.clone_url, clone])
    going_on = script.partition("edit the files, then: ")[2].partition("\n")[0]
    person = "git config user.name M; git config user.email m@example.org; export GIT_EDITOR=true"
    steps = [person, script, "echo resolved > a.txt", going_on, "git log -3 --format=%s"]
    done = subprocess.run(["sh", "-c", "\n".join(steps)], cwd=clone, capture_output=True, text=True)
    assert done.stdout.endswith("Fix (#2)\nPrepare (#1)\nDiverge\n"), done.stderr

    draft = re.search(r"Or `(/backport .*?)`", status)[1]
    project.ask(fix, draft)
    assert [subjects(pull) for pull in project.backports()] == [["Prepare (#1)", "Fix (#2)"]]


def test_a_clean_pick_with_a_warning_is_left_to_a_person(project):
    rule = {".gitattributes": "a.txt merge=union\n", "a.txt": text(l3="the line's")}
    project.repo.commit("Diverge", rule, branch=NEW)
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    project.install("auto_merge = true", WITH_CI)
    backport = project.backport(fix)
    assert "Check `a.txt`: both sides rewrote the same lines" in backport.body
    assert "has places to review" in project.status(fix)
    project.repo.report_check(backport.head_sha, "tests", "success")
    project.service.settle()
    project.service.advance(120)
    assert project.backports() == [backport]


def test_an_entry_stays_out_of_a_release_that_is_made_while_its_pull_request_is_open(project):
    log = "## Unreleased\n\n- one\n- two\n"
    for branch in ("main", NEW):
        project.repo.commit("Begin a changelog", {"NEWS.md": log}, branch=branch)
    fix = project.merged("Fix", {"a.txt": text(l3="fixed"), "NEWS.md": f"{log}- fix\n"})
    project.install()
    backport = project.backport(fix)
    released = log.replace("Unreleased", "2.0.1")
    project.repo.commit("Release 2.0.1", {"NEWS.md": released}, branch=NEW)
    assert "has places to review" in project.status(fix)
    assert backport.read("NEWS.md") == f"## Unreleased\n\n- fix\n\n{released}"


def test_a_backport_of_a_backport_has_one_prefix(project):
    fix = project.merged(f"[{NEW}] Fix", {"a.txt": text(l3="fixed")}, base=NEW)
    project.install()
    assert project.backport(fix, OLD).title == f"[{OLD}] Fix (#{fix.number})"


def test_a_branch_follows_the_line_until_a_person_pushes(project):
    repo = project.repo
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    project.install()
    backport = project.backport(fix)
    head = backport.head_sha
    repo.commit("Elsewhere", {"b.txt": text(l1="moved")}, branch=NEW)
    assert project.backports()[0].head_sha == head

    backport.edit(body=f"Read this first.\r\n{backport.body}\r\nAnd this last.")
    repo.commit("Next to it", {"a.txt": text(l4="moved")}, branch=NEW)
    assert "It was reconciled" in project.status(fix)
    assert backport.read("a.txt") == text(l3="fixed", l4="moved")
    assert "To review" in backport.body
    assert backport.body.startswith("Read this first.\r\n")
    assert backport.body.endswith("\r\nAnd this last.")

    mine = backport.commit("Adapt it", {"c.txt": "mine"})
    repo.commit("Again", {"a.txt": text(l2="moved", l4="moved")}, branch=NEW)
    assert "Somebody has pushed" in project.ask(fix, "/backport 2.0 --draft")
    assert backport.head_sha == mine


def test_a_branch_outlives_its_pull_request_if_a_person_closed_it_or_builds_on_it(project):
    repo, change = project.repo, {"a.txt": text(l3="fixed")}
    fix = project.merged("Fix", change)
    project.install()
    closed, built_on = project.backport(fix), project.backport(fix, OLD)
    stacked = repo.propose("On top", {"z.txt": "z"}, base=built_on.head)
    closed.close()
    assert project.states(fix) == {NEW: "closed", OLD: "open"}
    for line in (NEW, OLD):
        repo.commit("By hand", change, branch=line)
    assert project.states(fix) == {NEW: "already", OLD: "already"}
    assert (built_on.state, stacked.state) == ("closed", "open")
    assert {closed.head, built_on.head} <= set(repo.branches)


def test_a_draft_that_cannot_be_marked_ready_is_rebuilt_only_once(project, github):
    repo = project.repo
    repo.commit("Diverge", {"a.txt": text(l3="old")}, branch=OLD)
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    project.install("draft_on_conflict = true")
    draft = project.backport(fix, OLD)
    github.faults.fail("POST", "*graphql", 403, times=None, message="Resource not accessible")
    repo.commit("Converge", {"a.txt": text()}, branch=OLD)
    assert "Resource not accessible" in project.status(fix)
    rebuilt = draft.head_sha
    repo.commit("Unrelated", {"u.txt": "u"}, branch=OLD)
    assert project.states(fix) == {OLD: "open"}
    assert (draft.head_sha, draft.read("a.txt")) == (rebuilt, text(l3="fixed"))
