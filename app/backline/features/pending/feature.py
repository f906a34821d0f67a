from backline.features.pending.poll import poll_pending
from backline.service.feature import Feature, Schedule

PENDING = Feature(
    "pending",
    jobs=(poll_pending,),
    schedules=(Schedule(poll_pending, lambda settings: settings.pending_seconds),),
)
