"""A `/backport` that changes nothing, or that GitHub refuses in part, is not met with silence."""

from tests.service.backport.project import NEW, text
from tests.service.interruptions import interrupted


@interrupted("death")
def test_a_command_that_leaves_the_status_comment_as_it_was_gets_a_reply(project, github):
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    service = project.install()
    backport = project.backport(fix)
    reply = service.ask(fix, "/backport 2.0 --draft")
    assert f"- `{NEW}`: 📬 #2 is open." in reply and "only for a change that conflicts" in reply
    with github.faults.fail("POST", "/repos/*/issues/*/comments"):
        assert "#2 is open." in service.ask(fix, "/backport 2.0")

    backport.merge("squash")
    service.settle()
    assert "nothing to cancel" in service.ask(fix, "/backport 2.0 --cancel")

    locked = project.merged("Another fix", {"c.txt": "fixed"})
    locked.locked = True
    service.ask(locked, "/backport 1.0")
    assert "#4 is open" in project.repo.commit_comments[-1].body


def test_a_teams_review_needs_a_permission_that_is_named(project):
    first, second = (project.merged("Fix", {f"{name}.txt": "fixed"}) for name in "cd")
    service = project.install('reviewers = ["acme/gpu", "maintainer"]')
    backport = project.backport(first)
    assert (backport.reviewers, backport.team_reviewers) == (["maintainer"], [])
    assert any("“Members: read”" in (row["outcome"] or "") for row in service.api("activity"))

    project.installation.set_permissions(members="read")
    service.settle()
    assert project.backport(second).team_reviewers == ["gpu"]
