"""`/backline help`, `status` and `retry`, to which every feature contributes."""

from sqlalchemy import Select, or_, select

from backline.phrases import counted
from backline.service.commands import dispatch
from backline.service.commands.catch_up import catch_up, due, due_while_paused
from backline.service.commands.request import Request
from backline.service.feature import Command, CommandResult, Feature, Permission, features_of
from backline.service.jobs.runner import restart
from backline.service.signals import JobFailed
from backline.service.templates import render
from backline.store.tables.core import CommandRow, CommandStatus, JobRow, JobState


def _help(request: Request) -> str | CommandResult:
    commands = features_of(request.repo.context).commands.values()
    request.reply(render("commands/help.md", commands=commands, unknown=request.words))
    if request.words:
        return CommandResult(CommandStatus.REFUSED, "Not understood. Listed the commands.")
    return "Listed the commands."


def _status(request: Request) -> str:
    context = request.repo.context
    parts = [feature.status(request) for feature in features_of(context).all if feature.status]
    with context.database.read() as session:
        failed = session.scalars(_failed_jobs(request)).all()
    problem = request.repo.row.config_error
    request.reply(render("commands/status.md", parts=parts, failed=failed, config_error=problem))
    return "Gave the status."


def _retry(request: Request) -> str:
    context = request.repo.context
    parts = [feature.retry(request) for feature in features_of(context).all if feature.retry]
    with context.database.read() as session:
        failed = session.scalars(_failed_jobs(request)).all()
    for comment_id in {row.comment_id for row in failed if row.comment_id}:
        dispatch.retract_report(request.repo, comment_id)
    with context.transaction() as tx:
        restart(tx, JobRow.id.in_([row.id for row in failed]), JobRow.state == JobState.FAILED)
        tx.sweep(request.repo.id)
    request.reply(render("commands/retry.md", parts=parts, failed=failed))
    return f"Looked at the repository again and restarted {counted(len(failed), 'failed job')}."


def _failed_jobs(request: Request) -> Select[JobRow]:
    """The repository's own, and those asked for in this thread."""
    asked_here = select(CommandRow.comment_id).filter_by(
        repository_id=request.repo.id, number=request.number
    )
    return (
        select(JobRow)
        .filter_by(repository_id=request.repo.id, state=JobState.FAILED)
        .where(or_(JobRow.comment_id.is_(None), JobRow.comment_id.in_(asked_here)))
        .order_by(JobRow.id)
    )


COMMANDS = Feature(
    "commands",
    jobs=(
        dispatch.accept,
        dispatch.run,
        dispatch.report,
        dispatch.refuse,
        dispatch.answer_edit,
        catch_up,
    ),
    sweep=(catch_up,),
    due=due,
    due_while_paused=due_while_paused,
    resumed=(dispatch.report,),
    reactions={"issue_comment": dispatch.on_comment},
    listeners={JobFailed: dispatch.on_job_failed},
    commands=(
        Command("backline status", "", "Say where things stand.", Permission.ANYONE, _status),
        Command(
            "backline retry",
            "",
            "Run failed work again, and look at the repository afresh.",
            Permission.WRITE,
            _retry,
        ),
        Command(dispatch.FALLBACK, "", "List the commands.", Permission.ANYONE, _help),
    ),
)
