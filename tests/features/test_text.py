"""Reading people's comments, and making outside text safe."""

import cProfile
import random

import pytest
from markdown_it import MarkdownIt

from backline.service import markdown
from backline.service.commands.parser import UNREAD, find_calls, parse


@pytest.mark.parametrize(
    ("comment", "calls"),
    [
        ("/backport release-6.2\r\n\r\nthanks", ["/backport release-6.2"]),
        ("Looks good.\n/BackPort `6.2`, v5.11.", ["/backport 6.2 v5.11"]),
        ("Thanks! /backport 6.2 please", ["/backport 6.2"]),
        ("/compat 6.2 A@1.2 --move\n/backport 6.1", ["/compat 6.2 A@1.2 --move", "/backport 6.1"]),
        ("> /backport 6.2", []),
        ("```\n/backport 6.2\n```\n\n    /backport 6.2", []),
        ("`/backport 6.2` <!-- /backport 6.2 --> ~~/backport 6.2~~", []),
        ("You can use /backport for that, see a/backport and /backports", []),
        ("Fine\n\nOn Mon, 1 Jan 2026, Maintainer wrote:\n/backport 6.2", []),
        ("Fine\n\n-----Original Message-----\n/backport 6.2", []),
    ],
)
def test_commands(comment, calls):
    assert [str(call) for call in parse(comment, {"backport", "compat"})] == calls


PATCH = "From: Ann <ann@example.org>\nDate: Mon, 1 Jan 2026\nSubject: [PATCH] Fix\n"
# What comes before a command's line, and what then keeps it from running.
PREAMBLES = {
    "On reflection this is the test that Ann wrote:\n\n": None,
    "on the old line it fails, as you wrote:\nit needs the fix.\n": None,
    "On 2026-01-05 Ann wrote:\n```\nboom\n```\n": None,
    "On Mon, 1 Jan 2026, Ann wrote:\n> Can we have it?\n\n": None,
    f"```diff\n{PATCH}```\n": None,
    "~~~\n-----Original Message-----\n~~~\n": None,
    '<img width="600" src="https://example.org/a.png" />\n': None,
    "<details><summary>Log</summary>\n<pre>\nboom\n</pre>\n</details>\n": None,
    "Write `<pre>` or `<!--` there.\n": None,
    "| a |\n|---|\n| b |\n": None,
    "1. a\n   - b\n": None,
    "\u200b\u00a0": None,
    "Fine\n\nOn Mon, 1 Jan 2026, Ann wrote:\n": "mail",
    f"{PATCH}\n": "mail",
    "> Can we have it?\n": "markup",
    "```\nboom```\n": "markup",
    "It is the <code> tag.\n": "markup",
    "<!-- never closed\n\n": "markup",
    "<blockquote>\n\n": "markup",
    "[a]:\n": "markup",
    "<details><summary>Log</summary>\n```\nboom\n```\n</details>\n": None,
    "<details><summary>What I tried</summary>\n```\n": "markup",
    "<img src=a.png>\n> Can we have it?\n": "markup",
    "    ": "markup",
}


@pytest.mark.parametrize(("before", "obstacle"), PREAMBLES.items())
def test_a_line_that_begins_with_a_command_is_run_or_has_a_reason(before, obstacle):
    [call] = find_calls(f"{before}/backport", {"backport"})
    assert (str(call), call.obstacle) == ("/backport", obstacle)


@pytest.mark.parametrize("mark", ["```", "~~~", "`"])
def test_code_inside_an_html_block_is_never_run(mark):
    comment = f"<details><summary>Tried</summary>\n{mark}\n/release 1.0\n{mark}\n</details>\n"
    calls = parse(f"{comment}/backport `1.0`", {"backport", "release"})
    assert list(map(str, calls)) == ["/backport 1.0"]


@pytest.mark.parametrize(
    ("comment", "is_answered"),
    [
        *((f"Thanks\n/{name} 1.0", True) for name in ("backprot", "Relase", "compta", "bakport")),
        *((f"/{name} 1.0", False) for name in ("rebase", "compare", "releases", "release-note")),
        ("```\n/backprot 1.0\n```", False),
        ("> Quoted\n/backprot 1.0", False),
    ],
)
def test_a_misspelt_command_is_answered_and_another_bots_is_not(comment, is_answered):
    calls = find_calls(comment, {"backport", "release", "compat", "backline"})
    assert [call.obstacle for call in calls] == ["spelling"] * is_answered


def test_stray_backticks_around_a_command_are_a_reason():
    [call] = find_calls("It`s broken.\n/backport 1.0\nSee `f`.", {"backport"})
    assert call.obstacle == "markup"


@pytest.mark.parametrize(
    "comment",
    [
        "> /backport 1.0",
        "Like so:\n```\n/backport 1.0\n```",
        "Like so:\n\n    /backport 1.0",
        "<!--\n/backport 1.0\n-->",
        "<pre>\n/backport 1.0\n</pre>",
        "<blockquote>\n/backport 1.0\n</blockquote>",
        "On Mon, 1 Jan 2026, Ann wrote:\n> /backport 1.0",
        "/release/notes.md is stale",
    ],
)
def test_a_command_that_is_plainly_quoted_gets_no_answer(comment):
    assert find_calls(comment, {"backport", "release"}) == []


@pytest.mark.parametrize(
    ("comment", "is_alone"),
    [
        ("Looks good, so:\n/release `release-6.2`.\nMore later", True),
        ("@backline[bot] please /release 6.2. Thanks!", True),
        ("Merge #5, then /release 6.2", False),
        ("Once CI is green, /release 6.2", False),
        ("/release 6.2?", False),
        ("/release 6.2 (after #5)", False),
        ("/release 6.2 - cancel", False),
        ("/backport 6.2 and /release 6.2", False),
    ],
)
def test_whether_a_command_has_its_line_to_itself(comment, is_alone):
    assert parse(comment, {"backport", "release"})[-1].is_alone is is_alone


def test_outside_text_stays_text():
    hostile = "@team fixes #12 GH-3 https://a.example/1 <b>*x*</b> [a](b) `@JuliaRegistrator`\n# y"
    safe = markdown.text(hostile)
    assert not any(live in safe for live in ("@team", "#12", "GH-3", "://", "@Julia"))
    assert MarkdownIt().render(safe).count("<") == 2
    assert "@julia" not in (markdown.code(hostile) + markdown.block(hostile)).lower()
    assert "[skip ci]" not in markdown.title("Mend [skip ci]")


def test_a_long_body_is_cut_with_its_fence_closed():
    body = markdown.body(markdown.block("@team\n" * 20_000), "<!-- end -->")
    assert len(body) <= markdown.MAX_BODY
    assert MarkdownIt().render(body).endswith("</em></p>\n<!-- end -->")


@pytest.mark.parametrize(
    "filler",
    ["![", "[", "[a](", "[a\n", "*a_", "_", "#\n", "- - - a\n", "a\n=\n", "[a]:\n", "<pre", "<a>"],
)
def test_a_comment_of_nothing_but_markup_costs_little(filler):
    """Function calls stand in for time. Reading all of these takes up to eight million."""
    comment = "/backport 6.2\n" + filler * (65_000 // len(filler))
    with cProfile.Profile() as profile:
        calls = parse(comment, {"backport"})
    assert str(calls[0]) == "/backport 6.2"
    assert sum(entry.callcount for entry in profile.getstats()) < 1_000_000


def test_a_long_log_hides_no_command_and_a_line_is_never_read_in_part():
    log = "[12:00] f(x::Vector{Int}) @ Main ~/src/a_b.jl:1 [inlined]\n" * 1000
    for comment in (
        f"```\n{log}```\n/backport 6.2",
        f"{log}\n/backport 6.2",
        f"/backport 6.2\n{log}",
        f"{log}/backport 6.2",
        f"{log}a <!--\nb\n/backport 6.1\nc -->\n/backport 6.2\n`a\nb\n/backport 6.0\nc`",
    ):
        assert list(map(str, parse(comment, {"backport"}))) == ["/backport 6.2"]
    assert parse(f"/backport 6.2 {'![' * 30_000} --cancel", {"backport"}) == [UNREAD]


@pytest.mark.parametrize("filler", ["`a`[b]\n", "- a\n", "> - a\n\n", "a\n"])
def test_a_command_past_the_limit_is_not_passed_over_in_silence(filler):
    early = f"/backport 6.1\n\n{filler * 6000}"
    assert list(map(str, parse(early, {"backport"}))) == ["/backport 6.1"]
    assert parse(f"{early}/backport 6.2", {"backport"})[1:] == [UNREAD]


@pytest.mark.parametrize("line", ["a", "é ─", "❌🚧"])
def test_a_checks_summary_is_cut_by_bytes(line):
    summary = markdown.check_summary(markdown.block(f"{line}\n" * 40_000))
    assert 65_500 < len(summary.encode()) <= 65_535
    assert summary.endswith("```\n\n*Cut short at GitHub's limit.*")
    assert len(markdown.check_summary("a" * 65_536)) < len(markdown.check_summary("a" * 65_535))


def test_no_mixture_of_preambles_silences_a_command():
    """None of these closes a code block or a quotation around the command."""
    pieces = [text for text in PREAMBLES if text.endswith("\n")] + ["`a\n", "~~a\n", "<a\n", "\n"]
    chance = random.Random(0)
    for _ in range(500):
        before = "".join(chance.choices(pieces, k=4))
        after = chance.choice(["", "\nThanks", "\nb`", "\nb~~", "\n---", "\n>"])
        comment = f"{before}/backport 1.0{after}"
        assert list(map(str, find_calls(comment, {"backport"}))) == ["/backport 1.0"], comment
