"""`clean` is what `git cherry-pick` gives, and nothing in a repository is ever run."""

import random
import subprocess

import pytest

from backline.git import command
from backline.git.repository import Identity, Repository
from backline.planning.backport.messages import defuse_ci_markers
from backline.planning.backport.picker import Picker
from backline.planning.backport.results import Outcome
from tests.backport.scenes import Scene, Special, numbered

TEXT = numbered()
EARLY, LATE = numbered(l2="early"), numbered(l18="late")
APPENDED = {"d/e/list": TEXT + "ours\n"}, {"d/e/list": TEXT + "theirs\n"}

CLEAN = {
    "renamed on the line": ({"a": TEXT}, {"a": None, "b": EARLY}, {"a": LATE}),
    "renamed by the source": ({"a": TEXT}, {"a": EARLY}, {"a": None, "ü b": LATE}),
    "directory moved": ({"x/a": TEXT}, {"x/a": None, "y/a": TEXT}, {"x/a": LATE}),
    "binary": ({"a": b"\0one"}, {"b": "x"}, {"a": b"\0two"}),
    "mode": ({"a": TEXT}, {"a": EARLY}, {"a": Special("100755", TEXT)}),
    "link": ({"a": Special("120000", "x")}, {"b": "x"}, {"a": Special("120000", "/y")}),
    "submodule": (
        {"a": Special("160000", "1" * 40)},
        {"b": "x"},
        {"a": Special("160000", "2" * 40)},
    ),
    "union": ({"d/e/list": TEXT, ".gitattributes": "list merge=union\n"}, *APPENDED),
    "nested union": ({"d/e/list": TEXT, "d/.gitattributes": "e/* merge=union\n"}, *APPENDED),
    "attributes that the source brings": (
        {"a": TEXT},
        {"a": EARLY},
        {"a": LATE, ".gitattributes": "a -merge\n"},
    ),
}
CONFLICTING = {
    "-merge": ({"d/a": TEXT}, {"d/a": EARLY, "d/.gitattributes": "a -merge\n"}, {"d/a": LATE}),
    "binary attribute": ({"a": TEXT, ".gitattributes": "* binary\n"}, {"a": EARLY}, {"a": LATE}),
    "binary content": ({"a": b"\0one"}, {"a": b"\0two"}, {"a": b"\0three"}),
    "deleted": ({"a": TEXT, "b": "x"}, {"a": None}, {"a": LATE}),
    "file and directory": ({"b": "x"}, {"a/b": TEXT}, {"a": numbered(name="other")}),
    "links": tuple({"a": Special("120000", target)} for target in "xyz"),
    "submodules": tuple({"a": Special("160000", digit * 40)} for digit in "123"),
    "both add": ({"b": "x"}, {"a": "ours\n"}, {"a": "theirs\n"}),
}


@pytest.mark.parametrize("name", CLEAN)
def test_clean_is_gits_tree(scene, name):
    source, onto = scene.fork(*CLEAN[name])
    backport = scene.pick(source, onto)
    assert backport.outcome is Outcome.CLEAN
    assert scene.tree(backport.commit) == scene.tree(scene.cherry_pick(onto, source))


@pytest.mark.parametrize("name", CONFLICTING)
def test_conflict_where_git_has_one(scene, name):
    source, onto = scene.fork(*CONFLICTING[name])
    backport = scene.pick(source, onto, search_seconds=0)
    assert scene.cherry_pick(onto, source) is None
    assert (backport.outcome, backport.commit) == (Outcome.CONFLICT, None)
    assert backport.conflicts == ("d/a" if name == "-merge" else "a",)


def test_root_and_merge_commits(scene):
    root = scene.add(None, {"root": "1\n"})
    main, side = scene.add(root, {"main": "1\n"}), scene.add(root, {"side": "1\n"})
    merge = scene.add([main, side], {"side": "1\n"})
    onto = scene.add(None, {"line": "1\n"})
    assert scene.files(scene.pick(root, onto).commit) == ["line", "root"]
    assert scene.files(scene.pick(merge, onto).commit) == ["line", "side"]


def edited(rng, files, side):
    files = dict(files)
    for _ in range(rng.randint(1, 3)):
        path = rng.choice(sorted(files))
        if rng.random() < 0.2:
            files[f"{rng.choice('xy')}/{side}{rng.randrange(2)}"] = files.pop(path)
            continue
        lines = files[path].splitlines(keepends=True)
        start = rng.randrange(len(lines))
        new = [f"{side} {rng.random()}\n" for _ in range(rng.randrange(3))]
        lines[start : start + rng.randrange(2)] = new
        files[path] = "".join(lines)
    return files


def test_random_histories_agree_with_git_and_lose_no_line(scene):
    rng, seen = random.Random(5), set()
    base = {"x/a": numbered(7, "a"), "y/b": numbered(7, "b")}
    root = scene.add(None, base)
    for _ in range(40):
        sides = edited(rng, base, "line"), edited(rng, base, "source")
        onto, source = (scene.add(root, dict.fromkeys(base) | side) for side in sides)
        backport, gits = scene.pick(source, onto, search_seconds=0), scene.cherry_pick(onto, source)
        seen.add(backport.outcome)
        assert (backport.outcome in (Outcome.CLEAN, Outcome.ALREADY)) == (gits is not None)
        if gits:
            assert scene.tree(backport.reached) == scene.tree(gits)
        if backport.outcome is Outcome.RECONCILED:
            was, ours, theirs = (set("".join(f.values()).splitlines()) for f in (base, *sides))
            result = scene.git("grep", "-h", "", backport.commit).splitlines()
            assert sorted(result) == sorted((ours & theirs) | ((ours | theirs) - was))
    assert seen >= {Outcome.CLEAN, Outcome.RECONCILED, Outcome.CONFLICT}


@pytest.mark.parametrize(
    "message",
    [
        "Fix: only a subject",
        "Fix\n\nProse.  \n\n\n# not a comment\n",
        "Fix\n\nCo-authored-by: Other <other@example.org>\nFixes: a long\n  line\n",
        "Fix\n\nProse\nKey: value\n",
        "Fix\n\nProse\nSigned-off-by: Other <other@example.org>\n",
        f"Fïx\n\n(cherry picked from commit {'a' * 40})\n",
    ],
)
def test_author_and_message_are_as_git_records_them(scene, message):
    source, onto = scene.fork({"a": "1"}, {"b": "1"}, {"c": "1"}, message)
    ours, gits = scene.pick(source, onto).commit, scene.cherry_pick(onto, source)
    shown = [scene.git("log", "-1", "--format=%an %ae %ai %P%n%B", one) for one in (ours, gits)]
    assert shown[0] == shown[1]


def test_the_committer_is_a_parameter_and_ci_will_run(scene):
    source, onto = scene.fork({"a": "1"}, {"b": "1"}, {"c": "1"}, "Fix [skip ci]\n\n[only julia]")
    bot = Identity("bot[bot]", "bot@example.org", "@1800000000 +0000")
    with Repository.open(scene.path) as repository, Picker(repository, bot) as picker:
        first, again = (picker.pick(picker.commits(source), onto).commit for _ in range(2))
    assert first == again
    shown = scene.git("log", "-1", "--format=%an, %cn: %B", first)
    assert shown.startswith("Contributor, bot[bot]: Fix (skip ci)\n\n(only julia)\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "[CI Skip] [skip-ci] [no ci] [actions skip]",
            "(CI Skip) (skip-ci) (no ci) (actions skip)",
        ),
        ("[only tests, docs] [[skip ci]]", "(only tests, docs) [(skip ci)]"),
        ("[skip [skip ci] tests]", "(skip (skip ci) tests)"),
        ("x ***NO_CI***\n\nskip-checks: true", "x (no ci)\n\nSource-Skipped-Checks: yes"),
        ("[skipper] a[only_one] [1.2] [read-only]", "[skipper] a[only_one] [1.2] [read-only]"),
    ],
)
def test_ci_markers(text, expected):
    assert defuse_ci_markers(text) == expected


def test_nothing_configured_is_run_and_the_clone_is_left_alone(scene, tmp_path):
    base = {"a": TEXT, ".gitattributes": "* merge=own filter=own diff=own\n"}
    source, onto = scene.fork(base, {"a": EARLY}, {"a": LATE})
    touching, clashing = (scene.add(source, {"a": numbered(**{n: "x"})}) for n in ("l3", "l2"))
    scene.git("checkout", "-q", "-b", "work", source)
    for path in (".gitattributes", ".git/info/attributes"):
        (scene.path / path).write_text("* -merge\n")
    program = scene.path / ".git/hooks/post-index-change"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    program.chmod(0o755)
    for key in (
        *("merge.own.driver", "filter.own.clean", "filter.own.smudge", "diff.own.textconv"),
        *("diff.own.command", "diff.external", "core.fsmonitor", "gpg.program"),
    ):
        scene.git("config", key, program)
    scene.git("config", "commit.gpgSign", "true")

    def state():
        files = (path for path in scene.path.rglob("*") if "objects" not in path.parts)
        return {path: path.read_bytes() for path in files if path.is_file()}

    before = state()
    outcomes = [scene.pick(commit, onto).outcome for commit in (source, touching, clashing)]
    assert outcomes == [Outcome.CLEAN, Outcome.RECONCILED, Outcome.CONFLICT]
    assert state() == before
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("kind", ["--bare", "--filter=blob:none", "--depth=2", "worktree"])
def test_kinds_of_clone(scene, tmp_path, kind):
    source, onto = scene.fork({"a": TEXT}, {"a": EARLY}, {"a": LATE})
    scene.git("branch", "main", source)
    scene.git("branch", "line", onto)
    scene.git("config", "uploadpack.allowFilter", "true")
    clone = tmp_path / "a: clone"
    if kind == "worktree":
        scene.git("worktree", "add", clone, "line")
    else:
        scene.git("clone", "-n", "--no-single-branch", kind, scene.path.as_uri(), clone)
    with Repository.open(clone) as repository, Picker(repository) as picker:
        commit = picker.pick(picker.commits("main"), "line").commit
        assert repository.read_file(commit, "a").decode() == numbered(l2="early", l18="late")


def test_sha256(tmp_path):
    subprocess.run(["git", "init", "-q", "--object-format=sha256", tmp_path], check=True)
    scene = Scene(tmp_path)
    source, onto = scene.fork({"a": TEXT}, {"a": EARLY}, {"a": LATE})
    assert scene.text(scene.pick(source, onto).commit, "a") == numbered(l2="early", l18="late")


@pytest.mark.parametrize("line", ["l15", "l6", "l5"], ids=["clean", "reconciled", "conflict"])
def test_more_files_need_no_more_processes(scene, monkeypatch, line):
    started, start_git = [], command.start_git

    def counting(*arguments, **options):
        started.append(arguments)
        return start_git(*arguments, **options)

    def processes(count):
        sides = ({}, {line: "the line's"}, {"l5": "the fix"})
        files = ({f"{n}": numbered(name=n, **side) for n in range(count)} for side in sides)
        commits = scene.fork(*files)
        started.clear()
        scene.pick(*commits, search_seconds=0)
        return len(started)

    monkeypatch.setattr(command, "start_git", counting)
    assert processes(2) == processes(20) > 0
