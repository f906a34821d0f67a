import json

import pytest

from backline.workflow.environment import Environment
from tests.support.cli import backline


@pytest.fixture
def variables(runner, tmp_path):
    return runner.variables(tmp_path)


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("GITHUB_REPOSITORY", "", "GITHUB_REPOSITORY: is not set"),
        ("GITHUB_REPOSITORY", "acme/..", "GITHUB_REPOSITORY: must be OWNER/NAME"),
        ("GITHUB_REPOSITORY", "acme/Other.jl", "acme/Other.jl: does not exist"),
        ("GITHUB_TOKEN", "two words", "GITHUB_TOKEN: must be a token"),
        ("GITHUB_TOKEN", "ghs_expired", "cannot be read with GITHUB_TOKEN"),
        ("GITHUB_API_URL", "localhost", "GITHUB_API_URL: must start with"),
        ("GITHUB_EVENT_PATH", "absent.json", "absent.json: cannot be read"),
        ("event", "{", "event.json: is not an event"),
        ("event", "[]", "event.json: is not an event"),
        ("event", '{"repository": {"id": 1, "full_name": "a/b"}}', "is about a/b"),
    ],
)
def test_it_is_named_and_nothing_is_written(
    github, variables, tmp_path, monkeypatch, name, value, said
):
    monkeypatch.setattr("backline.service.logs.configure", lambda *_: None)
    for each in (variables | {name: value}).items():
        monkeypatch.setenv(*each)
    if name == "event":
        (tmp_path / "event.json").write_text(value)

    result = backline("run")

    assert (result.status, result.stdout, github.writes) == (2, "", [])
    assert said in result.stderr
    assert "ghs_" not in result.stderr


def test_an_event_reads_the_same_however_it_was_saved(variables, tmp_path):
    plain = Environment.read(variables).event
    text = json.dumps({"schedule": "23 * * * *"}, indent=2).replace("\n", "\r\n")
    (tmp_path / "event.json").write_bytes(text.encode("utf-8-sig"))
    assert Environment.read(variables).event == plain
