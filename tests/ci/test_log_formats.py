"""Each format's real logs: what is found in them, and what is said never to have run."""

import json
import re

import pytest

from backline.ci_logs.summary import LogSummary
from backline.julia.source.testsets import Sequel, what_follows
from backline.planning.ci.log_formats import read_log
from backline.planning.ci.wording import never_ran
from tests.ci.test_logs import LOGS, causes, log
from tests.support.cli import backline
from tests.support.shared import shared

PYTEST = {
    **dict.fromkeys(["test_size[a - b]", "test_size[x::y.z]", "test_raises"], 1),
    **dict.fromkeys(["test_identity", "test_wrapped", "test_lists", "test_mended"], 1),
    "test_device": 1,
    "test_leak": 1,
    "test_total": 2,
}
GOOGLETEST = {"Shape.Area": 2, "Shape.Throws": 1, "Shape.Pointer": 1, "Small/Sizes.Even/1": 1}
ITEMS = {"squares": 1, "inner": 1, "circles": 1}
PASSING_TABLE = b"Test Summary: | Pass  Total\nfirst         |    1      1\n"
FAILED_STEP = b"##[error]Process completed with exit code 1.\n"


def by_innermost_name(summary):
    found = {}
    for failure in summary.failures:
        name = failure.test[-1] if failure.test else ""
        found[name] = found.get(name, 0) + failure.count
    return found


@pytest.mark.parametrize(
    ("name", "expected", "unrun"),
    [
        (
            "test-forms",
            {"values": 3, "context": 1, "throws": 3, "errors": 4, "broken": 1, "logs": 2}
            | {"tasks": 1, "text": 1, "size 2": 1},
            None,
        ),
        (
            "test-aborts",
            dict.fromkeys(["inferred", "included", "synced", "rethrown", "remote"], 1),
            "An error ended Widget > inferred",
        ),
        ("test-bare", {"bare.jl": 1}, "before its summary"),
        ("test-failfast", {"a": 1}, "stopped at a failure"),
        ("precompile-syntax", {"": 1}, "outside any test"),
        ("precompile-undefined", {"": 1}, "outside any test"),
        ("load-init", {"": 1}, "outside any test"),
        ("safetestsets", {"second": 1}, "second ended the run"),
        ("safetestsets-nested", {"second": 1}, None),
        ("retestitems", ITEMS, "circles"),
        ("retestitems-failfast", {"squares": 1}, "stopped at a failure"),
        ("testitemrunner", ITEMS, "circles"),
        ("documenter-doctest", {"Widget.jl": 1}, "other checks never ran"),
        ("documenter-testset", {"Widget.jl": 1}, None),
        ("documenter-build", {"index.md": 3, "Documenter": 1}, None),
        *((f"pytest-{style}", PYTEST, None) for style in ("auto", "short", "line", "native")),
        *((f"pytest-{style}", PYTEST, None) for style in ("xdist", "verbose")),
        ("pytest-x", {"test_total": 1}, "stopping after 1 failures"),
        ("pytest-xdist-x", {"test_total": 1, "test_size[a - b]": 1}, "stopping after"),
        (
            "pytest-collection",
            {"broken/test_import.py": 1, "broken/test_syntax.py": 1},
            "errors during collection",
        ),
        ("pytest-conftest", {"": 1}, "no tests ran"),
        ("pytest-passed", {}, None),
        *((name, GOOGLETEST, None) for name in ("gtest", "gtest-brief", "ctest-repeat")),
        ("gtest-failfast", {"Shape.Area": 2}, "ended early"),
        ("ctest-stop", {"each.Shape.Area": 2}, "some never ran"),
    ],
)
def test_every_failure_is_identified_and_unrun_tests_are_told(name, expected, unrun):
    summary = read_log([log(name)])
    assert by_innermost_name(summary) == expected
    # One of the forms is `@test_warn`, whose report does not show the call.
    vague = sum(one.unidentified for one in summary.failures)
    assert summary.is_understood and vague == (name == "test-forms")
    said = " ".join(never_ran(summary))
    assert unrun in said if unrun else not said


@pytest.mark.parametrize("path", sorted(LOGS.glob("*.log")), ids=lambda path: path.stem)
def test_a_summary_survives_storage(path):
    summary = read_log([path.read_bytes()])
    assert LogSummary.from_json(json.loads(json.dumps(summary.as_json()))) == summary


@pytest.mark.parametrize(
    ("name", "unknown"),
    [
        ("pytest-no", ["test_size[a - b]", "test_size[x::y.z]", "test_identity", "test_wrapped"]),
        ("ctest-quiet", ["shapes"]),
        ("ctest-verbose", ["script"]),
        ("ctest", ["script", "slow", "absent"]),
    ],
)
def test_a_name_and_a_status_alone_excuse_nothing(name, unknown):
    found = [test[-1] for test, _, cause in causes(log(name), log(name)) if cause == "unknown"]
    assert [each for each in found if each != "test_lists"] == unknown


@pytest.mark.parametrize(
    ("name", "test"),
    [
        ("pytest-crash", ()),
        ("pytest-xdist-crash", ("crash/test_crash.py", "test_dies")),
        ("ctest", ("dies",)),
        ("retestitems-retries", ("Widget", "test", "test/more_tests.jl", "dies")),
    ],
)
def test_crashes_are_told_from_failures(name, test):
    assert [found for found, _, cause in causes(log(name)) if cause == "crash"] == [test]


def test_only_the_last_try_of_a_test_item_counts():
    found = causes(log("retestitems-retries"), log("retestitems"))
    assert {test[-1] for test, _, cause in found if cause == "preexisting"} == set(ITEMS)


@pytest.mark.parametrize("style", ["short", "xdist"])
def test_pytest_failures_match_across_traceback_styles_and_workers(style):
    assert {cause for *_, cause in causes(log(f"pytest-{style}"), log("pytest-auto"))} == {
        "preexisting"
    }


def test_two_runs_of_pytest_with_mocks_clocks_subtests_and_misleading_output_match():
    found = causes(log("pytest-noisy-1"), log("pytest-noisy-2"))
    assert [(test[0], count) for test, count, _ in found] == [("test_u.py", 1)] * 19
    # An exit status and a random number do not show that the failure is the same.
    doubted = {test[-1]: cause for test, _, cause in found if cause != "preexisting"}
    assert doubted == {"test_sub": "unknown", "test_rand": "unknown"}


@pytest.mark.parametrize("name", ["gtest-set-up", "gtest-set-up-brief"])
def test_a_suite_whose_set_up_failed_never_ran_and_no_other_test_is_blamed(name):
    summary = read_log([log(name)])
    assert by_innermost_name(summary) == {"outside any test": 1, "Z.Same": 1}
    assert never_ran(summary)


def test_a_skip_is_taken_for_fail_fast_only_after_a_sole_failure_and_without_a_reason():
    stopped = log("gtest-failfast")
    brief = re.sub(rb"(?m)^\[ *(?:RUN|OK|SKIPPED) *\].*\n", b"", stopped)
    assert never_ran(read_log([brief]))
    assert not never_ran(read_log([stopped.replace(b"Skipped\n", b"Skipped\nno GPU")]))
    two_failed = stopped.replace(b"[       OK ]", b"[  FAILED  ]")
    assert not never_ran(read_log([two_failed]))


def test_a_test_that_the_base_never_reached_is_not_called_new():
    found = {test[-1]: cause for test, _, cause in causes(log("pytest-auto"), log("pytest-x"))}
    assert found["test_lists"] == "unknown"
    assert {cause for *_, cause in causes(log("pytest-auto"), log("pytest-passed"))} == {"new"}


def without(text, word):
    return b"".join(line for line in text.splitlines(keepends=True) if word not in line)


@pytest.mark.parametrize(
    ("name", "left_out"),
    [
        ("aqua", b"pick("),
        ("documenter-testset", "┌ Error: doctest failure".encode()),
        ("precompile-undefined", b"UndefVarError"),
        ("test-aborts", b"nested task error"),
        ("safetestsets", b"Test Failed"),
    ],
)
def test_a_wrapper_or_a_count_without_the_failure_itself_excuses_nothing(name, left_out):
    text = without(log(name), left_out)
    assert "unknown" in {cause for *_, cause in causes(text, text)}


def test_known_failures_do_not_excuse_another_step_that_failed():
    text = log("pytest-short") + FAILED_STEP
    assert {cause for *_, cause in causes(text, text)} == {"preexisting"}
    assert ((), 1, "unknown") in causes(text + b"lint: 3 faults\n" + FAILED_STEP, text)


def test_an_error_that_overtook_an_earlier_table_is_still_a_failure():
    text = log("precompile-syntax") + PASSING_TABLE
    assert causes(text) == [((), 1, "unknown")]
    assert causes(text + b"     Testing A tests passed\n") == []


@pytest.mark.parametrize(
    "text",
    [
        b"",
        b"test result: FAILED. 3 passed; 1 failed; 0 ignored\n",
        log("pytest-passed") + b"src/a.py:1: error: bad type\n" + FAILED_STEP,
        log("pytest-auto").partition(b"tests/test_text.py")[0],
        b"     Testing Running tests...\n" + PASSING_TABLE,
    ],
    ids=["empty", "another runner", "another step", "cut off", "hung"],
)
def test_triage_never_says_no_failures_of_a_log_that_it_cannot_read(tmp_path, text):
    (tmp_path / "a.log").write_bytes(text)
    result = backline("triage", tmp_path / "a.log")
    assert result.status == 0 and result.stdout.startswith("The log could not be read.")
    assert "No failures" not in result.stdout
    assert backline("triage", tmp_path / "a.log", "--json").json["unreadable"] is True


def triage_pair(name, *flags):
    head, base = (shared(f"ci-logs/{name}-{side}.log") for side in ("head", "base"))
    return backline("triage", head, "--base", base, *flags)


@pytest.mark.full
def test_a_syntax_error_is_not_excused_by_another_error_in_precompilation():
    found = triage_pair("precompile", "--json").json["failures"]
    assert found == [{"test": [], "count": 1, "cause": "unknown"}]
    assert "invalid identifier" in triage_pair("precompile").stdout


@pytest.mark.full
def test_another_assertion_in_the_same_test_item_is_new():
    assert [one["cause"] for one in triage_pair("retestitems", "--json").json["failures"]] == [
        "new"
    ]


@pytest.mark.full
def test_triage_says_that_an_old_failure_kept_later_sets_from_running():
    said = triage_pair("safetestsets").stdout
    assert said.startswith("1 preexisting") and "never ran" in said


def test_triage_lists_a_pytest_logs_failures():
    said = backline("triage", LOGS / "pytest-x.log").stdout
    assert "unknown: tests/test_shapes.py > test_total (1)" in said and "assert 3 == 4" in said


@pytest.mark.parametrize(
    "listing",
    [
        "      Status `Manifest.toml`\n  [0c68f7d7] gpuarrays v{}\n  [0c68f7d8] same v1.0.0\n",
        "Successfully installed GPUArrays-{} same-1.0.0\n",
        "Installed 2 packages in 3ms\n + gpuarrays=={}\n + same==1.0.0\n",
    ],
)
def test_triage_names_the_versions_that_changed(tmp_path, listing):
    for name, version in (("base", "11.5.8"), ("head", "11.5.16")):
        (tmp_path / name).write_bytes(listing.format(version).encode() + log("test-forms"))
    arguments = ("triage", tmp_path / "head", "--base", tmp_path / "base")
    assert backline(*arguments).stdout.endswith(":\n    gpuarrays 11.5.8 → 11.5.16\n")
    assert backline(*arguments, "--json").json["changes"] == [
        {"name": "gpuarrays", "old": "11.5.8", "new": "11.5.16"}
    ]


SET = '@testset "a" begin\n@testset "b" begin\nend\n@test true\nend\n'


@pytest.mark.parametrize(
    ("source", "sequel"),
    [
        (SET + "# The end.\n", Sequel.NOTHING),
        ('@time Test.@testset "a" begin\nfor n in 1:2 end\nend', Sequel.NOTHING),
        ('include("a.jl")', Sequel.NOTHING),
        (SET + SET, Sequel.MORE_TESTS),
        (SET + 'if ok\n    include("b.jl")\nend', Sequel.MORE_TESTS),
        (SET + "Aqua.test_all(A)", Sequel.MORE_TESTS),
        (SET + "run_the_rest()", Sequel.UNKNOWN),
        (f"begin\n{SET}{SET}end", Sequel.PERHAPS_MORE),
        ('@testset "$n" for n in 1:2\nend', Sequel.PERHAPS_MORE),
        ("for file in files\ninclude(file)\nend", Sequel.PERHAPS_MORE),
        ("include.(files)", Sequel.UNKNOWN),
        ("using Test\n" + SET, Sequel.UNKNOWN),
        ("", Sequel.UNKNOWN),
    ],
)
def test_the_source_says_whether_tests_follow_the_first_line(source, sequel):
    assert what_follows(source.encode(), 1) is sequel
