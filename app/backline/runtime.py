"""Putting the service together, for `serve`, `worker` and `run` alike."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext

from backline.clock import SYSTEM_CLOCK, Clock
from backline.features.catalog import FEATURES
from backline.github.client import Client, GitHubApp, read_private_key
from backline.github.token_client import TokenClient
from backline.service import logs
from backline.service.context import Context
from backline.service.feature import Features
from backline.service.jobs import periodic
from backline.service.jobs.engine import Engine
from backline.service.jobs.in_turn import NoEngine
from backline.service.jobs.queue import JobQueue
from backline.service.jobs.ticker import every
from backline.service.jobs.worker import running_jobs
from backline.service.mirrors import is_out_of_space, make_room, trim_cache
from backline.service.pacing import Pacer
from backline.service.registries import Registries
from backline.settings import Settings, misspellings
from backline.store.database import Database
from backline.store.schema import migrate

log = logging.getLogger(__name__)

TRIM_SECONDS = 120


@contextmanager
def open_context(
    settings: Settings,
    *,
    clock: Clock = SYSTEM_CLOCK,
    features: Features = FEATURES,
    as_workflow: TokenClient | None = None,
) -> Iterator[Context]:
    """A migrated database and the clients. Contacts nobody else and runs no job.

    In a new database, jobs can be enqueued once `working` has begun.
    """
    logs.conceal(settings)
    for misspelling in misspellings(os.environ):
        log.warning("%s", misspelling)
    # Read now, so that a bad key stops the start and not each backport.
    if key := settings.signing_key:
        log.info("Signing commits as %s, with %s", settings.committer_email, key.public)
    # Mirrors of private repositories lie here.
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    if is_out_of_space(settings):
        make_room(settings)
    with ExitStack() as opened:
        database = opened.enter_context(closing(Database(settings.database)))
        pacer = Pacer(database, settings.write_interval_seconds, clock)
        github: Client | None = as_workflow
        if as_workflow:
            as_workflow.pace = pacer.reserve
        elif settings.app_id and settings.private_key_file:
            github = GitHubApp(
                settings.app_id,
                read_private_key(settings.private_key_file),
                settings.api_url,
                clock=clock,
                pace=pacer.reserve,
                on_low_quota=pacer.note_slowed,
                throttles_reads=settings.write_interval_seconds > 0,
            )
            opened.callback(github.close)
        with database.schema_lock():
            migrate(database)
        registries = opened.enter_context(closing(Registries(settings, database, github)))
        queue = JobQueue(NoEngine(database) if as_workflow else Engine(database), clock)
        yield Context(settings, database, github, registries, queue, features, clock)


@contextmanager
def working(context: Context, *, schedules: bool = True) -> Iterator[None]:
    """Run jobs in the background until the block ends.

    Periodic jobs run at the start. Without `schedules` they are not repeated.
    """
    with (
        context.database.explaining("used"),
        running_jobs(context),
        periodic.running_schedules(context) if schedules else nullcontext(),
        every(TRIM_SECONDS, "mirror cache", lambda: trim_cache(context)),
    ):
        periodic.enqueue_at_start(context)
        yield
