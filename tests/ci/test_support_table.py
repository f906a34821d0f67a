from datetime import UTC, date, datetime
from xml.etree import ElementTree

import pytest

from backline.ci_logs.summary import LogSummary
from backline.git.repository import Repository
from backline.julia.bounds import parse_compat
from backline.julia.ci_config.channels import resolve_channel
from backline.julia.ci_config.files import parse_ci_files, read_ci_files
from backline.planning.ci.checks import Attempt, Outcome
from backline.planning.ci.support_table import (
    Entry,
    LineFacts,
    as_badge,
    as_json,
    as_markdown,
    build_table,
)
from tests.support.gitrepo import GitRepo

FILE = ".github/workflows/ci.yml"
WORKFLOW = b"""
on: [push]
jobs:
  test:
    continue-on-error: ${{ matrix.version == 'nightly' }}
    strategy:
      matrix:
        version: [min, '1', 1.10, nightly]
        os: [linux, mac]
        exclude: [{os: mac}]
        include: [{version: '~1.9.0-0', os: mac}, {version: '1', coverage: true}]
    steps: &steps
      - uses: julia-actions/setup-julia@v2
        with: {version: "${{ matrix.version || matrix.setup.julia }}"}
      - uses: julia-actions/julia-runtest@v1
  nested:
    name: Nested ${{ matrix.setup.julia }}
    strategy: {matrix: {setup: [{julia: lts}, {julia: pre}]}}
    steps: *steps
  docs:
    steps: [{uses: julia-actions/setup-julia@v2, with: {version: '1.8'}}]
"""
PIPELINE = b"""
common: &common
  plugins: [{JuliaCI/julia#v1: {version: "{{matrix.julia}}"}}, JuliaCI/julia-test#v1]
steps:
  - group: Julia
    steps:
      - <<: *common
        label: ":julia: Julia {{matrix.julia}}"
        matrix:
          setup: {julia: ["1.10", "1.11", "1.12"]}
          adjustments:
            - {with: {julia: nightly}, soft_fail: true}
            - {with: {julia: "1.12"}, skip: true}
"""


def result(name, outcome, year=2025, **fields):
    return Attempt(name, year, Outcome(outcome), datetime(year, 1, 1, tzinfo=UTC), **fields)


def table(files, *attempts, **fields):
    fields = {"claimed": parse_compat("1.6"), "attempts": attempts, **fields}
    return build_table(LineFacts("v1", date(2026, 1, 1), parse_ci_files(files), **fields))


def with_status(found, status):
    return [row.label for row in found.rows if row.status == status]


@pytest.mark.parametrize("saved", [WORKFLOW, b"\xef\xbb\xbf" + WORKFLOW.replace(b"\n", b"\r\n")])
def test_matrices_expand_as_on_github(tmp_path, saved):
    commit = GitRepo(tmp_path).commit("Add CI", {FILE: saved})
    repository = Repository.open(tmp_path)
    files = read_ci_files(repository, commit)
    repository.close()
    assert [(job.name, job.julia) for job in files.jobs if job.runs_tests] == [
        ("test (min, linux)", "min"),
        ("test (1, linux)", "1"),
        ("test (1.1, linux)", "1.1"),
        ("test (nightly, linux)", "nightly"),
        ("test (~1.9.0-0, mac)", "~1.9.0-0"),
        ("Nested lts", "lts"),
        ("Nested pre", "pre"),
    ]
    assert [job.julia for job in files.jobs if job.may_fail] == ["nightly"]
    assert files.notes == (f"{FILE}: an unquoted 1.10 is read as 1.1; write '1.10'.",)


def test_reusable_workflows_and_branch_filters():
    files = {
        FILE: b"on: {push: {branches: [main]}}\n"
        b"jobs: {a: {uses: ./.github/workflows/inner.yml, with: {v: '1.7'}}}",
        ".github/workflows/inner.yml": b"on: workflow_call\n"
        b"jobs: {b: {container: 'julia:${{ inputs.v }}', steps: [{run: Pkg.test()}]}}",
    }
    assert [(job.name, job.julia) for job in parse_ci_files(files).jobs] == [("a / b", "1.7")]
    assert parse_ci_files(files, "release-1").jobs == ()


def test_a_run_counts_for_the_julia_of_its_day():
    found = table(
        {FILE: WORKFLOW},
        result("test (1, linux)", "passed", 2023),
        result("test (1, linux)", "passed", 2030),
        result("test (1, linux)", "passed", 2031, log=LogSummary(julia="1.20.1")),
        result("test (min, linux)", "failed"),
        result("Julia 1.11 - elsewhere", "passed"),
        resolves=(("1.13", False),),
    )
    assert with_status(found, "tested") == ["1.8", "1.11", "1.20", "1"]
    assert with_status(found, "failing") == ["1.6"]
    assert with_status(found, "does not resolve") == ["1.13"]
    assert with_status(found, "in CI, no result") == [
        "1.1",
        "1.9",
        "1.10",
        "1.12",
        "pre",
        "nightly",
    ]
    assert resolve_channel("lts", date(2023, 1, 1), None) == "1.6"


def test_buildkite_statuses():
    files = {".buildkite/pipeline.yml": PIPELINE}
    whole = table(files, result("buildkite/a-dot-jl", "passed"))
    assert with_status(whole, "tested") == ["1.10", "1.11"]
    assert "tested 1.10\u20131.11" in as_badge(whole)
    steps = table(
        files,
        result("buildkite/a-dot-jl", "failed"),
        result("buildkite/a-dot-jl/julia-julia-1-dot-11", "failed"),
        result("buildkite/a-dot-jl/julia-julia-nightly", "passed"),
    )
    assert (with_status(steps, "failing"), with_status(steps, "tested")) == (["1.11"], [])


def test_other_axes_serve_any_language_and_stay_text():
    label = "<b>|@team [x](y)"
    entries = (Entry("GPU", label, ("cuda [*",)), Entry("GPU", "MI50"))
    found = table({}, result("CUDA [12]", "passed"), claimed=None, entries=entries)
    assert [row["standing"] for row in as_json(found)["rows"]] == [
        "tested",
        "should work, untested",
    ]
    assert "| &lt;b&gt;\\|@\u2060team \\[x\\](y) | tested |" in as_markdown(found)
    assert ElementTree.fromstring(as_badge(found))[0].text == f"v1 GPU: tested {label}"


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
WIDE = ", ".join(f"a{n}: [1, 2, 3]" for n in range(30))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (LAUGHS, "expands to more"),
        ("a: &a [*a]", "names no anchor"),
        ("[" * 60 + "]" * 60, "levels"),
        ("#" * 300_000, "larger than"),
        ("a: 'open", "quoted scalar"),
        ("on: push\njobs: {a: {strategy: {matrix: {" + WIDE + "}}}}", "too many jobs"),
    ],
    ids=range(6),
)
def test_a_bad_file_costs_a_note_and_not_the_table(content, cause):
    files = parse_ci_files({FILE: content.encode(), ".buildkite/pipeline.yml": PIPELINE})
    assert len(files.jobs) == 3
    assert files.notes[0].startswith(FILE)
    assert cause in files.notes[0]


def test_tags_construct_nothing(tmp_path):
    parse_ci_files({FILE: f"!!python/object/apply:os.mkdir ['{tmp_path}/made']".encode()})
    assert not (tmp_path / "made").exists()
