"""Starting a rollout, bringing its steps up to date, and finding their pull requests."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Select, delete, select, update

from backline.errors import InputError
from backline.features.impact.load import load_organisation, load_version, read_projects
from backline.github.pulls import Pull, list_pulls
from backline.julia.target import Target
from backline.julia.version import parse_version
from backline.planning.compat.impact import Readiness, Stage, Upcoming
from backline.planning.compat.rollout import Rollout, Step, plan_rollout
from backline.planning.lines.survey import WorkspaceReader
from backline.service.context import Context, Transaction
from backline.service.core.registry_poll import snapshot
from backline.service.jobs.model import repository_job, service_job
from backline.service.repo import Repo
from backline.store.base import insert_new
from backline.store.tables.impact import RolloutOriginRow, RolloutRow, RolloutStepRow

LIFETIME = timedelta(days=180)
"""A rollout is forgotten this long after it was started or last asked for."""
MAX_PULLS = 10
"""For one step. Each costs a fetch."""


def start(tx: Transaction, uuid: str, target: Target, origin: RolloutOriginRow) -> None:
    """Follow these versions for the origin's repository. Safe to repeat.

    A planned version is its repository's own, as another may plan it differently.
    """
    key = f"{uuid}@{target.version}" + (f"@{origin.repository_id}" if origin.projects else "")
    insert_new(tx.session, RolloutRow, key=key, uuid=uuid, name=target.name, target=target.version)
    origin.rollout_key, origin.started_at = key, tx.now
    if origin.number or not tx.session.get(RolloutOriginRow, (key, origin.repository_id)):
        tx.session.merge(origin)
    tx.enqueue(advance(key=key))


@service_job("impact.advance", lane="rollouts")
def advance(context: Context, key: str) -> None:
    _forget_old(context)
    with context.database.read() as session:
        row = session.get(RolloutRow, key)
        origins = session.scalars(select(RolloutOriginRow).filter_by(rollout_key=key)).all()
    if row is None or not origins:
        return
    catalog, target = snapshot(context).catalog, Target(row.name, row.target)
    try:
        if (package := catalog.package(row.uuid)) is None:
            raise InputError(row.name, "is no longer in a registry")
        projects = read_projects(origins[0].projects)
        upcoming = load_version(context, catalog, package, target, projects)
        rollout = plan_rollout(catalog, upcoming, load_organisation(context))
    except InputError as error:
        with context.database.write() as session:
            changes = {"problem": str(error), "advanced_at": context.clock()}
            session.execute(update(RolloutRow).filter_by(key=key).values(changes))
        return
    with context.transaction() as tx:
        if upcoming.stage is Stage.REGISTERED and projects:
            # The plan has come true, so it joins the rollout that everybody shares.
            tx.session.execute(delete(RolloutRow).filter_by(key=key))
            asker = {"repository_id": origins[0].repository_id, "number": origins[0].number}
            start(tx, row.uuid, target, RolloutOriginRow(**asker, projects=[]))
        elif upcoming.stage is Stage.PLANNED and not any(each.number for each in origins):
            # Its registry pull request was closed, and no person has asked about it.
            tx.session.execute(delete(RolloutRow).filter_by(key=key))
        else:
            _store(tx, key, upcoming, rollout)


def _forget_old(context: Context) -> None:
    with context.database.write() as session:
        is_old = RolloutOriginRow.started_at < context.clock() - LIFETIME
        session.execute(delete(RolloutOriginRow).where(is_old))
        wanted = select(RolloutOriginRow.rollout_key)
        session.execute(delete(RolloutRow).where(RolloutRow.key.not_in(wanted)))


def _store(tx: Transaction, key: str, upcoming: Upcoming, rollout: Rollout) -> None:
    row = tx.session.get_one(RolloutRow, key)
    row.version, row.stage = str(upcoming.want.version), upcoming.stage
    row.problem, row.advanced_at = rollout.problem, tx.now
    stored = tx.session.scalars(select(RolloutStepRow).filter_by(rollout_key=key))
    old = {(each.uuid, each.version): each for each in stored}
    unexamined = set()
    for step in rollout.steps:
        uuid, version = step.verdict.release.uuid, str(step.verdict.release.version)
        if (step_row := old.pop((uuid, version), None)) is None:
            step_row = RolloutStepRow(rollout_key=key, uuid=uuid, version=version)
            if step.repository_id and step.verdict.state is not Readiness.READY:
                unexamined.add(step.repository_id)
        tx.session.add(_filled(step_row, step))
    for gone in old.values():
        tx.session.delete(gone)
    for repository_id in sorted(unexamined):
        tx.enqueue(find_pulls(repository_id))


def _filled(row: RolloutStepRow, step: Step) -> RolloutStepRow:
    verdict = step.verdict
    row.name, row.is_newest = verdict.release.name, step.is_newest
    row.repository_id, row.branch = step.repository_id, step.branch
    row.is_blocker_only = step.is_blocker_only
    row.state, row.bounds, row.cause = verdict.state, list(verdict.bounds), verdict.cause
    row.blockers = [f"{each.name}@{each.version}" for each in verdict.blockers]
    return row


def unfinished_steps(repository_id: int) -> Select[RolloutStepRow, RolloutRow]:
    own = select(RolloutStepRow, RolloutRow).filter_by(repository_id=repository_id)
    return own.join(RolloutRow).where(RolloutStepRow.state != Readiness.READY)


@repository_job("impact.find_pulls")
def find_pulls(repo: Repo) -> None:
    """See how far each of the repository's steps has come on its branch."""
    with repo.context.database.read() as session:
        steps = session.execute(unfinished_steps(repo.id)).all()
    pulls = list_pulls(repo.api) if steps and not repo.is_watched else []
    for step, rollout in steps:
        progress = _Progress(repo, step, rollout)
        is_merged = progress.is_merged()
        found = {"is_merged": is_merged, "pull_number": None if is_merged else progress.pull(pulls)}
        same = {"rollout_key": step.rollout_key, "uuid": step.uuid, "version": step.version}
        with repo.context.database.write() as session:
            session.execute(update(RolloutStepRow).filter_by(**same).values(found))


class _Progress:
    """Whether a step's edit has been made. Titles only say where to look; project files decide."""

    def __init__(self, repo: Repo, step: RolloutStepRow, rollout: RolloutRow) -> None:
        self._repo = repo
        self._step = step
        self._rollout = rollout
        # The newest release continues on its line's branch if it has one, else on the default.
        has_branch = step.branch in repo.branches
        self._branch = (
            step.branch if has_branch else repo.default_branch if step.is_newest else None
        )

    def is_merged(self) -> bool:
        tip = self._repo.branches.get(self._branch or "")
        return tip is not None and self._has_edit(tip.commit)

    def pull(self, pulls: Sequence[Pull]) -> int | None:
        """The oldest open pull request that makes the edit."""
        is_line = self._branch != self._repo.default_branch
        likely = [
            pull
            for pull in sorted(pulls, key=lambda each: each.number)
            if pull.base.ref == self._branch
            and (is_line or self._rollout.name.lower() in pull.title.lower())
        ][-MAX_PULLS:]
        self._repo.fetch_heads([(pull.number, pull.head.sha) for pull in likely])
        return next((pull.number for pull in likely if self._has_edit(pull.head.sha)), None)

    def _has_edit(self, commit: str) -> bool:
        """Whether it admits the upstream's version there, which its release does not."""
        step, rollout = self._step, self._rollout
        try:
            is_there = self._repo.git.commit_of(commit)
            workspace = WorkspaceReader(self._repo.git).at(commit) if is_there else None
        except InputError:
            return False
        if workspace is None or step.uuid not in workspace.siblings or rollout.version is None:
            return False
        # One that only waits for other repositories has no such edit to make.
        awaited = {each.partition("@")[0] for each in step.blockers}
        has_cap = rollout.name in step.bounds or any(p.name in awaited for p in workspace.packages)
        admitted = workspace.part_for(step.uuid).admitted(rollout.uuid)
        return has_cap and admitted.admits(parse_version(rollout.version))
