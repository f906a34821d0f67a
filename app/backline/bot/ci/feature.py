from backline.bot.ci import commands, events, sweeping, tracking
from backline.bot.ci.config import CiConfig
from backline.bot.ci.controls import tend_controls
from backline.bot.ci.heads import FEATURE
from backline.bot.ci.lines import update_lines
from backline.bot.feature import Feature
from backline.bot.signals import PendingChanged, PullChanged, RegistryMoved

CI = Feature(
    FEATURE,
    jobs=(
        tracking.read_head,
        tracking.read_after_a_pause,
        tracking.read_if_due,
        sweeping.adopt_pull,
        sweeping.sweep,
        update_lines,
        tend_controls,
    ),
    reactions={
        **dict.fromkeys(("check_run", "check_suite", "status", "workflow_run"), events.on_check),
        "push": events.on_push,
        "pull_request": events.on_pull_request,
    },
    listeners={
        PullChanged: events.on_pull_changed,
        RegistryMoved: events.on_registry_moved,
        PendingChanged: events.on_pending_changed,
    },
    commands=commands.COMMANDS,
    sweep=(update_lines, sweeping.sweep, tend_controls),
    due=sweeping.due,
    config=(CiConfig,),
    status=commands.status,
    retry=commands.retry,
)
