"""Each person, time and outcome on a pull request's page, as the real service records it."""

from datetime import datetime

import pytest
from sqlalchemy import update

from backline.features.backport.feature import BACKPORT
from backline.features.ci.feature import CI
from backline.features.release.feature import RELEASE
from backline.store.tables.core import ActivityRow, PullRow
from tests.service.backport.project import NEW, OLD, WITH_CI, Project, text
from tests.service.ci import explanations, failing, wait
from tests.service.features import only
from tests.service.fixtures import on_sqlite_alone
from tests.service.releasing import ALONE, LINE, Releasing, handed_over
from tests.web.site import commands_in, text_of


@pytest.fixture
def project(github, start_service):
    return Project(github, start_service)


def page_of(service, pull):
    service.settle()
    return service.http.get(f"/repositories/{pull.repo.full_name}/pulls/{pull.number}")


def steps_of(service, pull):
    """By title, in order."""
    service.settle()
    path = f"/api/v1/repositories/{pull.repo.full_name}/pulls/{pull.number}/timeline"
    return {step["title"]: step for step in service.http.get(path).json()}


@pytest.mark.full
def test_whoever_merged_or_closed_is_named_even_if_the_webhook_is_lost(project):
    fix = project.merged("Fix it", {"a.txt": text(l3="fixed")})
    service = project.install(features=WITH_CI)
    project.ask(fix, f"/backport {NEW} {OLD}")
    [merged], [closed] = project.backports(NEW), project.backports(OLD)
    merged.merge(by="ada")
    service.settle()
    with project.github.webhooks.drop("pull_request.closed"):
        closed.close(by="grace")
        service.settle()
    service.sweep()

    assert "merged by ada opened by backline[bot]" in text_of(page_of(service, merged))
    assert "Merged by ada" in steps_of(service, merged)
    assert "Closed without merging by grace" in steps_of(service, closed)
    assert f"Backport to {NEW}: merged by ada" in steps_of(service, fix)
    listed = {each["base"]: each for each in service.api("pull-requests")}
    assert (listed[NEW]["closed_by"], listed[OLD]["closed_by"]) == ("ada", "grace")
    # No check ever reported, and none will be read now.
    assert listed[OLD]["ci"] == "none"
    assert "running" not in text_of(page_of(service, closed)) + listed[OLD]["ci_summary"]

    closed.reopen()
    service.settle()
    assert [each["closed_by"] for each in service.api("pull-requests", state="open")] == [None]

    # As an earlier version stored them.
    with service.context.database.write() as session:
        session.execute(update(PullRow).values(closed_by=None, merge_commit=None))
        session.execute(update(ActivityRow).values(status=None, comment_id=None))
    steps = steps_of(service, merged)
    assert steps["Merged"]["detail"] == "By whom is not known."
    assert [step["status"] for step in steps.values() if step["is_command"]] == ["not known"]


@on_sqlite_alone
def test_a_command_is_ticked_only_if_it_did_what_was_asked(project):
    project.repo.commit("Diverge", {"a.txt": text(l3="other")}, branch=OLD)
    fix = project.merged("Fix it", {"a.txt": text(l3="fixed")})
    service = project.install(features=only(BACKPORT, RELEASE))
    expected = {
        f"maintainer on #1: /backport {OLD}": "conflict",
        f"maintainer on #1: /backport {NEW}": "done",
        "maintainer on #1: /backport relaese-2.0": "refused",
        "maintainer on #1: /backline stauts": "refused",
        "maintainer on #1: /release": "refused",
        f"maintainer on #1: /release {NEW} --cancel": "nothing",
        f"stranger on #1: /backport {NEW}": "refused",
    }
    for cause in expected:
        service.ask(fix, cause.partition(": ")[2], by=cause.split()[0])
    steps = steps_of(service, fix)
    assert {title: it["status"] for title, it in steps.items() if it["is_command"]} == expected
    assert {it["cause"]: it["status"] for it in service.api("activity", kind="command")} == expected
    assert page_of(service, fix).text.count('href="#good"') == 3, "merged, twice, and one command"


def test_a_conflict_and_a_draft_show_the_next_steps_of_the_comment(project):
    project.merged("Prepare", {"a.txt": text(l3="prepared")})
    fix = project.merged("Fix it", {"a.txt": text(l3="fixed")})
    service = project.install(features=WITH_CI)
    comment = project.ask(fix, f"/backport {NEW}")

    [backport], [matter] = service.api("backports"), service.api("attention")
    assert backport["next_step"] == matter["next_step"] and matter["next_step"] in comment
    by_hand = comment.split("```text\n")[1].split("\n```")[0]
    wanted = {f"/backport {NEW} --with #1", by_hand, f"/backport {NEW} --draft"}
    for path in ("/", f"/repositories/acme/tool/lines/{NEW}", "/repositories/acme/tool/pulls/2"):
        assert wanted <= set(commands_in(service.http.get(path))), path

    project.ask(fix, f"/backport {NEW} --draft")
    [draft] = project.backports()
    project.repo.report_check(draft.head_sha, "test", "in_progress")
    service.settle()
    [matter] = service.api("attention", topic="person")
    assert matter["status"] == "draft" and matter["next_step"] in draft.body
    assert f"Resolve them on {draft.head} and push" in text_of(page_of(service, draft))


@on_sqlite_alone
def test_a_new_failure_comes_before_any_number_of_old_ones(project):
    old = [f"set {n:02}" for n in range(14)]
    fix = project.merged("Fix it", {"a.txt": text(l3="fixed")})
    project.repo.report_job(NEW, "test", "failure", log=failing(*old))
    service = project.install(features=WITH_CI)
    backport = project.backport(fix)
    project.repo.report_job(backport.head_sha, "test", "failure", log=failing(*old, "the last"))
    shown = text_of(page_of(service, backport), "checks")
    assert shown.index("the last 1 failure, new") < min(map(shown.index, old))


@on_sqlite_alone
def test_a_failure_with_nothing_to_compare_offers_the_comments_control_run(project):
    fix = project.merged("Fix it", {"a.txt": text(l3="fixed")})
    service = project.install(features=WITH_CI)
    backport = project.backport(fix)
    project.repo.report_job(backport.head_sha, "test", "failure", log=failing("atomics"))
    assert "/backline baseline" in commands_in(page_of(service, backport))
    assert "`/backline baseline` runs" in explanations(backport)[0].body


@on_sqlite_alone
@pytest.mark.full
def test_ci_that_will_never_finish_needs_a_person(project):
    fix = project.merged("Fix it", {"a.txt": text(l3="fixed")})
    service = project.install(features=WITH_CI)
    backport = project.backport(fix)
    project.repo.report_check(backport.head_sha, "test", "in_progress")
    service.settle()
    assert [(it["topic"], it["status"]) for it in service.api("attention")] == [
        ("waiting", "pending")
    ]
    wait(service, 2 * 86400)
    service.sweep()
    [matter] = service.api("attention")
    assert (matter["topic"], matter["status"]) == ("person", "incomplete")


@pytest.mark.full
def test_a_fix_merged_while_a_release_is_proposed_is_in_that_release(
    github, start_service, tmp_path
):
    scene = Releasing(github, tmp_path / "registry", ALONE)
    scene.fix()
    service = scene.install(start_service, only(BACKPORT, CI, RELEASE)).service

    def backported(name):
        source = scene.repo.propose(f"Mend {name}", {f"src/{name}.jl": name})
        source.merge()
        service.ask(source, f"/backport {LINE}")
        backport = scene.repo.pulls[-1]
        backport.merge("rebase")
        return source, backport

    scene.ask()
    source, early = backported("early")
    by_hand = scene.repo.propose("Mend it here", {"src/here.jl": ""}, base=LINE)
    service.settle()
    by_hand.merge()
    service.settle()
    scene.merge_pull()
    service.ask(scene.thread, f"/release {LINE}")
    scene.pass_ci()

    line = service.http.get(f"/repositories/acme/Top.jl/lines/{LINE}")
    assert handed_over(scene.thread)[0] in commands_in(line)
    late_source, late = backported("late")
    assert "Not released yet" in steps_of(service, late)
    scene.finish()

    finished_at = scene.release["finished_at"]
    for pull in (early, by_hand, scene.thread):
        assert steps_of(service, pull)["Released in v1.2.1"]["at"] == finished_at
    assert steps_of(service, source)[f"Backport to {LINE}: released in v1.2.1"]["at"] == finished_at
    titles = [*steps_of(service, scene.thread)]
    asked = f"maintainer on #{scene.thread.number}: /release {LINE}"
    assert titles[-3:] == ["Merged by maintainer", asked, "Released in v1.2.1"]
    for pull in (late, late_source):
        assert f"/release {LINE}" in commands_in(page_of(service, pull))

    # A release that Backline did not make has no time that it could vouch for.
    scene.repo.tag("v1.2.2", LINE)
    steps = steps_of(service, late)
    assert steps["Released in v1.2.2"]["at"] is None
    assert datetime.fromisoformat(steps["Merged by maintainer"]["at"]).timestamp() == late.closed_at


@on_sqlite_alone
def test_a_registration_that_nobody_tagged_is_a_release(github, start_service, tmp_path):
    scene = Releasing(github, tmp_path / "registry", ALONE)
    service = scene.install(start_service).service
    fix = scene.repo.propose("Mend it here", {"src/here.jl": ""}, base=LINE)
    service.settle()
    fix.merge()
    scene.fix(version="1.2.1")
    assert "Not released yet" in steps_of(service, fix)
    scene.upstreams.register("Top", "1.2.1", julia="1.10-1", tree=scene.tree("Top"))
    scene.julia.registry.publish()
    service.poll()
    assert "Released in v1.2.1" in steps_of(service, fix)

    with service.context.database.write() as session:
        unknown = {"released_in": None, "releases_checked": None, "merge_commit": None}
        session.execute(update(PullRow).values(unknown))
    assert "Whether it is released is not known" in steps_of(service, fix)
