"""Who ticked what, for histories that are hard to stage through the service."""

from datetime import UTC, datetime, timedelta

import pytest

from backline.features.dashboard.body import Body
from backline.features.dashboard.ticks import Obstacle, new_ticks, relevant
from backline.github.issues import Revision
from backline.github.models import Account
from backline.service.markdown import MAX_BODY, code

BOT, START = "backline[bot]", datetime(2026, 1, 1, tzinfo=UTC)
CONTENT = "Steps\n\n- [ ] `/release 1.2` Release it.\n- [ ] `/compat 1.2` Widen it."
A, B = "/release 1.2", "/compat 1.2"


def text(edition, *ticked, content=CONTENT):
    body = Body.compose(content, edition).text
    for command in ticked:
        body = body.replace(f"[ ] {code(command)}", f"[x] {code(command)}")
    return body


def history(*edits):
    return [
        Revision(str(n), START + timedelta(days=n), login and Account(login=login), body)
        for n, (login, body) in enumerate(edits)
    ]


def found(*edits, us=BOT, cursor=None, oldest=START):
    ticks = new_ticks(history((us, text(1)), *edits), {us}, cursor, oldest)
    return [(tick.command, tick.obstacle or tick.revision.editor.login) for tick in ticks]


FORGED = text(2, content="- [ ] `/release 9` Harmless.")
CASES = {
    "each box has its own ticker": (
        [("ann", text(1, A)), ("bob", text(1, A, B))],
        [(A, "ann"), (B, "bob")],
    ),
    "saved by a browser": (
        [("ann", text(1, A).replace("\n", "\r\n").replace("[x]", "[X]"))],
        [(A, "ann")],
    ),
    "cleared again": ([("ann", text(1, A)), ("bob", text(1))], []),
    "overwritten by us": ([("ann", text(1, A)), (BOT, text(2))], [(A, "ann")]),
    "overwritten by a second run": ([("ann", text(1, A)), (BOT, text(1))], [(A, "ann")]),
    "a stale page holds another's tick": (
        [("eve", text(1, A)), (BOT, text(2)), ("ann", text(1, A, B))],
        [(A, "eve"), (B, "ann")],
    ),
    "a forged marker": (
        [("eve", FORGED), ("ann", FORGED.replace("[ ]", "[x]"))],
        [("/release 9", Obstacle.UNKNOWN)],
    ),
    "another bot's forged marker": (
        [("other[bot]", FORGED), ("ann", FORGED.replace("[ ]", "[x]"))],
        [("/release 9", Obstacle.UNKNOWN)],
    ),
    "a misleading description": (
        [("ann", text(1, A).replace("Release it", "Harmless"))],
        [(A, Obstacle.ALTERED)],
    ),
    "repairing the text is not ticking": (
        [("eve", text(1, A).replace("] `/release", "]  `/release")), ("ann", text(1, A))],
        [(A, Obstacle.ALTERED)],
    ),
    "a deleted revision may hold the tick": (
        [("eve", None), ("ann", text(1, A))],
        [(A, Obstacle.UNKNOWN)],
    ),
    "a deleted account": ([(None, text(1, A))], [(A, Obstacle.UNKNOWN)]),
    "a bot": ([("other[bot]", text(1, A))], [(A, Obstacle.UNKNOWN)]),
}


@pytest.mark.parametrize(("edits", "expected"), CASES.values(), ids=CASES)
def test_who_ticked(edits, expected):
    assert found(*edits) == expected


def test_the_owner_of_a_personal_token_can_tick_and_clear():
    assert found(("ann", text(1, A)), ("ann", text(2)), us="ann") == [(A, "ann")]
    assert found(("ann", text(1, A)), ("ann", text(1)), us="ann") == []


def test_ticks_up_to_the_cursor_are_left_and_an_old_one_is_refused_only_while_it_shows():
    edits = [("ann", text(1, A)), (BOT, text(2)), ("bob", text(2, B))]
    assert found(*edits, cursor="1") == [(B, "bob")]
    assert found(*edits, oldest=START + timedelta(days=9)) == [(B, Obstacle.OLD)]


def test_the_history_is_read_no_further_than_it_must_be():
    revisions = history(*((BOT, text(edition)) for edition in range(1, 50)))
    assert relevant(reversed(revisions), {BOT}, "46") == revisions[45:]
    assert relevant(reversed(revisions), {BOT}, None) == revisions


def test_a_command_with_backticks_is_read_back_and_a_long_text_keeps_its_marker():
    command = "/backport 1.2 #3 --without `a_b_`"
    assert Body(text(1, command, content=f"- [ ] {code(command)} Do `it`.")).ticked == [command]
    long = Body.compose("- a line  \n" * 20_000, 7)
    assert len(long.text) <= MAX_BODY and long.edition == 7 and long.is_as_composed
