"""Backports. A request passes through these files, in this order:

1. `commands` and `arguments` read `/backport`. Labels and other webhooks come in through `events`.
2. `requests` stores what was asked for.
3. `apply` runs `planning.backport.machine` on the facts from `load`.
4. `pull_request` pushes and opens, and `upkeep` then looks after the pull request.
5. `status` answers on the source.
"""

from backline.features.backport import commands, events, restore, sweep, upkeep
from backline.features.backport.config import BackportConfig
from backline.features.backport.records import FEATURE, BackportEnded
from backline.service.feature import Feature
from backline.service.signals import CiChanged, JobFailed, LineReleased, PullChanged

_RESUMED = (
    events.read_source,
    events.read_target,
    events.update_status,
    events.note_release,
    events.report_failure,
    upkeep.update_pull,
)

BACKPORT = Feature(
    FEATURE,
    jobs=(*_RESUMED, events.note_tags, sweep.sweep),
    reactions={"pull_request": events.on_pull_request, "push": events.on_push},
    listeners={
        BackportEnded: events.on_backport_ended,
        PullChanged: events.on_pull_changed,
        CiChanged: events.on_ci_changed,
        JobFailed: events.on_job_failed,
        LineReleased: events.on_line_released,
    },
    commands=(commands.BACKPORT_COMMAND,),
    sweep=(sweep.sweep,),
    due=sweep.due,
    resumed=_RESUMED,
    config=(BackportConfig,),
    status=commands.describe,
    retry=commands.retry,
    restore=restore.restore,
)
