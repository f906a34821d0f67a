"""On real logs: another failure is never excused, and noise never hides the same one."""

import random
import re
from collections import Counter

import pytest

from tests.ci.test_logs import causes, log, run_failing

COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
# The parts of each format that say which failure this is. The first group is what gets changed.
JULIA = [
    r"(?m)^ +(?:Evaluated|Context|Expected|Thrown|Message|Value|Log Pattern): (.+)",
    r"(?m)^ +Expression: (?!contains_warn)(.+)",
    r"(?m)^  (?:\w+Error: )(.+)",
    r"(?m)^  Got exception outside of a @test\n  (?!Task|Worker)(?:LoadError: )?(.+)",
    r"(?m)(?:nested task error|caused by): (.+)",
    r"(?m)^ {14}(\w+ = .+)",
]
LOADING = [r"(?m)^ERROR: (?:LoadError|InitError): (?!Failed|The following)(.+)", r"── (.+)"]
DOCUMENTER = [
    r"(?m)^┌ Error: (?!Doctesting)(.+)",
    r"(?m)(?:output|Subexpression):\n│ \n│ (.+)",
    r"(?m)^│ +(no plot|Widget\.\w+)",
]
PYTEST = [r"(?m)^E {3,}(?!printed|\s|\?)(.+)"]
GOOGLETEST = [r"(?m)Which is: (.+)", r"Failure\n(?:\d+: )?(.+)", r"values:\n(?:\d+: )?(.+)"]
IDENTIFYING = {
    **dict.fromkeys(["test-forms", "test-aborts", "test-bare", "test-failfast"], JULIA),
    **dict.fromkeys(["suite-1.6", "suite-1.10", "suite-1.12", "safetestsets"], JULIA),
    **dict.fromkeys(["retestitems", "testitemrunner"], JULIA),
    "aqua": [*JULIA, r"(?m)^(?:\[1\] )?(\w+\(.*\)).* @ Widget /home/runner/work"],
    **dict.fromkeys(["precompile-syntax", "precompile-undefined", "load-init"], LOADING),
    **dict.fromkeys(["documenter-doctest", "documenter-testset", "documenter-build"], DOCUMENTER),
    "pytest-auto": [*PYTEST, r"(?m)^> +(?!raise KeyError)(.+)"],
    **dict.fromkeys(["pytest-short", "pytest-xdist", "pytest-verbose", "pytest-x"], PYTEST),
    **dict.fromkeys(["pytest-collection", "pytest-conftest"], PYTEST),
    "pytest-native": [r"(?m)^(?:\w+Error|Failed): (.+)"],
    "pytest-line": [r"(?m)^\S+\.py:\d+: (.{34,})"],
    **dict.fromkeys(["gtest", "gtest-brief", "ctest", "ctest-verbose"], GOOGLETEST),
    "ctest-discovered": GOOGLETEST,
}
# Paths, addresses and generated names are noise, so changing them changes no failure.
NOISE = re.compile(r'#=.*?=#|var"[^"]*"|[\w.-]*/[\w./:-]+|0x\w+|line \d+')


def plain(name):
    return COLOUR.sub("", log(name).decode())


def tally(head, base):
    found = Counter()
    for _, count, cause in causes(head.encode(), base.encode()):
        found[cause] += count
    return found


def identifying_words(text, patterns):
    parts = [found.span(1) for pattern in patterns for found in re.finditer(pattern, text)]
    blanked = NOISE.sub(lambda noise: " " * len(noise[0]), text)
    return [word for span in parts for word in re.compile(r"\w+").finditer(blanked, *span)]


@pytest.mark.parametrize("name", IDENTIFYING)
def test_a_failure_whose_identity_changed_is_never_preexisting(name):
    chance, text = random.Random(name), plain(name)
    same = tally(text, text)
    words = identifying_words(text, IDENTIFYING[name])
    assert same["preexisting"] and words
    for word in chance.sample(words, min(len(words), 15)):
        other = str(int(word[0]) + chance.randint(1, 9)) if word[0].isdigit() else f"{word[0]}x"
        changed = text[: word.start()] + other + text[word.end() :]
        line = changed[text.rfind("\n", 0, word.start()) : word.end() + 20]
        found = tally(changed, text)
        assert found["new"] + found["unknown"] > same["new"] + same["unknown"], line


@pytest.mark.parametrize(
    ("name", "test"),
    [
        ("test-forms", "throws"),
        ("retestitems", "inner"),
        ("pytest-auto", "test_lists"),
        ("gtest", "Shape.Throws"),
        ("documenter-build", "index"),
    ],
)
def test_the_same_failure_in_another_test_is_never_preexisting(name, test):
    other = test[:-1] + "Z"
    found = causes(plain(name).replace(test, other).encode(), log(name))
    assert {cause for path, _, cause in found if other in path[-1]} == {"new"}


def moved_lines(text, chance):
    shift = chance.randint(1, 500)
    position = r'(\.(?:jl|py|cpp|md)(?::|", line |", ))(\d+)'
    return re.sub(position, lambda at: f"{at[1]}{int(at[2]) + shift}", text)


def other_times(text, chance):
    # In a table, a time keeps its width.
    timed = r"\d(?=\.\d+ ?(?:s|ms|secs?)\b| ms\b)|(?<=\d\d:\d\d:\d)\d"
    return re.sub(timed, lambda _: str(chance.randint(1, 9)), text)


def other_addresses(text, chance):
    return re.sub(
        r"(0x0*7f)[0-9a-f]{10}\b", lambda at: f"{at[1]}{chance.getrandbits(40):010x}", text
    )


def other_temporary_names(text, chance):
    text = re.sub(r"/jl_\w+", lambda _: f"/jl_{chance.getrandbits(36):09X}a", text)
    text = re.sub(r"(pytest-|gw|on worker |(?<=\w)#|##)\d+", rf"\g<1>{chance.randint(9, 99)}", text)
    return text.replace("/home/runner/work", f"/var/lib/agent/builds/gpu-{chance.randint(1, 9)}")


def coloured(text, chance):
    return "".join(f"\x1b[3{chance.randint(1, 7)}m{line}\x1b[0m\n" for line in text.split("\n"))


def stamped(text, chance):
    stamp = "2026-01-02T03:04:{:02}.1234567Z "
    return "".join(f"{stamp.format(chance.randint(0, 59))}{line}\n" for line in text.split("\n"))


def with_crlf(text, _chance):
    return text.replace("\n", "\r\n")


NOISES = [moved_lines, other_times, other_addresses, other_temporary_names]
NOISES += [coloured, stamped, with_crlf]


@pytest.mark.parametrize("name", IDENTIFYING)
def test_noise_leaves_every_true_match_preexisting(name):
    chance, text = random.Random(name), plain(name)
    expected = tally(text, text)
    for noises in [NOISES, *([noise] for noise in NOISES)]:
        noisy = text
        for noise in noises:
            noisy = noise(noisy, chance)
        assert tally(noisy, text) == expected, noises


@pytest.mark.parametrize(
    ("base", "head", "cause"),
    [
        ("\n     Context: n = 1", "\n     Context: n = 2", "new"),
        ("\n   Evaluated: 1 == 0", "\n   Evaluated: 2 == 0", "unknown"),
        ("\n   Evaluated: 0x01 == 0", "\n   Evaluated: 0x02 == 0", "unknown"),
        ("\n   Evaluated: 1.5 == 0", "\n   Evaluated: 2.5 == 0", "unknown"),
        ("\n   Evaluated: 0.183742 ≈ 0", "\n   Evaluated: NaN ≈ 0", "unknown"),
        ('\n   Evaluated: "/v1/users"', '\n   Evaluated: "/v2/users"', "unknown"),
        ('\n   Evaluated: "/tmp/a.json"', '\n   Evaluated: "/tmp/b.json"', "unknown"),
        ('\n   Evaluated: "/tmp/xK2q/a.csv"', '\n   Evaluated: "/tmp/9fLp/a.csv"', "preexisting"),
        ("\n   Evaluated: [0.183742, 0.5]", "\n   Evaluated: [-0.91827, 0.25]", "unknown"),
        ("\n   Evaluated: 1.0000012 ≈ 1.0", "\n   Evaluated: 97.123456 ≈ 1.0", "unknown"),
        ("\n   Evaluated: 0.183742 < 0.1", "\n   Evaluated: 0.183742 < 0.01", "unknown"),
        ("\n   Evaluated: 1.8374211f-5 ≈ 0", "\n   Evaluated: 1.8374213f-5 ≈ 0", "preexisting"),
        ('\n   Evaluated: "5 ms" == ""', '\n   Evaluated: "900 ms" == ""', "unknown"),
        ("\n      Thrown: off by 0.183742", "\n      Thrown: off by 7.918273", "unknown"),
        ("\n      Thrown: gave up in 5 ms", "\n      Thrown: gave up in 7 ms", "preexisting"),
    ],
)
def test_context_and_values_count_but_rounding_does_not(base, head, cause):
    assert causes(run_failing(f"x{head}"), run_failing(f"x{base}")) == [(("All", "a"), 1, cause)]


def test_a_warning_test_shows_too_little_to_be_excused():
    run = run_failing('contains_warn(read(fname, String), $(Expr(:escape, "careful")))')
    assert causes(run, run) == [(("All", "a"), 1, "unknown")]


def test_more_failed_tasks_than_on_the_base_are_not_excused():
    text = plain("test-forms")
    one, two = (
        text.replace("\ntext: Test Failed", f"\n  \n  ...and {more}.\ntext: Test Failed")
        for more in ("1 more exception", "2 more exceptions")
    )
    assert tally(one, one) == tally(text, text)
    assert tally(two, one)["unknown"] == tally(text, text)["unknown"] + 1


def test_pytest_tells_one_exception_from_two_places_apart():
    text = plain("pytest-auto")
    raised = re.search(r"(?s)\n_ _ _ .*?\n>( +.+?)\n", text)
    moved = f"{text[: raised.start(1)]}       elsewhere(){text[raised.end(1) :]}"
    assert tally(moved, text)["unknown"] == 1


def test_pytest_in_one_line_style_looks_through_to_the_cause():
    text = plain("pytest-line")
    assert tally(text.replace("E   KeyError", "E   OSError"), text)["unknown"] == 1


@pytest.mark.parametrize(
    ("source", "exception", "cause"),
    [
        ("run(command, check=True)", "subprocess.CalledProcessError: Command 'x'", "unknown"),
        ("main()", "SystemExit: 1", "unknown"),
        ("assert done.returncode == 0", "assert 1 == 0", "unknown"),
        ("assert done.returncode == 0, done.stderr", "AssertionError: no disk", "preexisting"),
    ],
)
def test_an_exit_status_alone_identifies_nothing_in_pytest(source, exception, cause):
    lines = [" FAILURES ".center(80, "="), " test_a ".center(80, "_"), f">   {source}"]
    run = "\n".join([*lines, f"E   {exception}", " 1 failed in 0.01s ".center(80, "=")])
    assert tally(run, run) == {cause: 1}


@pytest.mark.parametrize(
    ("base", "head", "cause"),
    [
        ('x\n   Evaluated: "src/a.jl"', 'x\n   Evaluated: "ext/a.jl"', "unknown"),
        ('x\n   Evaluated: "/ci/1/a.jl"', 'x\n   Evaluated: "/ci/2/a.jl"', "preexisting"),
        ('x\n   Evaluated: "#123456"', 'x\n   Evaluated: "#654321"', "unknown"),
        ('x\n   Evaluated: var"#3#4"()', 'x\n   Evaluated: var"#5#6"()', "preexisting"),
        ("x\n      Thrown: run 1 diverged", "x\n      Thrown: run 2 diverged", "new"),
        ('has("a b")', 'has("ab")', "new"),
    ],
)
def test_data_that_looks_like_noise_still_counts(base, head, cause):
    assert causes(run_failing(head), run_failing(base)) == [(("All", "a"), 1, cause)]


def test_an_error_of_julias_own_is_placed_by_its_first_caller_outside_julia():
    def run(caller, line):
        return f"""a: Error During Test at t.jl:3
  Test threw exception
  Expression: g()
  BoundsError: attempt to access 1-element Vector{{Int64}} at index [2]
  Stacktrace:
    [1] throw_boundserror(A::Vector{{Int64}}, I::Tuple{{Int64}})
      @ Base ./essentials.jl:15
    [2] getindex
      @ ./essentials.jl:919 [inlined]
    [3] {caller}
      @ ~/work/Widget/src/Widget.jl:{line} [inlined]
Test Summary: | Error  Total
a             |     1      1
"""

    assert tally(run("first_row", 12), run("first_row", 14)) == {"preexisting": 1}
    assert tally(run("first_row", 12), run("last_row", 12)) == {"unknown": 1}


def pytest_run(failures=(), summary=()):
    lines = [" FAILURES ".center(80, "="), *failures, " short test summary info ".center(80, "=")]
    return "\n".join([*lines, *summary, f" {len(summary)} failed in 0.01s ".center(80, "=")])


def test_pytest_tells_a_line_from_its_repeat_in_the_same_test():
    block, failing = "    with pytest.raises(KeyError):", "E       Failed: DID NOT RAISE KeyError"
    start = [" test_a ".center(80, "_"), "    def test_a():"]
    first, second = (
        pytest_run([*start, *above, f">   {block}", failing], ["FAILED t.py::test_a"])
        for above in ([], [f"    {block}", "            one()"])
    )
    assert (tally(second, second), tally(first, second)) == ({"preexisting": 1}, {"unknown": 1})


def test_a_pytest_parameter_may_hold_the_summarys_own_punctuation():
    run = pytest_run(summary=["FAILED t.py::test_a[c] - d] - KeyError: [1] - 2"]).encode()
    assert causes(run, run) == [(("t.py", "test_a[c] - d]"), 1, "preexisting")]


@pytest.mark.parametrize(
    "message",
    [
        "AssertionError: Regex pattern did not match.",
        "ExceptionGroup: g (2 sub-exceptions)",
        "ValueError",
    ],
)
def test_without_a_traceback_a_heading_identifies_nothing(message):
    run = pytest_run(summary=[f"FAILED t.py::test_a - {message}"])
    assert tally(run, run) == {"unknown": 1}


def test_one_line_that_the_summary_words_otherwise_does_not_hide_later_causes():
    def run(cause):
        lines = ["t.py:1: ExceptionGroup: g", "E   x", f"    {cause}", "t.py:2: RuntimeError: x"]
        summary = ["FAILED t.py::test_a - KeyError(1)", "FAILED t.py::test_b - RuntimeError: x"]
        return pytest_run(lines, summary).encode()

    assert (("t.py", "test_b"), 1, "unknown") in causes(run("OSError"), run("KeyError"))


def googletest_run(message="Failed", parameter="1", after=""):
    return f"""1/1 Test #1: unit .............................***Failed    0.38 sec
[==========] Running 1 test from 1 test suite.
[ RUN      ] I/P.Sign/0
t.cpp:18: Failure
Value of: GetParam() < 0
{message}

[  FAILED  ] I/P.Sign/0, where GetParam() = {parameter} (0 ms)
[==========] 1 test from 1 test suite ran. (4 ms total)
{after}
0% tests passed, 1 tests failed out of 1
"""


@pytest.mark.parametrize(
    ("part", "base", "head", "found"),
    [
        ("message", "1: x", "1: y", {"unknown": 1}),
        ("message", "got [ OK ] and\nx", "got [ OK ] and\ny", {"unknown": 1}),
        ("parameter", "1", "2", {"unknown": 1}),
        ("parameter", "2-byte object <AC-41>", "2-byte object <FE-7F>", {"preexisting": 1}),
        ("after", "", "SUMMARY: LeakSanitizer: 7 byte(s) leaked", {"preexisting": 1, "new": 1}),
    ],
)
def test_what_tells_googletest_failures_apart(part, base, head, found):
    assert tally(googletest_run(**{part: head}), googletest_run(**{part: base})) == found
