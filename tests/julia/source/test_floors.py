import pytest

from backline.cli.registries import open_catalog
from backline.git.repository import Repository
from backline.julia.source.files import JuliaFiles
from backline.julia.source.sources import Sources
from backline.julia.source.upstream import Wanted
from backline.julia.version import Version
from backline.planning.compat.floors import floors_of_commit
from tests.support.cli import backline
from tests.support.gitrepo import GitRepo
from tests.support.packages import RegistryFolder, project_toml, uuid_of

ADDED = {
    "1.0.0": '# fresh is to come\n"fresh"\nold() = 1\nhidden() = 1\nexport old\nmodule Sub end',
    "1.1.0": "export hidden",
    "1.2.0": "fresh() = 1\nmacro mac() end\nmacro lit_str(s) end\nexport fresh, @mac, @lit_str",
    "1.2.1": "inner() = 1\npublic inner\nsum() = 1\nexport sum\nusing Other: borrowed",
    "1.3.0": "struct Thing end\nexport Thing",
    "2.0.0": "later() = 1\nexport later",
}


def release_all(repo, folder="", tag="v"):
    trees, code = {}, ""
    for version, added in ADDED.items():
        code += added + "\n"
        files = {
            f"{folder}Project.toml": project_toml("Dep", version),
            f"{folder}src/Dep.jl": f"module Dep\n{code}end\n",
            f"{folder}test/runtests.jl": "fresh()",
        }
        repo.commit(version, files)
        if tag:
            repo.git("tag", tag + version)
        trees[version] = repo.git("rev-parse", f"HEAD:{folder}")
    return trees


@pytest.fixture(scope="module")
def dep(tmp_path_factory):
    repo = GitRepo(tmp_path_factory.mktemp("dep"))
    release_all(repo)
    return repo.path


@pytest.fixture(scope="module")
def needs(dep, tmp_path_factory):
    """What changing `before` to `after` needs of Dep."""
    repo = Repository.open(GitRepo(tmp_path_factory.mktemp("app")).path)

    def commit(code):
        files = {"Project.toml": project_toml("App", "1.0.0", {"Dep": "1"})}
        files |= code if isinstance(code, dict) else {"src/App.jl": code}
        rows = (f"M 644 inline {p}\ndata {len(c.encode())}\n{c}\n" for p, c in files.items())
        return "commit refs/heads/x\ncommitter M <m> 0 +0000\ndata 0\ndeleteall\n" + "".join(rows)

    def ask(after, before=""):
        repo.run("fast-import", "--force", stdin=(commit(before) + commit(after)).encode())
        report = floors_of_commit(repo, repo.run("rev-parse", "x").text, sources)
        assert not report.unchecked
        return " ".join(f"{floor.needs} {' '.join(floor.symbols)}" for floor in report.floors)

    with repo, Repository.open(dep) as clone, Sources(clones={"Dep": clone}) as sources:
        yield ask


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("using Dep\nf() = fresh()", "1.2.0 fresh"),
        ("\ufeffusing Dep\r\nf() = fresh(old(), Thing)\r\n", "1.3.0 Thing fresh"),
        ('using Dep\nf() = "a $(fresh())"', "1.2.0 fresh"),
        ("using Dep\n@mac", "1.2.0 @mac"),
        ("import Dep\nDep.@mac\n@Dep.mac", "1.2.0 @mac"),
        ('using Dep\nlit"x"', "1.2.0 @lit_str"),
        ("import Dep as D\nD.inner()", "1.2.1 inner"),
        ("import Dep\nconst D = Dep\nD.inner()", "1.2.1 inner"),
        ("using Dep: inner as other", "1.2.1 inner"),
        ("import Dep.inner", "1.2.1 inner"),
        ("import Dep\nDep.inner(x) = 1", "1.2.1 inner"),
        ("import Dep\nDep.Sub.inner()", "1.2.1 inner"),
        ("using Dep\nhidden()", "1.1.0 hidden"),
        ("using Dep\nf(fresh) = 1\ng(x::Thing = fresh()) = 1", "1.3.0 Thing fresh"),
        ("using Dep\nstruct S{T} <: Thing\n fresh::T\nend", "1.3.0 Thing"),
        ("using Dep\nif isdefined(Base, :x)\n fresh()\nend", "1.2.0 fresh"),
        ("using Dep\nlater()", "2.0.0 later"),
        ({"src/App.jl": "", "ext/E.jl": "using ..Dep\nfresh()"}, "1.2.0 fresh"),
        ({"src/App.jl": 'using Dep\ninclude("../lib/a.jl")', "lib/a.jl": "fresh"}, "1.2.0 fresh"),
    ],
)
def test_a_name_that_the_lowest_version_lacks_is_flagged(needs, code, expected):
    assert needs(code) == expected


@pytest.mark.parametrize(
    "code",
    [
        'using Dep\n# fresh()\n#= a #= b =# fresh =#\n"""fresh"""\nf() = raw"$fresh"',
        "import Dep\nfresh()\nDep.hidden()",
        "using Dep\ninner(); unknown(); sum(x); Dep.borrowed(); Dep.old.inner",
        "using Dep\nf(x; fresh = 1) = fresh\ng(Thing...) = Thing",
        "using Dep\nfunction f()\n for i in 1:2\n  g(fresh)\n end\n a, fresh = 1, 2\nend",
        "using Dep\n[fresh for fresh in x]\nmap(fresh -> fresh)\nf() do fresh\n fresh\nend",
        "using Dep\nf(x::Thing) where {Thing<:Real} = g(x.fresh, :fresh; fresh = 1)",
        "using Dep\ntry f() catch fresh\n fresh\nend\nlet Thing = 1\n Thing\nend",
        "using Dep\n@enum E fresh\nfresh",
        "using Dep\nusing Other: fresh\nfresh()",
        "import Dep\nf(Dep) = Dep.inner",
        'using Dep\n@static if pkgversion(Dep) >= v"1.2"\n fresh()\nend',
        "using Dep\nconst HAS = isdefined(Dep, :fresh)\nf() = HAS && Dep.fresh()",
        {"src/App.jl": "using Dep\nfresh()", "src/own.jl": "function fresh end"},
        {"src/App.jl": "fresh()", "ext/E.jl": "using Dep"},
        {"src/App.jl": "using Dep", "test/runtests.jl": "using Dep\nfresh()"},
        pytest.param("using Dep\n" + "(" * 3000 + "old" + ")" * 3000 + "\nfunction (", id="deep"),
    ],
)
def test_what_only_looks_like_an_upstreams_new_name_is_not(needs, code):
    assert needs(code) == ""


def test_only_names_new_to_the_package_count(needs):
    before = {"src/App.jl": "using Dep\nfresh()"}
    assert needs(before | {"src/b.jl": "Dep.fresh(Thing)"}, before) == "1.3.0 Thing"
    assert needs(before, before | {"src/b.jl": "fresh() = 1"}) == "1.2.0 fresh"


@pytest.fixture
def app(tmp_path):
    repo = GitRepo(tmp_path / "app")
    project = project_toml("App", "1.0.0", {"Dep": "1, 2", "Else": "1", "Printf": "1"})
    repo.commit("Start", {"Project.toml": project, "src/App.jl": "using Dep, Else, Printf\n"})
    repo.commit("Use it", {"src/a.jl": "\nfresh()"})
    return repo


def test_the_command_advises_and_says_what_it_could_not_check(app, dep):
    result = backline("floors", app.path, "main", "--source", f"Dep={dep}", "--json")
    [floor] = result.json["floors"]
    assert result.status == 0
    assert [floor[key] for key in ("name", "bound", "needs")] == ["Dep", "1, 2", "1.2.0"]
    assert (floor["symbols"], floor["edit"]["new"]) == (["fresh"], "1.2.0, 2")
    assert result.json["unchecked"] == [{"name": "Else", "reason": "no clone of it was given"}]
    app.commit("More", {"src/b.jl": "Dep.inner()"})
    shown = backline("floors", app.path, "main~2..main", "--source", f"Dep={dep}").stdout
    assert "needs at least Dep 1.2.1, for `inner`" in shown
    assert "src/a.jl:2: fresh, since 1.2.0" in shown


@pytest.mark.parametrize(
    ("commit", "source", "cause"),
    [("nope", "Dep=.", "nope: is not a commit"), ("main", "Dep", "NAME=CLONE")],
)
def test_bad_input_is_named(app, commit, source, cause):
    result = backline("floors", app.path, commit, "--source", source)
    assert (result.status, cause in result.stderr) == (2, True)


def test_an_unreachable_registry_leaves_the_tags(app, dep):
    options = ("--source", f"Dep={dep}", "--registry", f"file://{dep}/none", "--json")
    assert backline("floors", app.path, "main", *options).json["floors"][0]["needs"] == "1.2.0"


def test_a_subdirectory_package_is_read_by_tree_and_lost_trees_never_raise_advice(app, tmp_path):
    clone = GitRepo(tmp_path / "mono")
    registry = RegistryFolder(tmp_path / "registry").register("Dep", "1.1.5")
    for version, tree in release_all(clone, "lib/Dep/", tag=None).items():
        registry.register("Dep", version, tree=None if version == "1.0.0" else tree)
    registry.register("Else", "1.0.0", repo="git@example.org:Else.jl.git")
    options = ("--source", f"Dep={clone.path}", "--registry", registry.path, "--json")
    report = backline("floors", app.path, "main", *options).json
    assert report["floors"][0]["needs"] == "1.1.5"
    assert [each["reason"] for each in report["unchecked"]] == [
        "its clone lacks the source of 1.0.0",
        "its address in the registry is not a plain https one",
    ]


def test_monorepos_on_both_sides(tmp_path):
    clone, app = GitRepo(tmp_path / "mono"), GitRepo(tmp_path / "app")
    release_all(clone, "Dep/", tag="Dep-v")
    files = {
        "Project.toml": project_toml("App", "1.0.0", {"Part": "1", "Dep": "1"}),
        "src/App.jl": "using Part, Dep\nfresh(Thing)",
        "lib/Part/Project.toml": project_toml("Part", "1.0.0", {"Dep": "1.2"}),
        "lib/Part/src/Part.jl": "import Dep\nDep.inner()\nstruct Thing end\nexport Thing",
    }
    app.commit("Start", files)
    report = backline("floors", app.path, "main", "--source", f"Dep={clone.path}", "--json").json
    assert [each["edit"] for each in report["floors"]] == [
        {"file": "lib/Part/Project.toml", "name": "Dep", "old": "1.2", "new": "1.2.1"}
    ]


def test_few_versions_are_read_yet_a_reverted_name_is_found_where_it_first_came(
    dep, tmp_path, monkeypatch
):
    listed, listing = [], JuliaFiles.listing
    monkeypatch.setattr(JuliaFiles, "listing", lambda *a: listed.append(a) or listing(*a))
    registry = RegistryFolder(tmp_path)
    with Repository.open(dep) as clone:
        old, new = (clone.objects.read(f"{tag}:").sha for tag in ("v1.0.0", "v1.2.0"))
        for minor in range(12):
            registry.register("Dep", f"1.{minor}.0", tree=new if minor in (2, 10, 11) else old)
        sources = Sources(open_catalog([str(tmp_path)]), {"Dep": clone})
        upstream = sources.open("Dep", uuid_of("Dep"))
        for name in ("old", "unknown"):
            assert upstream.first_with(upstream.versions, Wanted(name, True)) is None
        assert len(listed) == 2
        assert upstream.first_with(upstream.versions, Wanted("fresh", True)) == Version(1, 2)
        assert len(listed) == 4
