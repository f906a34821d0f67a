"""What counts as one attempt of one check."""

from datetime import UTC, datetime, timedelta

import pytest

from backline.buildkite.client import Build, parse_link
from backline.features.ci.check_attempts import from_check_runs, from_statuses
from backline.github.actions import Run
from backline.github.checks import CheckRun, Status

NOW = datetime(2026, 1, 1, tzinfo=UTC)
HOME = "https://ci.example"
JOB = "01908131-7d9f-495e-a17b-80ed31276810"


def run(number, event="pull_request", conclusion="failure", **more):
    about = {"path": "ci.yml", "event": event, "status": "completed", "conclusion": conclusion}
    return Run(id=number, check_suite_id=number, created_at=NOW, **about | more)


def job(number, suite, minute=0, conclusion="failure", name="test"):
    start = NOW + timedelta(minutes=minute)
    times = {"started_at": start, "completed_at": start + timedelta(minutes=1)}
    about = {"name": name, "status": "completed", "conclusion": conclusion}
    return CheckRun(id=number, check_suite={"id": suite}, **about, **times)


def test_a_job_that_a_rerun_only_copied_is_one_attempt_under_its_newest_id():
    jobs = [job(3, 1, minute=9), job(2, 1), job(1, 1)]
    seen = from_check_runs(jobs, [run(1, run_attempt=3)], NOW)
    assert [(one.number, one.job) for one in seen] == [(1, "2"), (3, "3")]


@pytest.mark.parametrize(
    ("attempt", "jobs", "expected"),
    [
        (1, [(0, "failure"), (0, "success")], [["failed"], ["passed"]]),
        (1, [(0, "failure"), (5, "success")], [["failed"], ["passed"]]),
        (1, [(0, "failure"), (5, "skipped")], [["failed"]]),
        # Its matrix was expanded only in the second attempt.
        (2, [(0, "failure"), (0.5, "success")], [["failed"], ["passed"]]),
        (2, [(0, "failure"), (5, "success")], [["failed", "passed"]]),
        (
            2,
            [(0, "success"), (0, "failure"), (9, "success"), (0, "success")],
            [["passed"], ["failed", "passed"]],
        ),
        (
            2,
            [(0, "failure"), (2, "failure"), (9, "success"), (0, "failure")],
            [["failed"], ["failed", "passed"]],
        ),
    ],
)
def test_jobs_that_share_a_name_do_not_pass_for_reruns_of_each_other(attempt, jobs, expected):
    checks = [job(number, 1, *each) for number, each in enumerate(jobs)]
    histories, has_failed = {}, any(past[-1] == "failed" for past in expected)
    whole = run(1, conclusion="failure" if has_failed else "success", run_attempt=attempt)
    for one in from_check_runs(checks, [whole], NOW):
        histories.setdefault(one.source, []).append(one.outcome)
    assert list(histories.values()) == expected


@pytest.mark.parametrize(
    ("attempt", "jobs"),
    [
        # Namesakes that ran in turn, and only in the second attempt, look like a rerun.
        (2, [(0, "failure"), (5, "success")]),
        # A matrix that cannot be evaluated fails the run, and leaves no job.
        (1, [(0, "success")]),
    ],
)
def test_a_failed_run_shows_even_if_no_job_seems_to_have_failed(attempt, jobs):
    checks = [job(number, 1, *each) for number, each in enumerate(jobs)]
    last = from_check_runs(checks, [run(1, run_attempt=attempt)], NOW)[-1]
    assert (last.source, last.outcome) == ("workflow ci.yml", "failed")


@pytest.mark.parametrize(
    ("cancelled", "later", "stays"),
    [
        ("Julia ${{ matrix.version }} - ${{ matrix.os }}", "Julia 1.10 - ubuntu", False),
        ("test", "test (1.10)", False),
        ("Julia ${{ matrix.version }}", "Documentation", True),
        ("test", "test on GPUs", True),
    ],
)
def test_a_cancelled_matrix_gives_way_to_its_later_jobs(cancelled, later, stays):
    jobs = [job(1, 1, 0, "cancelled", cancelled), job(2, 2, 5, "success", later)]
    runs = [run(1, conclusion="cancelled"), run(2, conclusion="success")]
    names = [one.name for one in from_check_runs(jobs, runs, NOW)]
    assert names == [cancelled] * stays + [later]


@pytest.mark.parametrize(
    ("attempt", "conclusion", "stays"),
    [(1, "cancelled", True), (2, "cancelled", True), (2, "success", False)],
)
def test_a_cancelled_matrix_is_not_hidden_by_another_job_of_its_attempt(attempt, conclusion, stays):
    jobs = [job(1, 1, 0, "cancelled", "${{ matrix.name }}"), job(2, 1, 5, "success", "Summary")]
    seen = from_check_runs(jobs, [run(1, conclusion=conclusion, run_attempt=attempt)], NOW)
    assert [one.outcome for one in seen] == ["cancelled"] * stays + ["passed"]


@pytest.mark.parametrize("outcomes", [("skipped", "failure"), ("failure", "skipped")])
def test_of_two_jobs_that_take_turns_the_one_that_ran_is_the_same_check_everywhere(outcomes):
    jobs = [job(number, 1, 0, outcome) for number, outcome in enumerate(outcomes)]
    [one] = from_check_runs(jobs, [run(1)], NOW)
    assert (one.source, one.outcome) == ("ci.yml", "failed")


def test_workflows_that_only_happen_to_run_on_the_commit_are_no_checks_of_it():
    dependabot = run(2, "dynamic", path="dynamic/dependabot/dependabot-updates")
    runs = [run(1, "issue_comment"), dependabot, run(3, "schedule"), run(4, "issues", path="a.yml")]
    seen = from_check_runs([job(n, n) for n in (1, 2, 3)], runs, NOW)
    assert [one.run for one in seen] == ["3"]


def test_a_push_and_a_pull_request_run_are_different_checks():
    seen = from_check_runs([job(1, 1), job(2, 2)], [run(1, "push"), run(2)], NOW)
    assert [one.source for one in seen] == ["ci.yml on push", "ci.yml"]


@pytest.mark.parametrize(
    ("conclusion", "outcomes"),
    [("startup_failure", ["failed"]), ("action_required", ["cancelled"]), ("skipped", [])],
)
def test_a_run_without_jobs_speaks_for_itself(conclusion, outcomes):
    seen = from_check_runs([], [run(1, conclusion=conclusion)], NOW)
    assert [one.outcome for one in seen] == outcomes


def test_statuses_fold_into_attempts():
    states = ["pending", "pending", "failure", "error", "pending", "success"]
    statuses = [Status(id=n, context="a", state=s, created_at=NOW) for n, s in enumerate(states)]
    seen = from_statuses(statuses[::-1], {}, HOME)
    assert [(one.number, one.outcome) for one in seen] == [(0, "failed"), (4, "passed")]


def test_buildkite_jobs_keep_their_names_across_retries():
    jobs = [
        {"id": "a", "name": ":julia: 1.10", "state": "failed", "retried_in_job_id": "c"},
        {"id": "b", "name": ":julia: 1.10", "state": "waiting_failed"},
        {"id": "c", "name": ":julia: 1.10", "state": "running"},
        {"id": "d", "name": "Enzyme", "state": "failed", "soft_failed": True},
        {"id": "e", "name": "Not on drafts", "state": "broken"},
    ]
    build = Build(
        number=1, state="failing", commit="", jobs=[j | {"created_at": NOW} for j in jobs]
    )
    assert [(one.name, one.outcome) for one in from_statuses([], {"o/p/1": build}, HOME)] == [
        ("buildkite/p/julia-1-dot-10", "failed"),
        ("buildkite/p/julia-1-dot-10", "pending"),
        ("buildkite/p/julia-1-dot-10-2", "cancelled"),
    ]


@pytest.mark.parametrize(
    ("url", "link"),
    [
        (f"{HOME}/o/p/builds/7", ("o/p/7", None)),
        (f"{HOME}/o/p/builds/7#{JOB}", ("o/p/7", JOB)),
        (f"{HOME}/o/p/builds/7/steps/canvas?jid={JOB}", ("o/p/7", JOB)),
        (f"{HOME}.other.example/o/p/builds/7", None),
        (f"{HOME}@other.example/o/p/builds/7", None),
        (f"{HOME}/../p/builds/7", None),
        (None, None),
    ],
)
def test_only_a_build_at_the_configured_address_is_a_link(url, link):
    assert parse_link(url, HOME) == link
