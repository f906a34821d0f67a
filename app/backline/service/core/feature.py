from backline.github.webhooks import Event
from backline.service import webhooks
from backline.service.context import Transaction
from backline.service.core import branches, pulls, registry_poll, repositories, sweep
from backline.service.feature import Feature, Schedule
from backline.service.signals import AccessLost
from backline.store.tables.core import RepositoryRow

HOUSEKEEPING_SECONDS = 3600


def _on_push(tx: Transaction, event: Event, repository: RepositoryRow) -> None:
    if event.text("ref") == f"refs/heads/{repository.default_branch}":
        tx.enqueue(sweep.read_repository(repository.id))
        if tx.context.registries.includes(repository.full_name):
            tx.enqueue(registry_poll.poll_registries())


CORE = Feature(
    "core",
    jobs=(
        branches.delete_branch,
        webhooks.empty_inbox,
        repositories.list_installations,
        repositories.sync_installation,
        repositories.delete_mirror,
        registry_poll.poll_registries,
        pulls.read_closer,
        pulls.read_pull,
        pulls.sweep_pulls,
        webhooks.recover_deliveries,
        webhooks.replay_delivery,
        sweep.sweep,
        sweep.check_repositories,
        sweep.check_workflow,
        sweep.read_repository,
        sweep.housekeeping,
    ),
    reactions={"push": _on_push, "pull_request": pulls.on_pull_request},
    listeners={AccessLost: repositories.on_access_lost},
    sweep=(sweep.read_repository, pulls.sweep_pulls),
    due=sweep.due,
    resumed=(
        webhooks.replay_delivery,
        pulls.read_pull,
        pulls.read_closer,
        branches.delete_branch,
    ),
    schedules=(
        Schedule(registry_poll.poll_registries, lambda settings: settings.poll_seconds),
        Schedule(sweep.sweep, lambda settings: settings.sweep_seconds),
        Schedule(webhooks.recover_deliveries, lambda settings: settings.sweep_seconds / 5),
        Schedule(sweep.housekeeping, lambda _: HOUSEKEEPING_SECONDS),
    ),
)
