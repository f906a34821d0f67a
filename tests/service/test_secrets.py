"""Secrets stay where they were put, and outside text stays text."""

import base64
import json
import logging
import os
import shutil
from pathlib import Path

import pytest
from sqlalchemy import inspect

from backline.errors import InputError
from backline.git.command import Remote
from backline.git.mirror import Mirror
from backline.service import logs
from tests.service.world import LINE, widget
from tests.support.gitrepo import GitRepo, write_files


@pytest.fixture
def git_arguments(tmp_path, monkeypatch):
    """A file that gets the arguments of every git that is started, by the stand-in too."""
    spy, seen = tmp_path / "bin" / "git", tmp_path / "arguments"
    script = f'#!/bin/sh\necho "$@" >> {seen}\nexec {shutil.which("git")} "$@"\n'
    write_files(spy.parent, {"git": script})
    spy.chmod(0o755)
    monkeypatch.setenv("PATH", f"{spy.parent}{os.pathsep}{os.environ['PATH']}")
    return seen


def everything_stored(database):
    with database.engine.connect() as connection:
        for schema in [None] if database.is_sqlite else ["public", "dbos"]:
            for table in inspect(connection).get_table_names(schema):
                name = ".".join(filter(None, (schema, table)))
                yield repr(connection.exec_driver_sql(f"SELECT * FROM {name}").all())


def test_no_secret_is_logged_shown_said_stored_or_passed(world, github, git_arguments, caplog):
    caplog.set_level(logging.DEBUG, "backline")
    caplog.handler.setFormatter(logs.Formatter(as_json=True))
    clone = GitRepo(world.registry.path)
    clone.commit("Start")
    registry = github.create_repository("other/Registry", source=clone, private=True)
    password = registry.grant("reader", "read").token()
    given = {"release_token": "machine-user-secret", "buildkite_token": "buildkite-secret"}
    location = registry.clone_url.replace("://", f"://reader:{password}@")
    service = world.install(registries=[location], show_private=True, **given)
    thread = world.thread()
    assert "#2" in service.ask(thread, f"/compat {LINE} Compiler@2")

    # A server that repeats what it was sent, and more, in its complaints.
    secrets = [*github.tokens, *given.values(), github.app.webhook_secret]
    echo = {"message": " ".join(secrets), "times": None}
    with github.faults.fail("*", "*/info/refs", 500, **echo):
        service.poll()
        assert "[redacted]" in service.ask(thread, f"/compat {LINE} Backend@2")
    with github.faults.fail("POST", "/repos/*/comments", 422, **echo):
        service.ask(thread, "/backline status")
    assert service.failures()

    secrets += [
        base64.b64encode(f"{user}:{token}".encode()).decode()
        for token in github.tokens
        for user in ("x-access-token", "reader")
    ]
    secrets += [github.app.private_key.splitlines()[1]]
    secrets += [r.headers["authorization"].split()[1] for r in github.requested("*", "/app/*")]
    routes = ["/", "/activity", f"/repositories/{world.repo.full_name}", "/metrics"]
    routes += [f"/api/v1/{name}" for name in ("jobs", "activity", "registries", "repositories")]
    files = [path for path in service.settings["data_dir"].rglob("*") if path.is_file()]
    places = {
        "log": caplog.text,
        "pages": "".join(map(service.page, routes)),
        "GitHub": repr([request.body for request in github.writes]),
        "database": "".join(everything_stored(service.context.database)),
        "data folder": "".join(path.read_text("latin-1") for path in files),
        "arguments": git_arguments.read_text(),
    }
    assert " push " in places["arguments"] and "[redacted]" in places["log"]
    assert [place for place, text in places.items() if any(s in text for s in secrets)] == []

    lines = [json.loads(line) for line in caplog.text.splitlines()]
    asked = github.webhooks.sent("issue_comment")[0].guid
    kinds = {line["kind"] for line in lines if line.get("delivery") == asked and "job" in line}
    assert {"commands.accept", "commands.run"} <= kinds


@pytest.mark.full
def test_names_that_look_like_options_or_paths_are_only_names(world, github, tmp_path):
    trap = tmp_path / "trap"
    names = [f"--output={trap}", "-f", f"--upload-pack=touch${{IFS}}{trap}"]
    for name in names:
        world.repo.git.run("update-ref", f"refs/heads/{name}", world.repo.sha(LINE))
    world.repo.commit("Odd paths", {f"--output={trap}/Project.toml": widget()["Project.toml"]})
    index = world.registry.path / "Registry.toml"
    index.write_text(index.read_text().replace('"W/Widget"', f'"../../../..{trap}"'))
    service = world.install()
    source = world.repo.propose("--exec=false", {"--all": "1\n", ":(glob)*": "2\n"})
    source.merge()
    for name in [*names, "../../x"]:
        service.ask(source, f"/backport {name}\n/compat {name}\n/release {name}")
    service.ask(source, f"/backport {LINE}")

    [pull] = [each for each in world.repo.open_pulls if each.base == LINE]
    assert (pull.read("--all"), pull.read(":(glob)*")) == ("1\n", "2\n")
    assert not trap.exists()
    kept = {path.name for path in Path(service.settings["data_dir"]).iterdir()}
    assert kept <= {"mirrors", "registries", "workers"}
    service.failures()
    with Mirror.at(tmp_path / "mirror.git") as mirror, pytest.raises(InputError):
        mirror.push(Remote(world.repo.clone_url), None, "a:refs/heads/main", expected=None)
