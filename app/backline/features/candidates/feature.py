"""What the candidates feature adds to the service."""

from backline.features.candidates import commands, events
from backline.features.candidates.apply import rank_line
from backline.service.feature import Feature
from backline.service.signals import LinesPlanned

CANDIDATES = Feature(
    "candidates",
    jobs=(rank_line,),
    reactions={"pull_request": events.on_pull_request},
    listeners={LinesPlanned: events.on_lines_planned},
    commands=commands.COMMANDS,
    resumed=(rank_line,),
    status=commands.status,
)
