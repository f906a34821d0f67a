"""Recording what is asked for and taken back, by command or by label."""

from dataclasses import dataclass

from backline.errors import InputError
from backline.features.backport import branches, targets
from backline.features.backport.arguments import is_prose
from backline.features.backport.descriptions import is_ours
from backline.features.backport.picking import find_in
from backline.features.backport.work import Work
from backline.github import installations
from backline.github.errors import UnavailableError
from backline.github.models import Account
from backline.github.pull_details import Labelling, last_labellings
from backline.store.base import Json
from backline.store.tables.backport import (
    LANDED,
    UNFINISHED,
    BackportRow,
    BackportState,
    BranchRow,
    SourceRow,
)


@dataclass(frozen=True)
class Ask:
    by: str
    comment_id: int | None = None
    label: str | None = None
    including: tuple[str, ...] = ()
    draft: bool = False


def ask(work: Work, source: SourceRow, target: str, wish: Ask) -> BackportRow:
    """The row for this request, not yet saved."""
    row = next((r for r in work.ledger.backports(source.number) if r.target == target), None)
    row = row or BackportRow(
        repository_id=work.repo.id, number=source.number, target=target, labels=[], report={}
    )
    # Its pull request may have been closed a moment ago.
    branches.still_live(work, row)
    if wish.label and wish.label not in row.labels:
        row.labels = [*row.labels, wish.label]
    is_repeat = wish.comment_id and wish.comment_id == row.asked_in
    row.asked_in = wish.comment_id or row.asked_in
    has_options = wish.draft or wish.including
    is_the_same = row.state and (row.including, row.allow_draft) == ([*wish.including], wish.draft)
    is_in_hand = row.state in (BackportState.OPEN, BackportState.WAITING)
    if (is_repeat and is_the_same) or (is_in_hand and (is_the_same or not has_options)):
        return row
    if wish.label and row.state in (*UNFINISHED, *LANDED):
        return row
    row.asked_by, row.including, row.allow_draft = wish.by, list(wish.including), wish.draft
    merged = frozenset([str(row.landed)])
    if row.state == BackportState.MERGED and find_in(work, source, work.tip_of(target), merged):
        return row
    branches.requeue(work, row)
    return row


def cancel(row: BackportRow) -> None:
    if row.state in (*UNFINISHED, BackportState.ABANDONED):
        row.state, row.problem = BackportState.CANCELLING, None


def refuse_own_backport(work: Work, source: SourceRow) -> None:
    known = work.ledger.find(BranchRow, BranchRow.number == source.number)
    if known or (source.author == work.repo.app.login and is_ours(source.body)):
        raise InputError(f"#{source.number}", "is a backport; ask on the original pull request")


def remark(word: str, error: InputError, label: str | None = None) -> Json:
    can_create = isinstance(error, targets.NoBranchYetError)
    return {"word": word, "reason": error.cause, "label": label, "can_create": can_create}


def read_labels(work: Work, source: SourceRow, added: str | None = None) -> None:
    """Take up the trigger labels that are new, and drop those that are gone.

    `added` is one that a webhook has just announced: it may have been taken off and put back.
    """
    present = [label for label in source.triage["labels"] if work.config.word_in(label)]
    triggers = {label: event for label, event in source.triggers.items() if label in present}
    remarks = [each for each in source.remarks if each["label"] in (None, *present)]
    # What stood in a label's way, such as a missing branch, may have been mended since.
    for each in remarks:
        triggers.pop(each["label"], None)
    doubtful = [label for label in present if label not in triggers or label == added]
    # There is nothing to say on a closed pull request. Its labels count if it is reopened.
    doubtful = [] if source.state == "closed" else doubtful
    labellings = last_labellings(work.repo.api, source.number) if doubtful else {}
    for label in doubtful:
        labelling = labellings.get(label.lower())
        if labelling is None and label == added:
            raise UnavailableError(f"GitHub does not yet say who added the label {label}")
        if labelling is None or triggers.get(label) == labelling.id:
            continue
        triggers[label] = labelling.id
        remarks = [each for each in remarks if each["label"] != label]
        actor = labelling.actor or Account()
        word = str(work.config.word_in(label))
        # "backport pending" is a note to people.
        is_a_note = is_prose(word, work.tips)
        if is_a_note or actor.login == work.repo.app.login or _is_history(work, source, labelling):
            continue
        try:
            target = _target_of(work, source, word, actor)
        except InputError as error:
            remarks.append(remark(word, error, label))
            continue
        work.ledger.save(ask(work, source, target, Ask(actor.login, label=label)))
    rows = work.ledger.backports(source.number)
    for row in rows:
        _drop_labels(row, source.triage["labels"])
    source.triggers, source.remarks = triggers, remarks
    work.ledger.save(source, *rows)


def _target_of(work: Work, source: SourceRow, word: str, actor: Account) -> str:
    refuse_own_backport(work, source)
    # Triage access is enough to label, and a bot may label for anybody.
    is_trusted = actor.login in work.config.label_bots
    if not is_trusted and not installations.may_write(work.repo.api, actor.login):
        raise InputError(word, f"the label was added by {actor.login}, who has no write access")
    return targets.resolve(work, source, word)


def _is_history(work: Work, source: SourceRow, labelling: Labelling) -> bool:
    """Labelled and merged before Backline was installed: somebody else has dealt with it."""
    installed = work.repo.row.added_at.replace(microsecond=0)
    return source.merged_at is not None and max(source.merged_at, labelling.created_at) < installed


def _drop_labels(row: BackportRow, present: list[str]) -> None:
    left = [label for label in row.labels if label in present]
    if left != row.labels:
        row.labels = left
        if not left and row.asked_in is None:
            cancel(row)
