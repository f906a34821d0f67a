from sqlalchemy import select

from backline.features.setup import commit_rules, config_check
from backline.features.setup.first_run import await_installation
from backline.service.config import CommitsConfig
from backline.service.context import Context
from backline.service.core.repositories import delete_mirror
from backline.service.feature import Feature, Schedule
from backline.service.jobs.model import service_job
from backline.service.mirrors import mirror_folder
from backline.service.signals import CiChanged, PullChanged
from backline.store.tables.core import RepositoryRow

DAY_SECONDS = 86_400


@service_job("setup.apply_allow_list", lane="installations")
def apply_allow_list(context: Context) -> None:
    """Apply `BACKLINE_ORGANISATIONS` to the repositories that are already known."""
    with context.transaction() as tx:
        for row in tx.session.scalars(select(RepositoryRow)).all():
            if tx.turn_away(row) and mirror_folder(context.settings, row.id).exists():
                tx.enqueue(delete_mirror(row.id, of=row.id))


SETUP = Feature(
    "setup",
    jobs=(
        apply_allow_list,
        await_installation,
        config_check.check_config,
        commit_rules.check_signatures,
        commit_rules.check_sign_off,
    ),
    reactions={"pull_request": config_check.on_pull_request},
    listeners={PullChanged: commit_rules.on_pull_changed, CiChanged: commit_rules.on_ci_changed},
    resumed=(config_check.check_config, commit_rules.check_signatures, commit_rules.check_sign_off),
    config=(CommitsConfig,),
    retry=commit_rules.retry,
    # A schedule also fires at every start, which is when the list can have changed.
    schedules=(Schedule(apply_allow_list, lambda _: DAY_SECONDS),),
)
