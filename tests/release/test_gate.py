from datetime import UTC, datetime, timedelta

import pytest

from backline.julia import automerge
from backline.julia.registry.ranges import read_ranges, registered_ranges
from backline.planning.release.gate import (
    CheckedBox,
    Gate,
    ItemState,
    PipelineRun,
    manual_items,
    pipeline_items,
    vouches_for,
)
from tests.release.support import BRANCH, MIT, caveats, failures, package
from tests.support.packages import uuid_of

PASSED, FAILED, PENDING = ItemState


def test_a_broken_side_package_holds_the_release_until_it_is_left_out(single):
    broken = package("Side", "1.0.0", {"Top": "1-2"})
    single.commit("Add a side package", broken)
    refused = single.run("--json", "--into", "next")
    assert (refused.status, refused.json["commit"]) == (1, None)
    assert list(failures(refused.json)) == ["readable"]
    assert "lib/side/Project.toml: [compat] Top" in failures(refused.json)["readable"]
    plan = single.plan("--leave-out", "Side")
    assert (list(plan["versions"]), failures(plan)) == (["Top"], {})
    assert plan["remarks"][0].startswith("Side cannot be released: lib/side/Project.toml: ")


@pytest.mark.parametrize(
    ("files", "key", "evidence"),
    [
        (package("Top", "1.2.2", julia="1.11"), "julia", "supports Julia 1.10.x"),
        (package("Top", "1.2.2", {"Dep": ">= 1"}), "bounded", "no upper bound"),
        (package("Top", "1.2.2", {"Dep": None, "Printf": None}), "bounded", "entry for Dep."),
        (package("Top", "1.2.2", {"Dep": "0.5 - 1"}), "bounded", "among the 0.x versions"),
        (package("Top", "1.2.2", julia="1.10, 2"), "bounded", "Julia 2 or later"),
        (package("Top", "1.2.2", extras={"Gone": "1", "Free": None}), "registrator", "Gone"),
        (package("Top", "1.2.2", weak={"Top": None}), "registrator", "dependency of itself"),
        (package("Top", "1.2.2", julia="0.6, 1.10"), "registrator", "starts below 0.7"),
        (package("Top", "1.2.2", {"Old": "1"}), "installs", "Julia 1.12, the highest"),
        (package("Top", "1.2.2", {"New": "1"}), "installs", "Julia 1.10, the lowest"),
        (package("Top", "1.2.2", {"New": "1"}, julia="1"), "installs", "Julia 1.1, the lowest"),
        ({"src/top.jl": ""}, "contents", "src/Top.jl and src/top.jl differ only in case"),
        ({"src/Top.jl": None}, "contents", "has no src/Top.jl"),
        ({"JuliaProject.toml": package("Top", "1.2.2")["Project.toml"]}, "contents", "both"),
        ({"LICENSE": "\n"}, "licence", "Top has none"),
        ({"LICENSE": "Creative Commons Legal Code\nCC0 1.0"}, "licence", "not OSI-approved"),
        ({"LICENSE": None}, "licence", "Top has none"),
        (
            {"LICENSE": None, "README.md": "Dep has the Apache License, Version 2.0."},
            "licence",
            "none",
        ),
        (package("Top", "1.2.2", {"Dep": "2"}), "resolves:1", "Dep"),
    ],
)
def test_a_failing_item_is_shown_and_the_plan_still_committed(single, files, key, evidence):
    single.registry.register("Dep", "1.0.0").register("Old", "1.0.0", julia="1.0-1.11")
    single.registry.register("New", "1.0.0", julia="1.11-1")
    single.commit("Change", files)
    result = single.run("--json", "--into", "next")
    assert list(failures(result.json)) == [key]
    assert evidence in failures(result.json)[key]
    assert result.json["commit"] == single.repo.git("rev-parse", "next")
    assert result.status == (key == "resolves:1")


@pytest.mark.parametrize(
    ("files", "caveat"),
    [
        ({"LICENSE": None, "README.md": f"# Top\n\n{MIT}"}, None),
        ({"LICENSE": None, "GPL-3.0.txt": "GNU GENERAL PUBLIC LICENSE\nVersion 3"}, None),
        ({"LICENSE": "Ask us first."}, "LICENSE was not recognised"),
        (package("Top", "1.2.2", {"Printf": None, "Dep_jll": ">= 1"}), None),
        (package("Top", "1.2.2", {"Dep_jll": "1"}, julia="1.3"), "not checked for Julia 1.3"),
        (package("Top", "1.2.2", {"Capped": "1"}), "does not install on Julia 1.13"),
    ],
)
def test_what_automerge_may_accept_passes_and_doubts_are_said(single, files, caveat):
    single.registry.register("Dep_jll", "1.0.0").register("Capped", "1.0.0", julia="1.6-1.12")
    single.commit("Change", files)
    plan = single.plan()
    said = [each for each in caveats(plan) if "no address" not in each]
    assert failures(plan) == {}
    assert [caveat in each for each in said] == ([True] if caveat else [])


def test_a_julia_that_ships_the_package_itself_is_not_held_against_it(line):
    statistics = "10745b16-79ce-11e8-11f9-7d13ad32a3b2"
    files = package("Top", "1.2.0", julia="1.9")
    line.commit("Start", {k: v.replace(uuid_of("Top"), statistics) for k, v in files.items()})
    line.repo.git("branch", "upgradable")
    plan = line.plan(branch="upgradable")
    assert failures(plan) == {}
    assert "Julia 1.9 was not tried: it may ship Top." in caveats(plan)


def test_a_licence_that_links_out_of_the_package_does_not_count(line):
    line.released(package("Top", "1.2.2") | package("Side", "0.4.0"), Top="1.2.2", Side="0.4.0")
    licence = line.repo.path / "lib/side/LICENSE"
    licence.unlink()
    licence.symlink_to("../../LICENSE")
    line.repo.git("commit", "-qam", "Share the licence")
    assert failures(line.plan()) == {"licence": "Side has none in its folder."}


@pytest.mark.parametrize(
    ("entries", "is_refused"),
    [
        (["0", "0.5 - 1", "< 2", "< 1", "0.5 - 0", ">= 1", "1, >= 3", "~0", "2 - 1"], True),
        (["0.0", "0.5, 1", "< 0.9", "1 - 3", "=1.2.3", "0.1 - 0.9", "~1"], False),
    ],
)
def test_upper_bounds_as_automerge_reads_them(entries, is_refused):
    assert [
        e for e in entries if bool(automerge.dependency_bound_fault(e)) == is_refused
    ] == entries


@pytest.mark.parametrize(
    ("old", "new", "is_narrower"),
    [
        ("1.6.0-1", "1.6", False),
        ("1.6.0-1", "1.3", False),
        ("1.6.0-1", "1.6.1", True),
        ("1.6-1", "1.6", True),
        ("*", "1", True),
        ("1", "1.7 - 1.0", False),
        (["0.7", "1"], "0.7, 1", False),
        ("1", "0.7, 1", True),
    ],
)
def test_narrowing_as_automerge_reads_it(old, new, is_narrower):
    assert automerge.narrows(read_ranges(old), registered_ranges(new)) is is_narrower


@pytest.mark.parametrize(
    ("paths", "is_refused"),
    [
        *(([name], True) for name in ("aux.jl", "a/Con/b.jl", "a:b.jl", "a.", "a /b", "a\nb")),
        (["gpu/a.jl", "GPU/b.jl"], True),
        (["aux.inc.jl", "auxiliary.jl", "com0.jl", "a/x.jl", "b/X.jl"], False),
    ],
)
def test_names_in_src(paths, is_refused):
    assert bool(list(automerge.name_faults("src", paths))) is is_refused


@pytest.mark.parametrize(
    ("version", "fault"), [("1.4.0", "more than one step above 1.2.2"), ("1.1.0", "is below 1.2.2")]
)
def test_a_version_must_follow_a_registered_one(single, version, fault):
    single.commit("Jump", package("Top", version), branch="main")
    assert fault in failures(single.plan(branch="main"))["sequential"]


@pytest.mark.parametrize(("version", "newer"), [("1.2.2", "1.3.0"), ("0.4.1", "0.3.0")])
def test_a_patch_may_not_drop_a_julia_even_where_automerge_allows_it(line, version, newer):
    line.registry.register("Top", newer)
    line.released(package("Top", version), Top=version)
    line.commit("Narrow", package("Top", version, julia="1.11"))
    failed = failures(line.plan())
    assert list(failed) == ["julia"]
    assert "supports Julia 1.10.x" in failed["julia"]


@pytest.mark.parametrize(
    ("julia", "is_newest_line", "failed"),
    [("1.11", False, []), ("1.12", False, ["julia"]), ("1.11", True, ["julia"])],
)
def test_an_older_line_may_drop_a_julia_on_which_it_does_not_install(
    line, julia, is_newest_line, failed
):
    line.registry.register("New", "1.0.0", julia="1.11-1")
    line.commit("Start", package("Top", "1.2.2", {"New": "1"}))
    line.register("Top", "1.2.2", {"New": "1"})
    if not is_newest_line:
        line.registry.register("Top", "1.3.0")
    line.commit("Narrow", package("Top", "1.2.2", {"New": "1"}, julia=julia))
    plan = line.plan()
    assert list(failures(plan)) == failed
    assert any("on Julia 1.10 anyway" in each for each in caveats(plan)) == (julia == "1.11")


def test_an_old_fault_fails_only_where_automerge_is_known_to_run(line):
    line.commit("Start", {"Project.toml": package("Top", "1.2.2")["Project.toml"], "LICENSE": MIT})
    line.register("Top", "1.2.2", julia="1.10-1")
    line.commit("Fix", {"fix.jl": ""})
    assert failures(line.plan()) == {}
    index = line.registry.path / "Registry.toml"
    general = "23338594-aafe-5451-b93e-139f81909106"
    index.write_text(index.read_text().replace(uuid_of("Example"), general))
    assert list(failures(line.plan())) == ["contents", "julia"]


@pytest.mark.parametrize(
    ("remotes", "passes"),
    [
        (["https://user:secret@example.org/new/Top.jl.git"], False),
        (["https://example.com/acme/Top.jl.git"], False),
        (["https://example.org/fork/Top.jl", "git@example.org:Acme/top.jl"], True),
        (["ssh://git@example.org:22/acme/Top.jl.git/"], True),
        (["/a/local/path"], True),
    ],
)
def test_a_repository_that_has_moved_fails(single, remotes, passes):
    single.register("Top", "1.2.2", repo="https://example.org/acme/Top.jl.git")
    single.commit("Fix", {"fix.jl": ""})
    for number, url in enumerate(remotes):
        single.repo.git("remote", "add", f"remote{number}", url)
    plan = single.plan()
    assert list(failures(plan)) == ([] if passes else ["registrator"])
    assert "secret" not in str(plan)
    assert bool(caveats(plan)) == (remotes == ["/a/local/path"])


def test_a_package_that_has_changed_folders_fails(line):
    line.commit("Start", package("Side", "1.2.2"))
    line.register("Side", "1.2.2", repo="https://example.org/acme/Side.jl.git")
    line.commit("Fix", {"lib/side/fix.jl": ""})
    assert "folder '.', and is in 'lib/side'" in failures(line.plan())["registrator"]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        (uuid_of("Top"), uuid_of("Other"), "registered with another UUID"),
        (uuid_of("Printf"), uuid_of("Other"), "wrong UUID for Printf"),
        (uuid_of("Weak"), uuid_of("Other"), "which is not in the Example registry"),
        ("Dep =", "Alias =", "it is registered as Dep"),
    ],
)
def test_names_and_uuids_must_be_the_registered_ones(single, old, new, fault):
    single.registry.register("Dep", "1.0.0").register("Weak", "1.0.0")
    files = package("Top", "1.2.2", {"Printf": None, "Dep": "1"}, weak={"Weak": None})
    project = files["Project.toml"]
    single.commit("Change", {"Project.toml": project.replace(old, new)})
    assert fault in failures(single.plan())["registrator"]


def test_registrator_takes_an_annotated_tag_for_another_commit(single):
    single.commit("Fix", package("Top", "1.2.3"))
    single.repo.git("tag", "v1.2.3")
    assert failures(single.plan()) == {}
    single.repo.git("tag", "-f", "-m", "Release", "v1.2.3")
    assert "annotated" in failures(single.plan())["registrator"]


def test_a_release_from_another_branch_must_be_merged(single):
    single.commit("Hot fix", package("Top", "1.2.3"), branch="hot")
    single.register("Top", "1.2.3")
    single.commit("Fix", {"fix.jl": ""}, branch=BRANCH)
    assert "another branch" in failures(single.plan())["history"]
    assert single.run("--strict").status == 1
    single.repo.git("merge", "-q", "--no-edit", "hot")
    assert failures(single.plan()) == {}


def test_packages_that_pin_each_other_cannot_be_registered(line):
    files = package("Top", "1.2.2", {"Core": "=1.2.2"})
    line.released(files | package("Core", "1.2.2", {"Top": "=1.2.2"}), Top="1.2.2", Core="1.2.2")
    line.commit("Fix", {"fix.jl": ""})
    assert "each need the other" in failures(line.plan())["resolves:1"]


@pytest.mark.parametrize(
    ("committed", "handled", "is_meant"),
    [(-9, 1, True), (0, 1, True), (1, 2, False), (-9, 11, False)],
)
def test_a_request_vouches_for_no_commit_that_may_be_newer(committed, handled, is_meant):
    asked, minute = datetime(2027, 1, 1, tzinfo=UTC), timedelta(minutes=1)
    assert vouches_for(asked, asked + committed * minute, asked + handled * minute) is is_meant


def test_pipelines():
    runs = [
        PipelineRun("gpu", "old", PASSED),
        PipelineRun("full", "new", FAILED),
        PipelineRun("full", "new", PASSED),
    ]
    items = pipeline_items("new", ["gpu", "full"], runs)
    assert [item.state for item in items] == [PENDING, PASSED]
    assert Gate(tuple(items)).state is PENDING


def test_a_tick_needs_write_access_and_this_commit():
    ticks = [
        CheckedBox("Device", "outsider", "new", False),
        CheckedBox("Device", "maintainer", "old", True),
    ]
    assert manual_items("new", ["Device"], ticks)[0].state is PENDING
    [item] = manual_items("old", ["Device"], ticks)
    assert (item.state, item.evidence) == (PASSED, ("Ticked by maintainer at old.",))


def test_a_julia_bound_that_admits_nothing_is_not_also_called_a_loss(single):
    single.commit("Mistype", package("Top", "1.2.2", julia="2 - 1.0"))
    assert list(failures(single.plan())) == ["bounded", "resolves:1"]
