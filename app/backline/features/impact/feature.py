"""What the impact feature adds to the service. With no rollout under way, it runs no job."""

from backline.features.impact import apply, commands, events
from backline.service.feature import Feature
from backline.service.signals import PendingChanged, RegistryMoved, RepositoryPlanned

IMPACT = Feature(
    "impact",
    jobs=(apply.advance, apply.find_pulls),
    reactions={"pull_request": events.on_pull_request},
    listeners={
        RegistryMoved: events.on_registry_moved,
        PendingChanged: events.on_registry_moved,
        RepositoryPlanned: events.on_repository_planned,
    },
    commands=(commands.IMPACT_COMMAND,),
)
