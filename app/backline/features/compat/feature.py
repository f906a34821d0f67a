"""What the compat feature adds to the service."""

from backline.features.compat import bounds_check, commands, events, restore
from backline.features.compat.apply import review
from backline.features.compat.config import CompatConfig
from backline.features.compat.pending import poll_pending
from backline.features.compat.proposals import FEATURE
from backline.features.compat.status import status
from backline.service.feature import Feature, Schedule
from backline.service.lines_config import LinesConfig
from backline.service.signals import PendingChanged, PullChanged, RegistryMoved

COMPAT = Feature(
    FEATURE,
    jobs=(review, poll_pending, bounds_check.check, bounds_check.sweep),
    reactions={"push": events.on_push},
    listeners={
        RegistryMoved: events.on_registry_moved,
        PendingChanged: events.on_registry_moved,
        PullChanged: events.on_pull_changed,
    },
    commands=(commands.COMPAT_COMMAND,),
    sweep=(review, bounds_check.sweep),
    due=events.due,
    resumed=(bounds_check.check,),
    schedules=(Schedule(poll_pending, lambda settings: settings.pending_seconds),),
    config=(LinesConfig, CompatConfig),
    status=status,
    restore=restore.restore,
)
