"""A real `backline serve` is killed in every wave, between a write and its answer."""

import os
import signal

import httpx
import pytest

from backline.settings import PREFIX
from tests.service.harness import QUICK, wait_until
from tests.service.processes import Process, backline
from tests.service.releasing import FOURTEEN, LINE, Releasing, folder_of, handed_over
from tests.standin.faults import Disconnect

ASKS = {
    "machine-user": "/repos/acme/*/commits/*/comments",
    "relay": "/repos/acme/*/dispatches",
    "by-hand": "/repos/acme/*/issues/*/comments",
}
"""The write with which each way asks for a registration."""
# Each takes a while, so by default only the way in which Backline itself posts.
WAYS = list(ASKS) if os.environ.get("BACKLINE_TEST_ALL_WAYS") else ["machine-user"]


class Server(Process):
    def start(self):
        self.url = super().start().wait_for(r"is at (http://[\d.:]+\d)")[1]

    def api(self, path):
        return httpx.get(f"{self.url}/api/v1/{path}", verify=False, trust_env=False).json()["items"]


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.full
def test_nothing_is_asked_for_twice(github, databases, tmp_path, way):
    scene = Releasing(github, tmp_path / "registry", FOURTEEN, way)
    scene.repo.report_check(scene.fix(version="1.2.1"), "test")
    scene.julia.automerge.version_wait = 0
    settings = QUICK | {
        "data_dir": tmp_path / "data",
        "database_url": databases.prepared(),
        "registries": scene.julia.registry.url,
        "release_token": scene.token,
        "release_poll_seconds": 1,
        "log_level": "debug",
    }
    settings |= {name.removeprefix(PREFIX): value for name, value in github.environment().items()}
    scene.service = service = Server(tmp_path / "log", settings, backline, "serve", "--port", "0")

    def kill_at(moment, position):
        """At that one of the coming requests for a registration."""
        seen = []

        def count(request):
            if way != "by-hand" or "<pre>" in request.body["body"]:
                seen.append(request)
                if len(seen) == (1 if way == "by-hand" else position):
                    service.send(signal.SIGKILL)
                    raise Disconnect

        return moment("POST", ASKS[way], count, times=None)

    def has_submitted(size):
        scene.paste()
        scene.julia.relay.run()
        scene.julia.registrator.answer()
        return len(scene.julia.registry.repo.open_pulls) >= size

    def start():
        service.start()
        github.webhooks.send_to(f"{service.url}/webhook")

    try:
        start()
        github.install("acme")
        wait_until(lambda: service.api("lines"))
        after, before = github.faults.after, github.faults.before
        for size, moment, position in ((1, after, 1), (9, after, 5), (3, before, 2), (1, after, 1)):
            with kill_at(moment, position):
                if scene.julia.registry.submissions:
                    scene.julia.work()
                else:
                    scene.thread.comment(f"/release {LINE}")
                wait_until(lambda: not service.is_alive)
            assert service.end() == -signal.SIGKILL
            start()
            wait_until(lambda size=size: has_submitted(size))
        scene.julia.work()
        wait_until(lambda: scene.release["state"] == "done")
    finally:
        service.end()

    assert scene.registered() == {name: scene.tree(name) for name in FOURTEEN}
    assert sorted(scene.commands) == sorted(map(folder_of, FOURTEEN))
    assert len(handed_over(scene.thread)) == (14 if way == "by-hand" else 0)
    assert len(scene.thread.app_comments) == (5 if way == "by-hand" else 1)
    assert scene.token not in service.log.read_text()
