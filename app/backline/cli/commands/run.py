"""`backline run`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from backline.cli.output import ANSWER_IS_NO, JsonFlag, complain, print_json, say
from backline.errors import InputError
from backline.paths import user_path

if TYPE_CHECKING:
    from backline.workflow.one_pass import Pass


def command(
    site: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write the status pages here, as files.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Make one pass over GITHUB_REPOSITORY, as GITHUB_TOKEN, with no server."""
    from backline.github.errors import GitHubError
    from backline.service import logs
    from backline.workflow.environment import Environment
    from backline.workflow.one_pass import one_pass
    from backline.workflow.summary import stopped_by, summarise

    environment = Environment.read(os.environ)
    settings = environment.settings
    logs.configure(settings.log_level, settings.log_format)
    try:
        with one_pass(environment) as done:
            summary = summarise(done)
            site_error = _write_site(done, user_path(site)) if site else None
    except InputError as error:
        environment.add_to_summary(stopped_by(environment.repository, error))
        raise
    except GitHubError as error:
        # Jobs deal with their own errors, so this one came before any of them.
        cause = f"cannot be read with GITHUB_TOKEN: {error}"
        raise InputError(environment.repository, cause) from None
    if as_json:
        print_json(summary.model_dump(mode="json"))
    else:
        say(summary.text(settings.github_url))
    environment.add_to_summary(summary.markdown(settings.github_url))
    if site_error:
        raise site_error
    if summary.errors:
        raise typer.Exit(ANSWER_IS_NO)


def _write_site(done: "Pass", folder: Path) -> InputError | None:
    """An error is returned, because the work that the pass has done must still be reported."""
    from backline.web.static_site import write_site

    if done.repository.private and not done.context.settings.show_private:
        complain(
            f"{folder}: leaves this private repository out, because a Pages site is usually "
            "public. To show it, set BACKLINE_SHOW_PRIVATE=true."
        )
    try:
        write_site(done.context, folder)
    except InputError as error:
        return error
    return None
