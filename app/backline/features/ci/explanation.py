"""A stored verdict as Markdown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session

from backline.ci_logs.compare import Origin
from backline.planning.ci.diagnosis import Cause
from backline.planning.ci.wording import ORIGIN_WORDS, set_name
from backline.service.markdown import Markdown
from backline.service.templates import render
from backline.store.base import Json
from backline.store.tables.ci import ControlRow, ControlState, HeadRow

MAX_GROUPS = 8
MAX_NAMES = 10
MAX_TESTS = 10
MAX_EXCERPTS = 3


@dataclass(frozen=True)
class Group:
    """Checks of which the very same is to be said."""

    checks: list[Json]
    tests: list[tuple[str, int, str]]
    excerpts: list[str]


def explain(session: Session, head: HeadRow) -> Markdown:
    shown: list[str] = []
    sections = {
        cause: list(_groups(found, shown))
        for cause, found in head.by_cause.items()
        if cause not in (Cause.RUNNING, Cause.SKIPPED)
    }
    verdict = head.verdict or {}
    return render(
        "ci/verdict.md",
        head=head,
        sections=sections,
        notes=verdict.get("notes", ()),
        control_advice=control_advice(session, head),
        limits={"groups": MAX_GROUPS, "names": MAX_NAMES, "tests": MAX_TESTS},
    )


def control_advice(session: Session, head: HeadRow) -> Markdown:
    """That a control run is under way, or how to start one. Empty if none would help."""
    controls = select(ControlRow).filter_by(repository_id=head.repository_id, branch=head.branch)
    control = session.scalar(
        controls.filter_by(release=None).order_by(ControlRow.id.desc()).limit(1)
    )
    return render(
        "ci/control_advice.md",
        head=head,
        wants_control=(head.verdict or {}).get("wants_control", False),
        control=control if head.has_failures else None,
        is_control_running=control is not None and control.state != ControlState.DONE,
    )


def _groups(found: Sequence[Json], shown: list[str]) -> Iterator[Group]:
    alike: dict[object, list[Json]] = {}
    for one in found:
        alike.setdefault((*one["evidence"], *_tests(one)), []).append(one)
    for checks in alike.values():
        failures = [each for each in checks[0]["failures"] if each["cause"] != Origin.PREEXISTING]
        fresh = dict.fromkeys(each["excerpt"] for each in failures if each["excerpt"])
        excerpts = [text for text in fresh if text not in shown][: MAX_EXCERPTS - len(shown)]
        shown += excerpts
        yield Group(checks, _tests(checks[0]), excerpts)


def _tests(found: Json) -> list[tuple[str, int, str]]:
    return [
        (set_name(failure["test"]), failure["count"], word)
        for origin, word in ORIGIN_WORDS.items()
        for failure in found["failures"]
        if failure["cause"] == origin and failure["test"]
    ]
