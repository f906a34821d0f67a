"""`backline candidates`: the default branch's changes that a line lacks, best first."""

import shlex
from dataclasses import asdict
from typing import Annotated

import typer

from backline.cli.output import JsonFlag, print_json, progress, say
from backline.cli.repo_config import read_config
from backline.cli.repositories import RepoArgument, branch_named, commit_named, open_repository
from backline.errors import InputError
from backline.phrases import counted
from backline.planning.candidates.ranking import (
    APPLIES,
    MAX_CHANGES,
    OFFERED,
    Candidate,
    Question,
    Ranking,
    rank,
)

_SHOWN = 20


def command(
    repo: RepoArgument,
    branch: Annotated[str, typer.Option(help="The line: its branch, or a number such as 6.2.")],
    everything: Annotated[
        bool, typer.Option("--all", help=f"List every change that it lacks, not the best {_SHOWN}.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Rank the default branch's changes that a release line lacks, with the reasons."""
    with open_repository(repo) as repository:
        tips = {name: ref.commit for name, ref in repository.branches().items()}
        line = branch_named(repository, branch)
        if line not in tips:
            # The line has only a tag.
            tips[line] = commit_named(repository, line)
        if (default := repository.default_branch(tips)) is None:
            raise InputError(repo, "has no default branch")
        limit = None if everything else MAX_CHANGES
        question = Question(line, default, tips, read_config(repository).lines, limit)
        with progress(f"Ranking the changes on {default} that {line} lacks"):
            ranking = rank(repository, question)
    shown = ranking.candidates
    if not everything:
        shown = shown[: max(_SHOWN, sum(bool(each.follows) for each in shown))]
    if as_json:
        lacking = {"lacking": len(ranking.candidates), "unranked": ranking.unranked}
        print_json({"candidates": list(map(_as_json, shown)), "branch": line, **lacking})
        return
    say(_heading(question, ranking))
    likely = [each for each in shown if each.is_likely]
    for candidate in likely:
        _report(candidate)
    if others := shown[len(likely) :]:
        say("\nLess likely:" if likely else "\nNone stands out. The nearest:", bold=True)
    for candidate in others:
        _report(candidate)
    if rest := len(ranking.candidates) - len(shown) + ranking.unranked:
        say(f"\nAdd --all for the other {rest:,}.")
    if offered := likely[:OFFERED]:
        commits = [each.commit[:9] for each in _with_fixes(offered, ranking)]
        pick = ["backline", "pick", repo, *commits, "--onto", line, "--into", f"picks-{line}"]
        which = f"{len(offered)} changes" if offered[1:] else "change"
        fixes = ", together with later fixes" if len(commits) > len(offered) else ""
        say(f"\nTo pick the first {which}{fixes}:\n  {shlex.join(pick)}")


def _with_fixes(offered: list[Candidate], ranking: Ranking) -> list[Candidate]:
    lacked, chosen = {each.commit: each for each in ranking.candidates}, list(offered)
    for each in chosen:
        chosen += [fix for sha in each.fixed_by if (fix := lacked.get(sha)) and fix not in chosen]
    return chosen


def _as_json(candidate: Candidate) -> dict[str, object]:
    return asdict(candidate) | {"likely": candidate.is_likely}


def _heading(question: Question, ranking: Ranking) -> str:
    line, default, habits = question.branch, question.default_branch, ranking.memory.habits
    among = f" among its newest {MAX_CHANGES:,}" if ranking.unranked else ""
    if not ranking.candidates:
        return f"{line} lacks none of the changes on {default}{among}."
    lacks = f"{line} lacks {counted(len(ranking.candidates), 'change')} from {default}{among}."
    if not habits.backported:
        return f"{lacks} There are no earlier backports to learn from, so general rules rank them."
    return f"{lacks} They are ranked by {counted(habits.backported, 'earlier backport')}."


def _report(candidate: Candidate) -> None:
    number = f" (#{candidate.pull})" if candidate.pull else ""
    mark = "follow-up: " if candidate.follows else ""
    colour = "red" if candidate.follows else "green" if candidate.is_likely else None
    say(f"\n{mark}{candidate.commit[:9]} {candidate.title}{number}", colour=colour, bold=True)
    say(f"  {APPLIES[candidate.outcome]}; {candidate.size}")
    for reason in candidate.reasons:
        say(f"  - {reason}")
