import json

import pytest

from backline.git.repository import Repository
from backline.julia.source.followups import Bump, GateExpression, UpstreamRules, follow_ups
from backline.julia.version import parse_version
from tests.support.gitrepo import GitRepo


def look(repo, name="Dep", old="1.4.0", new="2.0.0", rules=None):
    with Repository.open(repo.path) as repository:
        bump = Bump(name, parse_version(old), parse_version(new))
        return follow_ups(repository, "main", bump, rules)


def brief(gate):
    return (gate.kind, " ".join(map(str, gate.versions)), gate.flips)


FORMS = {
    'a = pkgversion(Dep) < v"2"': ("version", "2.0.0", True),
    'a = v"1.2" ≤ Base.pkgversion(App.Dep)': ("version", "1.2.0", False),
    'a = v"1.4" <= pkgversion(Dep) < v"1.5"': ("version", "1.4.0 1.5.0", True),
    "a = pkgversion(Dep).major == 1": ("version", "1.0.0", True),
    "a = (PkgVersion.Version(Dep)) >= VersionNumber(2, 1)": ("version", "2.1.0", False),
    'a = something(pkgversion(Dep), v"0") >= v"2.0.0-"': ("version", "2.0.0-", True),
    "a = pkgversion(Dep) < limit": ("version", "", None),
    'a = App.DEP_VERSION > v"1.9"': ("version", "1.9.0", True),
    "a = isdefined(Dep, :fresh)": ("feature", "", None),
    '@test f() broken = pkgversion(Dep) < v"2"': ("broken", "2.0.0", True),
    "@test_skip Dep.f()": ("skipped", "", None),
    "@test_broken f()  # until Dep is mended": ("broken", "", None),
    "# @test Dep.f()": ("commented-out", "", None),
    'a = pkgversion(Depot) < v"2"': None,
    '# pkgversion(Dep) < v"2"': None,
    'a = "pkgversion(Dep) < 2"': None,
    "println(pkgversion(Dep))": None,
    "@test_broken Depot.f()": None,
}


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_forms_of_gate(tmp_path, ending):
    repo = GitRepo(tmp_path)
    files = {"src/a.jl": "const DEP_VERSION = pkgversion(Dep)", "b.jl": (ending * 2).join(FORMS)}
    repo.commit("Start", files)
    found = {gate.text: brief(gate) for gate in look(repo).gates}
    assert found == {code: expected for code, expected in FORMS.items() if expected}


def test_idle_tests_under_a_gate_come_with_it(tmp_path):
    repo = GitRepo(tmp_path)
    code = """if !(pkgversion(Dep) >= v"2")
        @testset "sums" begin
            @test_broken f()
            # @test g()
        end
    end
    @test_broken h()"""
    repo.commit("Start", {"test/a.jl": code})
    assert [(gate.line, gate.kind, gate.flips, gate.tests) for gate in look(repo).gates] == [
        (1, "version", True, ("sums",)),
        (3, "broken", True, ("sums",)),
        (4, "commented-out", True, ("sums",)),
    ]


def test_configuration_ties_gates_and_checklists_to_an_upstream(tmp_path):
    repo = GitRepo(tmp_path)
    loop = 'for n in 1:4\n v"12.0" <= LIB.version() < v"12.1" && continue\n @testset "n" f()\nend'
    old = 'x = App.LIB.version( ) > v"11"\nOTHER.version() > v"1"\nLIBxversion() > v"1"'
    repo.commit("Old", {"src/a.jl": old}, date="2021-01-01T00:00Z")
    newest = repo.commit("New", {"test/z.jl": loop}, date="2023-01-01T00:00Z")
    repo.commit("Indent", {"src/a.jl": "  " + old}, date="2024-01-01T00:00Z")
    rules = UpstreamRules((GateExpression("LIB.version()"),), ("Regenerate",), ("Skim",))
    found = look(repo, "Lib_jll", "0.3.1", "0.4.0", rules)
    assert [(g.path, g.line, g.introduced.year, g.flips, g.tests) for g in found.gates] == [
        ("test/z.jl", 2, 2023, None, ("n",)),
        ("src/a.jl", 1, 2021, None, ()),
    ]
    assert json.loads(json.dumps(found.as_json()))["gates"][0]["introduced_by"] == newest
    assert found.checklist == ("Regenerate",)
    assert look(repo, "Lib_jll", "0.3.1", "0.3.2", rules).checklist == ("Skim",)
    assert look(repo, "Lib_jll").gates == ()
    same = UpstreamRules((GateExpression("LIB.version()", same_numbers=True),))
    assert [g.flips for g in look(repo, "Lib_jll", "12.0", "12.1", same).gates] == [True, False]


def test_julias_own_gates(tmp_path):
    repo = GitRepo(tmp_path)
    repo.commit("Start", {"a.jl": 'VERSION < v"1.11-" && f()\nDep.VERSION < v"2" && g()'})
    found = look(repo, "julia", "1.10.0", "1.11.0")
    assert [brief(gate) for gate in found.gates] == [("version", "1.11.0-", True)]
