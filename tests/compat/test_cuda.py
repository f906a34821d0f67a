"""The real cases, on CUDA.jl's own project files."""

import json

import pytest

from tests.support.cli import backline
from tests.support.cuda import build_cuda_repository, build_registry
from tests.support.pkg import ask_pkg

pytestmark = pytest.mark.full

GPU_COMPILER = "61eb1bfa-7361-4325-ad38-22787b887f55"
WIDENED = [
    {"file": "CUDACore/Project.toml", "name": "LLVM", "old": "9.6", "new": "9.6, 10"},
    {"file": "CUDATools/Project.toml", "name": "LLVM", "old": "9.3.1", "new": "9.3.1, 10"},
    {"file": "lib/cublas/Project.toml", "name": "LLVM", "old": "9.3.1", "new": "9.3.1, 10"},
]


@pytest.fixture(scope="module")
def cuda(tmp_path_factory):
    return build_cuda_repository(tmp_path_factory.mktemp("cuda"))


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    return build_registry(tmp_path_factory.mktemp("registry"), "next", "ecosystem")


def pressing(cuda, registry):
    lines = backline("plan", cuda.path, "--registry", registry, "--json").json["lines"]
    assert len(lines) == 19 and not any(line["error"] for line in lines)
    found = [(line["branch"], finding) for line in lines for finding in line["findings"]]
    assert {"release-6.0", "release-6.1"} <= {b for b, f in found if f["kind"] == "inconsistent"}
    return [(b, f) for b, f in found if f["state"] == "needed" or f["kind"] == "stranded"]


def test_before_the_registration_nothing_is_needed(cuda, tmp_path):
    assert pressing(cuda, build_registry(tmp_path)) == []


def test_the_registration_strands_one_line_behind_two_blockers(cuda, tmp_path):
    ((branch, finding),) = pressing(cuda, build_registry(tmp_path, "next"))
    assert (branch, finding["kind"], finding["state"]) == ("release-6.2", "stranded", "blocked")
    assert finding["blockers"] == ["GPUArrays", "GPUToolbox"]


def test_once_the_blockers_release_one_finding_is_needed(cuda, registry):
    ((branch, finding),) = pressing(cuda, registry)
    assert (branch, finding["state"], finding["edits"]) == ("release-6.2", "needed", WIDENED)
    assert (finding["upstream"], finding["version"]) == ("GPUCompiler", "1.23.1")


def bump(cuda, registry, into, *arguments):
    result = backline(
        "bump", cuda.path, "--registry", registry, "--into", into, "--json", *arguments
    )
    assert result.status == 0, result.stderr
    return result.json


def test_moving_the_bounds_changes_the_maintainers_44_lines(cuda, registry):
    arguments = ("--branch", "release-6.2", "--upstream", "GPUCompiler@1.23.1", "--move")
    assert set(bump(cuda, registry, "moved", *arguments)["versions"].values()) == {"6.2.3"}
    added = [row for row in cuda.git("diff", "release-6.2", "moved").splitlines() if row[:1] == "+"]
    values = [row.partition(" = ")[2] for row in added if not row.startswith("+++")]
    counts = {value: values.count(value) for value in values}
    assert counts == {'"6.2.3"': 14, '"=6.2.3"': 25, '"10"': 3, '"1.23.1"': 2}


@pytest.mark.parametrize(
    ("julia", "repair"),
    [
        ("1.11", {"GPUCompiler": "0.17, 0.23", "LLVM": "4.15, 6"}),
        (
            "1.12",
            {
                "GPUCompiler": "0.17, 1",
                "LLVM": "4.15, 9",
                "GPUArrays": "8.6, 10",
                "Adapt": "3.3, 4",
            },
        ),
    ],
)
def test_an_old_line_gets_the_smallest_repair_for_a_new_julia(cuda, registry, julia, repair):
    arguments = ("--branch", "release-4.0", "--julia", julia, "--registry", registry, "--json")
    (finding,) = backline("plan", cuda.path, *arguments).json["lines"][0]["findings"]
    assert {edit["name"]: edit["new"] for edit in finding["edits"]} == repair
    assert "GPUCompiler 0.17.0 to 0.17.3 support only Julia 1.6 to 1.9" in json.dumps(finding)


def test_real_pkg_confirms_each_bump_and_refuses_the_line_as_it_was(cuda, registry, tmp_path):
    stranded = ("--branch", "release-6.2", "--upstream", "GPUCompiler@1.23.1")
    old = ("--branch", "release-4.0", "--julia")
    bumps = {
        "widen": (stranded, "1.12.5", "1.23.1"),
        "move": ((*stranded, "--move"), "1.12.5", "1.23.1"),
        "revive-1.11": ((*old, "1.11"), "1.11.5", None),
        "revive-1.12": ((*old, "1.12"), "1.12.5", None),
        "reach": ((*old, "1.11", "--upstream", "GPUCompiler@0.27.8"), "1.11.5", "0.27.8"),
    }
    cases = []
    for name, (arguments, julia, pinned) in bumps.items():
        versions = bump(cuda, registry, name, *arguments)["versions"]
        assert versions["CUDA"] == ("6.2.3" if "release-6.2" in arguments else "4.0.2")
        for branch, folder in (
            (arguments[1], tmp_path / f"{name}-before"),
            (name, tmp_path / name),
        ):
            cuda.git("worktree", "add", "-q", "--detach", folder, branch)
            pin = {"GPUCompiler": [GPU_COMPILER, f"={pinned}"]} if pinned else {}
            cases.append({"project": str(folder), "julia": julia, "pin": pin})
    assert [answer["ok"] for answer in ask_pkg(registry, cases)] == [False, True] * len(bumps)
