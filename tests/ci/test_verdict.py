import json
import random
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from backline.ci_logs.summary import Failure, Identity, LogSummary
from backline.julia.version import parse_version
from backline.planning.ci.checks import Attempt, Outcome, skip_markers
from backline.planning.ci.log_formats import read_log
from backline.planning.ci.situation import Bump, Policy, Registration, Resolution, Situation
from backline.planning.ci.verdict import judge
from tests.ci.test_logs import log

NOW = datetime(2026, 3, 1, tzinfo=UTC)
OLD = Failure(("All", "broadcasting"), 20, (Identity("old", "", 20),))
NEW = Failure(("All", "atomics"), 3, (Identity("new", "", 3),))
CRASH = Failure(("All", "memory"), 1, crashed=True)
UNRESOLVED = read_log([log("unregistered-1.12")])
PENDING = Registration("Upstream", parse_version("1.23.1"))


def run(name, outcome, id=1, hours_ago=1, **fields):
    started = NOW - timedelta(hours=hours_ago)
    return Attempt(name, id, Outcome(outcome), started, **{"can_rerun": True, **fields})


def failed(name, *failures, **fields):
    return run(name, "failed", log=LogSummary(failures), **fields)


def verdict(*attempts, **fields):
    return judge(Situation("release-6.2", NOW - timedelta(hours=2), NOW, attempts, **fields))


def causes(found):
    return {check.name: check.cause for check in found.checks}


def test_a_rerun_in_the_second_of_the_merge_earns_no_other_at_once():
    merged = (replace(PENDING, merged_at=NOW - timedelta(seconds=0.5)),)
    early = run("gpu", "failed", log=UNRESOLVED)
    reruns = verdict(early, registrations=merged).rerun_now
    again = replace(early, id=2, started_at=NOW - timedelta(seconds=1))
    assert reruns and verdict(early, again, registrations=merged, reruns=reruns).rerun_now == ()


def test_from_a_pending_registration_to_an_explained_result():
    early = run("gpu", "failed", log=UNRESOLVED)
    waiting = verdict(early, registrations=(PENDING,))
    assert waiting.sentence == "Waiting for the registration of Upstream 1.23.1"
    assert (waiting.state, waiting.rerun_now) == ("waiting", ())
    assert waiting.checks[0].registrations == (PENDING,)

    merged = (replace(PENDING, merged_at=NOW),)
    reruns = verdict(early, registrations=merged).rerun_now
    assert [(one.name, one.reason) for one in reruns] == [("gpu", "registration")]
    asked = verdict(early, registrations=merged, reruns=reruns)
    assert (asked.state, asked.rerun_now) == ("pending", ())

    attempts = [
        early,
        failed("gpu", OLD, id=2),
        failed("cpu", CRASH),
        run("codecov/patch", "failed"),
    ]
    stale = (run("gpu", "passed", hours_ago=24 * 90),)
    doubtful = verdict(*attempts, base=stale, reruns=reruns)
    assert causes(doubtful) == {"gpu": "unknown", "cpu": "flaky", "codecov/patch": "advisory"}
    assert "90 days ago" in doubtful.checks[0].evidence[-1]
    assert doubtful.run_control
    assert [one.name for one in doubtful.rerun_now] == ["cpu"]
    running = (*stale, run("gpu", "pending", id=8, is_control=True))
    assert not verdict(*attempts, base=running).run_control

    base = (*stale, failed("gpu", OLD, id=8, is_control=True))
    attempts.append(run("cpu", "passed", id=2))
    explained = verdict(*attempts, base=base)
    assert explained.sentence == "20 also fail on release-6.2; 1 flaky"
    assert (explained.state, explained.run_control) == ("already failing", False)
    broken = verdict(*attempts, failed("gpu", OLD, NEW, id=3), base=base)
    assert broken.sentence == "3 new failures; 20 also fail on release-6.2; 1 flaky"
    assert json.loads(json.dumps(broken.as_json()))["state"] == "failing"


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"registrations": (replace(PENDING, version=parse_version("2.1.0")),)},
        {"registrations": (replace(PENDING, merged_at=NOW - timedelta(days=1)),)},
        {"registrations": (PENDING,), "resolution": Resolution(("Held back.",), ("Middle",))},
    ],
)
def test_a_registration_that_cannot_help_is_not_awaited(fields):
    found = verdict(run("a", "failed", log=UNRESOLVED), **fields)
    assert (found.sentence, found.rerun_now) == ("1 check does not resolve", ())


@pytest.mark.parametrize(
    ("attempts", "fields", "state"),
    [
        ([run("a", "passed"), run("deploy", "skipped"), run("codecov/x", "pending")], {}, "green"),
        ([run("a", "failed"), run("a", "passed", id=2)], {}, "green"),
        ([run("a", "passed")], {"draft": True, "draft_skips_jobs": False}, "green"),
        ([], {}, "incomplete"),
        ([], {"policy": Policy(missing_after=timedelta(days=1))}, "pending"),
        ([run("codecov/x", "passed"), run("backline", "passed")], {}, "incomplete"),
        ([run("a", "skipped")], {}, "incomplete"),
        ([run("a", "passed"), run("b", "cancelled")], {}, "incomplete"),
        ([run("a", "passed")], {"required": ("b",)}, "incomplete"),
        ([run("a", "passed"), run("b", "skipped")], {"required": ("b",)}, "incomplete"),
        ([run("a", "passed")], {"draft": True}, "incomplete"),
        ([run("a", "passed")], {"markers": skip_markers("Fix [only julia]")}, "incomplete"),
        ([run("a", "pending", hours_ago=13)], {}, "incomplete"),
        ([run("codecov/x", "failed")], {"required": ("codecov/x",)}, "unknown"),
        ([run("a", "failed")], {"base": (run("a", "passed"),)}, "unknown"),
        ([run("a", "failed", status_only=True)], {"base": (run("a", "passed"),)}, "failing"),
        ([failed("a", OLD)], {"base": (run("a", "failed"),)}, "unknown"),
        ([failed("a", OLD)], {"base": None}, "unknown"),
        ([run("a", "passed", source="x"), failed("a", NEW, id=2, source="y")], {}, "unknown"),
        (
            [failed("a", CRASH), failed("a", CRASH, id=2)],
            {"base": (run("a", "passed"),)},
            "failing",
        ),
    ],
)
def test_overall_state(attempts, fields, state):
    found = verdict(*attempts, **fields)
    assert found.state == state
    assert found.sentence


def test_green_on_the_old_version_is_not_green():
    tested = run("a", "passed", log=LogSummary(installed=(("LLVM", "9.4.0"),), julia="1.6.7"))
    bump = Bump("LLVM", parse_version("10.0.0"))
    assert verdict(tested, bumps=(bump,)).sentence == "1 check tested the old version"
    assert verdict(tested, bumps=(replace(bump, julias=("1.10",)),)).state == "green"
    newer = verdict(tested, bumps=(Bump("LLVM", parse_version("9.3.0")),))
    assert (newer.state, newer.notes) == ("green", ("LLVM 9.4.0 was tested.",))


def test_reruns_keep_to_the_budget_and_to_one_each():
    crashed = [failed(name, CRASH) for name in "abcde"]
    reruns = verdict(*crashed).rerun_now
    assert [one.name for one in reruns] == ["a", "b", "c"]
    assert verdict(*crashed, reruns=reruns).rerun_now == ()
    lost = run("a", "failed", id=2, log=LogSummary(lost_runner="lost"))
    assert verdict(crashed[0], lost, reruns=reruns[:1]).rerun_now == ()


def test_a_test_that_fails_in_many_jobs_counts_once():
    base = tuple(run(name, "passed") for name in "ab")
    assert verdict(failed("a", NEW), failed("b", NEW), base=base).sentence == "3 new failures"


def test_order_and_repetition_cannot_matter():
    chance, states = random.Random(5), set()
    logs = [None, UNRESOLVED, *(LogSummary(some) for some in [(), (OLD,), (OLD, NEW), (CRASH,)])]

    def some_attempts():
        return tuple(
            run(
                chance.choice(["a", "b", "codecov/x"]),
                chance.choice([*Outcome, Outcome.FAILED, Outcome.PASSED]),
                chance.randint(1, 3),
                chance.choice([1, 20, 500]),
                source=chance.choice("xxxy"),
                log=chance.choice(logs),
                is_control=chance.random() < 0.2,
            )
            for _ in range(chance.randint(0, 8))
        )

    def jumbled(values):
        repeated = [one for one in values for _ in range(chance.randint(1, 3))]
        return tuple(chance.sample(repeated, len(repeated)))

    for _ in range(500):
        attempts = some_attempts()
        news = [PENDING, replace(PENDING, merged_at=NOW)]
        fields = {
            "base": some_attempts(),
            "required": tuple(chance.sample(["a", "c", "codecov/x"], chance.choice([0, 0, 2]))),
            "markers": ("[skip a]", "[skip b]") if chance.random() < 0.1 else (),
            "registrations": tuple(chance.sample(news, chance.randint(0, 2))),
            "reruns": verdict(*some_attempts()).rerun_now,
        }
        expected = verdict(*attempts, **fields)
        again = verdict(*jumbled(attempts), **{k: jumbled(v) for k, v in fields.items()})
        assert repr(again) == repr(expected)
        states.add(expected.state)
    assert len(states) >= 6


def with_gpuarrays(version, *failures):
    return LogSummary(failures, installed=(("Adapt", "4.0.0"), ("GPUArrays", version)))


def registered(name, version, hours_ago):
    at = NOW - timedelta(hours=hours_ago)
    return Registration(name, parse_version(version), merged_at=at)


@pytest.mark.parametrize("name", ["safetestsets", "pytest-x", "precompile-syntax", "test-aborts"])
def test_an_old_failure_that_keeps_other_tests_from_running_is_no_excuse(name):
    same = run("a", "failed", log=read_log([log(name)]))
    found = verdict(same, base=(same,))
    assert (found.state, causes(found)) == ("incomplete", {"a": "stopped early"})
    assert found.sentence.endswith(
        "on release-6.2; 1 check stopped early, so later tests never ran"
    )
    assert "never ran" in found.checks[0].evidence[1]


@pytest.mark.parametrize(
    ("summary", "said"),
    [
        (LogSummary((replace(OLD, identities=()),)), "do not show that it fails in the same way"),
        (LogSummary(), "could not be read"),
        (LogSummary(error="Process completed with exit code 1."), "could not be read"),
        (None, "There is no log"),
    ],
)
def test_failing_on_both_sides_is_not_enough(summary, said):
    same = run("a", "failed", log=summary)
    found = verdict(same, base=(same,))
    assert found.state == "unknown" and said in " ".join(found.checks[0].evidence)


def test_a_base_that_failed_for_no_visible_reason_does_not_make_a_failure_new():
    base = run("a", "failed", log=LogSummary(passed=(("Earlier",),)))
    assert verdict(failed("a", NEW), base=(base,)).state == "unknown"


def test_a_stored_summary_of_the_first_version_opens_and_excuses_nothing():
    failure = {"test": ["All", "a"], "count": 1, "assertions": [["0a1b2c3d", 1]], "excerpt": "x"}
    stored = LogSummary.from_json({"failures": [failure], "resolver": None, "julia": "1.10.4"})
    assert (stored.version, stored.failures[0].excerpt) == (1, "x")
    same = run("a", "failed", log=stored)
    assert verdict(same, base=(same,)).state == "unknown"


def test_a_commit_that_turns_red_by_itself_is_told_what_changed_and_is_not_flaky():
    green = run("a", "passed", hours_ago=25, log=with_gpuarrays("11.5.8"))
    red = run("a", "failed", id=2, log=with_gpuarrays("11.5.16", OLD))
    news = (
        registered("Adapt", "5.0.0", 4),
        registered("GPUArrays", "11.5.16", 3),
        registered("GPUArrays", "11.5.8", 30),
        registered("GPUArrays", "11.5.17", 0),
    )
    found = verdict(green, red, base=None, registered=news)
    assert (causes(found), found.rerun_now) == ({"a": "unknown"}, ())
    assert found.sentence.endswith("since this commit last passed: GPUArrays 11.5.8 → 11.5.16")
    assert found.checks[0].evidence[:3] == (
        "It passed on this same commit 24 hours earlier.",
        "Installed versions changed: GPUArrays 11.5.8 → 11.5.16.",
        "Registered in between: GPUArrays 11.5.16 and Adapt 5.0.0.",
    )
    unchanged = replace(red, log=with_gpuarrays("11.5.8", OLD))
    assert causes(verdict(green, unchanged, registered=news)) == {"a": "flaky"}
    long_ago = verdict(run("a", "passed", hours_ago=24 * 20), red)
    assert causes(long_ago) == {"a": "unknown"} and len(long_ago.rerun_now) == 1


def test_a_failure_that_a_new_version_mended_was_not_flaky():
    red = run("a", "failed", log=with_gpuarrays("11.5.16", OLD))
    green = run("a", "passed", id=2, log=with_gpuarrays("11.5.17"))
    assert verdict(red, green).sentence == "1 check passed"


def test_versions_that_differ_from_the_base_are_named_and_earn_a_control_run():
    green = run("a", "passed", hours_ago=25, log=with_gpuarrays("11.5.8"))
    red = run("a", "failed", id=2, log=with_gpuarrays("11.5.16", OLD, NEW))
    found = verdict(red, base=(green,))
    assert found.checks[0].evidence[-1].endswith("that run's: GPUArrays 11.5.8 → 11.5.16.")
    assert found.run_control
    control = replace(red, id=3, is_control=True, log=with_gpuarrays("11.5.16", OLD))
    [check] = verdict(red, base=(green, control)).checks
    assert check.evidence[-2:] == (
        "It last passed on release-6.2 24 hours before it failed there.",
        "Installed versions changed: GPUArrays 11.5.8 → 11.5.16.",
    )
    assert [one["cause"] for one in check.as_json()["failures"]] == ["new", "preexisting"]
