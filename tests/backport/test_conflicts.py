"""Prerequisites, drafts with markers, and the `pick` command."""

import pytest

from backline.git.repository import Repository
from backline.planning.backport.markers import Marker, remaining_markers, untouched_conflicts
from backline.planning.backport.results import Outcome
from tests.backport.scenes import numbered
from tests.support.cli import backline


def rewrites(scene, times):
    """The line, and commits that each rewrite line 5 and have unrelated work between them."""
    tip = scene.add(None, {"a": numbered()}, "Start")
    line, commits = scene.add(tip, {"a": None, "renamed": numbered()}), []
    lines = {}
    for n in range(1, times + 1):
        lines["l5"] = f"take {n}"
        commits.append(scene.add(tip, {"a": numbered(**lines)}, f"Take {n} (#{n // 2 + 1})"))
        lines["l15"] = f"noise {n}"
        tip = scene.add(commits[-1], {"a": numbered(**lines)}, "Noise")
    return line, commits


def test_prerequisites_are_the_fewest_that_git_accepts(scene):
    line, (*earlier, source) = rewrites(scene, 4)
    backport = scene.pick(source, line)
    assert backport.conflicts == ("renamed",)
    assert [one.commit for one in backport.prerequisites] == earlier
    assert [one.pull for one in backport.prerequisites] == [1, 2, 2]
    assert scene.cherry_pick(line, *earlier, source)


def test_none_are_named_past_three_or_past_the_time(scene):
    line, commits = rewrites(scene, 5)
    assert scene.pick(commits[4], line).prerequisites == ()
    assert scene.pick(commits[1], line, search_seconds=1e-9).prerequisites == ()


def test_the_commit_that_made_a_missing_file(scene):
    root = scene.add(None, {"a": "1"})
    maker = scene.add(root, {"b": numbered()})
    source = scene.add(maker, {"b": numbered(l1="fix")})
    assert [one.commit for one in scene.pick(source, root).prerequisites] == [maker]


def project(version):
    return f'name = "A"\nuuid = "{"0" * 8}-0000-0000-0000-{"0" * 12}"\nversion = "{version}"\n'


@pytest.mark.parametrize(
    ("extra", "is_offered"),
    [
        ({"Project.toml": project("1.0.1"), "NEWS.md": "## 1.0.1\n\n- a\n\n## 1.0.0\n"}, True),
        ({"Project.toml": project("2.0.0")}, False),
        ({"NEWS.md": "## 1.1.0\n\n- a\n\n## 1.0.0\n"}, False),
        ({f"file{n}": "1\n" for n in range(20)}, False),
        ({"long": numbered(300)}, False),
    ],
    ids=["a small fix", "a new version", "a new release", "many files", "many lines"],
)
def test_a_prerequisite_is_small_and_of_this_line(scene, extra, is_offered):
    root = scene.add(
        None, {"a": numbered(), "Project.toml": project("1.0.0"), "NEWS.md": "## 1.0.0\n"}
    )
    line = scene.add(root, {"Project.toml": project("1.0.7")})
    earlier = scene.add(root, {"a": numbered(l5="reworked")} | extra, "Rework")
    source = scene.add(earlier, {"a": numbered(l5="fixed")})
    said = backline("pick", scene.path, source, "--onto", line).stdout
    assert ("--with" in said, "Rework (3 files, 8 lines)" in said) == (is_offered, is_offered)


def test_no_prerequisite_is_offered_for_a_changelog(scene):
    root = scene.add(None, {"NEWS.md": "- one\n"})
    source = scene.add(scene.add(root, {"NEWS.md": "- two\n"}), {"NEWS.md": "- three\n"})
    backport = scene.pick(source, root)
    assert (backport.conflicts, backport.prerequisites) == (("NEWS.md",), ())


def test_a_draft_has_markers_until_a_person_removes_them(scene):
    about_markers = "Title\n=======\n\n<<<<<<< example\n"
    base = {"a": numbered(), "guide": about_markers, ".gitattributes": "* -diff\n"}
    source = {"a": numbered(l5="source"), "guide": about_markers + "\nOptions\n=======\n"}
    source, onto = scene.fork(base, {"a": numbered(l5="line")}, source)
    backport = scene.pick(source, onto, markers=True)
    assert (backport.outcome, backport.commit) == (Outcome.CONFLICT, None)
    half = scene.add(backport.draft, {"a": numbered(l5="line\n=======\nsource")})
    done = scene.add(half, {"a": numbered(l5="both"), "guide": None, "moved": about_markers})
    with Repository.open(scene.path) as repository:
        found = [remaining_markers(repository, onto, head) for head in (backport.draft, half, done)]
    assert found == [tuple(Marker("a", n) for n in (5, 7, 9)), (Marker("a", 6),), ()]


def test_a_conflict_that_cannot_hold_markers_is_open_until_its_file_changes(scene):
    source, onto = scene.fork(*({"a": b"\0" + side} for side in (b"base", b"line", b"source")))
    backport = scene.pick(source, onto, markers=True, search_seconds=0)
    heads = backport.draft, scene.add(backport.draft, {"a": b"\0both"})
    with Repository.open(scene.path) as repository:
        found = [untouched_conflicts(repository, heads[0], head, ["a"]) for head in heads]
    assert found == [("a",), ()]


def test_the_command_from_conflict_to_already(scene):
    line, (first, second, source) = rewrites(scene, 3)
    pick = ("pick", scene.path, source, "--onto")
    refused = backline(*pick, line, "--into", "new", "--json")
    assert refused.status == 1
    hunk = {"line": 5, "target": "line 5 of the file\n", "base": "take 2\n", "source": "take 3\n"}
    size = {"files": 1, "lines": 2}
    assert refused.json == {
        "outcome": "conflict",
        "commit": None,
        "conflicts": ["renamed"],
        "prerequisites": [first, second],
        "conflict_details": [{"path": "renamed", "kind": "lines", "hunks": [hunk], "omitted": 0}],
        "prerequisite_details": [
            {"commit": first, "subject": "Take 1 (#1)", "pull": 1, "size": size},
            {"commit": second, "subject": "Take 2 (#2)", "pull": 2, "size": size},
        ],
    }
    assert f"git cherry-pick -x {source}" in backline(*pick, line).stdout
    done = backline(*pick, line, "--into", "new", "--with", second, "--with", first, "--json")
    commit = scene.git("rev-parse", "new")
    assert done.status == 0
    assert done.json == {"outcome": "clean", "commit": commit, "conflicts": [], "prerequisites": []}
    again = backline(*pick, "new", "--json")
    assert (again.status, again.json["outcome"], again.json["commit"]) == (0, "already", None)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["nothing", "--onto", "line"], "nothing: is not a commit"),
        (["line", "--onto=--all"], "--all: is not a commit"),
        (["line", "--onto", "line", "--into", "line"], "line: this branch already exists"),
        (["line", "--onto", "line", "--into", "a b"], "a b: is not a valid branch name"),
    ],
)
def test_bad_input(scene, arguments, named):
    scene.git("branch", "line", scene.add(None, {"a": "1"}))
    result = backline("pick", scene.path, *arguments, "--json")
    assert (result.status, result.stdout) == (2, "")
    assert named in result.stderr
