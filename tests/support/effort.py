"""What work the service does meanwhile, for claims that it does none or little."""

import os
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from unittest import mock

from backline.julia.resolver.resolver import Resolver
from backline.planning.compat.planner import Planner


@dataclass
class Effort:
    planned: list = field(default_factory=list)
    """Each line that was planned, as its package and branch."""
    questions: int = 0
    git_calls: int = 0
    """Apart from those on a registry."""


@contextmanager
def effort():
    spent, plan, ask = Effort(), Planner.plan, Resolver.ask

    def planning(*arguments, **options):
        result = plan(*arguments, **options)
        spent.planned += [(line.package, line.branch) for line in result.lines]
        return result

    def asking(*arguments):
        spent.questions += 1
        return ask(*arguments)

    with (
        tempfile.NamedTemporaryFile() as trace,
        mock.patch.dict(os.environ, GIT_TRACE2=trace.name),
        mock.patch.object(Planner, "plan", planning),
        mock.patch.object(Resolver, "ask", asking),
    ):
        yield spent
        started = (row for row in Path(trace.name).read_text().splitlines() if "--git-dir=" in row)
        spent.git_calls = sum("/registries/" not in row for row in started)
