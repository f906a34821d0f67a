"""After an upgrade, only what has really changed may open a pull request."""

import pytest

from backline.features.compat.news import Earlier, news_after_upgrade


def finding(state, *blockers):
    subject = {"kind": "stranded", "upstream": "Compiler", "version": "1.1.0"}
    return subject | {"state": state, "blockers": list(blockers), "pending": []}


@pytest.mark.parametrize("has_changed", [False, True])
@pytest.mark.parametrize("earlier", [[], [Earlier(finding("blocked", "Arrays"), False)]])
def test_a_hidden_or_unblocked_finding_is_news_only_if_something_moved(earlier, has_changed):
    news = news_after_upgrade({"root": finding("needed")}, earlier, has_changed=has_changed)
    assert ("root" in news) == has_changed


def test_a_blocker_that_still_blocks_a_side_package_shows_that_nothing_changed():
    now = {"root": finding("needed"), "side": finding("blocked", "Arrays")}
    earlier = [Earlier(finding("blocked", "Arrays"), True)]
    assert "root" not in news_after_upgrade(now, earlier, has_changed=True)


@pytest.mark.parametrize("was_news", [False, True])
def test_a_side_package_inherits_from_the_finding_that_it_was_part_of(was_news):
    now = {"root": finding("needed"), "side": finding("needed")}
    earlier = [Earlier(finding("needed"), was_news)]
    assert ("side" in news_after_upgrade(now, earlier, has_changed=not was_news)) == was_news
