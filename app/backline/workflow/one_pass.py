"""One pass: load the state, take the event, run what the service's schedules would, and save."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from importlib.metadata import version
from pathlib import Path

from pydantic import SecretStr
from sqlalchemy import func, select

from backline import fencing
from backline.clock import SYSTEM_CLOCK, Clock
from backline.errors import InputError
from backline.git.command import Remote
from backline.git.mirror import Mirror
from backline.github.errors import RefusedError
from backline.github.models import Repository
from backline.github.token_client import INSTALLATION_ID, TokenClient
from backline.paths import WORKFLOW_FILE
from backline.runtime import open_context
from backline.service import logs, webhooks
from backline.service.commands.catch_up import OLDEST_COMMAND
from backline.service.commands.restore import restore
from backline.service.context import Context
from backline.service.core.repositories import update_repository
from backline.service.digests import digest
from backline.service.feature import features_of
from backline.service.jobs import in_turn
from backline.service.registries import RegistryUnavailableError
from backline.service.repo import open_repo
from backline.service.workflows import STATE_REF, find_file
from backline.settings import Settings
from backline.store.tables.core import ActivityRow, JobRow, JobState, RepositoryRow
from backline.workflow.answers import load_answers, save_answers
from backline.workflow.environment import Environment
from backline.workflow.snapshot import take_snapshot
from backline.workflow.state import SavedState

log = logging.getLogger(__name__)

MAX_ROUNDS = 4
# GitHub's time comes in whole seconds, and takes a moment to arrive.
_CLOCKS_AGREE = timedelta(seconds=3)


@dataclass(frozen=True)
class Pass:
    context: Context
    """Open until the end of the `with` block."""
    repository: Repository
    began_at: datetime
    last_activity: int
    """The id of the newest row of activity that earlier runs had left."""
    is_rebuilt: bool
    """There was no state: this is the first run, or somebody deleted it."""
    has_saved: bool
    is_overtaken: bool
    """Another run has taken the work over."""


@contextmanager
def one_pass(environment: Environment) -> Iterator[Pass]:
    settings = environment.settings
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    answers = settings.data_dir / f"answers-{digest(environment.repository)}.json"
    logs.conceal_text(environment.token)
    while True:
        with ExitStack() as opened:
            github = opened.enter_context(closing(TokenClient(environment.token, settings.api_url)))
            load_answers(github.plain.answers, answers)
            done = _attempt(environment, github, opened)
            save_answers(github.plain.answers, answers)
            # A run that has saved has handed its event on. Any other must see to it.
            if done.has_saved or not done.is_overtaken:
                yield done
                return
        log.info("another run got there first; starting again from its state")


def _attempt(environment: Environment, github: TokenClient, opened: ExitStack) -> Pass:
    repository = _read_repository(github, environment)
    github.clock = clock = _githubs_clock(github)
    folder = Path(opened.enter_context(tempfile.TemporaryDirectory(prefix="backline-run-")))
    settings, setup = environment.settings, _setup(environment.settings)
    state = SavedState(
        opened.enter_context(Mirror.at(folder / "state.git", timeout=settings.git_timeout_seconds)),
        Remote(f"{settings.github_url}/{repository.full_name}.git", environment.token),
        clock,
        setup=setup,
        workflow=environment.workflow,
    )
    note, began_at = state.load(), clock()
    settings = settings.model_copy(
        update={"database_url": SecretStr(f"sqlite:///{state.database}")}
    )
    context = _open(settings, github, state, opened)
    if note and note.setup == setup:
        # Without these two the sweep skips nothing, and the state is saved.
        state.mark_unchanged()
        context.checked_at[repository.id] = min(note.saved_at, began_at)
    last_activity = context.database.scalar(select(func.max(ActivityRow.id))) or 0
    in_turn.take_over(context)
    _store_repository(context, repository, environment.workflow)
    if note is None:
        _rebuild(context, repository.id)
    with suppress(fencing.TakenOverError):
        if not repository.archived:
            _work(context, environment, state)
    if state.refusal:
        raise state.refusal
    outcome = (note is None, state.has_saved, state.is_overtaken)
    return Pass(context, repository, began_at, last_activity, *outcome)


def _read_repository(github: TokenClient, environment: Environment) -> Repository:
    try:
        found = Repository.model_validate(github.api.get(f"/repos/{environment.repository}"))
    except RefusedError as error:
        cause = f"does not exist, or GITHUB_TOKEN cannot read it ({error})"
        raise InputError(environment.repository, cause) from None
    event = environment.event
    if event and event.repository and event.repository.id != found.id:
        cause = f"is about {event.repository.full_name}, and not about {found.full_name}"
        raise InputError("GITHUB_EVENT_PATH", cause)
    return found


def _githubs_clock(github: TokenClient) -> Clock:
    """Each run is on another machine, and GitHub's is the one clock that they all share."""
    offset = (github.plain.server_time() or SYSTEM_CLOCK()) - SYSTEM_CLOCK()
    return SYSTEM_CLOCK if abs(offset) <= _CLOCKS_AGREE else lambda: SYSTEM_CLOCK() + offset


def _setup(settings: Settings) -> str:
    """What could make the same repository call for other work. No secret goes into it."""
    registries = [Remote.parse(each).url for each in settings.registries]
    secrets = [name for name, value in settings if isinstance(value, SecretStr)]
    signer = settings.committer_email, settings.signing_key_file is not None
    return digest(version("backline"), registries, secrets, signer)


def _open(settings: Settings, github: TokenClient, state: SavedState, opened: ExitStack) -> Context:
    try:
        return opened.enter_context(open_context(settings, clock=github.clock, as_workflow=github))
    except InputError as error:
        if str(state.database) not in str(error):
            raise
        raise InputError(STATE_REF, error.cause) from None


def _store_repository(context: Context, repository: Repository, workflow: str | None) -> None:
    with context.transaction() as tx:
        if tx.session.scalar(select(RepositoryRow.id).where(RepositoryRow.id != repository.id)):
            cause = f"was copied from another repository. Run `git push origin :{STATE_REF}`"
            raise InputError(STATE_REF, cause)
        update_repository(tx, repository, INSTALLATION_ID)
        row = tx.session.get_one(RepositoryRow, repository.id)
        row.workflow = workflow or row.workflow or WORKFLOW_FILE


def _rebuild(context: Context, repository_id: int) -> None:
    """A first run and one after a deletion look alike, so both look for what is still wanted.

    Requests from before the workflow's file was added were meant for somebody else.
    """
    if (repo := open_repo(context, repository_id)) is None:
        return
    with repo:
        added_at = context.clock() - OLDEST_COMMAND
        if repo.default_branch:
            tip = repo.branches[repo.default_branch].commit
            path = find_file(repo.git, tip) or str(repo.row.workflow)
            additions = ("log", "-1", "--first-parent", "--diff-filter=A", "--format=%cI", tip)
            if date := repo.git.run(*additions, "--no-patch", "--", path).text:
                added_at = min(max(added_at, datetime.fromisoformat(date)), context.clock())
        with context.database.write() as session:
            session.get_one(RepositoryRow, repo.id).added_at = repo.row.added_at = added_at
        try:
            restore(repo)
        except RegistryUnavailableError:
            cause = "one cannot be read, so the state cannot be rebuilt yet; the log has the cause"
            raise InputError("BACKLINE_REGISTRIES", cause) from None


def _work(context: Context, environment: Environment, state: SavedState) -> None:
    """Our own writes raise no event, so look again until a round has changed nothing."""
    is_dry_run, began_at = context.settings.dry_run, context.clock()
    has_gone_wrong = select(JobRow.id).where(
        JobRow.state.in_((JobState.FAILED, JobState.RETRIED)), JobRow.finished_at >= began_at
    )
    before = take_snapshot(state.database).digest
    if (event := environment.event) and webhooks.is_wanted(context, event.name):
        webhooks.receive(context, event)
    with fencing.leased(None if is_dry_run else state.renew_lease):
        for _ in range(MAX_ROUNDS):
            context.enqueue(*(schedule.job() for schedule in features_of(context).schedules))
            in_turn.run_due_jobs(context, lambda: not (state.is_overtaken or state.refusal))
            before, earlier = take_snapshot(state.database).digest, before
            if before == earlier or context.database.scalar(has_gone_wrong):
                break
    if not is_dry_run:
        state.release()
