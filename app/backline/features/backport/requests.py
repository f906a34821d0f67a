"""Recording what is asked for and taken back, by command or by label."""

from sqlalchemy import select

from backline.errors import InputError
from backline.features.backport import pull_request
from backline.features.backport.arguments import is_prose
from backline.features.backport.load import Work
from backline.features.backport.records import FEATURE
from backline.github import installations
from backline.github.errors import UnavailableError
from backline.github.models import Account
from backline.github.pull_details import Labelling, last_labellings
from backline.planning.backport import machine
from backline.planning.backport.facts import BackportOptions, BackportState, PullStage
from backline.planning.backport.machine import Ask
from backline.planning.lines.branch_lookup import NoSuchBranchError, find_branch, release_branches
from backline.planning.lines.line import Line
from backline.service.lines import create_branch, survey_lines
from backline.service.lines_config import LinesConfig
from backline.store.tables.backport import BackportRow, Remark, SourceRow
from backline.store.tables.compat import LineRow


class NoBranchYetError(InputError):
    """The line has only a tag, from which its branch can be created."""

    def __init__(self, word: str, line: Line) -> None:
        super().__init__(word, f"has no branch yet; {line.branch} can start from {line.tag}")
        self.line = line


def record(work: Work, source: SourceRow, target: str, ask: Ask) -> None:
    row = work.records.backport(source.number, target)
    if row is None:
        names = {"repository_id": work.repo.id, "number": source.number, "target": target}
        row = BackportRow(**names, labels=[], is_listed=False)
        row.status = machine.new(work.repo.context.clock())
        row.asked_by, row.options = ask.by, ask.options
    else:
        # Its pull request may have been closed a moment ago.
        pull_request.refresh_for(work, row)
        if machine.starts_over(row.status, Ask(row.asked_by, row.options, row.asked_in), ask):
            is_delivered = _is_delivered(work, source, row)
            row.asked_by, row.options = ask.by, ask.options
            # Asked for on its own, it stays in a batch only while that is open.
            row.is_listed = row.is_listed and work.records.live_batch(target) is not None
            if not is_delivered:
                retry(work, row)
    if ask.label and ask.label not in row.labels:
        row.labels = [*row.labels, ask.label]
    row.is_listed = row.is_listed or ask.is_listed
    row.asked_in = ask.comment_id or row.asked_in
    work.records.save(row)


def _is_delivered(work: Work, source: SourceRow, row: BackportRow) -> bool:
    """Its pull request was merged, and the line still has the change."""
    if row.state != BackportState.MERGED:
        return False
    return bool(
        work.sources.find_on(source, work.line_tip(row.target), frozenset([str(row.landed)]))
    )


def retry(work: Work, row: BackportRow) -> None:
    has_live_pull = work.records.live_branch(row) is not None
    row.status = machine.on_retry(
        row.status, work.repo.context.clock(), has_live_pull=has_live_pull
    )


def refuse_own_backport(work: Work, source: SourceRow) -> None:
    if pull_request.is_backport(work, source):
        raise InputError(f"#{source.number}", "is a backport; ask on the original pull request")


def remark(word: str, error: InputError, *, label: str | None = None, comment: int = 0) -> Remark:
    return Remark(word, error.cause, label, comment, isinstance(error, NoBranchYetError))


def read_labels(work: Work, source: SourceRow, added: str | None = None) -> None:
    """Take up the trigger labels that are new, and drop those that are gone.

    `added` is one that a webhook has just announced: it may have been taken off and put back.
    """
    present = [label for label in source.details.labels if work.config.word_in(label)]
    remarks = [each for each in source.remarks if each.label in (None, *present)]
    # A label that was refused is read again: its branch, for example, may exist by now.
    settled = set(present) - {each.label for each in remarks}
    triggers = {label: event for label, event in source.triggers.items() if label in settled}
    unread = [label for label in present if label not in triggers or label == added]
    # There is nothing to say on a closed pull request. Its labels count if it is reopened.
    unread = [] if source.state == PullStage.CLOSED else unread
    labellings = last_labellings(work.repo.api, source.number) if unread else {}
    for label in unread:
        labelling = labellings.get(label.lower())
        if labelling is None and label == added:
            raise UnavailableError(f"GitHub does not yet say who added the label {label}")
        if labelling is None or triggers.get(label) == labelling.id:
            continue
        triggers[label] = labelling.id
        remarks = [each for each in remarks if each.label != label]
        remarks += _take_label(work, source, label, labelling)
    rows = work.records.backports(source.number)
    for row in rows:
        _drop_labels(row, source.details.labels)
    source.triggers, source.remarks = triggers, remarks
    work.records.save(source, *rows)


def _take_label(work: Work, source: SourceRow, label: str, labelling: Labelling) -> list[Remark]:
    """Record the label's request, or return why it is refused."""
    actor, word = (labelling.actor or Account()).login, str(work.config.word_in(label))
    # "backport pending" is a note to people.
    is_a_note = is_prose(word, work.repo.branches)
    # With a personal token, our name is also a maintainer's.
    is_ours = actor == work.repo.app.login and (labelling.actor or Account()).is_bot
    if is_a_note or is_ours or _predates_install(work, source, labelling):
        return []
    try:
        refuse_own_backport(work, source)
        # Triage access is enough to label, and a bot may label for anybody.
        if actor not in work.config.label_bots and not installations.may_write(
            work.repo.api, actor
        ):
            raise InputError(word, f"the label was added by {actor}, who has no write access")
        target = find_target(work, source, word)
    except InputError as error:
        return [remark(word, error, label=label)]
    record(work, source, target, Ask(actor, BackportOptions(), label=label))
    return []


def _predates_install(work: Work, source: SourceRow, labelling: Labelling) -> bool:
    """Labelled and merged before Backline was installed: somebody else has dealt with it."""
    installed = work.repo.row.added_at.replace(microsecond=0)
    return source.merged_at is not None and max(source.merged_at, labelling.created_at) < installed


def _drop_labels(row: BackportRow, present: tuple[str, ...]) -> None:
    left = [label for label in row.labels if label in present]
    if left != row.labels:
        row.labels = left
        if not left and row.asked_in is None:
            row.status = machine.on_cancel(row.status)


def find_target(work: Work, source: SourceRow, word: str) -> str:
    """The branch that a person means by `word`."""
    branches = work.possible_targets()
    try:
        target = find_branch(word, branches, work.repo.config(LinesConfig).rules)
    except NoSuchBranchError as error:
        by_case = [name for name in branches if name.lower() == word.lower()]
        target = by_case[0] if len(by_case) == 1 else _find_line(work, word, error)
    if target == source.base:
        raise InputError(word, "is this pull request's own base")
    return target


def _find_line(work: Work, word: str, no_branch: NoSuchBranchError) -> str:
    """A line whose branch has an unusual name. This costs a survey, so it is tried last."""
    found = survey_lines(work.repo)
    try:
        line = found.find(word)
    except NoSuchBranchError:
        if (tagged := found.at_tag(word)) is None:
            raise no_branch from None
        line = tagged
    if line.tag:
        raise NoBranchYetError(word, line)
    if line.branch not in work.possible_targets():
        raise no_branch
    return line.branch


def find_or_create_target(work: Work, source: SourceRow, word: str, *, create: bool) -> str:
    """A tag-only line that the status page lists gets its branch. Any other needs `create`."""
    try:
        return find_target(work, source, word)
    except NoBranchYetError as error:
        listed = select(LineRow.id).filter_by(repository_id=work.repo.id, branch=error.line.branch)
        if not create and work.repo.context.database.scalar(listed) is None:
            raise
        create_branch(work.repo, error.line, FEATURE, f"A backport of #{source.number} to {word}")
        return error.line.branch


def line_branches(work: Work) -> list[str]:
    """The branches that are named like release lines, newest first."""
    return release_branches(work.possible_targets(), work.repo.config(LinesConfig).rules)
