"""Renders a stored verdict, and publishes it as one comment and one check run, edited in place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from backline.ci_logs.compare import Origin
from backline.features.ci.config import CiConfig
from backline.features.ci.heads import FEATURE, FollowedCommit, cache_get, save_head
from backline.features.ci.load import REQUIRED
from backline.planning.ci.diagnosis import Cause
from backline.planning.ci.situation import OWN_CHECK
from backline.planning.ci.verdict import State
from backline.planning.ci.wording import ORIGIN_WORDS, set_name
from backline.service import check_runs
from backline.service.check_runs import Conclusion, Report
from backline.service.comments import say_if_allowed
from backline.service.digests import digest
from backline.service.markdown import Markdown
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.base import Json
from backline.store.tables.ci import ControlRow, ControlState, HeadRow
from backline.store.tables.core import CommentRow, PullRow

COMMENT = "ci"

_CONCLUSIONS: dict[State, Conclusion | None] = {
    State.GREEN: "success",
    State.FAILING: "failure",
    State.ALREADY_FAILING: "neutral",
    State.PENDING: None,
    State.WAITING: None,
}

MAX_GROUPS = 8
MAX_NAMES = 10
MAX_TESTS = 10
MAX_EXCERPTS = 3


def report(repo: Repo, subject: FollowedCommit) -> None:
    head, pull, config = subject.head, subject.pull, CiConfig.stored_in(repo.row)
    if head.verdict is None or repo.row.config_error is not None:
        return
    is_open = pull is not None and pull.state == "open"
    is_required = OWN_CHECK in (cache_get(head, REQUIRED) or ())
    wants_check = is_open and config.check and (head.state != "none" or is_required)
    wants_comment = pull is not None and is_open and _wants_comment(repo, head, pull)
    if not (wants_check or wants_comment or head.check_is_open):
        return
    content = explanation(repo, head)
    if pull and wants_comment:
        say_if_allowed(repo, pull.number, COMMENT, content)
    if wants_check or head.check_is_open:
        # A neutral check allows merging. So if ours is required, an uncertain verdict is not
        # neutral.
        doubt: Conclusion = "action_required" if is_required else "neutral"
        conclusion = _CONCLUSIONS.get(State(head.verdict["state"]), doubt)
        check = Report(OWN_CHECK, conclusion, head.summary, content)
        _publish(
            repo, head, check if wants_check else replace(check, conclusion=conclusion or doubt)
        )


def explanation(repo: Repo, head: HeadRow) -> Markdown:
    with repo.context.database.read() as session:
        return explain(session, head)


def _wants_comment(repo: Repo, head: HeadRow, pull: PullRow) -> bool:
    own = select(CommentRow.key).filter_by(repository_id=repo.id, number=pull.number, key=COMMENT)
    with repo.context.database.read() as session:
        if session.scalar(own):
            return True
    whose = CiConfig.stored_in(repo.row).comment
    # A workflow shares its account, so there a pull request is ours if a feature proposed it.
    is_own = pull.feature != FEATURE if repo.context.is_workflow else pull.author == repo.app.login
    if whose == "asked" or (whose == "own" and not is_own):
        return False
    # Comment unasked only if a named check blocks the merge.
    return any(
        found["name"] and found["blocks"] and cause != Cause.RUNNING
        for cause, group in head.by_cause.items()
        for found in group
    )


def _publish(repo: Repo, head: HeadRow, check: Report) -> None:
    wording = digest(check.conclusion, check.title, check.summary)
    if wording == head.published:
        return
    with repo.context.database.write() as session:
        # Clear the record first, so that the check run is published again after a crash.
        save_head(session, head, published=None, check_is_open=True)
    if check_runs.publish_if_allowed(repo, head.sha, check):
        with repo.context.database.write() as session:
            save_head(session, head, published=wording, check_is_open=check.conclusion is None)
        return
    with repo.context.database.write() as session:
        save_head(session, head, check_is_open=False)


@dataclass(frozen=True)
class Group:
    """Checks that have the same explanation."""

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
