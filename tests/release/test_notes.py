import re
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from backline.julia.registrator import Registration
from backline.planning.release.changelog import add_release
from backline.planning.release.notes import MAX_NOTES_BYTES, Change, Credit, Notes
from tests.release.support import BRANCH, package

NOTES = Notes("1.2.2", (Change("a" * 40, "Fix it", "contributor", 7),))
ENTRY = "Fix it (#7, by contributor)"


def test_notes_name_original_pull_requests_and_authors(single):
    repo = single.repo
    single.registry.register("Dep", "1.0.0")
    source = repo.commit("Fix a leak (#10)", {"a.jl": ""}, branch="main", author="Contributor")
    repo.switch(BRANCH)
    picked = f"[1.2] Fix a leak (#20)\n\n(cherry picked from commit {source})"
    repo.commit(picked, {"a.jl": "", "CHANGELOG.md": "## v1.2.2\n\n* Old\n"})
    repo.commit("Mend sums (#11)", {"b.jl": ""}, branch="batch", author="Reviewer")
    repo.commit("Mend means (backport #12)", {"c.jl": ""})
    repo.switch(BRANCH)
    repo.git("merge", "--no-ff", "-m", "Merge pull request #21 from org/batch\n\nBatch", "batch")
    repo.commit("Merge pull request #13 from org/offset\n\nMend offsets", {"e.jl": ""})
    repo.commit("Try something", {"d.jl": ""})
    repo.git("revert", "--no-edit", "HEAD")
    repo.commit("Allow Dep (#22)", package("Top", "1.2.2", {"Dep": "1"}))
    repo.commit("Bump version", package("Top", "1.2.3-DEV", {"Dep": "1"}))
    assert single.plan("--into", "next")["notes"].split("\n") == [
        "## Changes",
        "",
        "- Fix a leak (#10, by Contributor)",
        "- Mend sums (#11, by Reviewer)",
        "- Mend means (#12, by Maintainer)",
        "- Mend offsets (#13)",
        "",
        "## Compatibility",
        "",
        "- Allow Dep (#22, by Maintainer)",
        "- Dep is now `1`",
    ]
    assert repo.show("next", "CHANGELOG.md").startswith("## v1.2.3\n\n* Fix a leak (#10")


def test_the_author_is_credited_and_never_the_merger_or_the_backporter(single):
    repo = single.repo
    repo.switch("main")
    repo.commit("Start the fix", {"a.jl": ""}, branch="topic", author="Contributor")
    repo.commit("Tidy", {"a.jl": "1"})
    repo.switch("main")
    merged = "Merge pull request #10 from org/topic\n\nFix a leak"
    repo.git("merge", "--no-ff", "-m", merged, "topic")
    merge = repo.git("rev-parse", "HEAD")
    sums = repo.commit("Mend sums (#11)", {"b.jl": ""}, author="Second")
    means = repo.commit("Mend means (#12)", {"c.jl": ""}, author="Third")
    repo.switch(BRANCH)
    picked = "\n(cherry picked from commit {})".format
    cases = {
        merged + picked(merge): "Fix a leak (#10, by Contributor)",
        merged: "Fix a leak (#10, by Contributor)",
        "Mend sums (#11) (#21)": "Mend sums (#11, by Second)",
        "Backports (#22)\n" + picked(sums) + picked(means): "Backports (#22, by Second and Third)",
        "Lost (#13) (#23)\n" + picked("f" * 40): "Lost (#13)",
        "Own (#24)\n\nNeeded before we backport #11.": "Own (#24, by Backporter)",
    }
    for number, message in enumerate(cases):
        repo.commit(message, {f"{number}.jl": ""}, author="Backporter")
    assert single.plan()["notes"].split("\n- ")[1:] == list(cases.values())


def test_what_another_branch_has_released_is_not_listed_as_unreleased(single):
    single.commit("Shipped (#1)", {"a.jl": ""})
    single.repo.git("tag", "v1.2.3", single.commit("Bump", package("Top", "1.2.3"), branch="hot"))
    single.register("Top", "1.2.3")
    single.commit("Waiting (#2)", {"b.jl": ""}, branch=BRANCH)
    assert re.findall(r"#(\d)", single.plan()["notes"]) == ["2"]


def test_a_commit_that_does_more_than_revert_hides_nothing(single):
    first = single.commit("Try (#1)", {"a.jl": ""})
    single.commit(f"Redo (#2)\n\nThis reverts commit {first}.", {"a.jl": None, "b.jl": ""})
    single.commit("Use Printf (#3)", package("Top", "1.2.2", {"Printf": None}))
    assert re.findall(r"#(\d)", single.plan()["notes"]) == ["1", "2", "3"]


def test_a_change_that_brought_its_own_entry_is_not_listed_again(line):
    log = "## Unreleased\n\n{}\n## 1.2.2\n\n- Old\n{}".format
    line.released(package("Top", "1.2.2") | {"NEWS.md": log("", "")}, Top="1.2.2")
    line.commit("Fix sums (#1)", {"a.jl": "", "NEWS.md": log("- Sums are rihgt\n", "")})
    line.commit("Reword", {"NEWS.md": log("- Sums are right\n", "")})
    line.commit("Misplaced (#2)", {"b.jl": "", "NEWS.md": log("- Sums are right\n", "- Means\n")})
    line.commit("Sums (#3)", {"c.jl": ""})
    line.plan("--into", "next")
    assert re.findall(r"#(\d)", line.repo.show("next", "NEWS.md")) == ["2", "3"]


def test_each_package_has_the_notes_since_its_own_release(line):
    logs = {"NEWS.md": "# News\n", "lib/side/NEWS.md": "# News\n", "lib/more/NEWS.md": "# News\n"}
    files = package("Top", "1.2.2") | package("Side", "0.4.0") | package("More", "0.7.0")
    line.released(files | logs, Top="1.2.2", Side="0.4.0", More="0.7.0")
    line.commit("Early (#1)", {"lib/side/a.jl": ""})
    line.released(package("Top", "1.2.3"), Top="1.2.3")
    line.commit("Shipped (#2)", {"lib/more/a.jl": ""})
    line.released(package("More", "0.7.1"), More="0.7.1")
    line.commit("Late (#3)", {"lib/more/b.jl": ""})
    assert re.findall(r"#(\d)", line.plan("--into", "next")["notes"]) == ["1", "2", "3"]
    told = [re.findall(r"#(\d)", line.repo.show("next", path)) for path in logs]
    assert told == [["2", "3"], ["1"], ["3"]]


def test_a_bound_that_packages_changed_since_different_releases_names_each_file(line):
    line.registry.register("Dep", "1.0.0")
    line.released(package("Left", "1.2.0"), Left="1.2.0")
    line.commit("Allow Dep", package("Left", "1.2.0", {"Dep": "1"}))
    line.released(package("Right", "1.2.0"), Right="1.2.0")
    line.commit("Allow Dep", package("Right", "1.2.0", {"Dep": "1"}))
    files = "lib/left/Project.toml and lib/right/Project.toml"
    assert line.plan()["notes"].endswith(f"Dep is now `1` in {files}")


def test_a_changelog_claims_nothing_where_no_earlier_release_is_known():
    assert add_release(b"# News\n", "NEWS.md", "1.2.3", Notes(), date(2027, 3, 4)) == b"# News\n"


def test_the_caller_may_know_better():
    [change] = NOTES.credited({"a" * 40: Credit(3, "author")}).changes
    assert (change.pull, change.via, change.author) == (3, 7, "author")


PIECES = ["@JuliaRegistrator", "@juliaregistrator register", " subdir=x", "branch=main", "`", "\n"]
PIECES += ["`````", "<!-- END RELEASE NOTES -->", "Commit: abc", "\r", "\u200b", "\0", "@", "<b>"]
PIECES += ["JuliaRegistrator", "Release notes:", "\u2028", "\\", "[a](b)", " "]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@settings(max_examples=50)
@given(TEXTS, TEXTS)
def test_commit_text_stays_text(title, author):
    notes = Notes("1", (Change("a" * 40, title, author),)).markdown()
    comment = Registration("Top", "u", "1.2.3", ".", "t", notes).comment
    first, *rest = comment.splitlines()
    assert (first, len(rest)) == ("@JuliaRegistrator register", 6)
    assert not re.search(r"(?i)@\w|```|<!--|-->|subdir=|branch=|commit:|notes:", notes)
    assert not re.search("<b>|<a ", MarkdownIt().render(notes))


def test_long_notes_are_cut():
    notes = Notes("1", NOTES.changes * 5000).markdown()
    assert len(notes.encode()) < MAX_NOTES_BYTES
    assert notes.endswith(" others.")


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("NEWS.md", "# News\n\n«## Top v1.2.3\n* ENTRY\n\n»## Top v1.2.2\n* Old"),
        ("NEWS.md", "## 1.3.0\n\n- New\n\n«## 1.2.3\n\n- ENTRY\n\n»## 1.2.2\n\n- Old\n"),
        ("NEWS.md", "## 1.2.1\n\n- A\n\n## 1.2.2\n\n- B\n«\n## 1.2.3\n\n- ENTRY\n»"),
        ("NEWS.md", "## 1.2.3\n\n- Mine\n«- ENTRY\n»\n## 1.2.2\n"),
        ("NEWS.md", "## Unreleased\n«\n## 1.2.3\n»\n- Mended (#7)\n\n## 1.2.2\n\n- Old\n"),
        ("NEWS.md", "# News\n«\n## v1.2.3\n\n- ENTRY\n»"),
        ("NEWS.md", "«## v1.2.3\n\n- ENTRY\n\n»## In development: Top 0.4\n\n- Stale\n"),
        ("NEWS.md", "«## 1.2.3\n\n- ENTRY\n\n»## 1.2.2\n\n### Upcoming removals\n\n- Old\n"),
        ("NEWS.md", "«# 1.2.3\n\n- ENTRY\n\n»# 1.2.3-rc1\n\n- Try\n\n# 1.2.2\n\n- Old\n"),
        ("NEWS.md", "«# 1.2.3\n\n- ENTRY\n\n»# 1.2.2\n\n## Needs Julia 1.10\n\n- Old\n"),
        ("NEWS.md", "«## 1.2.3\n\n- ENTRY\n\n»## 1.2.2 - Mend a crash in main loop\n\n- Old\n"),
        ("NEWS.md", "## 1.2.4 (upcoming)\n«\n## 1.2.3\n»\n- Mended (#7)\n\n## 1.2.2\n\n- Old\n"),
        ("NEWS.md", "## [1.2.3](x/compare/1.2.3-rc1...1.2.3)\n\n- Mine\n«- ENTRY\n»"),
        (
            "NEWS.md",
            "## [Next](x/compare/1.1.9...HEAD)\n«\n## 1.2.3\n»\n- Mended (#7)\n\n## 1.1.9\n\n",
        ),
        ("NEWS.md", "# News since 1.0\n\n«## Top 1.2.3\n\n- ENTRY\n\n»## Top 1.2.2\n\n- Old\n"),
        ("NEWS.md", "«## 1.2.3 March 2027\n\n- ENTRY\n\n»## 1.2.2 July 2026\n\n- Old\n"),
        ("NEWS.md", "«## 1.2.3 (4 March 2027)\n\n- ENTRY\n\n»## 1.2.2 (21st Jul 2026)\n\n- Old\n"),
        (
            "NEWS.md",
            "«## [1.2.3]\n\n- ENTRY\n\n»## [1.2.2]\n\n[1.2.1]: a\n[1.2.2]: b\n«[1.2.3]: b\n»",
        ),
        (
            "NEWS.md",
            "«## Version [v1.2.3]\n\n- ENTRY\n\n»## Version [v1.2.2]\n\n- Old\n\n"
            "[v1.2.0]: x/tag/v1.2.0\n[v1.2.1]: x/tag/v1.2.1\n«[v1.2.3]: x/tag/v1.2.3\n»[#1]: x/1\n",
        ),
        (
            "NEWS.md",
            "## [1.2.3]\n\n- fix it.\n\n## [1.2.2]\n\n- Old\n\n"
            "«[1.2.3]: x/compare/v1.2.2...v1.2.3\n»[1.2.1]: x/compare/v1.2.0...v1.2.1\n",
        ),
        ("NEWS.md", "«[1.2.3]: b\n»[1.2.2]: b\n\n«## [1.2.3]\n\n- ENTRY\n\n»## [1.2.2]\n\n- Old\n"),
        (
            "CHANGES.rst",
            "«1.2.3 (March 4, 2027)\n=====================\n\n- ENTRY\n\n»"
            "1.2.2 (May 1, 2026)\n===================\n\n- Old\n",
        ),
        (
            "CHANGELOG.md",
            "## [Unreleased]\n«\n## [1.2.3] - 2027-03-04\n\n- ENTRY\n»\n"
            "## [1.2.2] - 2026-01-02\n\n- Old\n\n"
            "«[1.2.3]: https://example.org/compare/v1.2.2...v1.2.3\n»"
            "[1.2.2]: https://example.org/compare/v1.2.1...v1.2.2\n",
        ),
    ],
)
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_changelogs_keep_their_style_and_every_byte(name, marked, mark, newline):
    marked = mark + marked.replace("ENTRY", ENTRY).replace("\n", newline)
    before = re.sub("(?s)«.*?»", "", marked).encode()
    after = add_release(before, name, "1.2.3", NOTES, date(2027, 3, 4))
    assert after.decode() == re.sub("[«»]", "", marked)
    assert add_release(after, name, "1.2.3", NOTES, date(2027, 3, 5)) == after
