"""What the dashboard adds to the service."""

from backline.features.dashboard import commands, events
from backline.features.dashboard.apply import redraw, restore, update
from backline.features.dashboard.config import DashboardConfig
from backline.service.feature import Feature
from backline.service.signals import JobEnded

DASHBOARD = Feature(
    "dashboard",
    jobs=(update, redraw),
    reactions={"issues": events.on_issue},
    listeners={JobEnded: events.on_job_ended},
    sweep=(update,),
    due=events.due,
    due_while_paused=events.due,
    config=(DashboardConfig,),
    status=commands.status,
    restore=restore,
)
