"""What a person should do next, as Markdown from the templates of the bot's own comments."""

from dataclasses import dataclass
from textwrap import indent

from backline.features.release import reporting
from backline.features.release.records import name_of
from backline.planning.backport.facts import BackportState
from backline.planning.release.facts import RegistrationMethod
from backline.planning.release.gate import ItemState
from backline.planning.release.progress import Stage
from backline.service.markdown import Markdown
from backline.service.templates import render
from backline.store.base import Json
from backline.store.tables.backport import BackportRow, BranchRow
from backline.store.tables.core import PullRow
from backline.store.tables.release import ReleaseRow, ReleaseState, UnreleasedRow


@dataclass(frozen=True)
class NextStep:
    markdown: str
    thread: int | None = None
    """The pull request or issue in which to act, if it matters."""


def fields_of(step: NextStep | None) -> Json:
    """For an item of the API."""
    return {"next_step": step and step.markdown, "thread": step and step.thread}


def for_backport(
    row: BackportRow, branch: BranchRow | None, pull: PullRow | None
) -> NextStep | None:
    """`branch` and `pull` are the backport's own branch and pull request, if it has them."""
    has_conflicts = bool(row.report.conflicts)
    if row.state in (BackportState.CONFLICT, BackportState.WAITING) and has_conflicts:
        return NextStep(render("backport/conflict.md", row=row), row.number)
    if row.state == BackportState.FAILED:
        return NextStep(render("backport/failed.md", failed=[row]), row.number)
    if row.state == BackportState.CLOSED:
        return NextStep(render("backport/state.md", row=row), row.number)
    if row.state != BackportState.OPEN or branch is None or pull is None:
        return None
    parts = [*["draft"] * (has_conflicts and pull.draft), "review", "advice"]
    values = {"row": row, "report": row.report, "branch": branch, "advice": branch.current_advice}
    text = "\n\n".join(render(f"backport/{name}.md", **values) for name in parts).strip()
    return NextStep(text) if text else None


def joined(*steps: NextStep | None) -> NextStep | None:
    """Steps for one pull request, as one."""
    given = [step for step in steps if step]
    text = "\n\n".join(step.markdown for step in given)
    return NextStep(text, given[0].thread) if given else None


def for_unreleased(row: UnreleasedRow) -> NextStep:
    listed = render("release/summary.md", releases=[], unreleased=[row])
    return NextStep(listed.removeprefix("- "))


def for_release(row: ReleaseRow, repository_url: str) -> NextStep | None:
    def say(template: str, **values: object) -> NextStep:
        text = render(f"release/{template}.md", release=row, name=name_of(row), **values)
        return NextStep(text, row.thread)

    status, items = release_status(row), row.gate
    if status == ReleaseState.STOPPED:
        return say("stopped")
    if status == "gate failed":
        return say("gate_failed", items=items)
    if status == "untagged":
        return say("tags")
    if reporting.waits_for_a_person(row):
        return say("your_turn")
    due = {each.name: each.wave for each in row.waves if each.stage == Stage.ASKED}
    if (
        status == ReleaseState.REGISTERING
        and row.way == RegistrationMethod.BY_HAND
        and due
        and row.agreed
    ):
        agreed = row.agreed.registrations
        blocks = {each.name: _verbatim(each.comment) for each in agreed if each.name in due}
        url = f"{repository_url}/commit/{row.commit}"
        handed = say("hand_over", wave=min(due.values()), blocks=blocks, url=url, part=0)
        return NextStep(handed.markdown)
    return None


def _verbatim(text: str) -> Markdown:
    """An indented code block. Commands in a fenced one would be escaped, and fail when pasted."""
    return Markdown(indent(text, "    ", lambda _line: True))


def release_status(row: ReleaseRow) -> str:
    """Its state, unless it is in trouble that the state does not show."""
    if row.problem and row.state != ReleaseState.CANCELLED:
        return ReleaseState.STOPPED
    if row.state == ReleaseState.CHECKING and reporting.gate_of(row).state is ItemState.FAILED:
        return "gate failed"
    return "untagged" if reporting.has_wrong_tags(row) else row.state


def for_failed_job(thread: int | None) -> NextStep:
    """A job that a command started is retried only from that command's thread."""
    where = "" if thread else " Comment it on any pull request."
    return NextStep(f"{render('commands/try_again.md')}.{where}", thread)
