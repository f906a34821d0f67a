"""A change that the line lacks is never `already`, whatever on the line resembles it."""

import random

import pytest

from backline.planning.backport.results import Outcome
from tests.backport.scenes import numbered

OLD, FIX = "call(the_old_way, with_arguments)", "call(the_new_way, with_arguments, and_a_check)"
PATHS = ["api/Dockerfile", "worker/Dockerfile", "Dockerfile"]
DATE = 1_600_000_000


def content(**changed):
    """Two blocks that are alike in every line, so that an edit to either has the same patch."""
    top = {name[4:]: text for name, text in changed.items() if name.startswith("top_")}
    end = {name[4:]: text for name, text in changed.items() if name.startswith("end_")}
    return numbered(9, **{"l5": OLD} | top) + "between\n" + numbered(9, **{"l5": OLD} | end)


def resembling(rng, title):
    """A message and a date that are like the source's, with no reference to it."""
    messages = [title, f"[1.0] {title}", f"{title} (#11)", "Follow up on #12", "See other/tool#12"]
    return {"message": rng.choice(messages), "date": rng.choice([DATE, None])}


@pytest.mark.parametrize("seed", range(3))
def test_look_alikes(scene, seed):
    rng, outcomes = random.Random(seed), set()
    root = scene.add(None, dict.fromkeys(PATHS, content()))
    for _ in range(8):
        path, other = rng.sample(PATHS, 2)
        title = rng.choice(["Fix tests", "Update the image"])
        source = scene.add(root, {path: content(top_l5=FIX)}, f"{title} (#12)", date=DATE)
        own = rng.choice([{}, {"top_l5": "the line's own way"}, {"top_l6": "next to it"}])
        line = scene.add(root, {path: content(**own), "line": "1"})
        alike = rng.choice(
            [
                {other: content(top_l5=FIX)},
                {path: content(**own, end_l5=FIX)},
                {path: content(**own, end_l1="another fix")},
                {f"new/{path}": content(top_l5=FIX)},
            ]
        )
        message = resembling(rng, title)
        onto = scene.add(line, alike, **message)
        outcome = scene.pick(source, onto, search_seconds=0).outcome
        assert outcome is not Outcome.ALREADY, (own, list(alike), path, message)
        outcomes.add(outcome)
    assert len(outcomes) > 1


@pytest.mark.parametrize("seed", range(3))
def test_reverts(scene, seed):
    rng = random.Random(seed)
    root = scene.add(None, {"a": content()})
    for _ in range(8):
        fixed = content(top_l5=rng.choice([FIX, f"{OLD}\n{FIX}", None]))
        source = scene.add(root, {"a": fixed}, "Fix it (#12)", date=DATE)
        trailer = f"(cherry picked from commit {source})"
        message = rng.choice([f"Fix it (#12)\n\n{trailer}", "Fix it (#12)", f"Batch\n\n{trailer}"])
        batch = rng.choice([{}, {"b": "another backport\n"}])
        landed = scene.add(scene.add(root, {"line": "1"}), {"a": fixed} | batch, message, date=DATE)
        assert scene.pick(source, landed).outcome is Outcome.ALREADY
        words = [
            f'Revert "Fix it (#12)"\n\nThis reverts commit {landed}.\n\n> {trailer}',
            "Back out #12",
            "Tidy up",
        ]
        undone = {"a": content(**rng.choice([{}, {"end_l1": "other work"}]))}
        undone |= rng.choice([{}, {"c": "other work\n"}])
        revert = rng.choice(words)
        outcome = scene.pick(source, scene.add(landed, undone, revert), search_seconds=0).outcome
        assert outcome is Outcome.CLEAN, (fixed, message, batch, revert, undone)
