"""`backline pick`: commits onto a line, as `/backport` would do it."""

from typing import Annotated

import typer

from backline.cli.output import ANSWER_IS_NO, JsonFlag, print_json, progress
from backline.cli.pick_output import as_json, report, result_of
from backline.cli.repositories import RepoArgument, commit_named, open_repository
from backline.planning.backport.changes import Series
from backline.planning.backport.neighbours import line_tips
from backline.planning.backport.picker import Options, Picker
from backline.planning.backport.results import Outcome, Resolution, Side


def command(
    repo: RepoArgument,
    commits: Annotated[
        list[str],
        typer.Argument(
            metavar="COMMIT...",
            help="What to pick, each against its first parent. Several go in merge order.",
        ),
    ],
    onto: Annotated[
        str, typer.Option(metavar="REF", help="The branch, tag or commit to build on.")
    ],
    into: Annotated[
        str | None, typer.Option(metavar="NEW_BRANCH", help="Create this branch at the result.")
    ] = None,
    including: Annotated[
        list[str] | None,
        typer.Option("--with", metavar="COMMIT", help="Pick this one first. May repeat."),
    ] = None,
    without: Annotated[
        list[str] | None,
        typer.Option(
            "--without",
            "--ours",
            metavar="PATH",
            help="Leave this file or folder as the target has it. May repeat.",
        ),
    ] = None,
    theirs: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH", help="Take the commit's whole file or folder. May repeat."),
    ] = None,
    markers: Annotated[
        bool, typer.Option("--markers", help="Commit a conflict with its markers, as a draft.")
    ] = False,
    no_neighbours: Annotated[
        bool, typer.Option("--no-neighbours", help="Do not reuse other lines' backports.")
    ] = False,
    search_seconds: Annotated[
        float, typer.Option(min=0, max=3600, help="How long to look for prerequisites.")
    ] = Options.search_seconds,
    wants_json: JsonFlag = False,
) -> None:
    """Backport commits, without touching the work tree, the index or any existing branch."""
    with open_repository(repo) as repository, Picker(repository, repository.user()) as picker:
        if into is not None:
            repository.check_new_branch(into)
        sources = picker.commits(*(commit_named(repository, name) for name in commits))
        target = commit_named(repository, onto)
        earlier = picker.commits(*(commit_named(repository, name) for name in including or ()))
        options = Options(
            including=(earlier,),
            markers=markers,
            search_seconds=search_seconds,
            resolutions=(
                *(Resolution(path, Side.TARGET) for path in without or ()),
                *(Resolution(path, Side.SOURCE) for path in theirs or ()),
            ),
            other_lines={} if no_neighbours else line_tips(repository),
        )
        each = [Series((change,)) for change in picker.in_merge_order(sources.changes, target)]
        with progress(f"Picking {' '.join(commits)} onto {onto}"):
            backports = picker.pick_each(each, target, options)
        if into is not None and (result := result_of(backports)):
            repository.create_branch(into, result)
    if wants_json:
        print_json(as_json(backports))
    else:
        report(backports, into)
    if any(backport.outcome is Outcome.CONFLICT for backport in backports):
        raise typer.Exit(ANSWER_IS_NO)
