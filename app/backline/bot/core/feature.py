from backline.bot.context import Transaction
from backline.bot.core import (
    branches,
    changes,
    inbox,
    installations,
    polling,
    pulls,
    recovery,
    upkeep,
)
from backline.bot.feature import Feature, Schedule
from backline.bot.signals import AccessLost
from backline.github.webhooks import Event
from backline.store.tables.core import RepositoryRow

HOUSEKEEPING_SECONDS = 3600


def _on_push(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    if event.text("ref") == f"refs/heads/{repository.default_branch}":
        tx.enqueue(upkeep.read_repository(repository.id))
        if tx.context.registries.includes(repository.full_name):
            tx.enqueue(polling.poll_registries())


CORE = Feature(
    "core",
    jobs=(
        branches.delete_branch,
        inbox.empty_inbox,
        installations.list_installations,
        installations.sync_installation,
        installations.delete_mirror,
        polling.poll_registries,
        pulls.read_closer,
        pulls.read_pull,
        pulls.sweep_pulls,
        recovery.recover_deliveries,
        recovery.replay_delivery,
        upkeep.sweep,
        changes.check_repositories,
        upkeep.read_repository,
        upkeep.housekeeping,
    ),
    reactions={"push": _on_push, "pull_request": pulls.on_pull_request},
    listeners={AccessLost: installations.on_access_lost},
    sweep=(upkeep.read_repository, pulls.sweep_pulls),
    due=upkeep.due,
    resumed=(recovery.replay_delivery, pulls.read_pull, pulls.read_closer, branches.delete_branch),
    schedules=(
        Schedule(polling.poll_registries, lambda settings: settings.poll_seconds),
        Schedule(upkeep.sweep, lambda settings: settings.sweep_seconds),
        Schedule(recovery.recover_deliveries, lambda settings: settings.sweep_seconds / 5),
        Schedule(upkeep.housekeeping, lambda _: HOUSEKEEPING_SECONDS),
    ),
)
