from backline.features.ci.feature import CI
from tests.service.features import running
from tests.service.world import LINE

pytestmark = running(CI)


def test_a_refused_check_is_shown_and_a_repeated_question_is_answered(world, github):
    pull = world.repo.propose("Mend it", {"a.jl": "1"}, base=LINE)
    world.repo.report_check(pull.head_sha, "test", "success")
    with github.faults.fail("POST", "/repos/*/check-runs", 422, times=None):
        service = world.install()
        service.ask(pull, "/backline ci")
    [refusal] = [row for row in service.api("activity") if row["kind"] == "check"]
    assert "answered 422" in refusal["outcome"]

    [explanation] = pull.app_comments
    assert f"#issuecomment-{explanation.id})" in service.ask(pull, "/backline ci")
