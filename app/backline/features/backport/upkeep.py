"""Looking after a backport's pull request once it is open: reviewers, advice, checks and merge."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from fnmatch import fnmatchcase
from functools import partial

from pydantic import TypeAdapter

from backline.errors import InputError
from backline.features.backport import load, pull_request, status
from backline.features.backport.config import BackportConfig, fill
from backline.features.backport.load import Work, backport_job
from backline.features.backport.records import FEATURE
from backline.features.ci.queries import ci_status
from backline.git.commits import changed_paths, read_commit
from backline.github import pull_details, pulls
from backline.github.errors import RefusedError
from backline.github.pulls import Pull
from backline.julia.resolver.resolver import Resolver
from backline.julia.source.sources import CloneCache, Sources
from backline.paths import UPSTREAM_CLONES
from backline.planning.backport import machine
from backline.planning.backport.facts import BackportState, PullStage
from backline.planning.backport.report import Advice, LowerBound
from backline.planning.compat.floors import floors_between
from backline.planning.compat.review import changes_requirements, narrowed_julia, review_change
from backline.planning.lines.survey import WorkspaceReader
from backline.service.activity import record_refusal
from backline.service.core.registry_poll import snapshot
from backline.service.registries import RegistryUnavailableError
from backline.store.tables.backport import BackportRow, BranchRow, SourceDetails
from backline.store.tables.ci import HeadRow
from backline.store.tables.core import PullRow

# Rebasing keeps each commit's author and origin.
MERGE_METHODS = ("rebase", "squash", "merge")
CHECKS_APPEAR_WITHIN = timedelta(minutes=1)
_LOWER_BOUNDS = TypeAdapter(tuple[LowerBound, ...])


def schedule(work: Work, rows: Sequence[BackportRow]) -> None:
    """Enqueue upkeep for the rows' pull requests. Advice may take minutes, so it is its own job."""
    ids = {row.branch_id for row in rows}
    if rows and (batch := work.records.live_batch(rows[0].target)):
        ids.add(batch.id)
    due = [
        branch
        for branch in work.records.find(BranchRow, BranchRow.id.in_(ids - {None}))
        if branch.state == PullStage.MERGED
        or (branch.state == PullStage.OPEN and (branch.is_batch or not is_up_to_date(branch)))
    ]
    if due:
        work.repo.context.enqueue(*(update_pull(work.repo.id, branch_id=each.id) for each in due))


def is_up_to_date(branch: BranchRow) -> bool:
    return branch.is_decorated and branch.advice.covers(branch.head_sha)


@backport_job("tend")
def update_pull(work: Work, branch_id: int) -> None:
    branch = work.records.branch(branch_id)
    if not branch or _finish_new_pull(work, branch):
        return
    pull = pull_request.refresh(work, branch)
    if not pull:
        return
    if branch.state == PullStage.OPEN:
        _keep_current(work, branch, pull)
        if _merge_if_due(work, branch, pull):
            pull_request.refresh(work, branch)
    status.show(work, (row.number for row in work.records.carried_by(branch)))
    if _is_spent(work, branch):
        work.managed(branch).delete_branch_later()


def _is_spent(work: Work, branch: BranchRow) -> bool:
    """A closed pull request keeps its branch, as people close and reopen one to restart CI."""
    # People aim pull requests of their own at a batch's branch, and deleting it would close them.
    if branch.state != PullStage.MERGED or branch.is_batch or not work.config.delete_branch:
        return False
    return not work.records.find(BranchRow, BranchRow.name == branch.name, BranchRow.id > branch.id)


def _finish_new_pull(work: Work, branch: BranchRow) -> bool:
    """Add labels, reviewers and advice to a pull request that we have just opened.

    Returns True if that is all there is to do, which saves reading it from GitHub.
    """
    if branch.is_decorated or branch.is_batch or branch.conflicts or branch.state != PullStage.OPEN:
        return False
    with work.repo.context.database.read() as session:
        seen = session.get_one(PullRow, (work.repo.id, branch.number))
    rows, head = work.records.carried_by(branch), seen.head_sha
    is_untouched = branch.pushed == [head] == [work.tip(branch.name)]
    if not (rows and is_untouched and (seen.state, seen.base) == (PullStage.OPEN, branch.target)):
        return False
    described = pull_request.notes(work, branch, rows)
    _decorate(work, branch, rows[0])
    branch.advice = _advise(work, branch.target, head)
    work.records.save(branch)
    return pull_request.notes(work, branch, rows) == described and not _is_green(work, head)


def _keep_current(work: Work, branch: BranchRow, pull: Pull) -> None:
    records, managed = work.records, work.managed(branch)
    rows = (
        load.batch_members(work, branch.target) if branch.is_batch else records.carried_by(branch)
    )
    if branch.conflicts:
        work.repo.fetch_heads([(pull.number, pull.head.sha)])
        is_settled = pull_request.check_markers(work, branch, pull.head.sha, is_draft=pull.draft)
        # A failing check stops a merge only where it is required. Being a draft always does.
        if not is_settled and not pull.draft:
            managed.set_draft_if_allowed(True)
    if rows and not branch.is_decorated:
        _decorate(work, branch, rows[0])
    # GitHub may show the head from before our push for a moment; git does not.
    head = branch.head_sha = managed.tip or pull.head.sha
    if not (branch.conflicts and pull.draft) and not branch.advice.covers(head):
        branch.advice = _advise(work, branch.target, head)
    records.save(branch)
    if rows:
        body = pull_request.with_notes(pull.body or "", pull_request.notes(work, branch, rows))
        if body != (pull.body or ""):
            managed.update(body=body)


def may_merge_itself(work: Work, branch: BranchRow, rows: list[BackportRow]) -> bool:
    """Everything but CI: it is exactly git's pick, and nothing about it calls for a person."""
    return (
        work.config.auto_merge
        and not branch.is_batch
        and [row.state for row in rows] == [BackportState.OPEN]
        and branch.pushed[-1:] == [branch.head_sha]
        and not rows[0].report.needs_review
        and branch.advice.clears(branch.head_sha)
    )


def _merge_if_due(work: Work, branch: BranchRow, pull: Pull) -> bool:
    rows, head = work.records.carried_by(branch), pull.head.sha
    if pull.draft or head != branch.head_sha or not may_merge_itself(work, branch, rows):
        return False
    if not _is_green(work, head) or _waits_for_slow_checks(work, branch, head):
        return False
    # The line may have moved, and the job that rebuilds the branch may not have run yet.
    if not load.still_merges(work, head, work.line_tip(branch.target)):
        return False
    method = work.config.merge_method
    try:
        pull_details.merge_at(
            work.repo.api, pull.number, head, [method] if method else MERGE_METHODS
        )
    except RefusedError as error:
        [row] = rows
        row.status = machine.on_refusal(row.status, f"Not merged automatically: {error.reason}")
        work.records.save(row)
        return False
    return True


def _waits_for_slow_checks(work: Work, branch: BranchRow, head: str) -> bool:
    """The quickest check can pass before the slowest has been created."""
    with work.repo.context.transaction() as tx:
        age = tx.now - tx.session.get_one(HeadRow, (work.repo.id, head)).seen_at
        if age < CHECKS_APPEAR_WITHIN:
            delay = CHECKS_APPEAR_WITHIN.total_seconds()
            tx.enqueue(update_pull(work.repo.id, branch_id=branch.id), delay=delay)
    return age < CHECKS_APPEAR_WITHIN


def _is_green(work: Work, head: str) -> bool:
    with work.repo.context.database.read() as session:
        ci = ci_status(session, work.repo.id, head)
    return ci is not None and ci.is_green


def _decorate(work: Work, branch: BranchRow, row: BackportRow) -> None:
    """Set labels, reviewers, assignees and the milestone, once: what people take off stays off."""
    assert branch.number is not None
    config, api, number = work.config, work.repo.api, branch.number
    source = work.sources.stored(row.number)
    # A batch has many sources, and copies from none.
    details = SourceDetails() if branch.is_batch else source.details
    people = {"author": source.author, "requester": row.asked_by}
    reviewers = [fill(name, people) for name in config.reviewers]
    reviewers += details.reviewers if config.copy_reviewers else ()
    reviewers += (
        _approvers(work, source.number) if config.copy_approvers and not branch.is_batch else ()
    )
    assignees = [fill(name, people) for name in config.assignees]
    assignees += details.assignees if config.copy_assignees else ()
    steps: list[Callable[[], None]] = [
        partial(pulls.request_review, api, number, reviewer) for reviewer in _people(reviewers)
    ]
    if labels := _labels(config, details.labels):
        steps.append(partial(pulls.add_labels, api, number, labels))
    if assignees := _people(assignees):
        steps.append(partial(pull_details.assign, api, number, assignees))
    if config.copy_milestone and details.milestone:
        steps.append(partial(pull_details.set_milestone, api, number, details.milestone))
    for step in steps:
        try:
            step()
        except RefusedError as error:
            with work.repo.context.transaction() as tx:
                tx.record(work.repo.id, FEATURE, f"#{number} was opened", str(error))
    branch.is_decorated = True
    work.records.save(branch)


def _labels(config: BackportConfig, of_source: Sequence[str]) -> list[str]:
    copied = [
        label
        for label in of_source
        if any(fnmatchcase(label.lower(), pattern.lower()) for pattern in config.copy_labels)
        and not config.is_outcome_label(label)
    ]
    return [name for name in dict.fromkeys([*config.labels, *copied]) if not config.word_in(name)]


def _approvers(work: Work, number: int) -> list[str]:
    try:
        return pulls.approvers(work.repo.api, number)
    except RefusedError as error:
        record_refusal(work.repo, FEATURE, f"Reading who approved #{number}", error)
        return []


def _people(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(n.removeprefix("@") for n in names if not n.endswith("[bot]")))


def _advise(work: Work, target: str, head: str) -> Advice:
    """Check what the backport does to a Julia line's requirements."""
    git, context = work.repo.git, work.repo.context
    base = git.merge_base(work.line_tip(target), head) or head
    advice, reader = Advice(head), WorkspaceReader(git)
    try:
        before = reader.at(base)
    except InputError:
        before = None
    try:
        after = reader.at(head)
        if after and (broken := after.newly_broken(before)):
            raise broken
    except InputError as error:
        return Advice(head, faults=(f"The result cannot be read: {error}",))
    if after is None:
        return advice
    paths = changed_paths(git, read_commit(git, base).tree, read_commit(git, head).tree)
    has_code = any(path.endswith(".jl") for path in paths)
    has_bounds = before is not None and changes_requirements(before, after)
    if not has_code and not has_bounds:
        return advice
    try:
        catalog = snapshot(context).catalog
    except RegistryUnavailableError as error:
        return Advice(head, tuple(narrowed_julia(before, after)) if before else (), gap=str(error))
    if before and has_bounds:
        with Resolver(catalog) as resolver:
            advice = Advice(head, tuple(review_change(resolver, before, after).faults))
    settings = context.settings
    cache = CloneCache(
        settings.data_dir / UPSTREAM_CLONES,
        settings.allow_private_upstreams,
        timeout=settings.git_timeout_seconds,
    )
    with Sources(catalog, cache=cache) as sources:
        found = floors_between(git, base, head, sources)
    floors = _LOWER_BOUNDS.validate_python([floor.as_json() for floor in found.floors])
    # Why an upstream could not be read may name a private address, so only its name is kept.
    return replace(advice, floors=floors, unchecked=tuple(each.name for each in found.unchecked))
