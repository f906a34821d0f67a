"""Showing a conflict, and finishing it without a clone."""

import re

import pytest

from tests.service.backport.project import NEW, OLD, WITH_CI, changed, text


def diverged(project):
    for line in (OLD, NEW):
        project.repo.commit("Diverge", {"a.txt": text(l3="old")}, branch=line)
    return project.merged("Fix", {"a.txt": text(l3="fixed")})


def test_a_conflict_is_shown_and_then_finished_from_a_persons_backport_to_another_line(project):
    fix, service = diverged(project), project.install()
    status = project.ask(fix, "/backport 1.0 2.0")
    hunk = "<<<<<<< target\nold\n||||||| before the change\nline 3\n=======\nfixed\n"
    assert f"`a.txt:3`\n\n```text\n{hunk}" in status
    assert "&lt;&lt;&lt; target\nold" in service.page("/repositories/acme/tool/pulls/1")

    steps = {"a.txt": text(l3="half")}, {"a.txt": text(l3="old, fixed")}
    theirs = project.repo.propose("Mend", *steps, base=NEW, body="Backport of #1")
    assert project.states(fix) == {OLD: "conflict", NEW: "elsewhere"}, "it is not reviewed yet"
    theirs.merge("rebase")
    [backport] = project.backports(OLD)
    assert backport.read("a.txt") == text(l3="old, fixed")
    assert f"reuses the backport to `{NEW}`, {theirs.merge_commit_sha[:12]}" in backport.body
    assert "```diff\n" in backport.body and "\n-old\n+old, fixed\n" in backport.body
    assert theirs.merge_commit_sha in [item["via"] for item in service.api("backports")]


def test_a_draft_is_finished_from_a_backport_that_was_never_asked_for(project):
    fix = diverged(project)
    project.install()
    draft = project.backport(fix, "1.0 --draft")
    project.repo.commit("Fix (#1)", {"a.txt": text(l3="old, fixed")}, branch=NEW)
    assert project.backports() == [draft]
    assert (draft.read("a.txt"), draft.draft) == (text(l3="old, fixed"), False)


@pytest.mark.full
@pytest.mark.parametrize("title", ["Backport of #1 and #2", "Backport of #1"])
def test_a_backport_that_holds_more_or_was_reverted_is_not_reused(project, title):
    fix, service = diverged(project), project.install()
    project.ask(fix, "/backport 2.0")
    theirs = project.repo.propose("Mend", {"a.txt": text(l3="both")}, base=NEW, body=title)
    service.settle()
    theirs.merge("squash")
    assert project.states(fix) == {NEW: "merged"}
    if "#2" not in title:
        revert = f"Take it back\n\nThis reverts commit {theirs.merge_commit_sha}."
        project.repo.commit(revert, {"a.txt": text(l3="old")}, branch=NEW)
    project.ask(fix, "/backport 1.0")
    assert project.states(fix)[OLD] == "conflict"


def test_leaving_out_a_test_that_the_line_never_had_is_offered(project):
    repo, test = project.repo, "test/__new__ cases.txt"
    repo.commit("Add a test", {test: text()})
    fix = project.merged("Fix", {"a.txt": text(l3="fixed"), test: text(l3="tested")})
    project.install()
    status = project.ask(fix, "/backport 2.0")
    assert f"- `{test}`: the target has no such file" in status
    offer = re.search(r"To do that, comment `` (/backport .*?) ``", status)[1]

    assert "did you mean a.txt" in project.ask(fix, "/backport 2.0 --theirs a.tx")
    project.ask(fix, offer)
    [backport] = project.backports()
    assert changed(backport) == ["a.txt"] and "left out, as asked" in backport.body
    backport.commit("Note it", {"c.txt": "mine"})
    backport.merge("squash")
    assert project.states(fix) == {NEW: "merged"}
    project.ask(fix, "/backport 2.0")
    assert project.states(fix) == {NEW: "merged"}


def test_a_name_that_the_line_lacks_is_warned_of_and_rules_out_auto_merge(project):
    project.repo.commit("Add a helper", {"util.py": "def clamp_size(n):\n    return n\n"})
    fix = project.merged("Fix", {"run.py": "size = clamp_size(3)\n"})
    service = project.install("auto_merge = true", WITH_CI)
    backport = project.backport(fix)
    assert re.search(r"Check `run.py`: .*clamp\\?_size", backport.body)
    project.repo.report_check(backport.head_sha, "tests", "success")
    service.advance(120)
    assert project.backports() == [backport]
    assert [item["warnings"][0]["file"] for item in service.api("backports")] == ["run.py"]
