"""A real `backline serve` is killed between each kind of write and its answer."""

from contextlib import ExitStack

import pytest

from tests.service.ci import CRASH, explanations, failing, own_checks
from tests.service.harness import QUICK, wait_until
from tests.service.processes import Process, backline
from tests.service.world import CONFIG, LINE
from tests.standin.faults import Disconnect

WRITES = (
    ("POST", "/repos/*/actions/*/rerun*"),
    ("POST", "/repos/*/issues/*/comments"),
    ("POST", "*/git-receive-pack"),
    ("POST", "/repos/*/pulls"),
    ("PATCH", "/repos/*/pulls/*"),
)


@pytest.mark.full
def test_nothing_is_done_twice_or_left_behind(world, github, databases, tmp_path):
    repo = world.repo
    repo.commit("Configure", {CONFIG: '[ci]\nbaseline = true\ncomment = "all"\n'})
    pull = repo.propose("Mend it", {"a.jl": "1"}, base=LINE)
    flaky = repo.report_job(pull.head_sha, "gpu", "failure", log=CRASH, workflow="GPU").run
    repo.report_job(pull.head_sha, "test", "failure", log=failing("old"))
    github.install("acme")
    app = {name.removeprefix("BACKLINE_"): value for name, value in github.environment().items()}
    places = {"data_dir": tmp_path / "data", "registries": world.registry.path}
    settings = QUICK | app | places | {"database_url": databases.prepared(), "sweep_seconds": 2}
    service = Process(tmp_path / "log", settings, backline, "serve", "--port", "0")

    def kill(_request):
        service.end()
        raise Disconnect

    def is_over():
        if not service.is_alive:
            service.start()
        for control in repo.open_pulls[1:]:
            if "test" not in repo.outcomes(control.head_sha):
                repo.report_job(control.head_sha, "test", "failure", log=failing("old"))
        checks = own_checks(repo, pull.head_sha)
        is_explained = checks and "1 also fails" in checks[-1].title
        return is_explained and not any(name.startswith("backline/") for name in repo.branches)

    # No webhook is delivered at all, so the sweep alone carries it through.
    with ExitStack() as stack:
        stack.callback(service.end)
        kills = [github.faults.after(*write, kill) for write in WRITES]
        wait_until(is_over, timeout=300)

    assert [fault.hits for fault in kills] == [1] * len(WRITES)
    assert [each.state for each in repo.pulls] == ["open", "closed"]
    assert (flaky.attempt, len(github.requested(*WRITES[0]))) == (2, 1)
    assert len(explanations(pull)) == len(own_checks(repo, pull.head_sha)) == 1
