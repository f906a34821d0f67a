import pytest

from tests.service.backport.project import NEW, subjects, text


def checklist(pull):
    return [line.partition(":")[0] for line in pull.body.splitlines() if line.startswith("- [")]


@pytest.mark.full
def test_one_rolling_pull_request_keeps_merge_order_and_peoples_commits(project):
    repo = project.repo
    repo.commit("Diverge", {"b.txt": text(l3="old")}, branch=NEW)
    one, two, hard, workflow, late, last = (
        project.merged(title, files)
        for title, files in {
            "One": {"one.txt": "1"},
            "Two": {"two.txt": "2"},
            "Hard": {"b.txt": text(l3="fixed")},
            "Workflow": {".github/workflows/ci.yml": "on: push\n"},
            "Late": {"late.txt": "5"},
            "Last": {"last.txt": "6"},
        }.items()
    )
    service = project.install('batch = ["release-2.*"]', workflows=None)
    batch = project.backport(two)
    assert (batch.head, batch.title) == (f"backports-{NEW}", f"Backports for {NEW}")
    for pull in (workflow, hard, one):
        pull.label("backport 2.0")
    assert project.backports() == [batch]
    assert subjects(batch) == ["One (#1)", "Two (#2)"]
    assert checklist(batch) == [
        "- [x] #1 One",
        "- [x] #2 Two",
        "- [ ] #3 Hard",
        "- [ ] #4 Workflow",
    ]
    assert "Workflows: read and write" in project.status(workflow)
    assert f"origin/{batch.head}" in project.status(hard)

    head = batch.head_sha
    repo.commit("The line moves", {"other.txt": "x"}, branch=NEW)
    service.sweep()
    assert batch.head_sha == head

    for pull in (one, workflow):
        pull.unlabel("backport 2.0")
    assert project.states(one) == {NEW: "cancelled"}
    assert subjects(batch) == ["Two (#2)"]

    mine = batch.commit("Hard (#3)", {"b.txt": text(l3="old, fixed")})
    project.ask(late, "/backport 2.0")
    assert subjects(batch) == ["Two (#2)", "Hard (#3)", "Late (#5)"]
    assert batch.commits[1].sha == mine
    assert checklist(batch) == ["- [x] #2 Two", "- [x] #3 Hard", "- [x] #5 Late"]

    batch.merge("merge")
    assert [project.states(pull)[NEW] for pull in (two, hard, late)] == ["merged"] * 3
    following = project.backport(last)
    assert (following.head, checklist(following)) == (batch.head, ["- [x] #6 Last"])

    following.close()
    assert project.states(last) == {NEW: "closed"}
    following.reopen()
    assert project.states(last) == {NEW: "open"}
    project.ask(last, "/backport 2.0 --cancel")
    assert (project.backports(), project.states(last)) == ([], {NEW: "cancelled"})
