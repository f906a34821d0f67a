"""Writes that take effect although Backline never hears of it."""

from contextlib import ExitStack
from functools import partial

import httpx
import pytest

from backline.features.backport.pull_request import CHECK
from tests.service.backport.project import NEW, OLD, text
from tests.service.harness import QUICK, wait_until
from tests.service.interruptions import interrupted
from tests.service.processes import Process, backline
from tests.standin.faults import Disconnect

MOMENTS = (
    ("GET", "/repos/*/commits/*/pulls"),
    ("POST", "*/git-receive-pack"),
    ("POST", "/repos/*/pulls"),
    ("POST", "/repos/*/issues/*/comments"),
)


@pytest.mark.full
def test_nothing_is_opened_or_said_twice(project, github, databases, tmp_path):
    """A real `backline serve` is killed once mid-pick, and between each write and its answer."""
    project.repo.commit("Diverge", {"a.txt": text(l3="old")}, branch=OLD)
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")}, {"c.txt": "c"})
    own = {"data_dir": tmp_path / "data", "registries": tmp_path / "registry"}
    app = {name.removeprefix("BACKLINE_"): value for name, value in github.environment().items()}
    settings = QUICK | app | own | {"database_url": databases.prepared()}
    service = Process(tmp_path / "log", settings, backline, "serve", "--port", "0")
    tips = []

    def kill(_request):
        tips.append(project.repo.branches.get(f"backport-1-to-{NEW}"))
        service.end()
        raise Disconnect

    def address():
        return service.wait_for(r"(?<=Backline is at )\S+(?=\n)")[0]

    def api(path):
        url = f"{address()}/api/v1/{path}"
        return httpx.get(url, verify=False, trust_env=False, timeout=60).json()["items"]

    for method, pattern in MOMENTS:
        github.faults.after(method, pattern, kill)
    with ExitStack() as stack:
        stack.callback(service.start().end)
        github.webhooks.send_to(f"{address()}/webhook")
        github.install("acme")
        fix.comment("/backport 1.0 2.0")
        for _ in MOMENTS:
            wait_until(lambda: not service.is_alive)
            service.start()
        wait_until(lambda: any(row["kind"] == "command" for row in api("activity")))
        states = {item["target"]: item["state"] for item in api("backports")}

    assert states == {OLD: "conflict", NEW: "open"}
    [_, backport], [status] = project.repo.pulls, fix.app_comments
    assert f"#{backport.number} is open" in status.body
    assert tips == [None, *[backport.head_sha] * 3]
    assert len(github.requested("POST", "/repos/*/pulls")) == 1


@interrupted("death")
@pytest.mark.full
def test_a_batch_and_a_draft_survive_an_error_after_each_write(project, github):
    project.repo.commit("Diverge", {"a.txt": text(l3="old")}, branch=OLD)
    fix = project.merged("Fix", {"a.txt": text(l3="fixed")})
    service = project.install(f'batch = ["{NEW}"]\ndraft_on_conflict = true')
    for target, pattern in ((NEW, "*/issues/*/comments"), (OLD, "*/check-runs")):
        faults = [github.faults.fail("POST", each, after=True) for each in ("*/pulls", pattern)]
        service.ask(fix, f"/backport {target}")
        assert [fault.hits for fault in faults] == [1, 1]
    batch, draft = project.backports()
    assert (batch.head, len(batch.commits), draft.draft) == (f"backports-{NEW}", 1, True)
    assert [run.state for run in project.repo.check_runs if run.name == CHECK] == ["failure"]
    assert project.states(fix) == {NEW: "open", OLD: "open"}

    # Once the line takes the change, the same pull request becomes an ordinary one.
    project.repo.commit("Converge", {"a.txt": text()}, branch=OLD)
    assert f"#{draft.number} is open" in project.status(fix)
    assert (draft.read("a.txt"), draft.draft) == (text(l3="fixed"), False)
    assert "conflicts" not in draft.body


def test_one_that_a_person_added_to_and_ended_before_it_was_recorded_is_ours(project, github):
    fixes = [project.merged("Fix", {f"{name}.txt": "fixed"}) for name in "cd"]
    project.install()

    def interrupt(end, _request):
        project.repo.pulls[-1].commit("Adapt it", {"mine.txt": end})
        getattr(project.repo.pulls[-1], end)()
        raise Disconnect

    for fix, end, state in zip(fixes, ("close", "merge"), ("closed", "merged"), strict=True):
        github.faults.after("POST", "/repos/*/pulls", partial(interrupt, end))
        project.ask(fix, "/backport 2.0")
        assert project.states(fix) == {NEW: state}
    assert len(project.repo.pulls) == 4
