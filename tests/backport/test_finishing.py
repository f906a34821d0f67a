"""Conflicts that need no clone: a neighbour's work, moved code, white space, a choice of side."""

import pytest

from backline.planning.backport.results import Outcome, Rule
from tests.backport.scenes import numbered
from tests.support.cli import backline

FIX = "the fix, which is long enough to be told from any other"
OWN, ADAPTED = "what both lines have here", "the fix, as a person adapted it for the lines"


def pick(scene, *arguments):
    return backline("pick", scene.path, *arguments, "--search-seconds", "0", "--json")


@pytest.fixture
def adapted(scene):
    """A fix that conflicts on `line`, and a person's backport of it on release-2.0."""
    source, line = scene.fork({"a": numbered()}, {"a": numbered(l5=OWN)}, {"a": numbered(l5=FIX)})
    message = f"Change\n\n(cherry picked from commit {source})"
    theirs = scene.add(scene.add(line, {"b": "2"}), {"a": numbered(l5=ADAPTED)}, message)
    scene.git("branch", "release-2.0", theirs)
    return source, scene.add(line, {"b": "1"}), theirs


def test_a_neighbours_backport_is_reused_and_credited(scene, adapted):
    source, line, theirs = adapted
    found = pick(scene, source, "--onto", line).json
    assert (found["outcome"], found["via"], "warnings" in found) == ("reconciled", theirs, False)
    assert scene.text(found["commit"], "a") == numbered(l5=ADAPTED)
    message = scene.git("log", "-1", "--format=%B", found["commit"])
    assert source in message and theirs in message
    assert pick(scene, source, "--onto", found["commit"]).json["outcome"] == "already"
    assert pick(scene, source, "--onto", line, "--no-neighbours").status == 1
    scene.git("branch", "-m", "release-2.0", "an-experiment")
    assert pick(scene, source, "--onto", line).status == 1


def test_a_neighbour_never_replaces_a_pick_that_git_gets(scene, adapted):
    source, *_ = adapted
    found = pick(scene, source, "--onto", f"{source}^").json
    assert (found["outcome"], "via" in found) == ("clean", False)


def test_a_neighbours_backport_that_needs_a_guess_too_is_warned_of(scene, adapted):
    source, line, theirs = adapted
    found = pick(scene, source, "--onto", scene.add(line, {"a": numbered(l5=OWN, l6="ours")})).json
    reason = "neither the change nor its backport to release-2.0 fits here as it is"
    assert (found["via"], found["warnings"]) == (theirs, [{"file": "a", "reason": reason}])


def test_code_is_followed_to_the_one_file_that_has_it(scene):
    code, rest = numbered(8, "moved"), numbered(40, "other")
    base = {"new.c": code, "old.c": rest}
    line = {"new.c": None, "old.c": rest + code}
    source, onto = scene.fork(base, line, {"new.c": numbered(8, "moved", l4=FIX)})
    backport = scene.pick(source, onto)
    assert scene.files(backport.commit) == ["old.c"]
    assert scene.text(backport.commit, "old.c") == rest + numbered(8, "moved", l4=FIX)
    [place] = backport.places
    assert (place.path, place.line, place.rule) == ("old.c", 44, Rule.MOVED_CODE)
    assert f"+{FIX}\n" in place.diff

    twice = scene.add(onto, {"third.c": numbered(40, "third") + code})
    assert scene.pick(source, twice, search_seconds=0).outcome is Outcome.CONFLICT


def test_a_block_that_the_change_moves_is_not_taken_for_the_lines_copy(scene):
    block, rest = numbered(8, "moved"), numbered(40, "other")
    line, source = rest + numbered(8, "moved", l4=OWN), block + numbered(40, "other", l20=FIX)
    sides = ({"a.c": text} for text in (rest + block, line, source))
    assert scene.pick(*scene.fork(*sides), search_seconds=0).outcome is Outcome.CONFLICT


def test_the_line_keeps_its_own_indentation(scene):
    def code(indent, result):
        return f"def f(x):\n{indent}y = g(x)\n{indent}return {result}\n"

    sides = code("    ", "y"), code("\t", "y"), code("    ", "y or 0")
    backport = scene.pick(*scene.fork(*({"a.py": text} for text in sides)))
    assert scene.text(backport.commit, "a.py") == code("\t", "y or 0")
    assert [place.rule for place in backport.places] == [Rule.WHITE_SPACE]


def test_a_conflict_is_shown_within_bounds(scene):
    sides = (
        {"a": "".join(numbered(30, f"{n} {side}") + numbered(9, f"same {n}") for n in range(5))}
        for side in ("base", "line " + "x" * 500, "source")
    )
    source, onto = scene.fork(*sides)
    [file] = pick(scene, source, "--onto", onto).json["conflict_details"]
    assert ([hunk["line"] for hunk in file["hunks"]], file["omitted"]) == ([1, 40, 79], 2)
    shown = file["hunks"][0]["target"].splitlines()
    assert (len(shown), max(map(len, shown)), shown[-1]) == (9, 161, "… 22 more lines")


def test_a_file_is_left_out_or_taken_whole(scene):
    base = {"a": numbered(), "test/new.jl": numbered(name="test")}
    change = {"a": numbered(l5=FIX), "test/new.jl": numbered(name="test", l2="a new test")}
    source, onto = scene.fork(base, {"test/new.jl": None}, change)
    offers = pick(scene, source, "--onto", onto).json["offers"]
    assert offers == [{"option": "--without", "path": "test/new.jl"}]
    for options, files in [
        (("--without", "test/new.jl"), ["a"]),
        (("--without", "test/"), ["a"]),
        (("--theirs", "test/new.jl"), ["a", "test/new.jl"]),
    ]:
        found = pick(scene, source, "--onto", onto, *options).json
        assert found["outcome"] == "reconciled"
        assert {
            path: scene.text(found["commit"], path) for path in scene.files(found["commit"])
        } == {path: change[path] for path in files}
    for options, cause in [
        (("--without", "test/nwe.jl"), "is not a file that the change touches"),
        (("--without", "a", "--theirs", "a"), "cannot be both"),
        (("--without", "a", "--without", "test"), "nothing to backport"),
    ]:
        result = pick(scene, source, "--onto", onto, *options)
        assert (result.status, cause in result.stderr) == (2, True), result.stderr
    in_the_fix = scene.add(onto, {"a": numbered(l5=OWN)})
    assert "offers" not in pick(scene, source, "--onto", in_the_fix).json


def test_several_go_in_merge_order_and_a_conflict_holds_up_no_other(scene):
    base = {"a": numbered(), "b": numbered(name="b")}
    first, onto = scene.fork(base, {"b": numbered(name="b", l5=OWN)}, {"a": numbered(l5="first")})
    stuck = scene.add(first, {"b": numbered(name="b", l5=FIX)})
    last = scene.add(stuck, {"a": numbered(l5="first, mended")})
    result = pick(scene, last, stuck, first, last, "--onto", onto, "--into", "picks")
    outcomes = [(each["source"], each["outcome"]) for each in result.json["picks"]]
    assert outcomes == [(first, "clean"), (stuck, "conflict"), (last, "clean")]
    assert (result.status, result.json["commit"], result.json["conflicts"]) == (1, None, ["b"])
    assert scene.git("rev-parse", "picks") == result.json["partial"]
    assert scene.text("picks", "a") == numbered(l5="first, mended")


def test_a_prerequisite_shows_its_size_in_both_forms(scene):
    needed, onto = scene.fork({"a": numbered()}, {"b": "1"}, {"a": numbered(l5="reworked")})
    arguments = ("pick", scene.path, scene.add(needed, {"a": numbered(l5=FIX)}), "--onto", onto)
    [details] = backline(*arguments, "--json").json["prerequisite_details"]
    assert (details["commit"], details["size"]) == (needed, {"files": 1, "lines": 2})
    assert f"{needed[:9]} Change (1 file, 2 lines)" in backline(*arguments).stdout
