import pytest

from backline.features.backport.feature import BACKPORT
from backline.features.compat.feature import COMPAT
from tests.service.backport.project import WITH_CI
from tests.service.features import only
from tests.service.world import CONFIG
from tests.support.packages import project_toml

LINE = "release-1.0"


@pytest.mark.full
def test_the_description_says_what_the_backport_does_to_the_line(github, start_service, server):
    registry = server.register("127.0.0.1", "/.git")
    files = {
        "Project.toml": project_toml("App", "1.0.0", {"Dep": "1"}),
        "lib/Project.toml": project_toml("Lib", "1.0.0"),
        "src/App.jl": "module App\nusing Dep: old\nend\n",
        CONFIG: "[backport]\nauto_merge = true\n",
    }
    repo = github.create_repository("acme/App.jl", files)
    repo.create_branch(LINE)
    github.install("acme")
    service = start_service(features=WITH_CI, registries=[registry], allow_private_upstreams=True)

    def backport(title, changes):
        source = repo.propose(title, changes)
        source.merge("squash")
        service.ask(source, "/backport 1.0")
        pull = repo.pulls[-1]
        repo.report_check(pull.head_sha, "test", "success")
        service.advance(60)
        assert (pull.base, pull.state) == (LINE, "open")
        return pull

    fresh = backport("Use fresh", {"src/App.jl": "module App\nusing Dep: fresh\nend\n"})
    assert "needs at least Dep 1.1.0, for `fresh`" in fresh.body
    assert "| `Project.toml` | Dep | `1` | `1.1.0` |" in fresh.body
    fresh.commit("Raise it", {"Project.toml": project_toml("App", "1.0.0", {"Dep": "1.1"})})
    service.settle()
    assert "needs at least" not in fresh.body

    project = project_toml("App", "1.0.0", {"Dep": "2"}, julia="1.11")
    broken = backport("Move on", {"Project.toml": project})
    assert 'narrows julia from "1.10" to "1.11"' in broken.body
    assert "no longer" in broken.body

    bumped = backport("Start 1.1", {"lib/Project.toml": project_toml("Lib", "1.1.0")})
    assert "changes the version in `lib/Project.toml` from 1.0.0 to 1.1.0" in bumped.body


def test_a_listed_line_that_has_only_a_tag_gets_its_branch(github, start_service, server):
    repo = github.create_repository("acme/App.jl", {"Project.toml": project_toml("App", "1.0.0")})
    repo.tag("v1.0.0", "main")
    repo.tag("v2.0.0", repo.commit("Break", {"Project.toml": project_toml("App", "2.0.0")}))
    fix = repo.propose("Fix", {"src/fix.jl": "1\n"})
    fix.merge("squash")
    github.install("acme")
    service = start_service(
        features=only(BACKPORT, COMPAT), registries=[server.register("127.0.0.1", "/.git")]
    )
    fix.label("backport 1.0")
    service.settle()
    assert LINE not in repo.branches
    service.ask(fix, "/backport 1.0")
    assert (repo.sha(LINE), repo.pulls[-1].base) == (repo.sha("v1.0.0"), LINE)
    assert "Not done" not in fix.app_comments[0].body
