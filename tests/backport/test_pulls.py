"""Which commits make up a pull request, however it was merged."""

import subprocess

import pytest

from backline.planning.backport import by_hand
from backline.planning.backport.changes import MergedPull
from backline.planning.backport.results import Outcome, Sign
from tests.backport.scenes import numbered


@pytest.fixture
def start(scene):
    """The line's tip, and the default branch one commit past their fork."""
    root = scene.add(None, {"a": numbered()}, "Start")
    return scene.add(root, {"line": "the line's\n"}), scene.add(root, {"main": "1\n"})


def adding(scene, parent, *names):
    commits = [parent]
    for name in names:
        commits.append(scene.add(commits[-1], {name: f"{name}\n"}, f"Add {name}"))
    return commits[1:]


def backport_of(scene, onto, merge_commit, head, own):
    with scene.picker() as picker:
        series = picker.merged_pull(MergedPull(7, merge_commit, head, own.__contains__))
        return picker.pick(series, onto)


def test_a_squash_brings_only_the_net_change(scene, start):
    line, main = start
    squash = scene.add(main, {"x": "x\n", "y": "y\n"}, "Add x and y (#7)")
    backport = backport_of(scene, line, squash, "f" * 40, [squash])
    assert scene.files(backport.commit) == ["a", "line", "x", "y"]


@pytest.mark.parametrize("is_fast_forward", [False, True])
def test_a_rebase_brings_every_commit(scene, start, is_fast_forward):
    line, main = start
    own = adding(scene, main, "x", "y", "z")
    head = own[-1] if is_fast_forward else "f" * 40
    backport = backport_of(scene, line, own[-1], head, own)
    assert [pick.source for pick in backport.picks] == own
    assert scene.files(backport.commit) == ["a", "line", "x", "y", "z"]


def test_a_commit_that_the_rebase_dropped_does_not_pull_in_a_strangers(scene, start):
    line, main = start
    head = adding(scene, main, "x", "y", "z")[-1]
    _, *own = adding(scene, main, "x", "y", "z")
    backport = backport_of(scene, line, own[-1], head, own)
    assert scene.files(backport.commit) == ["a", "line", "y", "z"]


def test_more_than_250_commits_take_few_questions(scene, start):
    _, main = start
    stream = "".join(
        f"commit refs/heads/long\ncommitter A <a@example.org> {n} +0000\ndata 1\nx\n"
        + ("" if n else f"from {main}\n")
        + f"M 100644 inline f{n}\ndata 1\nx\n"
        for n in range(251)
    )
    scene.feed(stream.encode())
    own, asked = scene.git("rev-list", "--reverse", f"{main}..long").split(), []
    pull = MergedPull(7, own[-1], "f" * 40, lambda sha: asked.append(sha) or sha in own)
    with scene.picker() as picker:
        assert [change.commit.sha for change in picker.merged_pull(pull).changes] == own
    assert len(asked) <= 16


def test_the_number_of_commits_spares_questions_and_changes_no_answer(scene, start):
    chain = adding(scene, start[1], *"stuvwxyz")
    squash = scene.add(chain[-1], {"all": "all\n"}, "All at once (#7)")

    def questions(own):
        asked = []
        pull = MergedPull(7, own[-1], "f" * 40, lambda sha: asked.append(sha) or sha in own, 6)
        with scene.picker() as picker:
            assert [change.commit.sha for change in picker.merged_pull(pull).changes] == own
        return len(asked)

    assert questions([squash]) == 1
    assert [questions(chain[-landed:]) for landed in (6, 5, 4, 3, 2, 1)] == [1, 3, 4, 5, 5, 2]


@pytest.mark.parametrize("how", ["merge", "fast-forward", "open"])
def test_a_merge_of_the_base_inside_is_left_out(scene, start, how):
    line, main = start
    (first,), (later,) = adding(scene, main, "x"), adding(scene, main, "unrelated")
    inner = scene.add([first, later], {"unrelated": "unrelated\n"}, "Merge main")
    (head,) = adding(scene, inner, "y")
    merge = scene.add([later, head], {"x": "x\n", "y": "y\n"}) if how == "merge" else head
    with scene.picker() as picker:
        pull = MergedPull(7, merge, head, [first, inner, head, merge].__contains__)
        is_open = how == "open"
        series = picker.open_pull(7, base=later, head=head) if is_open else picker.merged_pull(pull)
        backport = picker.pick(series, line)
    assert [pick.source for pick in backport.picks] == [first, head]
    assert scene.files(backport.commit) == ["a", "line", "x", "y"]


def resolved_inside(scene, main):
    first = scene.add(main, {"a": numbered(l5="mine", l15="mine too")}, "Edit a", author="Outsider")
    later = scene.add(main, {"a": numbered(l5="main's"), "unrelated": "1\n"})
    result = {"a": numbered(l5="main's", l10="resolution", l15="mine too")}
    head = scene.add([first, later], {**result, "unrelated": "1\n"}, "Merge main")
    return later, head, scene.add([later, head], result, "Merge pull request #7 from x/y")


def test_an_inner_merge_that_resolved_a_conflict_counts(scene, start):
    line, main = start
    _, head, merge = resolved_inside(scene, main)
    backport = backport_of(scene, line, merge, head, [])
    assert scene.files(backport.commit) == ["a", "line"]
    assert scene.text(backport.commit, "a") == numbered(l10="resolution", l15="mine too")
    assert scene.git("log", "-1", "--format=%an", backport.commit) == "Outsider"


def test_the_commands_for_a_change_that_no_commit_holds_work(scene, start):
    line, main = start
    base, head, _ = resolved_inside(scene, main)
    line = scene.add(line, {"a": numbered(l10="the line's")})
    with scene.picker() as picker:
        backport = picker.pick(picker.open_pull(7, base=base, head=head), line)
    scene.git("config", "user.name", "Maintainer")
    scene.git("config", "user.email", "maintainer@example.org")
    script = "\n".join(by_hand.commands(backport, start=line, branch="it's;mine"))
    subprocess.run(["sh", "-c", script], cwd=scene.path, capture_output=True)
    assert scene.git("status", "--short", "--branch") == "## it's;mine\nUU a"


def test_a_series_carries_on_past_what_is_there(scene, start):
    line, main = start
    own = adding(scene, main, "x", "y", "z")
    backport = backport_of(scene, scene.add(line, {"y": "y\n"}), own[-1], own[-1], own)
    assert [pick.outcome for pick in backport.picks] == ["clean", "already", "clean"]
    assert scene.git("log", "-2", "--format=%s", backport.commit) == "Add z\nAdd x"


def test_a_series_says_how_far_it_got(scene, start):
    line, main = start
    own = adding(scene, main, "x", "y", "z")
    backport = backport_of(scene, scene.add(line, {"y": "other\n"}), own[-1], own[-1], own)
    assert (backport.commit, len(backport.applied), backport.conflicts) == (None, 1, ("y",))
    assert scene.files(backport.reached) == ["a", "line", "x", "y"]


def test_a_series_that_a_person_squashed_and_then_edited_is_there(scene, start):
    line, main = start
    own = adding(scene, main, "x", "y")
    squashed = scene.add(line, {"x": "x\n", "y": "y\n"}, "Both at once")
    backport = backport_of(scene, scene.add(squashed, {"x": "new\n"}), own[-1], own[-1], own)
    assert backport.outcome is Outcome.ALREADY
    assert (backport.picks[0].evidence.sign, backport.picks[0].evidence.commit) == (
        Sign.PATCH,
        squashed,
    )


def test_a_detour_that_conflicts_does_not_stop_the_whole(scene, start):
    line, main = start
    detour = scene.add(main, {"main": "debugging\n", "x": "x\n"}, "Add x")
    head = scene.add(detour, {"main": "1\n"}, "Stop debugging", author="Outsider")
    backport = backport_of(scene, line, head, head, [detour, head])
    assert scene.files(backport.commit) == ["a", "line", "x"]
    assert "Co-authored-by: Outsider" in scene.git("log", "-1", "--format=%B", backport.commit)
