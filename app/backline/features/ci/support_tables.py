"""Following each line's head, and keeping its support table."""

from sqlalchemy import delete, select

from backline.features.ci import heads, stored_attempts
from backline.features.ci.config import CiConfig
from backline.features.ci.heads import skipped_jobs, workspace_of
from backline.git.repository import Ref
from backline.julia.ci_config.files import read_ci_files
from backline.planning.ci import support_table
from backline.planning.ci.support_table import LineFacts, build_table, is_pipeline
from backline.service.digests import digest
from backline.service.jobs.model import repository_job
from backline.service.lines import lines_among
from backline.service.repo import Repo
from backline.store.tables.ci import Badge, HeadRow, SupportRow
from backline.store.tables.compat import LineRow


@repository_job(heads.LINES)
def update_lines(repo: Repo) -> None:
    repo.read_config_once()
    branches = [ref for ref in repo.branches.values() if ref.name != repo.default_branch]
    with repo.context.database.read() as session:
        names = lines_among(session, repo.row, [ref.name for ref in branches])
    lines = [ref for ref in branches if ref.name in names]
    for ref in lines:
        _update(repo, ref)
    with repo.context.database.write() as session:
        is_gone = SupportRow.branch.not_in([ref.name for ref in lines])
        session.execute(delete(SupportRow).filter_by(repository_id=repo.id).where(is_gone))


def _update(repo: Repo, ref: Ref) -> None:
    own, today = {"repository_id": repo.id, "branch": ref.name}, repo.context.clock().date()
    entries = CiConfig.stored_in(repo.row).entries
    with repo.context.database.read() as session:
        row = session.get(SupportRow, own)
        planned = session.scalar(select(LineRow.details).filter_by(**own, commit=ref.commit))
        resolves = tuple((planned or {}).get("resolves", {}).items())
        history = stored_attempts.line_history(session, repo.id, ref.name)
        # A branch that was cut from another shares that one's head, and its results.
        if (tip := session.get(HeadRow, (repo.id, ref.commit))) and tip not in history:
            history.append(tip)
        results = [(head.sha, head.results) for head in history if head.results]
        inputs = digest(ref.commit, resolves, entries, results, today)
        if row and row.inputs == inputs:
            return
        seen = tuple(
            one
            for head in history
            for one in stored_attempts.attempts_on(session, head)
            if not (is_pipeline(one) and skipped_jobs(head))
        )
    workspace = workspace_of(repo, ref.commit)
    files = read_ci_files(repo.git, ref.commit, ref.name)
    claimed = workspace.primary.julia if workspace else None
    table = build_table(LineFacts(ref.name, today, files, claimed, resolves, seen, entries))
    axes = list(dict.fromkeys(each.axis for each in table.rows)) or ["support"]
    shown = {
        "table": support_table.as_json(table),
        "markdown": support_table.as_markdown(table),
        "badges": [Badge(axis, support_table.as_badge(table, axis)) for axis in axes],
    }
    with repo.context.transaction() as tx:
        about = {"commit": ref.commit, "inputs": inputs, "updated_at": tx.now}
        tx.session.merge(SupportRow(**own, **about, **shown))
        if not repo.is_watched and (row is None or row.commit != ref.commit):
            head = heads.follow_head(tx, repo.id, ref.commit, ref.name)
            if head.on_line_at is None:
                head.branch = ref.name
            head.on_line_at = tx.now
            heads.enqueue(tx, heads.READ, repo.id, sha=ref.commit)
        if row is None:
            # Pull requests may be open against it already.
            heads.enqueue(tx, heads.SWEEP, repo.id)
