"""Telling what has changed since a line's last plan from what an upgrade only judges differently.

Only a change may open a pull request unasked. Backline once judged a line's packages as one, so a
side package or an unregistered dependency could demote or hide a finding that is now needed.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from backline.store.base import Json


class Earlier(NamedTuple):
    """A finding as it was last stored."""

    details: Json
    is_news: bool


def was_judged_as_one(stored_line: Json | None) -> bool:
    return stored_line is not None and "packages" not in stored_line


def news_after_upgrade(
    findings: Mapping[str, Json], earlier: Collection[Earlier], *, has_changed: bool
) -> set[str]:
    """The keys that are news. `has_changed`: the branch or a registry entry that it uses moved."""
    by_subject = {_subject(each.details): each for each in earlier if not each.details["pending"]}
    news = set()
    for key, finding in findings.items():
        before = by_subject.get(_subject(finding))
        if before is None:
            is_news = has_changed
        elif before.details["state"] == finding["state"]:
            # Also for a side package's finding, which was part of the root's.
            is_news = before.is_news
        else:
            is_news = has_changed and not _still_blocks(before.details, findings.values())
        if is_news:
            news.add(key)
    return news


def _subject(finding: Json) -> tuple[str, str | None, str | None]:
    return finding["kind"], finding["upstream"], finding["version"]


def _still_blocks(before: Json, findings: Collection[Json]) -> bool:
    """Whether what blocked the whole line still blocks one of its packages."""
    return any(
        _subject(each) == _subject(before) and set(each["blockers"]) & set(before["blockers"])
        for each in findings
    )
