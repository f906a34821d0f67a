"""`backline init`."""

import re
import tomllib
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
import yaml

from backline.features.catalog import FEATURES
from backline.features.setup.init.backport_action import as_globs
from backline.features.setup.init.workflows import read_workflows
from backline.julia.registry.locations import GENERAL_URL
from backline.paths import CONFIG_FILE, WORKFLOW_FILE
from backline.service.config import examine
from backline.workflow import EXAMPLE
from tests.support.cli import backline
from tests.support.gitrepo import GitRepo

SAMPLES = Path(__file__).with_name("workflows")
TAKEN = {
    "lines": {"maintain": ["release-1.0", "v2-backports"]},
    "compat": {"move": True},
    "backport": {
        "label": "to/{target}",
        "title": "{title} → {target}",
        "body": "Brings #{number} to `{target}`.\n\n{body}",
        "labels": ["backport", 'needs "review"'],
        "reviewers": ["ann", "acme/core", "{author}"],
        "copy_labels": ["bug", "area/*"],
        "auto_merge": True,
        "merge_method": "merge",
        "draft_on_conflict": True,
    },
}


@pytest.fixture
def clone(tmp_path):
    repo = GitRepo(tmp_path / "clone")
    repo.commit("Start", {"README.md": "Widget\n"})
    repo.git("remote", "add", "origin", "git@git.example:acme/Widget.jl.git")
    (tmp_path / "clone/.github/workflows").mkdir(parents=True)
    return tmp_path / "clone"


def put(clone, name, content):
    (clone / ".github/workflows" / name).write_bytes(content)


def settings_in(clone):
    return {k: v for k, v in tomllib.loads((clone / CONFIG_FILE).read_text()).items() if v}


def test_a_bare_start_sets_nothing_and_every_suggestion_is_valid(clone):
    result = backline("init", clone)
    assert result.status == 0 and "replace _OWNER_/backline@main" in result.stdout
    assert (clone / WORKFLOW_FILE).read_text() == EXAMPLE.read_text()
    assert settings_in(clone) == {}
    uncommented = re.sub(r"(?m)^# (?=\w+ = )", "", (clone / CONFIG_FILE).read_text())
    examined = examine(uncommented.encode(), FEATURES.config)
    assert examined.problems == [] and all(examined.tables.values())


def test_a_workflow_for_the_default_branch_alone_is_not_a_lines_ci(clone):
    put(clone, "image.yml", b"name: Image\non: {push: {branches: [main]}}\njobs: {a: {}}")
    assert "CI's results wait for the hourly run" in backline("init", clone).stdout
    assert "Image" not in (clone / WORKFLOW_FILE).read_text()


@pytest.mark.parametrize("saved_as", [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_settings_are_taken_over_and_the_rest_is_named(clone, saved_as):
    encoding, newline = saved_as
    for sample in SAMPLES.iterdir():
        put(clone, sample.name, sample.read_text().replace("\n", newline).encode(encoding))
    put(clone, "ci.yaml", b"name: C++ tests\non: [push]\njobs: {test: {steps: [{run: make}]}}")
    put(clone, "tidy.yml", b"on: {pull_request: {types: closed}, push: {tags: v*}}\njobs: {a: {}}")
    put(clone, "empty.yml", b"")
    put(clone, "broken.yml", b"on: [")
    result = backline("init", clone, "--action", "acme/backline@v1", "--json").json
    assert result["written"] == [WORKFLOW_FILE, CONFIG_FILE]
    assert settings_in(clone) == result["config"] == TAKEN
    notes = "\n".join(result["notes"])
    skipped = re.findall(r"(?m)^(\w+) in \S+ was not taken over", notes)
    assert skipped == ["cc_user", "copy_assignees", "target_branches"]
    assert "empty.yml: it has no jobs" in notes
    assert "${issue_refs} was left out" in notes and "from .github/workflows/broken.yml: " in notes

    workflow = yaml.load((clone / WORKFLOW_FILE).read_text(), yaml.BaseLoader)
    assert workflow["on"]["workflow_run"]["workflows"] == [r"C\+\+ tests"]
    [step] = workflow["jobs"]["backline"]["steps"]
    registries = f"{GENERAL_URL},https://git.example/acme/Registry.git"
    assert step == {"uses": "acme/backline@v1", "with": {"registries": registries}}


def test_nothing_is_overwritten_and_no_second_workflow_is_added(clone):
    put(clone, "backport.yml", (SAMPLES / "backport.yml").read_bytes())
    put(clone, "bot.yml", EXAMPLE.read_bytes())
    (clone / CONFIG_FILE).write_text("# Mine\n")
    result = backline("init", clone)
    assert result.status == 0 and 'not added: backport.label = "to/{target}"' in result.stdout
    assert (clone / CONFIG_FILE).read_text() == "# Mine\n"
    assert not (clone / WORKFLOW_FILE).exists()


def test_bad_input_is_named_and_writes_nothing(clone, tmp_path):
    for arguments, cause in (
        ((tmp_path / "nowhere",), "nowhere: does not exist"),
        ((tmp_path,), "is not a git repository"),
        ((clone / ".git",), "has no place for files"),
        ((clone, "--action", "acme/backline\nrun: x"), "is not OWNER/REPO@REF"),
    ):
        result = backline("init", *arguments)
        assert result.status == 2 and cause in result.stderr
    assert list(tmp_path.rglob("backline.*")) == []


def imported_from(*steps):
    document = yaml.dump({"jobs": {"job": {"steps": list(steps)}}})
    return read_workflows({"w.yml": document.encode()}, None, "trunk").imported


def action(**inputs):
    return {"uses": "korthout/backport-action@v3", "with": inputs}


def julia(options):
    return {"run": f"julia -e 'CompatHelper.main({options})'"}


@pytest.mark.parametrize(
    ("steps", "tables", "note"),
    [
        ([action(label_pattern="")], {"backport": {"label": ""}}, "Delete"),
        ([action(label_pattern=r"^bp\.(v\d+)$")], {"backport": {"label": "bp.{target}"}}, "only"),
        ([action(label_pattern="^(?:bp|to) (.+)$")], {}, "set backport.label yourself"),
        ([action(label_pattern="^(.+)$")], {}, "must hold {target} once, and some text"),
        ([action(branch_name="bp/${pull_number}")], {}, "must hold {number} and {target}"),
        ([action(add_team_reviewers="core")], {}, "as ORGANISATION/TEAM"),
        ([action(copy_milestone="yes")], {}, "neither true nor false"),
        ([action(experimental="{")], {}, "is not JSON"),
        ([action(pull_title=t) for t in "AB"], {"backport": {"title": "A"}}, "contradicts"),
        ([{"uses": "someone/backport@v2"}], {}, "settings were not read"),
        ([julia('master_branch="trunk"')], {}, "Keep w.yml"),
        ([julia('master_branch="develop"')], {}, "if develop is a release line"),
        ([julia('master_branch="${{ matrix.branch }}"')], {}, "only when the workflow runs"),
        ([julia("; options...")], {}, "only when the workflow runs"),
        (
            [julia('registries=[RegistrySpec(url="https://me:pw@git.example/R")]')],
            {},
            "plain https",
        ),
    ],
)
def test_what_cannot_be_taken_over_exactly_is_said(steps, tables, note):
    imported = imported_from(*steps)
    assert (imported.tables, imported.registries) == (tables, [])
    assert note in "\n".join(imported.notes) and "pw@" not in "\n".join(imported.notes)


def test_globs_match_the_labels_that_the_pattern_does():
    labels = ["bug", "a bug", "bugs", "area/", "area/gpu", "v1.2", "v1x2", "what?", "whats", "a$"]
    for pattern in (".*", "bug", "^bug", "bug$|^area/.+", "^(?:bug|v1.2)$", r"^v1\.2$", r"t\?"):
        globs = as_globs(pattern)
        matched = [label for label in labels if any(fnmatchcase(label, each) for each in globs)]
        assert matched == [label for label in labels if re.search(pattern, label)], pattern
    inexact = (r"^v\d+$", "^(?!skip).*", "bugs?", "(a|b)+", "(a.)*", "[ab]", r"a\$", r"a\|b")
    assert [pattern for pattern in inexact if as_globs(pattern)] == []
