"""The support table in the API, as Markdown and as a badge."""

from backline.features.ci.feature import CI
from backline.features.compat.feature import COMPAT
from tests.service.ci import causes, passing
from tests.service.features import running
from tests.service.world import CONFIG, LINE

pytestmark = running(COMPAT, CI)

WORKFLOW = """
on: [push, pull_request]
jobs:
  test:
    name: Julia ${{ matrix.version }}
    strategy:
      matrix:
        version: ['1.10', '1.11', '1']
    steps:
      - uses: julia-actions/setup-julia@v2
        with: {version: '${{ matrix.version }}'}
      - uses: julia-actions/julia-runtest@v1
"""


def standings(service, repository):
    service.settle()
    [table] = service.api("support", repository=repository)
    return {row["label"]: row["standing"] for row in table["rows"]}


def test_a_line_claims_resolves_tests_and_fails(world):
    repo = world.repo
    repo.commit("CI", {".github/workflows/CI.yml": WORKFLOW}, branch=LINE)
    repo.report_job(LINE, "Julia 1.10")
    repo.report_job(LINE, "Julia 1.11", "failure")
    repo.report_job(LINE, "Julia 1", log=passing("1.12.1"))
    service = world.install()
    found = standings(service, "acme/Widget.jl")
    assert [found[julia] for julia in ("1.10", "1.11", "1.12")] == ["tested", "failing", "tested"]
    assert service.api("support")[0]["rows"][0]["resolves"] is True

    world.github.advance(60)
    fix = repo.propose("Mend 1.11", {"a.jl": "1"}, base=LINE)
    repo.report_job(fix.head_sha, "Julia 1.11")
    assert standings(service, "acme/Widget.jl")["1.11"] == "failing"
    fix.merge()
    assert standings(service, "acme/Widget.jl")["1.11"] == "tested"

    world.registry.yank("Compiler", "1.0.0")
    service.poll()
    assert standings(service, "acme/Widget.jl")["1.10"] == "does not resolve"
    repo.delete_branch(LINE)
    service.settle()
    assert service.api("support") == []


def test_configured_axes_serve_a_repository_without_julia(github, start_service):
    config = '[ci.support.GPU]\nA100 = ["cuda/*"]\nK80 = []\n[ci.support.Compiler]\ngcc = ["gcc*"]'
    repo = github.create_repository("acme/solver", {CONFIG: config})
    repo.create_branch("release/1.9")
    repo.tag("v1.9.0", "release/1.9")
    repo.report_status("release/1.9", "gcc 13")
    head = repo.commit("Mend it", {"a.cpp": "1"}, branch="release/1.9")
    repo.report_status("release/1.9", "cuda/a100")
    repo.report_status("release/1.9", "gcc 13", "failure")
    github.install("acme")
    service = start_service()
    expected = {"A100": "tested", "K80": "should work, untested", "gcc": "failing"}
    assert standings(service, "acme/solver") == expected
    assert causes(service, head) == {"gcc 13": "new"}, "it passed on the last tag"

    markdown, badge = (
        "/api/v1/repositories/acme/solver/support.md",
        "/repositories/acme/solver/badges",
    )
    assert "| K80 | should work, untested |" in service.page(markdown)
    assert service.http.get(markdown, params={"branch": "release/0.1"}).status_code == 404
    assert "tested A100" in service.page(f"{badge}/release/1.9.svg?axis=GPU")
    assert "failing gcc" in service.page(f"{badge}/release/1.9.svg?axis=Compiler")
