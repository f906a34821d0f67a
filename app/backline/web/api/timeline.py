"""A pull request's timeline, from the request to the release.

`history` loads what is stored about it, and `timeline` turns that into steps.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Path
from sqlalchemy import or_, select

from backline.features.release.records import name_of
from backline.phrases import listed
from backline.planning.backport.facts import LANDED, BackportState
from backline.store.tables.backport import BackportRow, BranchRow, SourceRow
from backline.store.tables.ci import HeadRow
from backline.store.tables.compat import ProposalRow
from backline.store.tables.core import ActivityRow, CommandRow, PullRow, RepositoryRow
from backline.store.tables.release import (
    BEFORE_THE_GATE,
    FOLLOWED,
    RELEASED,
    ReleaseRow,
    ReleaseState,
    UnreleasedRow,
)
from backline.web import next_steps, urls
from backline.web.access import View
from backline.web.api import backport, core, pulls, release
from backline.web.api.pulls import ci_summary
from backline.web.icons import icon

AHEAD = "ahead"
NOT_KNOWN = "not known"

router = APIRouter()

SHOWN = 50

Number = Annotated[int, Path(gt=0, lt=2**31)]


@dataclass(frozen=True)
class Step:
    status: str
    """A state that has an icon, `AHEAD` for what has not happened yet, or `NOT_KNOWN`."""
    title: str
    detail: str | None = None
    at: datetime | None = None
    """When it happened, if that is known."""
    number: int | None = None
    """Another pull request that it is about."""
    next_step: str | None = None
    """What a person should do, as Markdown."""
    thread: int | None = None
    """Where to do it."""
    conflicts: list[str] = field(default_factory=list)
    is_command: bool = False


class RelatedBackport(NamedTuple):
    row: BackportRow
    source: SourceRow
    branch: BranchRow | None
    pull: PullRow | None
    """The one that carries it, if that is followed."""


@dataclass(frozen=True)
class History:
    subject: PullRow | SourceRow
    """Whichever of the next two is known."""
    pull: PullRow | None
    source: SourceRow | None
    """Set if backports of this pull request were asked for."""
    backports: Sequence[RelatedBackport]
    """Those that it carries, and those that are made from it."""
    commands: Sequence[tuple[int, Step]]
    """Oldest first, each with the number of its thread."""
    proposal: ProposalRow | None
    head: HeadRow | None
    releases: Sequence[ReleaseRow]
    """Of the lines concerned, newest first."""
    unreleased: Sequence[UnreleasedRow]
    advice: next_steps.NextStep | None
    """What Backline has asked of a person on the pull request itself."""
    repository_url: str


def timeline(history: History) -> list[Step]:
    pull, source, number = history.pull, history.source, history.subject.number
    carried = [each for each in history.backports if each.row.pull_number == number]
    # GitHub's times are whole seconds, so steps are listed in the order that settles a tie.
    steps = [
        Step("merged", f"Merged into {it.base}", it.title, it.merged_at, it.number)
        for it in (each.source for each in carried)
        if it.merged_at
    ]
    steps += [step for thread, step in history.commands if thread != number]
    if pull:
        steps.append(
            Step("open", f"Opened against {pull.base}", f"From {pull.head}", pull.opened_at)
        )
    ending = _ending(history.subject)
    steps += [ending, *(step for thread, step in history.commands if thread == number)]
    if pull and pull.state != "closed":
        steps.append(_release(history, pull.base, pull, [each.row for each in carried]))
    dated = sorted(filter(lambda step: step.at, steps), key=_second)
    steps = [*dated, *(step for step in steps if step.at is None)]
    if pull:
        place = steps.index(ending)
        steps[place:place] = [*_left_to_do(carried, history.advice), _ci(pull, history.head)]
    made = [each for each in history.backports if each.row.number == number]
    return [
        *_requests(history),
        *steps,
        *(_backport(history, each) for each in made),
        *(
            Step("refused", f"Backport to {remark.word}: not done", remark.reason)
            for remark in (source.remarks if source else ())
        ),
    ]


def _second(step: Step) -> int:
    return int(step.at.timestamp()) if step.at else 0


def _requests(history: History) -> Iterator[Step]:
    rows = [each.row for each in history.backports]
    unexplained = [r for r in rows if not history.commands or (r.labels and not r.asked_in)]
    for asker in sorted({row.asked_by for row in unexplained}):
        labels = {label for row in unexplained if row.asked_by == asker for label in row.labels}
        how = f"With the label {listed(sorted(labels))}" if labels else None
        yield Step("done", f"Asked for by {asker}", how)
    if proposal := history.proposal:
        askers = sorted({ask.by for ask in proposal.asks})
        wanted = [f"{s.upstream} {s.version}" for s in proposal.subjects if s.upstream]
        title = f"Asked for by {listed(askers)}" if askers else "Found to be needed"
        yield Step("done", title, f"For {listed(wanted)}" if wanted else None)
    release = _proposed_by(history, history.pull)
    if release and release.requested_by:
        title = f"Release {release.version} asked for by {release.requested_by}"
        yield Step("done", title, at=release.requested_at)


def _proposed_by(history: History, pull: PullRow | None) -> ReleaseRow | None:
    if pull is None or pull.feature != "release":
        return None
    own = (row for row in history.releases if (row.thread, row.branch) == (pull.number, pull.base))
    return next(own, None)


def _left_to_do(
    carried: Iterable[RelatedBackport], advice: next_steps.NextStep | None
) -> Iterator[Step]:
    if advice:
        yield Step("review", "Needs a person", **next_steps.fields_of(advice))
    for row, _, branch, pull in carried:
        step = next_steps.for_backport(row, branch, pull)
        if step and row.state != BackportState.CLOSED:
            conflicts = list(row.report.conflicts) if pull and pull.draft else []
            title = "Conflicts to resolve" if conflicts else "To review"
            yield Step("review", title, conflicts=conflicts, **next_steps.fields_of(step))


def _ci(pull: PullRow, head: HeadRow | None) -> Step:
    """Undated: only the start of each check is stored, not its end."""
    state, sentence = ci_summary(pull, head)
    if state == "none":
        return Step(AHEAD if pull.state == "open" else state, "No CI result", sentence)
    return Step(state, f"CI {state}", sentence)


def _ending(subject: PullRow | SourceRow) -> Step:
    if subject.state == "open":
        return Step(AHEAD, "Not merged yet")
    if isinstance(subject, SourceRow):
        title = f"Merged into {subject.base}" if subject.merged_at else "Closed without merging"
        return Step(subject.state, title, at=subject.merged_at)
    title = "Merged" if subject.state == "merged" else "Closed without merging"
    if subject.closed_by:
        return Step(subject.state, f"{title} by {subject.closed_by}", at=subject.closed_at)
    return Step(subject.state, title, "By whom is not known.", subject.closed_at)


def _release(
    history: History, branch: str, pull: PullRow | None, landed: Sequence[BackportRow]
) -> Step:
    """What has become of a change on `branch`: `pull`, or the backports that `landed` there."""
    if pull and pull.state == "open":
        return Step(AHEAD, "Not released yet")
    releases = [row for row in history.releases if row.branch == branch]
    own = _proposed_by(history, pull)
    names = [pull and pull.released_in, *(row.released_in for row in landed)]
    names.append(name_of(own) if own and own.state in RELEASED else None)
    if name := next(filter(None, names), None):
        done = (r for r in releases if name_of(r) == name and r.state == ReleaseState.DONE)
        at = next((row.finished_at for row in done), None)
        return Step("released", f"Released in {name}", at=at)
    waiting = next((row for row in history.unreleased if row.branch == branch), None)
    is_listed = pull and waiting and any(c.pull == pull.number for c in waiting.commits)
    was_looked_for = (pull and pull.releases_checked) or any(row.landed for row in landed)
    if not (was_looked_for or is_listed or own):
        return Step(NOT_KNOWN, "Whether it is released is not known")
    if release := next((row for row in releases if row.state in FOLLOWED), None):
        status = next_steps.release_status(release)
        title = f"Release {release.version}: {icon(status).word}"
        # Until its gate opens, a release follows the branch, and so will hold all that is on it.
        if release is own or release.state in BEFORE_THE_GATE:
            advice = next_steps.for_release(release, history.repository_url)
            return Step(status, title, release.problem, **next_steps.fields_of(advice))
        return Step(AHEAD, "Not released yet", f"{title}, from commit {release.commit[:8]}.")
    if waiting and waiting.next_version:
        step = next_steps.fields_of(next_steps.for_unreleased(waiting))
        return Step(AHEAD, "Not released yet", **step)
    return Step(AHEAD, "No release holds it", waiting.error if waiting else None)


def _backport(history: History, backport: RelatedBackport) -> Step:
    row, _, branch, pull = backport
    is_draft = row.state == BackportState.OPEN and pull is not None and pull.draft
    status = "draft" if is_draft else row.state
    title = f"Backport to {row.target}: {icon(status).word}"
    step = Step(status, title, row.problem, row.updated_at, row.pull_number)
    if pull and pull.state == row.state != BackportState.OPEN:
        by = f" by {pull.closed_by}" if pull.closed_by else ""
        step = replace(step, title=title + by, at=pull.closed_at)
    if row.state not in LANDED:
        conflicts = list(row.report.conflicts) if is_draft or pull is None else []
        detail = row.problem or (f"It conflicts in {listed(conflicts)}." if conflicts else None)
        advice = next_steps.fields_of(next_steps.for_backport(row, branch, pull))
        return replace(step, detail=detail, conflicts=conflicts, **advice)
    if row.report.is_moot:
        return replace(step, status="nothing", title=f"Backport to {row.target}: nothing to do")
    release = _release(history, row.target, pull, [row])
    if release.status == "released":
        title = f"Backport to {row.target}: {release.title[0].lower()}{release.title[1:]}"
        return replace(step, title=title, at=release.at)
    return replace(
        step, detail=f"{release.title}.", next_step=release.next_step, thread=release.thread
    )


def history(view: View, repository: RepositoryRow, number: int) -> History:
    """`view` is of that repository alone."""
    session, key = view.session, (repository.id, number)
    pull, source = session.get(PullRow, key), session.get(SourceRow, key)
    if (subject := pull or source) is None:
        raise urls.not_found("pull request")
    is_related = or_(BackportRow.number == number, BackportRow.pull_number == number)
    related = session.execute(backport.backports(view).where(is_related).limit(SHOWN))
    backports = [
        RelatedBackport(row, its, branch, carrier) for row, its, _, branch, carrier in related
    ]
    proposals = select(ProposalRow).filter_by(repository_id=repository.id, number=number)
    lines = {subject.base, *(each.row.target for each in backports)}
    return History(
        subject,
        pull,
        source,
        backports,
        _commands(view, {number, *(each.row.number for each in backports)}),
        session.scalar(proposals.order_by(ProposalRow.id.desc())),
        session.get(HeadRow, (repository.id, subject.head_sha)),
        session.scalars(release.releases(view).where(ReleaseRow.branch.in_(lines))).all(),
        session.scalars(release.unreleased(view).where(UnreleasedRow.branch.in_(lines))).all(),
        pulls.advice(view, [number]).get(key),
        urls.on_github(view.context.settings.github_url, repository) or "",
    )


def _commands(view: View, numbers: set[int]) -> list[tuple[int, Step]]:
    """Commands in these threads, each dated by its comment, since its outcome is stored later."""
    in_threads = (view.sees(CommandRow.repository_id), CommandRow.number.in_(numbers))
    comments = view.session.scalars(select(CommandRow).where(*in_threads)).all()
    on_these = or_(*(ActivityRow.cause.contains(f" on #{number}: ") for number in sorted(numbers)))
    rows = core.activity(view).where(ActivityRow.kind == "command", on_these)
    steps = []
    for row in reversed(view.session.scalars(rows.limit(SHOWN)).all()):
        author, _, thread = row.cause.partition(": ")[0].partition(" on #")
        if int(thread) in numbers:
            own = [each for each in comments if (each.author, each.number) == (author, int(thread))]
            status, at = row.status or NOT_KNOWN, _written_at(row, own)
            steps.append((int(thread), Step(status, row.cause, row.outcome, at, is_command=True)))
    return steps


def _written_at(row: ActivityRow, comments: Sequence[CommandRow]) -> datetime:
    """When the command was written.

    Older rows have no comment id, so use the only comment that fits, or else the row's own time.
    """
    possible = [
        each.received_at
        for each in comments
        if (each.comment_id == row.comment_id if row.comment_id else each.received_at <= row.at)
    ]
    return possible[0] if len(possible) == 1 else row.at


@router.get(urls.REPOSITORY + "/pulls/{number}/timeline")
def pull_request_timeline(named: urls.RequestedRepository, number: Number) -> list[Step]:
    view, repository = named
    return timeline(history(view, repository, number))
