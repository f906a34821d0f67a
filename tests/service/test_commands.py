import pytest

from tests.service.world import LINE


def test_who_may_ask_and_what_they_are_told(world):
    service, thread = world.install(), world.thread()
    assert "needs write access" in service.ask(thread, f"/compat {LINE} Compiler@2", by="outsider")
    assert service.ask(thread, f"/compat {LINE} Compiler@2", by="other[bot]") == ""
    assert "`/compat BRANCH" in service.ask(thread, "/backline help", by="outsider")
    assert f"`{LINE}` at 1.0.0" in service.ask(thread, "/Backline STATUS")
    assert f"did you mean {LINE}" in service.ask(thread, "/compat relase-1.0")
    assert "default branch" in service.ask(thread, "/compat main Backend@2")
    assert "did you mean Backend" in service.ask(thread, "/compat 1.0 Bakend@2")
    assert "needs no change" in service.ask(thread, "/compat 1.0")
    assert "already installs" in service.ask(thread, "/compat 1.0 Backend@1 --julia 1.11")
    twelve = "\n".join(f"/compat 1.0 Compiler@{n}" for n in range(2, 14))
    assert "`/compat 1.0 Compiler@12` was not run" in service.ask(thread, twelve, by="outsider")
    assert "too much Markdown" in service.ask(thread, "![" * 9000 + "\n/compat 1.0 Compiler@2")
    assert world.compat_pulls == []

    comment = thread.comment("Thanks!\r\n\r\n/compat `v1.0` Compiler@2 --move\r\n")
    service.settle()
    writes = len(world.github.writes)
    world.github.webhooks.repeat(*world.github.webhooks.sent("issue_comment"), new_id=True)
    service.settle()
    assert len(comment.reactions) == 1 and len(world.github.writes) == writes
    assert 'Compiler = "2"' in world.compat_pulls[0].read("Project.toml")


@pytest.mark.full
def test_a_command_that_keeps_failing_says_so_and_can_be_retried(world):
    service, thread = world.install(), world.thread()
    with world.github.faults.fail("POST", "/repos/*/pulls", times=None):
        assert "GitHub answered 502" in service.ask(thread, "/compat 1.0 Compiler@2")
    assert [job.attempt for job in service.failures()] == [3]
    assert "commands.run" in service.page()
    service.ask(thread, "/backline retry")
    assert len(world.compat_pulls) == 1 and "commands.run" not in service.page()

    with world.github.faults.fail("GET", f"/repos/*/pulls/{thread.number}", times=None):
        service.ask(thread, "/backport 1.0")
    report = thread.app_comments[-1]
    assert "has stopped trying" in report.body and service.failures()
    service.ask(thread, "/backline retry")
    assert "was started again" in report.body


def test_a_rate_limit_is_waited_out(world):
    service, thread = world.install(), world.thread()
    world.github.faults.secondary_rate_limit(retry_after=120)
    assert service.ask(thread, "/backline help") == ""
    service.advance(121)
    assert len(thread.app_comments) == 1


def test_a_command_that_is_not_run_is_answered_with_the_reason(world):
    service, thread = world.install(), world.thread()
    answer = service.ask(thread, "> Can we?\n/compat 1.0 Compiler@2\n/backport 1.0")
    assert answer.count("was not run: in Markdown it is part of a quotation") == 2
    assert len(thread.app_comments) == 1

    mistyped = thread.comment("/compta 1.0 Compiler@2")
    service.settle()
    assert "did you mean `/compat`?" in thread.app_comments[-1].body
    mistyped.edit("/compat 1.0 Compiler@2")
    mistyped.edit("/compat 1.0 Compiler@2\n\nThanks!")
    service.settle()
    [_, _, answer] = thread.app_comments
    assert "editing a comment runs no command" in answer.body
    assert world.repo.pulls == [thread]


def test_no_command_takes_a_number_for_a_topic_branch(world):
    for branch in ("issue-2", "bump-6.2", "cuda-0.9"):
        world.repo.create_branch(branch, LINE)
    world.repo.tag("v6.2.0", LINE)
    service, fix = world.install('[lines]\nadd = ["cuda-*"]'), world.thread()
    fix.merge("squash")
    for command in ("/compat 2 Compiler@2", "/release 6.2", "/backline baseline 2"):
        assert "there is no such branch" in service.ask(fix, command)
    status = service.ask(fix, "/backport 2 6.2 0.9")
    assert "`/backport 6.2 --create`" in status
    fix.label("backport 2")
    service.settle()
    assert [pull.base for pull in world.repo.open_pulls] == ["cuda-0.9"]
