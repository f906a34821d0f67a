"""Already there, and things that only look so."""

import pytest

from backline.planning.backport.results import Evidence, Outcome, Sign
from tests.backport.scenes import numbered

FIX = "the fix, which is long enough to be told from any other"
FIXED, LATER = {"a": numbered(l5=FIX)}, {"a": numbered(l5="rewritten since")}
ADAPTED = {"a": numbered(l5="the fix, adapted")}
SUBJECT, DATE = "Fix the crash (#12)", 1_600_000_000


@pytest.fixture
def root(scene):
    return scene.add(None, {"a": numbered()}, "Start")


@pytest.fixture
def source(scene, root):
    return scene.add(root, FIXED, SUBJECT, date=DATE)


@pytest.mark.parametrize(
    ("sign", "files", "message", "date"),
    [
        (Sign.TRAILER, ADAPTED, "Batch\n\n(cherry picked from commit {})", None),
        (Sign.AUTHORSHIP, ADAPTED, SUBJECT, DATE),
        (Sign.PULL_NUMBER, ADAPTED, "[1.2] Fix the crash (#12) (#15)", None),
        (Sign.PULL_NUMBER, FIXED | {"b": "1"}, "Backports (#15)\n\n* Crash (#12)", None),
        (Sign.PATCH, FIXED, "Other words", None),
    ],
)
def test_found_although_the_lines_have_changed(scene, root, source, sign, files, message, date):
    theirs = scene.add(scene.add(root, {"line": "1"}), files, message.format(source), date=date)
    backport = scene.pick(source, scene.add(theirs, LATER))
    assert (backport.outcome, backport.commit) == (Outcome.ALREADY, None)
    assert backport.picks[0].evidence == Evidence(sign, theirs)


@pytest.mark.parametrize(
    ("path", "is_fragment"),
    [("changes/12.bugfix.rst", True), (".changeset/fix.md", True), ("news/views.py", False)],
)
def test_a_fragment_that_a_release_has_consumed_is_not_missed(scene, root, path, is_fragment):
    files = FIXED | {path: "Mend the crash in the parser.\n"}
    source = scene.add(root, files, SUBJECT)
    theirs = scene.add(root, files, f"{SUBJECT}\n\n(cherry picked from commit {source})")
    outcome = scene.pick(source, scene.add(theirs, {path: None}, "Release")).outcome
    assert outcome is (Outcome.ALREADY if is_fragment else Outcome.CLEAN)
    only_the_entry = scene.add(root, {path: files[path]}, SUBJECT)
    assert scene.pick(source, only_the_entry).outcome is Outcome.CLEAN


def test_gerrits_change_id_names_the_change(scene, root):
    source = scene.add(root, FIXED, f"Fix\n\nChange-Id: I{'a' * 40}")
    for digit, outcome in ("a", Outcome.ALREADY), ("b", Outcome.CONFLICT):
        onto = scene.add(root, ADAPTED, f"Fix\n\nChange-Id: I{digit * 40}")
        assert scene.pick(source, onto, search_seconds=0).outcome is outcome


def test_found_in_the_file_where_the_line_keeps_that_code(scene, root, source):
    line = scene.add(root, {"a": "other code\n"})
    onto = scene.add(line, {"b": f"{FIX}\n"}, SUBJECT, date=DATE)
    assert scene.pick(source, onto).picks[0].evidence == Evidence(Sign.AUTHORSHIP, onto)


def test_an_ancestor_and_an_empty_pick(scene, root, source):
    assert scene.pick(source, scene.add(source, LATER)).picks[0].evidence.sign is Sign.ANCESTOR
    onto = scene.add(root, FIXED | {"b": "1"})
    assert scene.pick(source, onto).picks[0].evidence.sign is Sign.NO_CHANGE


def test_not_applied_twice_where_git_would(scene, root):
    source = scene.add(root, {"a": numbered() + f"{FIX}\n"}, SUBJECT, date=DATE)
    onto = scene.add(root, {"a": f"{FIX}\n" + numbered()}, SUBJECT, date=DATE)
    assert scene.pick(source, onto).outcome is Outcome.ALREADY


def test_a_part_left_out_stays_out_but_one_lost_since_is_offered(scene, root):
    source = scene.add(root, FIXED | {"test": "a test\n"}, SUBJECT, date=DATE)
    line = scene.add(root, {"line": "1"})
    partial = scene.add(line, FIXED, SUBJECT, date=DATE)
    assert scene.pick(source, partial).outcome is Outcome.ALREADY
    full = scene.add(line, FIXED | {"test": "a test\n"}, SUBJECT, date=DATE)
    (pick,) = scene.pick(source, scene.add(full, {"test": None})).repeats
    assert (pick.outcome, pick.evidence.commit) == (Outcome.CLEAN, full)


def test_a_merge_whose_commits_were_picked_one_by_one(scene, root, source):
    second = scene.add(source, {"b": "1\n"}, "Add b")
    merge = scene.add([root, second], FIXED | {"b": "1\n"}, "Merge pull request #3 from x/y")
    onto = scene.add(scene.add(scene.add(root, FIXED), {"b": "1\n"}), LATER)
    assert scene.pick(merge, onto).outcome is Outcome.ALREADY


@pytest.mark.parametrize("message", ["This reverts commit {}.", f'Revert "{SUBJECT}" (#16)', "No"])
def test_not_once_it_was_reverted(scene, root, source, message):
    theirs = scene.add(scene.add(root, {"line": "1"}), FIXED, SUBJECT, date=DATE)
    revert = scene.add(theirs, {"a": numbered()}, message.format(theirs))
    assert scene.pick(source, revert).outcome is Outcome.CLEAN
    assert scene.pick(source, scene.add(revert, LATER)).outcome is Outcome.CONFLICT
    again = scene.add(revert, ADAPTED, f"Reapply\n\nThis reverts commit {revert}.")
    assert scene.pick(source, scene.add(again, LATER)).outcome is Outcome.ALREADY


def test_not_once_it_was_taken_out_of_a_batch(scene, root, source):
    batch = scene.add(root, FIXED | {"b": "1"}, f"Batch\n\n(cherry picked from commit {source})")
    onto = scene.add(batch, {"a": numbered()}, "Drop one of them")
    assert scene.pick(source, onto).outcome is Outcome.CLEAN


def test_not_once_it_was_undone_along_with_other_work(scene, root, source):
    onto = scene.add(source, {"a": numbered(l15="other work")})
    assert scene.pick(source, onto).outcome is Outcome.CLEAN


@pytest.mark.parametrize(
    ("files", "message", "date"),
    [
        ({"a": numbered(l15="other")}, SUBJECT, DATE),
        ({"a": numbered(l15="other")}, "Prepare for the fix (#12)", None),
        ({"a": numbered(l15=FIX)}, "The same in a second place", None),
        ({"b": "1"}, SUBJECT, None),
    ],
)
def test_look_alikes(scene, root, source, files, message, date):
    assert scene.pick(source, scene.add(root, files, message, date=date)).outcome is Outcome.CLEAN


def test_the_same_edit_to_a_namesake_in_another_folder(scene):
    old, new = (f"FROM python:{version}\nRUN make\n" for version in ("3.11", "3.12"))
    root = scene.add(None, {"api/Dockerfile": old, "worker/Dockerfile": old})
    first = scene.add(root, {"api/Dockerfile": new}, SUBJECT, date=DATE)
    second = scene.add(first, {"worker/Dockerfile": new}, SUBJECT, date=DATE)
    onto = scene.add(scene.add(root, {"line": "1"}), {"api/Dockerfile": new}, SUBJECT, date=DATE)
    outcomes = [scene.pick(source, onto).outcome for source in (first, second)]
    assert outcomes == [Outcome.ALREADY, Outcome.CLEAN]


@pytest.mark.parametrize("renamed_first", [True, False])
def test_found_across_a_rename(scene, root, source, renamed_first):
    if renamed_first:
        theirs = scene.add(scene.add(root, {"a": None, "z/b": numbered()}), {"z/b": FIXED["a"]})
    else:
        theirs = scene.add(scene.add(root, {"line": "1"}), FIXED)
    onto = scene.add(theirs, {"a": None, "z/b": LATER["a"]})
    assert scene.pick(source, onto).picks[0].evidence == Evidence(Sign.PATCH, theirs)


@pytest.mark.parametrize(
    ("message", "outcome"),
    [("[PR #12/0a1b backport][1.2] Other words", Outcome.ALREADY), ("See #12", Outcome.CONFLICT)],
)
def test_most_of_it_is_enough_only_in_its_backport(scene, root, message, outcome):
    source = scene.add(root, {"a": numbered(l5=FIX, l15="a test")}, SUBJECT)
    onto = scene.add(root, {"a": numbered(l5=FIX, l15="the line's test")}, message)
    assert scene.pick(source, onto, search_seconds=0).outcome is outcome


def test_found_where_the_line_differs_next_to_it(scene, root, source):
    line = scene.add(root, {"a": numbered(l6="own")})
    onto = scene.add(line, {"a": numbered(l5=FIX, l6="own")})
    assert scene.pick(source, onto).picks[0].evidence == Evidence(Sign.PATCH, onto)


def test_not_in_a_squashed_batch_that_lists_its_revert(scene, root, source):
    message = (
        f'Batch\n\n* {SUBJECT}\n\n(cherry picked from commit {source})\n\n* Revert "{SUBJECT}"'
    )
    assert scene.pick(source, scene.add(root, {"b": "1"}, message)).outcome is Outcome.CLEAN


def test_not_by_a_merge_that_did_work_of_its_own(scene, root, source):
    merge = scene.add([root, source], FIXED | {"b": "only in the merge\n"}, "Merge")
    onto = scene.add(scene.add(root, {"line": "1"}), FIXED)
    assert scene.pick(merge, onto).outcome is Outcome.CLEAN
