from backline.features.setup import config_check
from backline.features.setup.allow_list import apply_allow_list
from backline.features.setup.first_run import await_installation
from backline.service.feature import Feature, Schedule

DAY_SECONDS = 86_400

SETUP = Feature(
    "setup",
    jobs=(apply_allow_list, await_installation, config_check.check_config),
    reactions={"pull_request": config_check.on_pull_request},
    resumed=(config_check.check_config,),
    # A schedule also fires at every start, which is when the list can have changed.
    schedules=(Schedule(apply_allow_list, lambda _: DAY_SECONDS),),
)
