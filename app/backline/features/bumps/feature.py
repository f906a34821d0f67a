from backline.features.bumps import check
from backline.service.feature import Feature
from backline.service.signals import PendingChanged, PullChanged, RegistryMoved

BUMPS = Feature(
    "bumps",
    jobs=(check.check, check.sweep),
    listeners={
        PullChanged: check.on_pull_changed,
        RegistryMoved: check.on_registry_moved,
        PendingChanged: check.on_registry_moved,
    },
    sweep=(check.sweep,),
    due=check.due,
    resumed=(check.check,),
)
