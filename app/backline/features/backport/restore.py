"""Recording again, after a lost database, what was asked for and what has been dealt with."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from itertools import takewhile

from sqlalchemy import select

from backline.errors import InputError
from backline.features.backport import pull_request, requests
from backline.features.backport.config import fill
from backline.features.backport.events import UNRELEASED
from backline.features.backport.load import Work, first_release
from backline.features.backport.records import FEATURE
from backline.github.pull_details import recently_updated
from backline.github.pulls import Pull
from backline.planning.backport import machine
from backline.planning.backport.facts import BackportOptions, PullStage
from backline.planning.backport.report import Advice
from backline.service.feature import History
from backline.service.managed_pull import feature_of
from backline.service.repo import Repo
from backline.store.tables.backport import BackportRow, BranchRow
from backline.store.tables.core import CommandRow


def restore(repo: Repo, history: History) -> None:
    """The commands have been recorded by now. The sweep then carries on with what is unfinished."""
    work = Work(repo)
    listed = recently_updated(repo.api, "all")
    recent = list(takewhile(lambda pull: pull.updated_at >= history.since, listed))
    for pull in recent:
        has_label = any(work.config.word_in(label.name) for label in pull.labels)
        if has_label and pull.updated_at >= repo.row.added_at.replace(microsecond=0):
            requests.read_labels(work, work.sources.read(pull.number))
    own = [pull for pull in (*recent, *history.open_pulls) if feature_of(repo, pull) == FEATURE]
    for each in own:
        if each.state == "open":
            _record_open(work, each)
    for row in work.records.find(BackportRow):
        _settle(work, row, own)
    # Now, or the status comment would first lose its "released in".
    for row in work.records.find(BackportRow, *UNRELEASED):
        if tag := first_release(work, row):
            row.status = machine.on_release(row.status, tag)
            work.records.save(row)


def _record_open(work: Work, pull: Pull) -> None:
    """Its request may be older than anything that was read."""
    target = pull.base.ref
    for number in map(int, re.findall(r"[0-9]{1,9}", pull.head.ref)):
        name = fill(work.config.branch, {"number": number, "target": target})
        if _is_from(pull, name) and work.records.backport(number, target) is None:
            with suppress(InputError):
                source = work.sources.read(number)
                ask = machine.Ask(source.author, BackportOptions())
                requests.record(work, source, target, ask)


def _settle(work: Work, row: BackportRow, own: Sequence[Pull]) -> None:
    """A backport whose pull request was closed or merged must not get another."""
    latest = max(
        (pull for pull in own if _carries(work, pull, row)), key=lambda p: p.number, default=None
    )
    if latest is None:
        if _is_from_before_we_began(work, row):
            # Whatever came of it, nobody is waiting for it any more.
            with work.repo.context.database.write() as session:
                session.delete(session.merge(row))
    elif _is_ended_by(work, latest, row):
        known = work.records.find(BranchRow, BranchRow.number == latest.number)
        branch = known[0] if known else _branch_of(work, latest)
        # As it was when we last saw it, so that `refresh` notices the end.
        branch.state = PullStage.OPEN
        work.records.save(branch)
        row.status = machine.on_push_begun(row.status, branch.id)
        work.records.save(row)
        pull_request.refresh(work, branch)


def _is_ended_by(work: Work, pull: Pull, row: BackportRow) -> bool:
    """Not if a batch listed it as left out, or if it was asked for again after the close."""
    is_batch = _is_from(pull, pull_request.batch_name(row.target))
    is_left_out = is_batch and re.search(rf"(?m)^- \[ \] #{row.number} ", pull.body or "")
    if pull.state == "open" or pull.closed_at is None or is_left_out:
        return False
    asked_at = _asked_at(work, row)
    return pull.merged_at is not None or asked_at is None or asked_at <= pull.closed_at


def _is_from_before_we_began(work: Work, row: BackportRow) -> bool:
    """Both the merge and the request. An old change may have been asked for only just now."""
    began_at = work.repo.row.added_at.replace(microsecond=0)
    merged_at, asked_at = work.sources.stored(row.number).merged_at, _asked_at(work, row)
    is_asked_since = asked_at is not None and asked_at >= began_at
    return merged_at is not None and merged_at < began_at and not is_asked_since


def _asked_at(work: Work, row: BackportRow) -> datetime | None:
    """When a comment last asked for it."""
    asked = select(CommandRow.received_at).filter_by(comment_id=row.asked_in)
    with work.repo.context.database.read() as session:
        return session.scalar(asked)


def _carries(work: Work, pull: Pull, row: BackportRow) -> bool:
    if _is_from(pull, pull_request.batch_name(row.target)):
        return re.search(rf"#{row.number}\b", pull.body or "") is not None
    return _is_from(pull, pull_request.branch_name(work, row))


def _is_from(pull: Pull, name: str) -> bool:
    """A name that was taken gets a number."""
    return re.fullmatch(rf"{re.escape(name)}(-[0-9]+)?", pull.head.ref) is not None


def _branch_of(work: Work, pull: Pull) -> BranchRow:
    return BranchRow(
        repository_id=work.repo.id,
        target=pull.base.ref,
        name=pull.head.ref,
        is_batch=_is_from(pull, pull_request.batch_name(pull.base.ref)),
        number=pull.number,
        pushed=[],
        conflicts=[],
        is_decorated=True,
        advice=Advice(),
    )
