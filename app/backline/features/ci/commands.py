"""`/backline ci` and `baseline`, and this feature's share of `status` and `retry`."""

from sqlalchemy import delete, select, update

from backline.errors import InputError
from backline.features.ci import apply, control_runs, heads, last_release, reporting
from backline.features.ci.config import CiConfig
from backline.features.ci.events import adopt
from backline.github import pulls
from backline.service.commands.request import Request
from backline.service.comments import say_if_allowed
from backline.service.feature import Command, CommandResult, Permission
from backline.service.repo import Repo
from backline.service.templates import render
from backline.store.base import insert_new
from backline.store.tables.ci import AttemptRow, HeadRow, RerunRow, RerunState
from backline.store.tables.core import CommandStatus, CommentRow, PullRow


def _ci(request: Request) -> str:
    repo, pull = request.repo, _followed(request)
    if request.words:
        raise InputError(request.words[0], "this command takes no arguments")
    if pull is None:
        raise InputError("CI", "is explained only on a pull request against a release branch")
    _comment_from_now_on(request)
    subject = apply.evaluate(repo, pull.head_sha)
    if subject and pull.state != "open":
        content = reporting.explanation(repo, subject.head)
        say_if_allowed(repo, pull.number, reporting.COMMENT, content)
    with repo.context.database.read() as session:
        own = session.get(CommentRow, (repo.id, pull.number, reporting.COMMENT))
    if own and own.comment_id and own.comment_id < request.comment_id:
        # The asker would not notice an edit to an earlier comment, so link to it.
        thread = f"{repo.context.settings.github_url}/{repo.row.full_name}/pull/{pull.number}"
        url, summary = f"{thread}#issuecomment-{own.comment_id}", subject and subject.head.summary
        request.reply(render("ci/explained_above.md", url=url, summary=summary))
    return "Explained CI."


def _baseline(request: Request) -> CommandResult:
    repo, pull = request.repo, _followed(request)
    if len(request.words) > 1:
        raise InputError(request.words[1], "only one branch can be named")
    if not request.words and pull is None:
        raise InputError("BRANCH", "is needed, except on a pull request against a release branch")
    branch = request.find_branch(request.words[0] if request.words or not pull else pull.base)
    if branch == repo.default_branch:
        raise InputError(branch, "is the default branch, against which Backline opens nothing")
    if pull and (pull.base, pull.state) != (branch, "open"):
        pull = None
    release = _release_in_question(repo, branch) if request.words or not pull else None
    # A pull request is compared with the line's head, and that head with the last release.
    contents = [release, None] if release and pull else [release]
    with repo.context.transaction() as tx:
        asker = (f"{request.author} on #{request.number}", request.comment_id)
        started = [control_runs.want(tx, repo.id, branch, each, *asker) for each in contents]
    for control in started:
        control_runs.tend(repo, control)
    request.reply(render("ci/baseline.md", controls=started))
    if pull:
        _comment_from_now_on(request)
        repo.context.enqueue(apply.read_head(repo.id, sha=pull.head_sha))
    text = " ".join(
        f"Nothing: {each.problem}"
        if each.problem
        else f"Running {each.release or branch} as a control."
        for each in started
    )
    has_failed = any(each.problem for each in started)
    return CommandResult(CommandStatus.FAILED if has_failed else CommandStatus.DONE, text)


def _release_in_question(repo: Repo, branch: str) -> last_release.Released | None:
    """The line's last release, if its head has failures that are compared with that."""
    sha = repo.branches[branch].commit
    with repo.context.transaction() as tx:
        heads.follow_head(tx, repo.id, sha, branch)
    subject = apply.evaluate(repo, sha)
    if subject is None or subject.head.state != "failing":
        return None
    return last_release.release_before(subject.head)


def status(request: Request) -> str:
    with request.repo.context.database.read() as session:
        pull = session.get(PullRow, (request.repo.id, request.number))
        head = session.get(HeadRow, (request.repo.id, pull.head_sha)) if pull else None
    if head is None or head.verdict is None:
        return ""
    return render("ci/status.md", explanation=reporting.explanation(request.repo, head))


def retry(request: Request) -> str:
    """Try again the logs that could not be had, and the reruns that were refused."""
    own = {"repository_id": request.repo.id}
    with request.repo.context.transaction() as tx:
        live = select(HeadRow.sha).filter_by(**own).where(heads.is_live(request.repo.id, tx.now))
        shas = tx.session.scalars(live).all()
        tried = update(AttemptRow).filter_by(**own).where(AttemptRow.sha.in_(shas))
        tx.session.execute(tried.values(log_tries=0))
        tx.session.execute(delete(RerunRow).filter_by(**own, state=RerunState.REFUSED))
        for sha in shas:
            tx.enqueue(apply.read_head(request.repo.id, sha=sha))
    return ""


def _followed(request: Request) -> PullRow | None:
    repo = request.repo
    # Raises for a broken file, so that the command is answered with the cause.
    repo.config(CiConfig)
    if not request.on_pull_request:
        return None
    pull = pulls.get_pull(repo.api, request.number)
    adopt(repo, [pull], to_any_branch=pull.base.ref != repo.row.default_branch)
    with repo.context.database.read() as session:
        return session.get(PullRow, (repo.id, request.number))


def _comment_from_now_on(request: Request) -> None:
    names = {"repository_id": request.repo.id, "number": request.number, "key": reporting.COMMENT}
    with request.repo.context.database.write() as session:
        insert_new(session, CommentRow, **names)


COMMANDS = (
    Command(
        "backline ci",
        "",
        "Explain this pull request's CI in one comment, and keep that current.",
        Permission.ANYONE,
        _ci,
    ),
    Command(
        "backline baseline",
        "[BRANCH]",
        "Run the unmodified line, or its last release, today, and compare failures with that.",
        Permission.WRITE,
        _baseline,
    ),
)
