"""What `serve` and `worker` share: running until a signal, and starting again after setup."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from backline.service.context import Context


def keep_running(run: Callable[[Context], None], stop: threading.Event, **given: object) -> None:
    """Call `run`.

    If it returns because setup has created the App, call it with the new settings.
    """
    from backline.runtime import open_context
    from backline.service import logs
    from backline.settings import Settings

    settings = Settings.load(**given)
    logs.configure(settings.log_level, settings.log_format)
    while True:
        with open_context(settings) as context:
            run(context)
        if context.github or stop.is_set():
            return
        settings = Settings.load(**given)


def on_stop_signal(action: Callable[[], None]) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: action())
