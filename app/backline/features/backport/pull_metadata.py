"""Labels, reviewers, assignees and the milestone of a new pull request."""

from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from functools import partial

from backline.features.backport.config import BackportConfig, fill
from backline.features.backport.records import FEATURE
from backline.features.backport.work import Work
from backline.github import pull_details, pulls, reviews
from backline.github.errors import RefusedError
from backline.service.refusals import record_refusal
from backline.store.tables.backport import BackportRow, BranchRow


def decorate(work: Work, branch: BranchRow, row: BackportRow) -> None:
    """Once, so that what people take off stays off. A batch has many sources and copies none."""
    assert branch.number is not None
    config, api, number = work.config, work.repo.api, branch.number
    source = work.sources.stored(row.number)
    triage = {} if branch.is_batch else source.triage
    people = {"author": source.author, "requester": row.asked_by}

    def named(configured: list[str], key: str, is_copied: bool) -> list[str]:
        copied = triage.get(key, []) if is_copied else []
        return _people([*(fill(name, people) for name in configured), *copied])

    reviewers = named(config.reviewers, "reviewers", config.copy_reviewers)
    if config.copy_approvers and not branch.is_batch:
        reviewers = _people([*reviewers, *_approvers(work, source.number)])
    steps: list[Callable[[], None]] = [
        partial(pulls.request_review, api, number, reviewer) for reviewer in reviewers
    ]
    if labels := labels_for(config, triage.get("labels", [])):
        steps.append(partial(pulls.add_labels, api, number, labels))
    if assignees := named(config.assignees, "assignees", config.copy_assignees):
        steps.append(partial(pull_details.assign, api, number, assignees))
    if config.copy_milestone and triage.get("milestone"):
        steps.append(partial(pull_details.set_milestone, api, number, triage["milestone"]))
    for step in steps:
        try:
            step()
        except RefusedError as error:
            with work.repo.context.transaction() as tx:
                tx.record(work.repo.id, FEATURE, f"#{number} was opened", str(error))
    branch.is_decorated = True
    work.ledger.save(branch)


def labels_for(config: BackportConfig, of_source: Sequence[str]) -> list[str]:
    copied = [
        label
        for label in of_source
        if any(fnmatchcase(label.lower(), pattern.lower()) for pattern in config.copy_labels)
        and not config.is_outcome_label(label)
    ]
    return [name for name in dict.fromkeys([*config.labels, *copied]) if not config.word_in(name)]


def _approvers(work: Work, number: int) -> list[str]:
    try:
        return reviews.approvers(work.repo.api, number)
    except RefusedError as error:
        record_refusal(work.repo, FEATURE, f"Reading who approved #{number}", error)
        return []


def _people(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(n.removeprefix("@") for n in names if not n.endswith("[bot]")))
