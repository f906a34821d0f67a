"""Putting the service together, for `serve` and `worker` alike."""

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from backline.clock import SYSTEM_CLOCK, Clock
from backline.features.catalog import FEATURES
from backline.github.client import GitHubApp, read_private_key
from backline.service import logs
from backline.service.context import Context
from backline.service.feature import Features
from backline.service.jobs.dispatcher import open_dispatcher
from backline.service.jobs.heartbeat import beating, worker_slot
from backline.service.jobs.queue import JobQueue
from backline.service.jobs.schedule import running_schedules
from backline.service.jobs.ticker import every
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
    settings: Settings, *, clock: Clock = SYSTEM_CLOCK, features: Features = FEATURES
) -> Iterator[Context]:
    """A migrated database and the clients. Contacts nobody else and runs no job."""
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
        github = None
        if settings.app_id and settings.private_key_file:
            pacer = Pacer(database, settings.write_interval_seconds, clock)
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
        queue = JobQueue(clock)
        yield Context(settings, database, github, registries, queue, features, clock)


@contextmanager
def working(context: Context) -> Iterator[None]:
    """Run jobs in the background until the block ends."""
    with (
        context.database.explaining("used"),
        worker_slot(context.settings.data_dir / "workers") as slot,
        open_dispatcher(context, slot.worker_id) as dispatcher,
        # Outside the next, so that the heart beats on while the last jobs finish.
        beating(context, dispatcher, slot),
        dispatcher.dispatching(),
        running_schedules(context),
        every(TRIM_SECONDS, "mirror cache", lambda: trim_cache(context)),
    ):
        yield
