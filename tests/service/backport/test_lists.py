"""One comment that names several pull requests."""

from tests.service.backport.project import NEW, OLD, subjects, text
from tests.service.backport.test_batch import checklist


def test_a_list_becomes_one_pull_request_and_a_conflict_holds_up_no_other(project):
    repo = project.repo
    repo.commit("Diverge", {"b.txt": text(l3="old")}, branch=NEW)
    second = repo.propose("Second", {"two.txt": "2"})
    first = project.merged("First", {"one.txt": "1"})
    hard = project.merged("Hard", {"b.txt": text(l3="fixed"), "c.txt": "c"})
    second.merge("squash")
    late, thread = repo.propose("Late", {"late.txt": "4"}), repo.propose("Plan", {"plan": "x"})
    service = project.install()

    reply = service.ask(thread, "/backport 2.0 #1 #4 #3 #99 #2")
    [batch] = project.backports()
    assert subjects(batch) == ["First (#2)", "Second (#1)"]
    assert checklist(batch) == ["- [x] #2 First", "- [ ] #3 Hard", "- [x] #1 Second"]
    assert (
        f"| #1 | `{NEW}` | 📬 #6 is open. |" in reply and f"| #3 | `{NEW}` | ❌ Conflict" in reply
    )
    assert f"| #4 | `{NEW}` | ⏳ Waits" in reply and "`#99` was not done: is not a pull" in reply
    assert project.states(thread) == {}

    late.merge("squash")
    service.ask(hard, "/backport 2.0 --without b.txt")
    assert project.backports() == [batch]
    assert subjects(batch) == ["First (#2)", "Hard (#3)", "Second (#1)", "Late (#4)"]
    assert "`b.txt`: left out, as asked" in batch.body

    service.ask(thread, "/backport 2.0 #1 #4 --cancel")
    assert subjects(batch) == ["First (#2)", "Hard (#3)"]
    batch.merge("squash")
    assert [project.states(pull) for pull in (first, hard)] == [{NEW: "merged"}] * 2
    repo.tag("v2.0.1", NEW)
    assert "released in v2.0.1" in project.status(hard)


def test_one_that_is_named_in_an_issue_gets_a_pull_request_of_its_own(project):
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    service = project.install()
    service.ask(project.repo.open_issue("Broken on 1.0"), "/backport 1.0 0.3 #1")
    [backport] = project.backports()
    assert backport.head == f"backport-1-to-{OLD}"
    [answer] = project.repo.commit_comments
    assert "#3 is open" in answer.body and "`0.3` was not done" in answer.body
    assert "Not done" not in project.status(fix)
