"""`backline serve`."""

import socket
import threading
from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from backline.cli.output import say
from backline.cli.service_loop import keep_running, on_stop_signal

if TYPE_CHECKING:
    from backline.service.context import Context


def command(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 8000,
    watch: Annotated[
        list[str] | None,
        typer.Option(
            metavar="REPO", help="A clone or git URL to plan without the App. Repeatable."
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Write nothing; show what would be done.")
    ] = False,
) -> None:
    """Run the service: the webhook, the status page, the API and a worker."""
    from backline.web.app import listen

    given = {name: value for name, value in (("watch", watch), ("dry_run", dry_run)) if value}
    stop = threading.Event()
    # Keep the port open during the restart that follows setup, so that the browser is not refused.
    with listen(host, port) as listener:
        keep_running(partial(_serve, listener, stop), stop, **given)


def _serve(listener: socket.socket, stop: threading.Event, context: "Context") -> None:
    from backline.runtime import working
    from backline.service.core.repositories import sync_watched
    from backline.web import setup
    from backline.web.app import address, create_server

    server, settings = create_server(context), context.settings
    setup.attach(server, context)

    def shut_down() -> None:
        stop.set()
        server.should_exit = True

    # uvicorn raises the signal again after it stops. Handle it, so that running jobs can finish.
    on_stop_signal(shut_down)
    with working(context):
        sync_watched(context)
        say(f"Backline is at {address(listener)}")
        if settings.dry_run:
            say("This is a dry run: nothing is written. The activity page shows what would be.")
        if context.github is None:
            say(f"To create its GitHub App, open {setup.link(settings, address(listener))}")
        if context.github is None and not settings.watch:
            say("Until then nothing is watched. To look first, try --watch REPO.")
        with listener.dup() as own:
            server.run([own])
