"""What a release says. One comment is edited in place; a new one means that it needs someone."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import groupby

from backline.features.release import checkboxes
from backline.features.release.records import attempt_of, name_of
from backline.planning.release.gate import Gate, Item, ItemState
from backline.planning.release.machine import HandOver, TagState
from backline.service import check_runs, markdown
from backline.service.comments import say, say_if_allowed
from backline.service.markdown import Markdown
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.tables.release import ReleaseRow, ReleaseState

CHECK_NAME = "Backline release gate"
ATTENTION_SPAN = timedelta(minutes=10)
"""After this, whoever asked no longer watches the comment being edited."""
_ROOM_FOR_COMMANDS = markdown.MAX_BODY - 5_000


def gate_of(row: ReleaseRow) -> Gate:
    return Gate(tuple(map(Item.from_json, row.gate)))


def has_wrong_tags(row: ReleaseRow) -> bool:
    return row.state == ReleaseState.DONE and bool(set(row.tags.values()) - {TagState.PRESENT})


def headline(row: ReleaseRow) -> Markdown:
    unfinished = (each["wave"] for each in row.waves if each["stage"] != "registered")
    return render(
        "release/headline.md",
        release=row,
        name=name_of(row),
        gate=gate_of(row),
        wave=next(unfinished, None),
    )


def report(repo: Repo, row: ReleaseRow) -> None:
    """All of it follows from the row, so a repeat after a crash completes it and adds nothing."""
    content = render(
        "release/status.md",
        release=row,
        headline=headline(row),
        checklist=_checklist(row, with_boxes=row.state == ReleaseState.CHECKING),
        waves=[list(wave) for _, wave in groupby(row.waves, lambda each: each["wave"])],
    )
    say_if_allowed(repo, row.thread, row.origin, content)
    if row.gate and any(item["key"] == "ci" for item in row.gate):
        publish_gate(repo, row, row.commit)
    if row.state == ReleaseState.STOPPED:
        notify(repo, row, f"stop {attempt_of(row).started_at}", "stopped.md")
    elif has_wrong_tags(row):
        notify(repo, row, "tags", "tags.md")
    elif waits_for_a_person(row) and repo.context.clock() - row.requested_at > ATTENTION_SPAN:
        notify(repo, row, f"turn {row.state}", "your_turn.md")


def waits_for_a_person(row: ReleaseRow) -> bool:
    if row.state != ReleaseState.CHECKING or row.problem:
        return row.state == ReleaseState.DRAFTED
    left = [item for item in gate_of(row).items if item.state is not ItemState.PASSED]
    return bool(left) and all(item.key.startswith(checkboxes.PREFIX) for item in left)


def notify(repo: Repo, row: ReleaseRow, key: str, template: str, **values: object) -> None:
    content = render(f"release/{template}", release=row, name=name_of(row), **values)
    say_if_allowed(repo, row.thread, f"release {row.id} {key}", content)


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
    """Otherwise the check run of a commit that the branch has left would run for ever."""
    if row.state == ReleaseState.CHECKING and gate_of(row).state is ItemState.PENDING:
        title = f"{row.branch} has moved on"
        _publish(repo, row.commit, check_runs.Report(CHECK_NAME, "neutral", title, _checklist(row)))


def hand_over(repo: Repo, row: ReleaseRow, due: HandOver) -> None:
    """A refusal is raised: commands that nobody can see must stop the release."""
    url = f"{repo.context.settings.github_url}/{repo.row.full_name}/commit/{due.commit}"
    for part, blocks in enumerate(_parts(due)):
        content = render(
            "release/hand_over.md", release=row, wave=due.wave, blocks=blocks, url=url, part=part
        )
        key = f"release {row.id} wave {due.wave} {attempt_of(row).started_at} {part}"
        say(repo, row.thread, key, content)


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
    items = gate_of(row).items
    manual = (item.key for item in items if with_boxes and item.key.startswith(checkboxes.PREFIX))
    boxes = {key: checkboxes.marker(row, key) for key in manual}
    return render("release/checklist.md", items=items, boxes=boxes)


def _publish(repo: Repo, sha: str, report: check_runs.Report) -> None:
    # The comment shows the same, so a missing permission must not hold a release up.
    check_runs.publish_if_allowed(repo, sha, report)
