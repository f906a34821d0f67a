"""Touching edits, changelogs and moved directories."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from backline.git.diffs import Edit
from backline.planning.backport.results import Outcome, Rule
from backline.planning.backport.rules.lines import merge_lines
from tests.backport.scenes import Special, numbered


def test_touching_edits_are_merged_and_listed(scene):
    line, source = numbered(l5="line"), Special("100755", numbered(l6="source"))
    backport = scene.pick(*scene.fork({"a": numbered()}, {"a": None, "b": line}, {"a": source}))
    assert backport.outcome is Outcome.RECONCILED
    assert scene.text(backport.commit, "b") == numbered(l5="line", l6="source")
    assert scene.git("ls-tree", backport.commit).startswith("100755")
    assert [(p.path, p.rule, p.line) for p in backport.places] == [("b", Rule.ADJACENT, 6)]


@pytest.mark.parametrize(
    ("line", "source"),
    [
        ("a\nx\nc\n", "a\ny\nc\n"),
        ("a\nb\nx\nc\n", "a\nb\ny\nc\n"),
        ("a\nb\nx", "a\nb\nc\ny\n"),
        ("a\nx\nboth\nc\n", "a\nb\nboth\nc\n"),
    ],
    ids=["same line", "same gap", "no final newline", "same line at the seam"],
)
def test_anything_more_is_a_conflict(scene, line, source):
    commits = scene.fork({"f": "a\nb\nc\n"}, {"f": line}, {"f": source})
    assert scene.pick(*commits, search_seconds=0).conflicts == ("f",)


def edits(side):
    def build(spans):
        found, free = [], 0
        for gap, removed, added in spans:
            start = free + gap
            if start + removed <= 8 and (removed or added):
                lines = tuple(b"%b %d %d\n" % (side, start, n) for n in range(added))
                found.append(Edit(start, start + removed, lines))
                free = start + removed + 1
        return found

    return st.lists(st.tuples(*[st.integers(0, 2)] * 3), max_size=3).map(build)


@given(edits(b"line"), edits(b"source"))
def test_no_line_of_either_side_is_lost_or_reordered(line, source):
    base = [b"base %d\n" % n for n in range(8)]
    merged = merge_lines("file", base, line, source)
    if merged.unresolved:
        assert any(a.start <= b.end and b.start <= a.end for a in line for b in source)
        return
    result = merged.content.splitlines(keepends=True)
    removed = {text for edit in line + source for text in base[edit.start : edit.end]}
    for side, other in ((line, b"source"), (source, b"line")):
        own = list(base)
        for edit in reversed(side):
            own[edit.start : edit.end] = edit.lines
        kept = [text for text in own if text not in removed]
        assert [text for text in result if not text.startswith(other)] == kept


def test_a_new_file_follows_its_directory(scene):
    line = {"old/a": None, "new/a": numbered()}
    backport = scene.pick(*scene.fork({"old/a": numbered()}, line, {"old/b": "1\n"}))
    assert (backport.outcome, scene.files(backport.commit)) == ("reconciled", ["new/a", "new/b"])
    assert [(p.path, p.rule) for p in backport.places] == [("new/b", Rule.MOVED_DIRECTORY)]


OLD = "## [1.0.0] - 2026-01-01\n\n### Fixed\n\n- old\n"
CHANGELOGS = {
    "the neighbours stay behind": (
        "## Unreleased\n\n- feature\n\n{old}",
        "## Unreleased\n\n- ours\n\n{old}",
        "## Unreleased\n\n- feature\n- fix\n  continued\n\n{old}",
        "## Unreleased\n\n- ours\n- fix\n  continued\n\n{old}",
    ),
    "not into a release that is out": (
        "## Unreleased\n\n### Fixed\n\n- one\n\n{old}",
        "## 1.0.1\n\n### Fixed\n\n- one\n- two\n\n{old}",
        "## Unreleased\n\n### Fixed\n\n- one\n- fix\n\n{old}",
        "## Unreleased\n\n### Fixed\n\n- fix\n\n## 1.0.1\n\n### Fixed\n\n- one\n- two\n\n{old}",
    ),
    "a release that the line lacks": (
        "## 2.0.0\n\n- feature\n\n{old}",
        "{old}",
        "## 2.0.0\n\n- feature\n- fix\n\n{old}",
        "## Unreleased\n\n- fix\n\n{old}",
    ),
    "both open the section": (
        "{old}",
        "## Unreleased\n\n### Added\n\n- ours\n\n{old}",
        "## Unreleased\n\n### Fixed\n\n- fix\n\n{old}",
        "## Unreleased\n\n### Added\n\n- ours\n\n### Fixed\n\n- fix\n\n{old}",
    ),
    "underlined, with links": (
        "v1.2\n====\n\n- feature [#1]\n\n[#1]: a\n",
        "v1.2\n====\n\n- ours [#2]\n\n[#2]: b\n",
        "v1.2\n====\n\n- fix [#3]\n- feature [#1]\n\n[#1]: a\n[#3]: c\n",
        "v1.2\n====\n\n- fix [#3]\n- ours [#2]\n\n[#2]: b\n[#3]: c\n",
    ),
    "git would put it under a release that is out": (
        "## Unreleased\n\n- one\n- two\n- three\n\n{old}",
        "## 1.0.1\n\n- one\n- two\n- three\n\n{old}",
        "## Unreleased\n\n- one\n- two\n- three\n- fix\n\n{old}",
        "## Unreleased\n\n- fix\n\n## 1.0.1\n\n- one\n- two\n- three\n\n{old}",
    ),
    "the line has released the version that is in development": (
        "## 1.0.1 (unreleased)\n\n- one\n- two\n\n{old}",
        "## 1.0.1 (2026-02-01)\n\n- one\n- two\n\n{old}",
        "## 1.0.1 (unreleased)\n\n- one\n- two\n- fix\n\n{old}",
        "## Unreleased\n\n- fix\n\n## 1.0.1 (2026-02-01)\n\n- one\n- two\n\n{old}",
    ),
    "git would bring another line's heading": (
        "{old}",
        "{old}",
        "## 1.1.0\n\n- fix\n\n{old}",
        "## Unreleased\n\n- fix\n\n{old}",
    ),
    "the source opens a version and retitles the one before": (
        "## 2.0\n\nBreaking.\n\n{old}",
        "{old}",
        "## 2.0.1\n\nA fix.\n\n## 2.0.0\n\nBreaking.\n\n{old}",
        "## Unreleased\n\nA fix.\n\n{old}",
    ),
    "the source opens a version for each line": (
        "## 2.0\n\nBreaking.\n\n{old}",
        "{old}",
        "## 2.0.1\n\nA fix.\n\n## 2.0.0\n\nBreaking.\n\n## 1.0.1\n\nThe same.\n\n{old}",
        "## 1.0.1\n\nThe same.\n\n{old}",
    ),
    "both sides used the next version": (
        "{old}",
        "## 1.0.1\n\n- ours\n\n{old}",
        "## 1.0.1\n\n- fix\n\n{old}",
        "## Unreleased\n\n- fix\n\n## 1.0.1\n\n- ours\n\n{old}",
    ),
    "the source releases what was unreleased": (
        "## Unreleased\n\n- feature\n\n{old}",
        "## Unreleased\n\n- ours\n\n{old}",
        "## 2.0.0\n\n- feature\n- fix\n\n{old}",
        "## Unreleased\n\n- ours\n- fix\n\n{old}",
    ),
    "a neighbour that the line lacks is reworded": (
        "## Unreleased\n\n- a new feature with a tpyo\n\n{old}",
        "{old}",
        "## Unreleased\n\n- a new feature with a typo\n- fix\n\n{old}",
        "## Unreleased\n\n- fix\n\n{old}",
    ),
    "a neighbour that the line has released is reworded": (
        "## Unreleased\n\n- one\n- an older fix with a tpyo\n\n{old}",
        "## 1.0.1\n\n- one\n- an older fix with a tpyo\n\n{old}",
        "## Unreleased\n\n- one\n- an older fix with a typo\n- fix\n\n{old}",
        "## Unreleased\n\n- fix\n\n## 1.0.1\n\n- one\n- an older fix with a typo\n\n{old}",
    ),
    "a plain list with CRLF": (
        "- a\r\n",
        "- a\r\n- b\r\n",
        "- a\r\n- c\r\n",
        "- a\r\n- c\r\n- b\r\n",
    ),
}


@pytest.mark.parametrize("name", CHANGELOGS)
def test_changelog(scene, name):
    title = "" if "CRLF" in name else "# Changelog\n\n"
    *sides, expected = (title + text.format(old=OLD) for text in CHANGELOGS[name])
    backport = scene.pick(*scene.fork(*({"docs/NEWS.md": text} for text in sides)))
    assert scene.text(backport.commit, "docs/NEWS.md") == expected
    assert {place.rule for place in backport.places} == {Rule.CHANGELOG}


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("section", ["Fixed", "Main changes", "Julia 1.10 support"])
def test_an_entry_finds_its_section_however_that_is_named_and_saved(scene, mark, section):
    top = f"{mark}## Unreleased\n\n### {section}\n\n- old\n"
    sides = (f"{top}- only on main\n", f"{top}- ours\n", f"{top}- only on main\n- fix\n")
    backport = scene.pick(*scene.fork(*({"NEWS.md": text} for text in sides)))
    assert scene.text(backport.commit, "NEWS.md") == f"{top}- ours\n- fix\n"


@pytest.mark.parametrize(
    ("newest", "made"),
    [
        ("2026.10.12", "Unreleased"),
        ("[2026-10-12]", "Unreleased"),
        ("Next (TBD)", "Next (TBD)"),
        ("Dev version", "Dev version"),
    ],
)
def test_an_entry_stays_out_of_a_past_release_whatever_releases_are_called(scene, newest, made):
    past = "## 2026.01.15\n\n### Fixed\n\n- old\n"
    top = f"## {newest}\n\n### Fixed\n\n- only on main\n"
    sides = (f"{top}\n{past}", past, f"{top}- fix\n\n{past}")
    backport = scene.pick(*scene.fork(*({"NEWS.md": text} for text in sides)))
    assert scene.text(backport.commit, "NEWS.md") == f"## {made}\n\n### Fixed\n\n- fix\n\n{past}"


def test_rewording_an_entry_that_the_line_words_otherwise_is_a_conflict(scene):
    sides = ({"CHANGELOG.md": f"- {word}\n"} for word in ("base", "line", "source"))
    assert scene.pick(*scene.fork(*sides)).conflicts == ("CHANGELOG.md",)


def test_a_changelog_that_the_line_lacks_is_left_out_unless_it_is_all_there_is(scene):
    source, onto = scene.fork({"NEWS": "a\n", "x": "1"}, {"NEWS": None}, {"NEWS": "b\n", "y": "1"})
    assert scene.files(scene.pick(source, onto).commit) == ["x", "y"]
    assert scene.pick(scene.add(source, {"NEWS": "c\n"}), onto).conflicts == ("NEWS",)
