"""What the service gathers before it excuses a failure, or says what caused it."""

from sqlalchemy import select

from backline.features.ci.feature import CI
from backline.features.ci.queries import watch
from backline.features.compat.feature import COMPAT
from backline.store.tables.ci import AttemptRow, HeadRow
from tests.service.ci import causes, failing, own_checks, passing, verdict
from tests.service.features import running
from tests.service.test_ci import propose, standing_on
from tests.service.world import LINE

pytestmark = running(COMPAT, CI)
SET = '@testset "All" begin\n    @test x == y\nend\n'


def thrown_in(file):
    return failing("old") + (
        "ERROR: LoadError: Some tests did not pass: 0 passed, 1 failed, 0 errored, 0 broken.\n"
        f"in expression starting at /home/runner/work/Widget.jl/{file}:1\n"
    )


def with_compiler(version):
    return f" Status `/t/Manifest.toml`\n  [0a1b2c3d] Compiler v{version}\n"


def test_an_old_failure_is_no_excuse_if_the_source_has_tests_after_it(world):
    repo = world.repo
    repo.commit("Test it", {"test/one.jl": SET, "test/two.jl": SET + SET}, branch=LINE)
    pull = propose(world)
    for revision in (LINE, pull.head_sha):
        repo.report_job(revision, "whole", "failure", log=thrown_in("test/one.jl"))
        repo.report_job(revision, "part", "failure", log=thrown_in("test/two.jl"))
    service = world.install()
    assert causes(service, pull.head_sha) == {"whole": "already failing", "part": "stopped early"}
    assert "so later tests never ran." in own_checks(repo, pull.head_sha)[-1].summary
    found = standing_on(service, repo, pull.head_sha)
    assert found.is_settled and not found.is_acceptable


def test_an_old_failure_is_no_excuse_if_it_made_the_job_skip_a_step_with_tests(world):
    repo = world.repo
    steps = "[{name: Core, run: make test}, {name: Bindings, run: pytest}, {name: Upload, run: up}]"
    workflow = f"on: push\njobs:\n  test:\n    steps: {steps}\n"
    repo.commit("Test it", {".github/workflows/two.yml": workflow}, branch=LINE)
    pull = propose(world)
    for revision in (LINE, pull.head_sha):
        for job, core, bindings in (
            ("whole", "success", "failure"),
            ("part", "failure", "skipped"),
        ):
            ran = {"Core": core, "Bindings": bindings, "Upload": "skipped"}
            repo.report_job(revision, job, "failure", log=failing("old"), steps=ran)
    service = world.install()
    assert causes(service, pull.head_sha) == {"whole": "already failing", "part": "stopped early"}
    assert "Bindings" in own_checks(repo, pull.head_sha)[-1].summary
    assert not standing_on(service, repo, pull.head_sha).is_acceptable


def test_a_line_that_turns_red_with_no_commit_is_told_what_was_registered(world):
    repo, head = world.repo, world.repo.sha(LINE)
    repo.report_job(LINE, "test", log=passing(Compiler="1.0.0"), at=world.github.now() - 3600)
    service = world.install()
    world.registry.register("Unrelated", "1.0.0", {})
    world.registry.register("Backend", "1.0.9", {})
    world.register("Compiler", "1.0.9", {"Backend": "1"})
    red = with_compiler("1.0.9") + failing("broadcasting")
    pull = propose(world)
    repo.report_job(pull.head_sha, "test", "failure", log=red)
    service.settle()
    assert "run's: Compiler 1.0.0 → 1.0.9." in service.ask(pull, "/backline ci")

    repo.start_workflow(LINE, "CI").job("test", "failure", log=red, at=world.github.now() + 600)
    found = verdict(service, head)
    assert found["sentence"].endswith("since this commit last passed: Compiler 1.0.0 → 1.0.9")
    said = "Registered in between: Compiler 1.0.9 and Backend 1.0.9."
    assert said in found["checks"][0]["evidence"]
    assert causes(service, pull.head_sha) == {"test": "already failing"}
    assert said in own_checks(repo, pull.head_sha)[-1].summary


def test_an_excuse_stored_by_the_first_release_is_examined_again(world):
    repo, pull = world.repo, propose(world)
    repo.report_job(LINE, "test", "failure", log=failing("a", expression="old"))
    repo.report_job(pull.head_sha, "test", "failure", log=failing("a", expression="new"))
    service = world.install()
    service.settle()
    with service.context.database.write() as session:
        for row in session.scalars(select(AttemptRow)):
            failure = {"test": ["All", "a"], "count": 1, "assertions": []}
            row.log = {"failures": [failure], "resolver": None}
        head = session.get(HeadRow, (repo.id, pull.head_sha))
        head.verdict = {"state": "already failing", "checks": [], "reported": True}
    found = standing_on(service, repo, pull.head_sha)
    assert not (found.is_settled or found.is_acceptable)
    with service.context.transaction() as tx:
        watch(tx, repo.id, pull.head_sha, LINE)
    assert causes(service, pull.head_sha) == {"test": "new"}
