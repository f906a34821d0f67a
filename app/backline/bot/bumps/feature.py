from backline.bot.bumps import checking
from backline.bot.feature import Feature
from backline.bot.signals import PendingChanged, PullChanged, RegistryMoved

BUMPS = Feature(
    "bumps",
    jobs=(checking.check, checking.sweep),
    listeners={
        PullChanged: checking.on_pull_changed,
        RegistryMoved: checking.on_registry_moved,
        PendingChanged: checking.on_registry_moved,
    },
    sweep=(checking.sweep,),
    due=checking.due,
    resumed=(checking.check,),
)
