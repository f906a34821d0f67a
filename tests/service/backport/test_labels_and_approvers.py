"""Labels that give a backport's outcome on its source, and asking the source's approvers."""

import pytest

from tests.service.backport.project import NEW, OLD, text
from tests.service.world import CONFIG

# Each of them would also fit the trigger, "backport {target}".
LABELS = 'conflict_label = "backport conflict/{target}"\nlanded_label = "backport {target}-done"\n'


def test_labels_follow_each_outcome_and_ask_for_nothing(project, github):
    project.repo.commit("Diverge", {"a.txt": text(l3="old")}, branch=OLD)
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    fix.label("bug")
    service = project.install(f'{LABELS}copy_labels = ["*"]')
    github.faults.fail("POST", f"*/issues/{fix.number}/labels", after=True)
    service.ask(fix, "/backport 1.0 2.0")
    assert fix.labels == ["bug", f"backport conflict/{OLD}"]

    project.backports(NEW)[0].merge()
    service.ask(fix, "/backline retry")
    assert fix.labels == ["bug", f"backport conflict/{OLD}", f"backport {NEW}-done"]
    assert github.requested("DELETE", "*/labels/*") == []

    project.repo.commit("Converge", {"a.txt": text()}, branch=OLD)
    [backport] = project.backports(OLD)
    assert (fix.labels, backport.labels) == (["bug", f"backport {NEW}-done"], ["bug"])

    # What a person takes off stays off, and what they put on is neither removed nor a request.
    fix.unlabel(f"backport {NEW}-done")
    fix.label("backport conflict/1.0")
    project.repo.commit("Fix by hand", {"a.txt": text(l3="fixed")}, branch=OLD)
    assert "conflict/" not in project.status(fix)
    assert fix.labels == ["bug", "backport conflict/1.0", f"backport {OLD}-done"]


@pytest.mark.full
def test_an_open_backport_is_labelled_only_while_it_conflicts(project):
    project.repo.commit("Diverge", {"a.txt": text(l3="old")}, branch=OLD)
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    service = project.install(LABELS)
    service.ask(fix, "/backport 1.0 --draft")
    [draft] = project.backports()
    assert fix.labels == [f"backport conflict/{OLD}"]
    draft.commit("Settle it", {"a.txt": text(l3="both")})
    draft.set_draft(False)
    project.backport(fix, NEW)
    assert fix.labels == []

    project.repo.commit("Diverge", {"a.txt": text(l3="new")}, branch=NEW)
    assert "now conflicts" in project.status(fix) and fix.labels == [f"backport conflict/{NEW}"]
    project.repo.commit("Converge", {"a.txt": text()}, branch=NEW)
    assert "now conflicts" not in project.status(fix) and fix.labels == []


@pytest.mark.full
def test_a_refused_label_stops_nothing_and_a_renamed_one_is_replaced(project, github):
    project.repo.commit("Diverge", {"a.txt": text(l3="old")}, branch=OLD)
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    service = project.install('conflict_label = "stuck"')
    with github.faults.fail("POST", f"*/issues/{fix.number}/labels", 422, times=None):
        service.ask(fix, "/backport 1.0 2.0")
    assert project.states(fix) == {OLD: "conflict", NEW: "open"}
    assert sum("The label stuck" in row["cause"] for row in service.api("activity")) == 1
    service.ask(fix, "/backline retry")
    assert fix.labels == ["stuck"]

    project.repo.commit("Rename it", {CONFIG: '[backport]\nconflict_label = "needs a hand"'})
    service.ask(fix, "/backline retry")
    assert fix.labels == ["needs a hand"]
    service.ask(fix, "/backport 1.0 --cancel")
    assert fix.labels == []


def test_those_whose_last_verdict_approves_are_asked_to_review(project):
    fix = project.repo.propose("Fix", {"c": "c"})
    for login, states in {
        "stranger": ["APPROVED"],
        "ann": ["APPROVED", "COMMENTED"],
        "bob": ["APPROVED", "CHANGES_REQUESTED"],
        "cat": ["CHANGES_REQUESTED", "APPROVED"],
        "dan": ["DISMISSED"],
        "eve": ["COMMENTED"],
        "lint[bot]": ["APPROVED"],
    }.items():
        project.repo.grant(login, None if login == "stranger" else "write")
        for state in states:
            fix.review(state, by=login)
    fix.merge()
    project.install("copy_approvers = true")
    assert project.backport(fix).reviewers == ["ann", "cat"]
