"""`backline candidates`, on small repositories in a language that Backline knows nothing of."""

import shlex
from dataclasses import replace

import pytest

from backline.git.repository import Repository
from backline.planning.candidates import examination, ranking
from backline.planning.candidates.ranking import KnownPull, Question, rank
from tests.support.cli import backline
from tests.support.gitrepo import GitRepo

LINE = "release-1.0"


def source(name, **edits):
    """Ten lines, far enough apart to merge. `l3="..."` replaces the fourth."""
    rows = (edits.get(f"l{n}", f"int {name}_value_{n} = {n};") for n in range(10))
    return {f"src/{name}.c": "\n/* - */\n\n\n".join(rows) + "\n"}


@pytest.fixture
def repo(tmp_path):
    repo = GitRepo(tmp_path / "repo")
    repo.commit("Start", source("parse") | source("print") | {"README.md": "Read me first.\n"})
    repo.git("branch", LINE)
    return repo


def backport(repo, commit, *options, line=LINE, message=None):
    repo.switch(line)
    repo.git("cherry-pick", *options, commit)
    if message:
        repo.git("commit", "--amend", "--reset-author", "-m", message, author="Another")
    made = repo.git("rev-parse", "HEAD")
    repo.switch("main")
    return made


def candidates(repo, branch="1.0"):
    result = backline("candidates", repo.path, "--branch", branch, "--all", "--json")
    assert result.status == 0, result.stderr
    return result.json["candidates"]


def follow_ups(repo):
    return [
        (each["commit"], link["relation"], link["commit"])
        for each in candidates(repo)
        for link in each["follows"]
    ]


def test_a_fix_to_the_lines_own_code_comes_first(repo):
    fix = repo.commit("Fix a crash (#7)\n\nCloses #3", source("parse", l1="int guarded = 1 + 0;"))
    feature = repo.commit("Add a cache (#8)", source("cache"))
    mend = repo.commit("Fix the cache (#9)", source("cache", l2="int cache_mended = 2;"))
    repo.commit("Bump a tool", {".github/ci.yml": "uses: tool@2\n"}, author="dependabot[bot]")
    objects = repo.git("count-objects")

    first, *others = candidates(repo)

    assert (first["commit"], first["title"], first["pull"]) == (fix, "Fix a crash", 7)
    assert (first["outcome"], first["size"]) == ("clean", {"files": 1, "lines": 2})
    assert first["reasons"] == [
        "its title suggests a fix (“fix”)",
        "it closes an issue",
        "the code that it changes is on the line, from before the fork",
    ]
    assert [each["commit"] for each in others[:2]] == [mend, feature]
    assert others[0]["outcome"] == "conflict"
    assert "but the code that it changes was not found on the line" in others[0]["reasons"]
    assert [each["likely"] for each in (first, *others)] == [True, False, False, False]
    assert repo.git("count-objects") == objects
    said = backline("candidates", repo.path, "--branch", LINE).stdout
    assert "lacks 4 changes from main. There are no earlier backports" in said
    assert f"{fix[:9]} Fix a crash (#7)\n  applies; 1 file, 2 lines\n  - its title" in said
    assert said.index(fix[:9]) < said.index("Less likely:") < said.index(mend[:9])
    assert backline(*shlex.split(said.splitlines()[-1])[1:]).status == 0
    assert "guarded" in repo.show(f"picks-{LINE}", "src/parse.c")


def test_the_offered_command_brings_the_later_fix_of_a_change_along(repo):
    fix = repo.commit("Fix a crash (#7)\n\nCloses #3", source("parse", l1="int guarded = 1 + 0;"))
    repo.commit("Add a test\n\nFixes a regression from #7", {"tests/parse.c": "int tested;\n"})
    likely = [each["commit"] for each in candidates(repo) if each["likely"]]
    assert likely == [fix]
    said = backline("candidates", repo.path, "--branch", LINE).stdout
    assert backline(*shlex.split(said.splitlines()[-1])[1:]).status == 0
    assert "tested" in repo.show(f"picks-{LINE}", "tests/parse.c")


def test_a_merged_branch_is_one_change_and_outcomes_are_the_pickers(repo):
    repo.commit("Start a changelog", {"NEWS.md": "# News\n\n## 1.0.0\n\n- First.\n"})
    repo.git("branch", "-f", LINE)
    news = "# News\n\n## Unreleased\n\n- Feature.\n{}\n## 1.0.0\n\n- First.\n"
    repo.commit("Add a feature", {"NEWS.md": news.format("")})
    repo.commit("One", source("parse", l1="int one_part = 1;"), branch="topic")
    repo.commit("Two", {"NEWS.md": news.format("- Fix.\n")})
    repo.switch("main")
    repo.git("merge", "--no-ff", "topic", "-m", "Merge pull request #5 from a/b\n\nFix parsing")

    found = candidates(repo)

    assert (len(found), found[0]["title"], found[0]["pull"]) == (2, "Fix parsing", 5)
    assert found[0]["outcome"] == "reconciled"
    for each in found:
        picked = backline("pick", repo.path, each["commit"], "--onto", LINE, "--json").json
        assert picked["outcome"] == each["outcome"]


def test_a_change_that_conflicts_in_many_files_keeps_gits_outcome(repo):
    def files(names, first, second):
        return {f"{name}.c": f"int {first};\nint {second};\n" for name in names}

    repo.commit("Add files", files("abcdefg", "first", "second"))
    repo.git("branch", "-f", LINE)
    repo.commit("Edit the line", files("abcdefg", "own", "second"), branch=LINE)
    narrow = repo.commit("Fix three", files("abc", "first", "mended"), branch="main")
    wide = repo.commit("Fix four", files("defg", "first", "mended"))

    outcomes = {each["commit"]: each["outcome"] for each in candidates(repo)}
    assert outcomes == {narrow: "reconciled", wide: "conflict"}


def test_a_trailer_counts_after_later_edits_but_not_on_an_empty_commit(repo):
    kept = repo.commit("Fix one", source("parse", l1="int first_fix = 1;"))
    dropped = repo.commit("Fix two", source("print", l1="int second_fix = 2;"))
    backport(repo, kept, "-x")
    repo.commit(f"Fix two\n\n(cherry picked from commit {dropped})", branch=LINE)
    repo.commit("Rewrite", source("parse", l1="long a = 7;") | source("print", l1="long b = 8;"))

    assert [each["commit"] for each in candidates(repo)] == [dropped]


def test_only_evidence_takes_a_change_off_the_list(repo):
    recorded = repo.commit("Fix one (#1)", source("parse", l1="int first_fix = 1;"))
    retitled = repo.commit("Fix two (#2)", source("print", l1="int second_fix = 2;"))
    alike = repo.commit("Fix typo", {"README.md": "Read this first.\n"})
    undone = repo.commit("Fix four (#4)", source("extra"))
    backport(repo, recorded, "-x")
    backport(repo, retitled, message="Something else")
    repo.commit("Edit since", source("print", l1="int second_fix = 2 + 0;"), branch=LINE)
    repo.commit("Fix typo", {"other.md": "Another file altogether.\n"})
    made = backport(repo, undone, "-x")
    repo.switch(LINE)
    repo.git("revert", "--no-edit", made)

    found = {each["commit"]: each for each in candidates(repo)}
    assert found.keys() == {alike, undone}
    assert (
        f"but {made[:9]} on the line may be an earlier backport of it" in found[undone]["reasons"]
    )
    assert not found[undone]["likely"]


@pytest.mark.parametrize(
    ("message", "pull"),
    [
        ('Merge "Fix parsing" into main', None),
        ("Merge branch 'topic' into 'main'\n\nFix parsing\n\nSee merge request a/b!5", None),
        ("Merge #5\n\n5: Fix parsing r=ann a=bob", 5),
    ],
)
def test_a_merge_by_gerrit_gitlab_or_bors_has_its_own_title(repo, message, pull):
    repo.commit("Work", source("parse", l1="int one_part = 1;"), branch="topic")
    repo.switch("main")
    repo.git("merge", "--no-ff", "topic", "-m", message)
    assert [(each["title"], each["pull"]) for each in candidates(repo)] == [("Fix parsing", pull)]
    backport(repo, "topic", "-x")
    assert candidates(repo) == []


@pytest.mark.parametrize(
    ("message", "edits", "relation"),
    [
        ('Revert "Speed up (#1)"\n\nThis reverts commit {sha}.', {}, "reverts"),
        ("Go back to the old way", {}, "reverts"),
        ("Fix an overflow", {"l1": "long much_faster = 1;"}, "rewrites"),
        ("Guard it\n\nA regression from #1.", {"l1": "{fast}", "l8": "guard();"}, "fixes"),
        ('Guard it\n\nFixes: {sha} ("Speed up")', {"l1": "{fast}", "l8": "guard();"}, "fixes"),
        ("Guard it\n\nFollow-up to #1", {"l1": "{fast}", "l8": "guard();"}, "follows"),
        ("Fix another thing\n\nAs in #1.", {"l1": "{fast}", "l8": "guard();"}, None),
        ("Guard it\n\nFixes other/project#1", {"l1": "{fast}", "l8": "guard();"}, None),
        ("Add wide numbers\n\nCloses #3", {"l1": "long much_faster = 1;"}, None),
        ("Rename a fixture", {"l1": "int renamed_faster = 1;"}, None),
    ],
)
def test_a_follow_up_needs_evidence_and_comes_first(repo, message, edits, relation):
    fast = "int much_faster = 1;"
    taken = repo.commit("Speed up (#1)", source("parse", l1=fast))
    made = backport(repo, taken, "-x")
    edits = {line: text.format(fast=fast) for line, text in edits.items()}
    later = repo.commit(message.format(sha=taken), source("parse", **edits))
    repo.commit("Fix a crash\n\nFixes #99", source("print", l1="int no_crash = 1;"))

    found = candidates(repo)

    follows = [(x["commit"], y["relation"], y["backport"]) for x in found for y in x["follows"]]
    assert follows == ([(later, relation, made)] if relation else [])
    if relation:
        assert found[0]["commit"] == later
        assert found[0]["reasons"][0].endswith(f"#1, which was backported as {made[:9]}")


def test_a_squashed_list_is_followed_up_but_not_for_its_documentation(repo):
    fast = source("parse", l1="int much_faster = 1;")
    taken = repo.commit("Speed up (#1)", fast | {"README.md": "It is much fatser.\n"})
    other = repo.commit("Change printing (#2)", source("print", l1="int other_way = 1;"))
    repo.switch(LINE)
    repo.git("cherry-pick", "--no-commit", taken, other)
    repo.git("commit", "-m", "Backports (#3)\n\n* Speed up (#1)\n\n* Change printing (#2)")
    repo.switch("main")
    typo = repo.commit("Fix a typo (#4)", {"README.md": "It is much faster.\n"})
    revert = repo.commit("Print as before (#5)", source("print"))

    assert [each["commit"] for each in candidates(repo)] == [revert, typo]
    assert follow_ups(repo) == [(revert, "reverts", other)]


def test_a_revert_is_no_follow_up_unless_it_stands_and_the_line_has_the_change(repo):
    change = repo.commit("Speed up (#1)", source("parse", l1="int much_faster = 1;"))
    repo.git("revert", "--no-edit", change)
    revert = repo.git("rev-parse", "HEAD")
    [only] = candidates(repo)
    assert (only["commit"], only["likely"]) == (change, False)
    assert f"but {revert[:9]} reverts it" in only["reasons"]

    backport(repo, change, "-x")
    assert follow_ups(repo) == [(revert, "reverts", change)]

    repo.git("revert", "--no-edit", revert)
    assert follow_ups(repo) == []


def test_habits_are_learnt_from_earlier_lines_whatever_they_are_called(tmp_path):
    repo = GitRepo(tmp_path / "repo")
    repo.commit("Start", {"README.md": "Read me first.\n"})
    repo.git("branch", "1-0-stable")
    folders = ["locale", "theme", "plugin"] * 8
    made = [repo.commit(f"Work {n}", {f"{f}/{n}.txt": f"{n}\n"}) for n, f in enumerate(folders)]
    repo.git("branch", "1-1-stable")
    wanted = repo.commit("Work", {"locale/new.txt": "new\n"})
    repo.commit("Work more", {"theme/new.txt": "new\n"})
    assert candidates(repo, "1-1-stable")[1]["commit"] == wanted

    repo.switch("1-0-stable")
    repo.git("cherry-pick", "-x", *made[::3])

    first = candidates(repo, "1-1-stable")[0]
    assert first["commit"] == wanted
    assert "it changes locale/ (8 of 8 such changes were backported)" in first["reasons"]
    backport(repo, wanted, "-x", line="1-0-stable")
    assert candidates(repo, "1-1-stable")[0]["reasons"][0] == "it was backported to 1-0-stable"


def test_a_second_ranking_examines_only_what_is_new_and_agrees_with_a_fresh_one(repo, monkeypatch):
    examined, learnt = [], []
    examine, learn = examination.Examiner._examine, ranking.learn
    monkeypatch.setattr(
        examination.Examiner,
        "_examine",
        lambda self, entry, *rest: examined.append(entry.sha) or examine(self, entry, *rest),
    )
    monkeypatch.setattr(ranking, "learn", lambda *given: learnt.append(1) or learn(*given))

    def again(memory):
        with Repository.open(repo.path) as repository:
            tips = {name: ref.commit for name, ref in repository.branches().items()}
            question = Question(LINE, "main", tips, pulls={other: KnownPull(2, ("regression",))})
            fresh = rank(repository, question)
            assert rank(repository, replace(question, limit=1)).unranked > 0
            examined.clear(), learnt.clear()
            ranked = rank(repository, question, memory)
        assert ranked.candidates == fresh.candidates
        return ranked

    first = repo.commit("Speed up (#1)", source("parse", l1="int much_faster = 1;"))
    other = repo.commit("Change printing (#2)", source("print", l1="int other_way = 1;"))
    ranked = again(None)
    assert ranked.candidates[0].reasons[0] == "it is labelled “regression”"
    fix = repo.commit("Fix an overflow (#3)", source("parse", l1="long much_faster = 1;"))
    ranked = again(ranked.memory)
    assert (examined, learnt) == ([fix], [])
    backport(repo, first, "-x")
    ranked = again(ranked.memory)
    assert (examined, learnt) == ([first, fix], [1])
    assert [each.commit for each in ranked.candidates] == [fix, other]
    repo.git("branch", "-f", LINE, f"{LINE}^")
    assert len(again(ranked.memory).candidates) == 3


def test_a_line_that_has_only_a_tag_is_ranked_and_its_command_works(repo):
    repo.git("tag", "v1.0.0")
    repo.git("branch", "-D", LINE)
    fix = repo.commit("Fix a crash (#7)\n\nFixes #3", source("parse", l3="int guarded;"))
    repo.git("tag", "v2.0.0")
    assert [each["commit"] for each in candidates(repo)] == [fix]
    said = backline("candidates", repo.path, "--branch", LINE).stdout
    assert backline(*shlex.split(said.splitlines()[-1])[1:]).status == 0
    assert repo.git("rev-parse", f"picks-{LINE}^") == repo.git("rev-parse", "v1.0.0")


def test_the_next_version_bump_is_no_follow_up_though_it_closes_an_issue(repo):
    backport(repo, repo.commit("Version 1.0.1", source("parse", l3="int patch = 1;")), "-x")
    repo.commit("Now working on version 1.0.2\n\nFixes #9", source("parse", l3="int patch = 2;"))
    assert (len(candidates(repo)), follow_ups(repo)) == (1, [])


def test_bad_input_is_named(repo):
    repo.git("checkout", "-q", "--orphan", "pages")
    repo.commit("Unrelated")
    for branch, cause in [
        ("main", "is the default branch"),
        ("9.9", "there is no such branch"),
        ("pages", "shares no history with main"),
    ]:
        result = backline("candidates", repo.path, "--branch", branch)
        assert result.status == 2
        assert cause in result.stderr
    assert (
        "lacks none of the changes" in backline("candidates", repo.path, "--branch", "1.0").stdout
    )
