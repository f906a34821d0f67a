"""The dashboard issue: what it shows, whose ticks it takes, and when it keeps still."""

import re

import pytest
from sqlalchemy import delete

from backline.features.backport.feature import BACKPORT
from backline.features.catalog import FEATURES
from backline.features.compat.feature import COMPAT
from backline.features.dashboard.feature import DASHBOARD
from backline.store.tables.core import CommandRow, JobRow
from backline.store.tables.dashboard import DashboardRow
from tests.service import world as widget
from tests.service.features import running
from tests.service.fixtures import on_sqlite_alone
from tests.service.interruptions import interrupted, uninterrupted
from tests.service.releasing import ALONE, HOSTILE, LINE, Releasing
from tests.service.test_idle import begin_a_day, jobs_of_a_sweep

ON = "[dashboard]\nenabled = true\n"
BUMP = f"/compat {widget.LINE} Compiler@2.0.0"
full = pytest.mark.full


@pytest.fixture(autouse=True)
def may_write_issues(github):
    github.app.permissions["issues"] = "write"


def dashboards(repo):
    return [issue for issue in repo.issues if not issue.is_pull and not issue.is_deleted]


def boxes(issue):
    return re.findall(r"^- \[.\] `(.*?)`", issue.body, re.MULTILINE)


def said(issue):
    return [comment.body.partition("\n")[0] for comment in issue.app_comments]


def commands(service):
    rows = sorted(service.rows(CommandRow), key=lambda row: row.comment_id)
    return [(row.author, " ".join(row.calls[0]["words"])) for row in rows]


def lose_webhooks(github):
    github.webhooks.send_to(lambda _body, _headers: 200)


@pytest.fixture
def board(world):
    """It offers one compat edit."""
    world.install(ON)
    [issue] = dashboards(world.repo)
    assert boxes(issue) == [BUMP]
    return issue


def test_ticks_lead_from_a_candidate_to_a_registered_release(github, tmp_path, start_service):
    scene = Releasing(github, tmp_path / "registry", ALONE, config=ON)
    fix = scene.repo.propose(f"Fix a crash {HOSTILE}", {"src/Top.jl": "f(x) = checked(x)\n"})
    fix.merge()
    other = scene.repo.propose("Fix a bug\u2028- [x] `/release 9`", {"LICENSE": "MIT.\n"})
    other.label("bug")
    other.merge()
    service = scene.install(start_service, FEATURES).service
    [issue] = dashboards(scene.repo)
    backport, release = f"/backport {LINE} #{fix.number}", f"/release {LINE}"
    singly = {backport, f"/backport {LINE} #{other.number}"}
    assert set(boxes(issue)) == {*singly, f"{backport} #{other.number}"}
    assert issue.revisions == []
    assert scene.commands == []

    issue.tick(f"`{backport}`")
    service.settle()
    [pull] = [each for each in scene.repo.open_pulls if each.base == LINE]
    assert said(issue)[0] == f"@maintainer ticked `{backport}`."
    assert f"#{pull.number} is open" in issue.app_comments[1].body
    assert backport not in boxes(issue) and f"#{pull.number} is open" in issue.body
    assert "- [x]" not in issue.body

    scene.merge_pull()
    service.settle()
    issue.tick(f"`{release}`")
    service.settle()
    scene.merge_pull()
    scene.pass_ci()
    assert "is being registered" in issue.body and release not in boxes(issue)
    scene.finish()
    assert scene.registered() == {"Top": scene.tree("Top")}
    assert "checked" in scene.repo.read("src/Top.jl", "v1.2.1")
    assert boxes(issue) == [f"/backport {LINE} #{other.number}"]


@full
@running(COMPAT, DASHBOARD)
@interrupted("death")
def test_a_tick_needs_the_tickers_own_permission_even_if_its_webhook_is_lost(github, world, board):
    service = world.service
    lose_webhooks(github)
    board.tick(BUMP, by="visitor")
    # The last editor is a maintainer, but did not tick.
    board.edit(body=board.body + "\n\nA note.")
    service.sweep()
    assert "@visitor, `/compat` needs write access" in said(board)[1]
    assert world.compat_pulls == []
    assert "[x]" not in board.body and "A note" not in board.body

    board.tick(BUMP)
    board.tick(BUMP)
    service.sweep()
    assert len(commands(service)) == 1, "a tick that is cleared in time is not run"

    board.tick(BUMP)
    service.sweep()
    [pull] = world.compat_pulls
    assert [author for author, _ in commands(service)] == ["visitor", "maintainer"]
    assert boxes(board) == [] and f"#{pull.number} is open" in board.body
    assert len(board.app_comments) == 4


@full
@running(COMPAT, DASHBOARD)
@on_sqlite_alone
def test_nothing_is_run_for_edited_text_or_an_unknown_ticker(github, world, board):
    service, original = world.service, board.body
    with github.webhooks.held():
        board.edit("visitor", body=original.replace(BUMP, f"/release {widget.LINE}"))
        board.tick("/release")
    service.settle()
    assert "someone had edited the dashboard's text" in said(board)[-1]
    assert boxes(board) == [BUMP]

    with github.webhooks.held():
        board.tick(BUMP)
        board.revisions[-1].editor = None
    service.settle()
    world.repo.shows_edit_history = False
    board.tick(BUMP)
    service.settle()
    assert ["does not show which person" in each for each in said(board)] == [False, True, True]

    # What was said not to run stays so, though the history now shows who ticked it.
    world.repo.shows_edit_history = True
    world.repo.commit("Break it", {widget.CONFIG: "[dashbord]\n"})
    service.settle()
    assert "**Stopped** until" in board.body and "[x]" not in board.body
    assert commands(service) == [] and len(board.comments) == 3


@full
@running(COMPAT, DASHBOARD)
@on_sqlite_alone
@pytest.mark.parametrize("is_answer_lost", [False, True])
def test_a_tick_that_our_own_edit_overwrites_is_run(github, world, board, is_answer_lost):
    lose_webhooks(github)
    github.faults.before("PATCH", f"/repos/*/issues/{board.number}", lambda _: board.tick(BUMP))
    if is_answer_lost:
        github.faults.fail("POST", "*graphql", times=2)
    world.register("Compiler", "2.1.0", {"Backend": "1"})
    assert "[x]" in board.revisions[1].body and "[x]" not in board.revisions[2].body
    assert commands(world.service) == [("maintainer", f"{widget.LINE} Compiler@2.0.0")]
    assert len(world.compat_pulls) == 1


@full
@running(COMPAT, DASHBOARD)
@on_sqlite_alone
@uninterrupted
def test_it_costs_nothing_while_idle_and_is_edited_only_for_a_change(github, world, board):
    service = world.service
    begin_a_day(github, service)
    service.sweep()
    service.sweep()
    github.requests.clear()
    assert jobs_of_a_sweep(service) == set()
    assert github.requested("GET", f"*/issues/{board.number}")
    assert [request for request in github.requests if request.is_counted and request.actor] == []

    github.advance(3 * 86_400)
    service.advance(3 * 86_400)
    service.sweep()
    assert "/compat" in service.ask(board, "/backline status")
    assert f"The dashboard, #{board.number}" in service.ask(world.thread(), "/backline status")
    assert board.revisions == [] and world.repo.commit_comments == []


@full
@running(COMPAT, DASHBOARD)
@on_sqlite_alone
def test_a_closed_one_stays_closed_and_lost_records_repeat_nothing(github, world, board):
    service = world.service

    def forget():
        with service.context.database.write() as session:
            session.execute(delete(DashboardRow))
        service.ask(thread, "/backline retry")

    thread = world.thread()
    board.tick(BUMP, by="visitor")
    service.settle()
    forget()
    assert len(board.app_comments) == 2 and len(board.revisions) == 3

    board.close()
    world.strand()
    forget()
    assert dashboards(world.repo) == [board]
    assert board.state == "closed" and len(board.revisions) == 3

    lose_webhooks(github)
    board.reopen()
    service.sweep()
    assert f"#{world.compat_pulls[0].number} is open" in board.body

    board.delete()
    service.sweep()
    [new] = dashboards(world.repo)
    world.repo.commit("Switch it off", {widget.CONFIG: ""})
    service.sweep()
    assert new.body.startswith("This dashboard is switched off")


@full
@running(COMPAT, DASHBOARD)
@on_sqlite_alone
@pytest.mark.parametrize(("author", "count"), [("github-actions[bot]", 1), ("visitor", 2)])
def test_only_a_bots_earlier_dashboard_is_taken_over(world, author, count):
    text = f"Old\n\n<!-- backline:dashboard 4 {'0' * 32} -->"
    earlier = world.repo.open_issue("Renamed", text, by=author)
    world.install(ON)
    assert len(dashboards(world.repo)) == count
    assert (earlier.body == text) == (author == "visitor")


@full
@running(COMPAT, DASHBOARD)
@on_sqlite_alone
def test_the_app_opens_it_only_when_asked_and_says_what_stands_in_the_way(github, world):
    github.app.permissions["issues"] = "read"
    service, thread = world.install(), world.thread()
    assert github.requested("*", "/repos/*/issues") == []
    assert not service.rows(JobRow, JobRow.kind == "dashboard.redraw")

    world.repo.commit("Ask for it", {widget.CONFIG: ON})
    service.settle()
    assert "Grant the App “Issues: write”" in service.ask(thread, "/backline status")
    [item] = service.api("attention", topic="stopped")
    assert "Issues: write" in item["detail"]

    world.repo.has_issues = False
    world.installation.set_permissions(issues="write")
    service.ask(thread, "/backline retry")
    assert "Switch issues on" in service.ask(thread, "/backline status")

    world.repo.has_issues = True
    service.ask(thread, "/backline retry")
    [issue] = dashboards(world.repo)
    assert service.api("attention", topic="stopped") == []

    with github.faults.fail("POST", f"*/issues/{issue.number}/comments", 403, times=None):
        issue.tick(BUMP)
        service.settle()
    assert "The last tick was not run" in issue.body and world.compat_pulls == []
    issue.tick(BUMP)
    service.settle()
    assert "The last tick" not in issue.body and len(world.compat_pulls) == 1


@full
@running(COMPAT, BACKPORT, DASHBOARD)
@on_sqlite_alone
def test_a_conflict_is_listed_with_a_box_that_opens_a_draft(world, board):
    world.repo.commit("One way", {"a.txt": "line\n"}, branch=widget.LINE)
    fix = world.repo.propose("Another way", {"a.txt": "main\n"})
    fix.merge()
    world.service.ask(board, f"/backport 1.0 #{fix.number}")
    assert f"- #{fix.number}: ❌ Conflict in 1 file." in board.body
    board.tick("--draft")
    world.service.settle()
    [draft] = world.repo.open_pulls
    assert draft.draft and f"#{draft.number} was opened as a draft" in board.body


@running(BACKPORT, COMPAT, DASHBOARD)
@on_sqlite_alone
def test_a_conflict_has_a_box_for_each_way_that_applies(world, board):
    test = "test/new_case (1).jl"
    earlier = world.repo.propose("Add a test", {test: "1\n"})
    earlier.merge()
    fix = world.repo.propose("Fix", {test: "2\n", "src/a.jl": "a\n"})
    fix.merge()
    world.service.ask(board, f"/backport 1.0 #{fix.number}")
    assert f"#{fix.number} --with #{earlier.number}`" in board.body
    board.tick("--without")
    world.service.settle()
    [pull] = world.repo.open_pulls
    assert (pull.draft, pull.read("src/a.jl"), pull.read(test)) == (False, "a\n", None)


@full
@running(COMPAT, DASHBOARD)
@on_sqlite_alone
def test_a_line_stranded_before_the_install_comes_first_and_a_blocked_one_has_no_box(world):
    world.registry.register("Compiler", "1.1.0", {"Backend": "2"})
    world.install(ON + "[compat]\nautomatic = false\n")
    [issue] = dashboards(world.repo)
    assert boxes(issue)[0] == (stranded := f"/compat {widget.LINE} Compiler@1.1.0")

    world.registry.register("Holder", "1.0.0", {"Backend": "1"})
    world.service.poll()
    world.repo.commit("Use Holder", widget.widget(Holder="1"), branch=widget.LINE)
    world.service.settle()
    assert stranded not in boxes(issue)
    assert re.search(r"(?m)^- [^[].*Compiler 1\.1\.0.* Blocked by Holder\.$", issue.body), (
        issue.body
    )


@running(COMPAT, DASHBOARD)
@on_sqlite_alone
def test_it_and_the_status_warn_of_a_broken_side_package_and_a_missing_release(world):
    world.registry.register("Widget", "1.0.1", {"Compiler": "1", "Backend": "1"})
    world.repo.commit("Break it", {"lib/Side/Project.toml": "="}, branch=widget.LINE)
    world.install(ON)
    [issue] = dashboards(world.repo)
    for text in (issue.body, world.service.ask(issue, "/backline status")):
        assert "Side is not judged: lib/Side/Project.toml" in text
        assert "1.0.1 is released, but the branch says 1.0.0" in text


@running(COMPAT, DASHBOARD)
@on_sqlite_alone
def test_lesser_lines_are_folded_and_their_boxes_work(world):
    for version in ("0.6.0", "0.7.0", "0.8.0"):
        world.registry.register("Widget", version, {"Compiler": "1", "Backend": "1"})
        branch = f"release-{version[:3]}"
        world.repo.commit("Release", widget.widget(version), branch=branch, start="main")
    world.install(ON)
    [issue] = dashboards(world.repo)
    shown, folded = issue.body.split("<details><summary>Compat edits that matter less, on 1 other")
    assert shown.count("- [ ] `/compat") == 3 and folded.count("- [ ] `/compat") == 1
    issue.tick("/compat release-0.6")
    world.service.settle()
    assert [pull.base for pull in world.compat_pulls] == ["release-0.6"]
    assert "<details>" not in issue.body
