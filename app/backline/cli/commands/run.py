"""`backline run`."""

import os

import typer

from backline.cli.output import ANSWER_IS_NO, JsonFlag, print_json, say
from backline.errors import InputError


def command(as_json: JsonFlag = False) -> None:
    """Make one pass over GITHUB_REPOSITORY, as GITHUB_TOKEN, with no server."""
    from backline.github.errors import GitHubError
    from backline.service import logs
    from backline.workflow.environment import Environment
    from backline.workflow.one_pass import one_pass
    from backline.workflow.summary import summarise

    environment = Environment.read(os.environ)
    settings = environment.settings
    logs.configure(settings.log_level, settings.log_format)
    try:
        with one_pass(environment) as done:
            summary = summarise(done)
    except GitHubError as error:
        # Jobs deal with their own errors, so this one came before any of them.
        cause = f"cannot be read with GITHUB_TOKEN: {error}"
        raise InputError(environment.repository, cause) from None
    if as_json:
        print_json(summary.model_dump(mode="json"))
    else:
        say(summary.text(settings.github_url))
    if environment.summary_file:
        with environment.summary_file.open("a", encoding="utf-8") as file:
            file.write(f"{summary.markdown(settings.github_url)}\n")
    if summary.errors:
        raise typer.Exit(ANSWER_IS_NO)
