import pytest

from backline.errors import InputError
from backline.planning.lines.branch_lookup import find_branch
from backline.planning.lines.branches import LineRules

TOPICS = ["main", "issue-2", "bump-6.2", "fix/6.2", "pr-1234", "backport-1234", "releasenotes-6.2"]


@pytest.mark.parametrize(
    ("word", "lines", "meant"),
    [
        ("6.2", ["release-6.2"], "release-6.2"),
        ("V6.2.x", ["release-6.2", "release/6.2", "backport-6.2"], "release-6.2"),
        ("6.2", ["stable/6.2", "backport-6.2"], "stable/6.2"),
        ("6.2", ["v6.2.x", "release-6.20", "release-16.2"], "v6.2.x"),
        ("6.2", ["release-6.2", "6.2"], "6.2"),
        ("2", ["release-2", "2"], "release-2"),
        ("3.5", ["branch-3.5", "branch-3"], "branch-3.5"),
        ("3.5", ["branch-3.5", "release-3.5"], "release-3.5"),
        ("2", ["series/2.x", "branch-2"], "series/2.x"),
        ("12.1", ["cuda-12.1"], "cuda-12.1"),
        ("bump-6.2", ["release-6.2"], "bump-6.2"),
    ],
)
def test_a_number_selects_a_line_and_a_whole_name_any_branch(word, lines, meant):
    assert find_branch(word, [*TOPICS, *lines], LineRules(add=("cuda-*",))) == meant


@pytest.mark.parametrize(
    ("word", "lines", "cause"),
    [
        ("2", ["release-2.0"], "did you mean release-2.0?"),
        ("2.0.1", ["release-2.0"], "did you mean release-2.0?"),
        ("6.2", ["release-2.0"], "the only line is release-2.0"),
        ("1234", ["release-1.9", "release-1.10"], "newest lines are release-1.10 and release-1.9"),
        ("6.2", [], "list it under [lines] add"),
        ("6.2", ["v6.2", "6.2.x"], "could mean 6.2.x or v6.2"),
    ],
)
def test_a_number_neither_selects_nor_suggests_a_topic_branch(word, lines, cause):
    with pytest.raises(InputError) as refusal:
        find_branch(word, [*TOPICS, *lines], LineRules())
    assert cause in refusal.value.cause
    assert not any(topic in refusal.value.cause for topic in TOPICS)
