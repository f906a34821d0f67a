"""`backline worker`."""

import threading
from functools import partial
from typing import TYPE_CHECKING

from backline.cli.output import say
from backline.cli.service_loop import keep_running, on_stop_signal

if TYPE_CHECKING:
    from backline.service.context import Context

POLL_SECONDS = 0.2


def command() -> None:
    """Run jobs only, beside a `serve` that has the same settings."""
    stop = threading.Event()
    on_stop_signal(stop.set)
    keep_running(partial(_work, stop), stop)


def _work(stop: threading.Event, context: "Context") -> None:
    from backline.features.setup import first_run
    from backline.runtime import working

    with working(context):
        if context.github:
            say("Backline's worker is running")
            stop.wait()
            return
        say(f"Backline's worker has no App yet. It looks for one in {context.settings.data_dir}")
        while first_run.is_open(context.settings) and not stop.wait(POLL_SECONDS):
            pass
