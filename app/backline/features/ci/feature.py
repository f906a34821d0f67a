from backline.features.ci import apply, commands, events, restore
from backline.features.ci.config import CiConfig
from backline.features.ci.control_runs import tend_controls
from backline.features.ci.heads import FEATURE
from backline.features.ci.support_tables import update_lines
from backline.service.feature import Feature
from backline.service.signals import PendingChanged, PullChanged, RegistryMoved

CI = Feature(
    FEATURE,
    jobs=(
        apply.read_head,
        apply.read_debounced,
        apply.read_if_due,
        events.adopt_pull,
        events.sweep,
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
    sweep=(update_lines, events.sweep, tend_controls),
    due=events.due,
    config=(CiConfig,),
    status=commands.status,
    retry=commands.retry,
    restore=restore.restore,
)
