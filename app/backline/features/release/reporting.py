"""A release's status comment, its checkboxes, its check run and its notifications."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import groupby

from sqlalchemy import delete, update

from backline.features.release.records import FEATURE, attempt_of, name_of
from backline.features.release.restore import with_copy
from backline.github.installations import may_write
from backline.planning.release.facts import Attempt
from backline.planning.release.gate import Gate, ItemState
from backline.planning.release.machine import HandOver, TagState
from backline.planning.release.progress import Stage
from backline.service import check_runs, markdown
from backline.service.comments import find, say, say_if_allowed
from backline.service.context import Transaction
from backline.service.digests import digest
from backline.service.markdown import Markdown
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.base import insert_new
from backline.store.tables.core import CommentRow
from backline.store.tables.release import CheckedBoxRow, ReleaseRow, ReleaseState

CHECK_NAME = "Backline release gate"
NOTIFY_AFTER = timedelta(minutes=10)
"""After this long, whoever asked is unlikely to notice an edit, and gets a new comment."""
_ROOM_FOR_COMMANDS = markdown.MAX_BODY - 5_000
MANUAL_PREFIX = "manual:"
_BOX = re.compile(r"(?m)^- \[([ xX])\] .*<!-- tick:(\d{1,15}):(\w{1,64}) -->\s*$")
_REVISION = re.compile(r"(?m)^<!-- revision:(\d{1,9}) -->")


def gate_of(row: ReleaseRow) -> Gate:
    return Gate(tuple(row.gate))


def has_wrong_tags(row: ReleaseRow) -> bool:
    return row.state == ReleaseState.DONE and bool(set(row.tags.values()) - {TagState.PRESENT})


def headline(row: ReleaseRow) -> Markdown:
    unfinished = (each.wave for each in row.waves if each.stage is not Stage.REGISTERED)
    return render(
        "release/headline.md",
        release=row,
        name=name_of(row),
        gate=gate_of(row),
        wave=next(unfinished, None),
    )


def report(repo: Repo, row: ReleaseRow) -> None:
    """Update the status comment and the check run from the row. Idempotent."""
    content = render(
        "release/status.md",
        release=row,
        headline=headline(row),
        checklist=_checklist(row, with_boxes=row.state == ReleaseState.CHECKING),
        waves=[list(wave) for _, wave in groupby(row.waves, lambda each: each.wave)],
    )
    if repo.context.is_workflow:
        content = _with_revision(repo, row, content)
    say_if_allowed(repo, row.thread, row.origin, with_copy(repo, row, content))
    if any(item.key == "ci" for item in row.gate):
        publish_gate(repo, row, row.commit)
    if row.state == ReleaseState.STOPPED:
        notify(repo, row, _stop_key(attempt_of(row)), "stopped.md")
    elif has_wrong_tags(row):
        notify(repo, row, "tags", "tags.md")
    elif waits_for_a_person(row) and repo.context.clock() - row.requested_at > NOTIFY_AFTER:
        notify(repo, row, f"turn {row.state}", "your_turn.md")


def _with_revision(repo: Repo, row: ReleaseRow, content: Markdown) -> Markdown:
    """Add a hidden number that rises whenever we change a box.

    With a personal token, nothing else tells our edit from its owner's tick.
    """
    if not _BOX.search(content):
        return content
    comment = find(repo, row.thread, row.origin)
    shown = (comment and comment.body) or ""
    revision = revision_of(shown)
    if changed_boxes(content, shown):
        revision += 1
        # Only the event says who ticked a box. If its run died, the box must be cleared.
        with repo.context.transaction() as tx:
            redraw_status(tx, row)
    return Markdown(f"{content}\n\n<!-- revision:{revision} -->")


def revision_of(body: str) -> int:
    return int(found[1]) if (found := _REVISION.search(body)) else 0


def waits_for_a_person(row: ReleaseRow) -> bool:
    if row.state != ReleaseState.CHECKING or row.problem:
        return row.state == ReleaseState.DRAFTED
    left = [item for item in row.gate if item.state is not ItemState.PASSED]
    return bool(left) and all(item.key.startswith(MANUAL_PREFIX) for item in left)


def notify(repo: Repo, row: ReleaseRow, key: str, template: str, **values: object) -> None:
    """Post a comment of its own, once for each `key`. Unlike an edit, it notifies people."""
    content = render(f"release/{template}", release=row, name=name_of(row), **values)
    say_if_allowed(repo, row.thread, _comment_key(repo, row, key), content)


def publish_gate(repo: Repo, row: ReleaseRow, sha: str) -> None:
    gate = gate_of(row)
    conclusion: check_runs.Conclusion | None = None
    passed = sum(item.state is ItemState.PASSED for item in gate.items)
    title = f"{name_of(row)}: {passed} of {len(gate.items)} items pass"
    if gate.state is ItemState.PASSED:
        conclusion = "success"
    elif row.state == ReleaseState.CANCELLED:
        conclusion, title = "neutral", f"{name_of(row)} was cancelled"
    elif gate.state is ItemState.FAILED:
        conclusion = "failure"
    _publish(repo, sha, check_runs.Report(CHECK_NAME, conclusion, title, _checklist(row)))


def retire_gate(repo: Repo, row: ReleaseRow) -> None:
    """End the check run of a commit that the branch has left, or it would stay pending."""
    if row.state == ReleaseState.CHECKING and gate_of(row).state is ItemState.PENDING:
        title = f"{row.branch} has moved on"
        _publish(repo, row.commit, check_runs.Report(CHECK_NAME, "neutral", title, _checklist(row)))


def hand_over(repo: Repo, row: ReleaseRow, due: HandOver) -> None:
    """Post the commands for a person to paste. A refusal is raised, and stops the release."""
    url = f"{repo.context.settings.github_url}/{repo.row.full_name}/commit/{due.commit}"
    attempt = attempt_of(row)
    for part, blocks in enumerate(_parts(due)):
        content = render(
            "release/hand_over.md", release=row, wave=due.wave, blocks=blocks, url=url, part=part
        )
        key = _comment_key(repo, row, f"wave {due.wave} {attempt.key or attempt.started_at} {part}")
        say(repo, row.thread, key, content)


def _stop_key(attempt: Attempt) -> str:
    """An attempt that is made again after a lost database may stop for another reason."""
    if attempt.key is None or attempt.stop is None:
        return f"stop {attempt.started_at}"
    return f"stop {attempt.key} {attempt.stop.cause} {attempt.stop.package}"


def _comment_key(repo: Repo, row: ReleaseRow, name: str) -> str:
    """Keys once held the row's id. A comment that was posted under such a key keeps it."""
    old_key = f"release {row.id} {name}"
    with repo.context.database.read() as session:
        is_posted = session.get(CommentRow, (repo.id, row.thread, old_key)) is not None
    return old_key if is_posted else f"{row.origin} {name}"


def _parts(due: HandOver) -> Iterator[dict[str, Markdown]]:
    """As few comments as hold every command whole."""
    part: dict[str, Markdown] = {}
    for package in due.packages:
        block = due.blocks[package.name]
        if len(block) > _ROOM_FOR_COMMANDS:
            block = replace(due, packages=(replace(package, notes=""),)).blocks[package.name]
        if part and sum(len(each) + 100 for each in (*part.values(), block)) > _ROOM_FOR_COMMANDS:
            yield part
            part = {}
        part[package.name] = Markdown(block)
    yield part


def _checklist(row: ReleaseRow, *, with_boxes: bool = False) -> Markdown:
    manual = (item.key for item in row.gate if with_boxes and item.key.startswith(MANUAL_PREFIX))
    boxes = {key: _box_marker(row, key) for key in manual}
    return render("release/checklist.md", items=row.gate, boxes=boxes)


def _publish(repo: Repo, sha: str, report: check_runs.Report) -> None:
    # The comment shows the same, so a missing permission must not hold a release up.
    check_runs.publish_if_allowed(repo, sha, report)


def _box_marker(row: ReleaseRow, key: str) -> Markdown:
    return Markdown(f"<!-- tick:{row.id}:{_token(row, key)} -->")


def changed_boxes(before: str, after: str) -> dict[int, dict[str, bool]]:
    """By release, the boxes that an edit ticked or cleared."""
    old = {(release, token): mark != " " for mark, release, token in _BOX.findall(before)}
    changed: dict[int, dict[str, bool]] = {}
    for mark, release, token in _BOX.findall(after):
        if old.get((release, token)) == (mark == " "):
            changed.setdefault(int(release), {})[token] = mark != " "
    return changed


def record_checkboxes(repo: Repo, row: ReleaseRow, login: str, boxes: dict[str, bool]) -> None:
    """Store the boxes that `login` changed, if they have write access."""
    counts = row.state == ReleaseState.CHECKING and may_write(repo.api, login)
    with repo.context.transaction() as tx:
        for key in (item.key for item in row.gate if item.key.startswith(MANUAL_PREFIX)):
            is_ticked = boxes.get(_token(row, key)) if counts else None
            title = key.removeprefix(MANUAL_PREFIX)
            box = {"release_id": row.id, "commit": row.commit, "item": title}
            if is_ticked and insert_new(tx.session, CheckedBoxRow, **box, login=login, at=tx.now):
                cause = f"{login} ticked “{title}”"
                tx.record(repo.id, FEATURE, cause, f"It holds for {row.commit[:9]}.")
            elif is_ticked is False:
                tx.session.execute(delete(CheckedBoxRow).filter_by(**box))
        redraw_status(tx, row)


def redraw_status(tx: Transaction, row: ReleaseRow) -> None:
    """Make the next report rewrite the status comment, clearing any tick that does not count."""
    own = {"repository_id": row.repository_id, "number": row.thread, "key": row.origin}
    tx.session.execute(update(CommentRow).filter_by(**own).values(digest=None))


def _token(row: ReleaseRow, key: str) -> str:
    """It depends on the commit, so a tick on an outdated page is ignored."""
    return digest(row.commit, key)[:16]
