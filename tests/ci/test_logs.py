"""The files in logs/ are real runs of made-up suites, less most frames and the machine's paths."""

import gzip
import json
import re
from itertools import chain, repeat
from pathlib import Path

import pytest

from backline.ci_logs.compare import compare
from backline.ci_logs.summary import LogSummary
from backline.planning.ci.log_formats import read_log
from tests.support.cli import backline
from tests.support.shared import shared

LOGS = Path(__file__).with_name("logs")
JULIAS = ["1.6", "1.10", "1.12"]
SUITE = {
    ("Demo",): 1,
    ("Demo", "arrays", "edge: a | b"): 2,
    ("Demo", "arrays", "basics"): 1,
    ("Demo", "strings é 漢字"): 1,
    ("Demo", "strings é 漢字", "basics"): 1,
    ("Demo", "size 2"): 1,
    ("Demo", "outside"): 1,
}


def log(name):
    return (LOGS / f"{name}.log").read_bytes()


def causes(head, base=None):
    found = compare(read_log([head]), None if base is None else read_log([base]))
    return [(one.test, one.count, one.cause) for one in found]


def run_failing(*expressions, line=3, root="All"):
    reports = "".join(f"a: Test Failed at t.jl:{line}\n  Expression: {e}\n" for e in expressions)
    cells = f"| {len(expressions):4}  {len(expressions):5}\n"
    return f"{reports}Test Summary: | Fail  Total\n{root:14}{cells}{'  a':14}{cells}".encode()


def each_line(prefix):
    return lambda text: b"".join(prefix + line for line in text.splitlines(keepends=True))


@pytest.mark.parametrize("julia", JULIAS)
def test_each_julias_failures_are_placed_and_equal_the_others(julia):
    summary = read_log([log(f"suite-{julia}")])
    assert {one.test: one.count for one in summary.failures} == SUITE
    assert not any(one.unidentified for one in summary.failures)
    assert '"a" == "b"' in summary.failures[4].excerpt
    assert LogSummary.from_json(json.loads(json.dumps(summary.as_json()))) == summary
    assert {cause for *_, cause in causes(log(f"suite-{julia}"), log("suite-1.10"))} == {
        "preexisting"
    }


@pytest.mark.parametrize("size", [1, 7, 10**6])
@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b"\r\r\n"),
        lambda text: b"\xef\xbb\xbf" + each_line(b"2026-01-02T03:04:05.1234567Z ")(text),
        lambda text: text.decode().encode("utf-16"),
        lambda text: text.decode().encode("utf-16-be"),
        lambda text: b"\xff\xc3 \x80\n" + b"x" * 5000 + b"\n" + text,
        lambda text: text.replace(b"\nTest Sum", b"\n10 %\r90 %\r\x1b[2KTest Sum"),
        lambda text: b"10 %\r90 %\r\x1b[2K" + re.sub(rb"\x1b\[\d+m", b"", text).rstrip(),
        each_line(b"\x1b_bk;t=1700000000000\x07"),
        each_line(b"[2026-01-02T03:04:05Z] "),
        each_line(b"test\tRun tests\t2026-01-02T03:04:05.1234567Z "),
    ],
)
def test_a_log_reads_the_same_however_saved_and_cut(saved, size):
    text = saved(log("parallel-1.12"))
    chunks = (text[start : start + size] for start in range(0, len(text), size))
    assert read_log(chunks) == read_log([log("parallel-1.12")])


def test_crashed_workers_are_told_from_failures():
    assert causes(log("parallel-1.12")) == [
        (("Overall", "core/device", "atomics"), 1, "unknown"),
        (("Overall", "core/memory"), 1, "crash"),
        (("Overall", "gpuarrays/broadcasting", "mismatched sizes"), 2, "unknown"),
    ]
    assert causes(log("distributed-1.10")) == [(("Overall", "remote"), 1, "crash")]
    before_table = log("parallel-1.12").partition(b"Output generated")[0]
    assert causes(before_table) == [(("core/memory",), 1, "crash")]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"##[error]The runner has received a shutdown signal.", "crash"),
        (b"ERROR: Package A errored during testing (received signal: 11)", "crash"),
        (b"[123] signal 11 (1): Segmentation fault", "crash"),
        (b"ERROR: Package A errored during testing (received signal: 15)", "unknown"),
        (b"ERROR: LoadError: UndefVarError: `f` not defined", "unknown"),
    ],
)
def test_a_run_that_fails_as_a_whole(line, cause):
    assert causes(line) == [((), 1, cause)]


@pytest.mark.parametrize("julia", JULIAS)
def test_resolver_errors_name_packages_and_versions(julia):
    error = read_log([log(f"unregistered-{julia}")]).resolver
    assert ("Upstream", "1.23.1-1") in {(n, v.replace(" ", "")) for n, v in error.requirements}
    conflict = read_log([log(f"conflict-{julia}")]).resolver
    assert {("Upstream", "1"), ("Middle", "*")} <= set(conflict.requirements)
    clash = read_log([log(f"clash-{julia}")]).resolver
    assert (clash.package, clash.clash) == ("Upstream", "2.0.0")
    assert causes(log(f"conflict-{julia}") + b"     Testing Demo tests passed \n") == []


def test_installed_versions_are_those_of_the_test_run():
    text = (
        "    Updating `Project.toml`\n  [61eb1bfa] ↑ A v1.0.0 ⇒ v1.1.0\n"
        "  [61eb1bfb] + Gone v1.0.0\n"
        "    Updating `Manifest.toml`\n  [61eb1bfb] - Gone v1.0.0\n"
        "      Status `Manifest.toml`\n⌅ [929cbde3] B_jll v0.5.0+1\n     Testing Running tests...\n"
        "      Status `inner/Project.toml`\n  [61eb1bfa] A v0.1.0\n"
    )
    assert read_log([text.encode()]).installed == (("A", "1.1.0"), ("B_jll", "0.5.0+1"))
    assert ("Test", "1.11.0") in read_log([log("suite-1.12")]).installed


def test_comparison_is_by_assertion_and_count():
    base, path = run_failing("x", "y"), ("All", "a")
    assert causes(run_failing("x", "y", line=90), base) == [(path, 2, "preexisting")]
    assert causes(run_failing("x", "y", "y"), base) == [(path, 2, "preexisting"), (path, 1, "new")]
    assert causes(run_failing("x", "z"), base) == [(path, 1, "preexisting"), (path, 1, "new")]


@pytest.mark.parametrize("base", [b"", log("conflict-1.6"), run_failing("x", root="Earlier")])
def test_a_base_that_never_ran_the_test_proves_nothing(base):
    assert causes(run_failing("x"), base) == [(("All", "a"), 1, "unknown")]


def test_reading_stops_at_the_cap_and_output_is_bounded(monkeypatch):
    monkeypatch.setattr("backline.planning.ci.log_formats.MAX_LOG_BYTES", 10**6)
    assert read_log(repeat(b"x" * 999 + b"\n")).cut
    rows = (b"  set %-7d |    1      1\n" % n for n in range(2000))
    summary = read_log(chain([b"Test Summary: | Fail  Total\nAll           | 2000   2000\n"], rows))
    assert summary.cut
    assert len(summary.failures) == 500


@pytest.mark.full
def test_triage_command():
    head, base = shared("ci-logs/head.log"), shared("ci-logs/base.log")
    result = backline("triage", head, "--base", base, "--json")
    old = ["Overall", "gpuarrays/broadcasting", "mismatched sizes"]
    assert result.status == 0
    assert result.json == {
        "failures": [
            {"test": old, "count": 20, "cause": "preexisting"},
            {"test": ["Overall", "core/device", "atomics"], "count": 3, "cause": "new"},
        ]
    }
    assert backline("triage", head).stdout.startswith("23 unknown\n")


@pytest.mark.parametrize("name", ["absent.log", "", "packed.gz"])
def test_triage_refuses_what_it_cannot_read(tmp_path, name):
    (tmp_path / "packed.gz").write_bytes(gzip.compress(b"log"))
    result = backline("triage", tmp_path / name, "--json")
    assert (result.status, result.stdout) == (2, "")
    assert str(tmp_path / name) in result.stderr
