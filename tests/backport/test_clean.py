"""Results that git calls clean, and that are not what was meant."""

import pytest

from backline.planning.backport.results import Outcome, Rule
from tests.backport.scenes import numbered
from tests.support.cli import backline

UNION = {".gitattributes": "* merge=union\n"}
PAST = "## 1.0.0\n\n- old\n"
PROJECT = 'name = "A"\nuuid = "00000000-0000-0000-0000-000000000000"\nversion = "{}"\n'


def fork(scene, path, base, line, source, shared=UNION):
    return scene.fork({path: base} | shared, {path: line}, {path: source, "code": "fixed\n"})


@pytest.mark.parametrize(
    ("base", "line", "source", "reason"),
    [
        ("a\nx = 1\n", "a\nx = 2\n", "a\nx = 3\n", "kept both versions"),
        ("a\n", "a\nb\nsame\nc\n", "a\nsame\nb\nd\n", "twice"),
        ("a\nmain's\n", "a\n", "a\nmain's\nfix\n", '"main\'s", which the target does without'),
        ("a\nbad\n", "a\nbad\nours\n", "a\n", '"bad", which the change does without'),
    ],
)
def test_what_a_union_merge_kept_is_warned_of(scene, base, line, source, reason):
    source, onto = fork(scene, "list", base, line, source)
    answer = backline("pick", scene.path, source, "--onto", onto, "--json").json
    assert scene.tree(answer["commit"]) == scene.tree(scene.cherry_pick(onto, source))
    [warning] = answer["warnings"]
    assert (answer["outcome"], warning["file"]) == ("clean", "list")
    assert reason in warning["reason"]


def test_two_additions_are_what_a_union_merge_is_for(scene):
    sides = (f"## Unreleased\n\n- a\n{more}\n{PAST}" for more in ("", "- ours\n", "- fix\n"))
    backport = scene.pick(*fork(scene, "NEWS.md", *sides))
    assert (backport.outcome, backport.warnings) == (Outcome.CLEAN, ())


def test_a_removal_that_a_union_merge_drops_is_not_already_there(scene):
    sides = ({"list": text} | UNION for text in ("a\nbad\n", "a\nbad\nours\n", "a\n"))
    backport = scene.pick(*scene.fork(*sides))
    assert scene.text(backport.commit, "list") == "a\nours\n"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("## 1.0.1\n\n- feature\n\n", "## Unreleased\n\n- fix\n\n## 1.0.1\n\n- feature\n\n"),
        ("## Unreleased\n\n- ours\n\n", "## Unreleased\n\n- ours\n- fix\n\n"),
    ],
    ids=["under a release", "with a neighbour"],
)
def test_a_union_merge_of_a_changelog_is_put_right(scene, line, expected):
    base = "## Unreleased\n\n- feature\n"
    sides = (f"{base}\n{PAST}", line + PAST, f"{base}- fix\n\n{PAST}")
    backport = scene.pick(*fork(scene, "NEWS.md", *sides))
    assert scene.text(backport.commit, "NEWS.md") == expected + PAST
    assert backport.outcome is Outcome.RECONCILED
    assert backport.places[0].detail.endswith('instead, the entry is under "Unreleased"')


def test_a_union_merge_leaves_a_project_one_version(scene):
    sides = (PROJECT.format(version) for version in ("2.0.0", "1.0.0", "2.0.1"))
    backport = scene.pick(*fork(scene, "Project.toml", *sides))
    assert scene.text(backport.commit, "Project.toml") == PROJECT.format("1.0.0")
    assert [place.rule for place in backport.places] == [Rule.PROJECT]


def test_a_key_that_both_sides_added_in_different_places_is_there_once(scene):
    top, key = PROJECT.format("1.0.0") + "\n[compat]\n", 'julia = "1.10"\n'
    notes = numbered(4, "# note")
    sides = (top + notes, top + key + notes, top + notes + key)
    backport = scene.pick(*fork(scene, "Project.toml", *sides, shared={}))
    assert scene.text(backport.commit, "Project.toml") == top + key + notes


def test_lines_that_the_target_has_in_another_place_are_warned_of(scene):
    added, text = "def helper(): pass\n", numbered()
    backport = scene.pick(*fork(scene, "a.py", text, added + text, text + added, shared={}))
    assert backport.outcome is Outcome.CLEAN
    assert ["twice" in warning.reason for warning in backport.warnings] == [True]


def test_a_changelog_is_judged_when_another_file_conflicts(scene):
    base, line, source = (
        {"NEWS.md": f"## {title}\n\n- a\n- b\n{more}", "a": numbered(**edit)}
        for title, more, edit in (
            ("Unreleased", "", {}),
            ("1.0.1", "", {"l5": "line"}),
            ("Unreleased", "- fix\n", {"l6": "fix"}),
        )
    )
    backport = scene.pick(*scene.fork(base, line, source))
    assert scene.text(backport.commit, "NEWS.md").startswith("## Unreleased\n\n- fix\n\n## 1.0.1")


@pytest.mark.parametrize("top", ["## 2.0.0\n", "## Notes for 2.0\n\n- fix\n\n## Unreleased\n"])
def test_a_heading_of_another_line_that_is_left_as_git_has_it_is_warned_of(scene, top):
    log = f"## Unreleased\n\n- a\n\n{PAST}"
    sides = (log, log, log.replace("## Unreleased\n", top))
    backport = scene.pick(*fork(scene, "NEWS.md", *sides, shared={}))
    assert ["another line" in warning.reason for warning in backport.warnings] == [True]


def test_an_entry_that_the_source_itself_put_under_a_past_release_is_warned_of(scene):
    log = f"## 1.0.1\n\n- a\n\n{PAST}"
    backport = scene.pick(*fork(scene, "NEWS.md", log, log, f"{log}- fix\n", shared={}))
    assert [each.reason for each in backport.warnings] == [
        'the entry is under "1.0.0", a past release'
    ]


@pytest.mark.parametrize(
    "undated", ["\nRelease date: TBA", "\n\nUnreleased", "\n*Release date: XXXX-XX-XX*", " (TBD)"]
)
def test_a_version_with_no_date_yet_is_no_past_release(scene, undated):
    def log(minor="", patch=""):
        return f"## 1.1.0{undated}\n\n{minor}## 1.0.1{undated}\n\n{patch}{PAST}"

    def reasons(source):
        backport = scene.pick(*fork(scene, "NEWS.md", log(), log(), source, shared={}))
        return [each.reason.partition('", ')[2] for each in backport.warnings]

    assert reasons(log(patch="- fix\n\n")) == []
    assert reasons(log(minor="- fix\n\n")) == ["and not this line's next release"]


def test_a_link_keeps_its_place_in_the_list(scene):
    def log(entries, *links):
        listed = "".join(f"[{each}]: https://example.org/{each}\n" for each in links)
        return f"## Unreleased\n\n{entries}\n{PAST}\n{listed}"

    base, line = log("- feature [2]\n", 1, 2, "badge"), log("- own\n", 1, "badge")
    source = log("- feature [2]\n- fix [3]\n", 1, 2, 3, "badge")
    backport = scene.pick(*fork(scene, "NEWS.md", base, line, source))
    assert scene.text(backport.commit, "NEWS.md") == log("- own\n- fix [3]\n", 1, 3, "badge")


def test_the_line_keeps_its_version_along_with_its_changelog(scene):
    base = {"NEWS.md": PAST, "Project.toml": PROJECT.format("1.0.0")}
    source = {"NEWS.md": f"## 1.1.0\n\n- fix\n\n{PAST}", "Project.toml": PROJECT.format("1.1.0")}
    backport = scene.pick(*scene.fork(base, {"line": "1"}, source))
    assert scene.text(backport.commit, "Project.toml") == PROJECT.format("1.0.0")


def test_code_that_is_in_place_is_there_whatever_the_changelog_calls_it(scene):
    root = scene.add(None, {"a": "1\n", "b": "1\n", "NEWS.md": PAST})
    source = scene.add(root, {"a": "2\n", "b": "2\n", "NEWS.md": f"## 2.0.0\n\n- fix\n\n{PAST}"})
    half = scene.add(root, {"a": "2\n"})
    onto = scene.add(half, {"b": "2\n", "NEWS.md": f"## 1.0.1\n\n- fix\n\n{PAST}"})
    assert scene.pick(source, onto).outcome is Outcome.ALREADY
