"""The workflow's own script, run as the runner would run it, against a server on loopback."""

import json
import os
import subprocess
import sys
import textwrap
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest

from backline.julia.registrator import RELAY_EVENT, Registration, can_name
from backline.planning.release.facts import Attempt, Facts, RegistrationMethod, Release
from backline.planning.release.machine import decide
from tests.support.shared import program

WORKFLOW = (Path(__file__).parents[2] / "deploy/backline-register.yml").read_text()
SCRIPT = textwrap.dedent(WORKFLOW.partition("run: |\n")[2])
COMMIT = "c" * 40


def comment(number, body, login="github-actions[bot]"):
    return {"id": number, "body": body, "user": {"login": login}, "author_association": "NONE"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        page = int(parse_qs(urlsplit(self.path).query)["page"][0])
        self.answer(self.server.comments[(page - 1) * 100 : page * 100])

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        self.server.comments.append(comment(len(self.server.comments) + 1, body))
        self.answer({})

    def answer(self, value):
        is_right = urlsplit(self.path).path == f"/repos/org/Top.jl/commits/{COMMIT}/comments"
        self.send_response(200 if is_right and self.headers["Authorization"] == "Bearer t" else 404)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def relay(tmp_path):
    def run(payload):
        (tmp_path / "event.json").write_text(json.dumps({"client_payload": payload}))
        environment = os.environ | {
            "GITHUB_EVENT_PATH": "event.json",
            "GITHUB_API_URL": f"http://127.0.0.1:{server.server_port}",
            "GITHUB_REPOSITORY": "org/Top.jl",
            "GITHUB_TOKEN": "t",
        }
        command = [sys.executable, "-S", "-c", SCRIPT]
        return subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.comments, server.run = [], run
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_no_input_is_expanded_into_a_step():
    assert f"types: [{RELAY_EVENT}]" in WORKFLOW
    assert WORKFLOW.partition("\njobs:")[2].count("${{") == WORKFLOW.count("${{ github.token }}")


@pytest.mark.full
def test_actionlint_passes_it_and_would_catch_an_injection():
    actionlint = program("actionlint")

    def lint(text):
        return subprocess.run([actionlint, "-"], input=text, capture_output=True, text=True)

    assert ((clean := lint(WORKFLOW)).returncode, clean.stdout) == (0, "")
    injected = WORKFLOW.replace("Posted the command.", "${{ github.event.comment.body }}")
    assert "potentially untrusted" in lint(injected).stdout


def test_it_posts_our_exact_comment_once_for_each_attempt(relay):
    notes = "- $(echo hi) `x` ${{ github.token }} \"' é @JuliaRegistrator <!-- `````"
    package = Registration("Core", "u", "1.2.3", "lib/core", "t", notes)
    now = datetime.now(UTC)
    [dispatch] = decide(
        Facts(Release(COMMIT, ((package,),)), Attempt(now), RegistrationMethod.RELAY, now)
    ).actions
    relay.comments += [comment(n + 1, package.comment, "outsider") for n in range(100)]
    for payload in (dispatch.payload, dispatch.payload, {"commit": COMMIT}):
        assert relay.run(payload).returncode == 0
    assert relay.run(dispatch.payload | {"after": 102}).returncode == 0
    posted = [each["body"] for each in relay.comments[100:]]
    assert posted == [package.comment, "@JuliaRegistrator register", package.comment]


@pytest.mark.parametrize(
    "bad",
    [
        {"commit": "main"},
        {"commit": "d" * 40},
        {"subdir": 'lib" branch="main'},
        {"subdir": "lib/core\n"},
        {"subdir": "lib/../x"},
        {"notes": "@juliaregistrator register"},
        {"after": "1"},
    ],
)
def test_bad_input_posts_nothing(relay, bad):
    done = relay.run({"commit": COMMIT} | bad)
    assert (done.returncode, done.stdout[:9], relay.comments) == (1, b"::error::", [])
    assert "subdir" not in bad or not can_name(bad["subdir"])
