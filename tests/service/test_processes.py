"""The demo, `serve` and `worker`, as a person starts and stops them."""

import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest


@contextmanager
def running(*arguments, until):
    command, said = [sys.executable, "-m", *arguments], ""
    root = Path(__file__).parents[2]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as process:
        try:
            while until not in said:
                said += (line := process.stdout.readline())
                assert line, said
            yield said
        finally:
            process.terminate()
        assert process.wait() == 0


def address(said):
    return re.search(r"is at (http\S+)", said)[1]


def test_the_demo_plays_the_story_and_leaves_the_page_up():
    with running("demo", "--port", "0", until="status page is at") as said:
        assert "release-2.0: KernelCompiler 1.7.1 is blocked by DeviceArrays." in said
        assert "#1 [release-2.0] Allow Codegen 10, for KernelCompiler 1.7.1" in said
        assert "comment `/release release-2.0`" in said
        assert "v2.0.4 of `release-2.0` is released" in said
        assert re.search(r"1\. \*\*Follow-up:\*\* #\d+ Fix a launch with no threads", said)
        assert re.search(r"/backport release-2.0 #\d+ #\d+\n", said)
        line = httpx.get(f"{address(said)}/repositories/orbital/Orbit.jl/lines/release-2.0")
        assert "2.0.4" in line.text


@pytest.mark.full
def test_serve_and_worker_share_a_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BACKLINE_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("BACKLINE_REGISTRIES", str(tmp_path / "registry"))
    monkeypatch.setenv("BACKLINE_SHUTDOWN_SECONDS", "0")
    with (
        running("backline", "serve", "--port", "0", until="nothing is watched") as said,
        running("backline", "worker", until="no App yet"),
    ):
        assert httpx.get(f"{address(said)}/readyz").status_code == 200
        assert len({file.read_text() for file in (tmp_path / "workers").iterdir()}) == 2
