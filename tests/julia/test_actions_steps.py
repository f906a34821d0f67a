"""Which skipped steps of a job held tests that a failure kept from running."""

import pytest

from backline.julia.ci_config.actions import unrun_test_steps

FAILED = {"uses": "julia-actions/julia-runtest@v1"}
FAILED_NAME = "Run julia-actions/julia-runtest@v1"


def workflow(*jobs):
    return {"jobs": {str(number): {"steps": steps} for number, steps in enumerate(jobs)}}


@pytest.mark.parametrize(
    ("step", "name", "is_unrun"),
    [
        ({"name": "Lib", "uses": "julia-actions/julia-runtest@v1"}, "Lib", True),
        ({"name": "On ${{ matrix.gpu }}", "run": "julia -e 'Pkg.test()'"}, "On A100", True),
        ({"run": "cd python\npip install . && pytest"}, "Run cd python", True),
        ({"name": "C++", "run": "ctest", "if": "success()"}, "C++", True),
        ({"name": "Windows", "run": "ctest", "if": "runner.os == 'Windows'"}, "Windows", False),
        ({"name": "Tools", "run": "pip install pytest"}, "Tools", False),
        ({"name": "Upload test coverage", "uses": "a/codecov@v5"}, "Upload test coverage", False),
    ],
)
def test_only_a_step_that_would_have_run_tests_counts(step, name, is_unrun):
    found = unrun_test_steps([None, workflow([FAILED, step])], FAILED_NAME, [name])
    assert found == [name] * is_unrun


def test_a_namesake_in_another_job_or_before_the_failure_does_not_count():
    step = {"name": "More", "run": "pytest"}
    assert not unrun_test_steps([workflow([step, FAILED], [step])], FAILED_NAME, ["More"])
