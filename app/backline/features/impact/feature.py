"""What the impact feature adds to the service. With no rollout under way, it runs no job."""

from backline.features.impact import apply, commands, events
from backline.service.feature import Feature
from backline.service.signals import LinesPlanned, PendingChanged, RegistryMoved

IMPACT = Feature(
    "impact",
    jobs=(apply.advance, apply.find_pulls),
    reactions={"pull_request": events.on_pull_request},
    listeners={
        RegistryMoved: events.on_registry_moved,
        PendingChanged: events.on_registry_moved,
        LinesPlanned: events.on_lines_planned,
    },
    commands=(commands.IMPACT_COMMAND,),
)
