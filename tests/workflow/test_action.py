"""`action.yml` and the example workflow."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from backline.features.catalog import FEATURES
from backline.workflow import EXAMPLE
from tests.service.world import LINE
from tests.support.shared import program
from tests.workflow.runner import JOB, WORKFLOW, starts_the_job
from tests.workflow.stories import merged_fix

ROOT = Path(__file__).parents[2]
ACTION = yaml.load((ROOT / "action.yml").read_text(), yaml.BaseLoader)
STEPS = ACTION["runs"]["steps"]


def test_nothing_is_checked_out_or_pasted_into_a_script():
    used = {step["uses"].partition("@")[0] for step in (*STEPS, *JOB["steps"]) if "uses" in step}
    assert used == {"actions/setup-python", "actions/cache", "_OWNER_/backline"}
    assert not any("${{" in step.get("run", "") for step in STEPS)
    assert WORKFLOW["permissions"] == {}


def test_only_a_persons_command_or_tick_starts_the_job():
    def starts(body, action="created", kind="User"):
        payload = {"action": action, "comment": {"body": body}, "sender": {"type": kind}}
        return starts_the_job("issue_comment", payload)

    assert all(starts(f"Please\n/{name} 1.2") for name in FEATURES.commands)
    assert starts("- [x] Docs <!-- tick:1:abc -->", "edited")
    assert not starts("Thanks! See https://example.org/releases and the compat entry.")
    assert not starts("Edit .github/backline.toml, as in /tree/backport-12-to-release-1.2")
    assert not starts("`/backline retry` tries again.\n\n<!-- backline:1f -->")
    assert not starts("/backport 1.2", "edited")
    assert not starts("/backport 1.2", kind="Bot")


@pytest.mark.full
def test_only_a_backport_label_on_a_merged_branch_of_our_own_starts_the_job(world, runner):
    fix, unmerged = merged_fix(world.repo), world.thread()
    runner.run_later(0)
    runner.take_events()
    unmerged.label(f"backport {LINE}")
    fix.label("bug")
    assert runner.take_events() == []

    fix.label(f"backport {LINE}")
    [(name, payload)] = runner.take_events()
    runner.run((name, payload))
    assert [pull.base for pull in world.repo.open_pulls if pull is not unmerged] == [LINE]
    payload["pull_request"]["head"]["repo"] = {"id": 0}
    assert not starts_the_job(name, payload)


@pytest.mark.full
def test_actionlint_passes_the_example_with_the_actions_inputs(tmp_path):
    actionlint, path = program("actionlint"), tmp_path / ".github/workflows/backline.yml"
    path.parent.mkdir(parents=True)
    (tmp_path / ".git").mkdir()
    shutil.copy(ROOT / "action.yml", tmp_path)

    def lint(text):
        path.write_text(text)
        return subprocess.run([actionlint], cwd=tmp_path, capture_output=True, text=True).stdout

    local = re.sub(r"# (with:|  token:)", r"\1", EXAMPLE.read_text())
    local = local.replace("_OWNER_/backline@main", "./")
    assert lint(EXAMPLE.read_text()) == lint(local) == ""
    assert '"secret" is not defined' in lint(local.replace("  token:", "  secret:"))


@pytest.mark.full
def test_the_actions_scripts_run_as_plain_commands(world, runner, tmp_path):
    """If `BACKLINE_TEST_WHEELS` is a folder of the locked packages, the install is run too."""
    fix = merged_fix(world.repo)
    fix.comment(f"/backport {LINE}\n\n::error::$(touch injected)")
    variables = runner.variables(tmp_path, runner.take_events()[-1])
    values = {f"inputs.{name}": each.get("default") for name, each in ACTION["inputs"].items()}
    values |= {
        "inputs.token": variables.pop("GITHUB_TOKEN"),
        "inputs.registries": variables.pop("BACKLINE_REGISTRIES"),
        "runner.temp": str(tmp_path),
        "steps.python.outputs.python-path": os.path.realpath(sys.executable),
    }
    variables |= {"GITHUB_ACTION_PATH": str(ROOT), "GITHUB_OUTPUT": str(tmp_path / "output")}
    scripts, environment = [step for step in STEPS if "run" in step], dict(os.environ)
    if wheels := os.environ.get("BACKLINE_TEST_WHEELS"):
        environment = {"PATH": os.defpath, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wheels}
    else:
        scripts = [step for step in scripts if step.get("name") != "Install Backline"]
        (tmp_path / "backline").mkdir()
        (tmp_path / "backline/venv").symlink_to(sys.prefix)

    for step in scripts:
        own = {
            name: re.sub(r"\$\{\{ (\S+) \}\}", lambda found: values[found[1]], value)
            for name, value in step.get("env", {}).items()
        }
        shell = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        options = {"cwd": tmp_path, "capture_output": True, "text": True}
        done = subprocess.run(shell, env=environment | variables | own, **options)
        assert done.returncode == 0, done.stderr

    assert len(world.repo.open_pulls) == 1
    assert re.fullmatch(r"(?s)::stop-commands::(\w{32})\n.*Opened.*\n::\1::\n", done.stdout)
    assert re.fullmatch(r"lock=\w{40}\nday=[\d-]{10}\n", (tmp_path / "output").read_text())
    assert not (tmp_path / "injected").exists()
