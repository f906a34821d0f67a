"""A backport's own pull request: its row, its title and description, and its conflict check.

`ManagedPull` does the reserving, pushing, opening and closing. This stores what came of each.
"""

from collections.abc import Sequence

from backline.features.backport.config import fill
from backline.features.backport.load import Work
from backline.features.backport.records import FEATURE
from backline.github.pulls import Pull
from backline.phrases import counted
from backline.planning.backport import machine
from backline.planning.backport.facts import PullStage, SeenPull
from backline.planning.backport.markers import remaining_markers, untouched_conflicts
from backline.planning.backport.messages import defuse_ci_markers, without_line_prefix
from backline.planning.backport.report import Advice
from backline.service import check_runs, markdown
from backline.service.managed_pull import ManagedPull, PullState
from backline.service.markdown import Markdown
from backline.service.templates import render
from backline.store.tables.backport import BackportRow, BranchRow, SourceRow

CHECK = "Backline / conflict markers"
MAX_COPIED = 20_000
_BEGIN = "<!-- backline:backport Edits from here to the end mark are overwritten. -->"
_END = "<!-- backline:backport end -->"
_STAGES = {PullState.OPEN: PullStage.OPEN, PullState.MERGED: PullStage.MERGED}


def branch_name(work: Work, row: BackportRow) -> str:
    return fill(work.config.branch, {"number": row.number, "target": row.target})


def batch_name(target: str) -> str:
    return f"backports-{target}"


def reserve(work: Work, wanted: str, target: str, *, is_batch: bool = False) -> BranchRow:
    """Store a row under the first name whose use loses nobody's commits."""
    earlier = work.records.branches_like(wanted)
    for branch in earlier:
        # An attempt that was cut short may have reserved the name already.
        is_spare = (branch.target, branch.state) == (target, PullStage.RESERVED)
        if is_spare and not work.managed(branch).has_foreign_commits:
            return branch
    spent = {tip for each in earlier for tip in each.pushed}
    spent |= {each.head_sha for each in earlier if each.head_sha and each.state == PullStage.MERGED}
    managed = ManagedPull(work.repo, FEATURE, target, wanted, known={e.number for e in earlier})
    managed.reserve(taken={each.name for each in earlier if each.is_live}, spent=spent)
    return _new_branch(work, managed, is_batch)


def adopt(work: Work, name: str, target: str, *, is_batch: bool = False) -> BranchRow | None:
    """Take over our open pull request from `name` if no row has it: the database was lost."""
    if not work.tip(name) or work.records.find(BranchRow, BranchRow.name == name):
        return None
    managed = ManagedPull(work.repo, FEATURE, target, name)
    return _new_branch(work, managed, is_batch) if managed.load() else None


def _new_branch(work: Work, managed: ManagedPull, is_batch: bool) -> BranchRow:
    pull = managed.pull
    branch = BranchRow(
        repository_id=work.repo.id,
        target=managed.base,
        name=managed.head,
        is_batch=is_batch,
        state=PullStage.OPEN if pull else PullStage.RESERVED,
        number=managed.number,
        # No row says what an adopted batch holds. Its tip must count as foreign, so that it is
        # added to and never rebuilt.
        pushed=[work.line_tip(managed.base)] if pull and is_batch else managed.pushed,
        conflicts=[],
        is_decorated=pull is not None,
        advice=Advice(),
    )
    work.records.save(branch, pull=pull)
    return branch


def push(work: Work, branch: BranchRow, commit: str, *rows: BackportRow) -> None:
    """`rows` are stored with the branch before the push."""
    managed = work.managed(branch)

    def record() -> None:
        branch.pushed = list(managed.pushed)
        work.records.save(branch, *rows)

    managed.push(commit, record)
    branch.head_sha = commit


def open_pull(work: Work, branch: BranchRow, rows: list[BackportRow]) -> Pull:
    """The caller stores the branch, together with the rows that it now carries."""
    managed = work.managed(branch)
    if branch.is_batch:
        title, introduction = markdown.title(f"Backports for {branch.target}"), ""
    else:
        title, introduction = _title(work, rows[0]), _introduction(work, rows[0])
    text = f"{introduction}\n\n{_BEGIN}\n\n{notes(work, branch, rows)}"
    body = markdown.body(text, f"{_END}\n{managed.marker}")
    pull = managed.open(title, body, draft=bool(branch.conflicts))
    branch.state, branch.number = PullStage.OPEN, pull.number
    return pull


def close(work: Work, branch: BranchRow) -> Pull | None:
    """The caller stores the branch, together with the rows that it no longer carries."""
    managed = work.managed(branch)
    pull = managed.close(keep_branch=not work.config.delete_branch)
    branch.state, branch.number = _stage(managed), managed.number
    return pull


def refresh(work: Work, branch: BranchRow) -> Pull | None:
    """Bring the branch's row, and the backports that it carries, in step with GitHub."""
    managed, was_live = work.managed(branch), branch.is_live
    pull = managed.load() if branch.number or (was_live and branch.pushed) else None
    if pull is None:
        if was_live and managed.has_foreign_commits:
            # Somebody took the name, or pushed to it, before it had a pull request.
            branch.state = PullStage.CLOSED
            work.records.save(branch)
        return None
    stage, rows = _stage(managed), work.records.carried_by(branch)
    statuses = []
    for row in rows:
        is_merge = stage is PullStage.MERGED and machine.follows(row.status, was_live=was_live)
        delivered = (
            pull.merge_commit_sha if is_merge and _carries(work, branch, pull, row) else None
        )
        seen = SeenPull(stage, pull.number, was_live, branch.is_batch, delivered)
        statuses.append(machine.on_pull(row.status, seen, work.repo.context.clock()))
    # Nothing changes until all is read, as the rows are stored even if this job then fails.
    branch.state, branch.number, branch.head_sha = stage, pull.number, pull.head.sha
    for row, status in zip(rows, statuses, strict=True):
        row.status = status
    work.records.save(branch, *rows, pull=pull)
    return pull


def refresh_for(work: Work, row: BackportRow) -> None:
    """Read the backport's pull request, if it has one."""
    if branch := work.records.live_branch(row):
        refresh(work, branch)
    elif branch := adopt(work, branch_name(work, row), row.target):
        row.status = machine.on_push_begun(row.status, branch.id)
        work.records.save(row)


def _stage(managed: ManagedPull) -> PullStage:
    """One that was retargeted brings nothing to the line, and so counts as closed."""
    return _STAGES.get(managed.state or PullState.CLOSED, PullStage.CLOSED)


def _carries(work: Work, branch: BranchRow, pull: Pull, row: BackportRow) -> bool:
    """A person may have adapted the change or taken it out, and a batch may predate it."""
    head, own = pull.head.sha, []
    if not branch.is_batch and head in branch.pushed:
        return True
    work.repo.fetch_heads([(pull.number, head)])
    if not branch.is_batch:
        span = (head, f"^{row.report.onto or head}")
        own = work.repo.git.run("rev-list", "--ignore-missing", *span).text.split()
    return work.sources.find_on(work.sources.stored(row.number), head, frozenset(own)) is not None


def check_markers(work: Work, branch: BranchRow, head: str, *, is_draft: bool) -> bool:
    """Publish the check that fails while a conflict is left. Returns whether none is."""
    git, line = work.repo.git, work.line_tip(branch.target)
    markers = remaining_markers(git, git.merge_base(line, head) or line, head)
    marked = {marker.path for marker in markers}
    # Keeping a binary or deleted file as it is may be right. Marking the draft ready confirms it.
    is_comparable = is_draft and git.commit_of(branch.pushed[-1])
    untouched = (
        untouched_conflicts(git, branch.pushed[-1], head, branch.conflicts) if is_comparable else ()
    )
    unmarked = [path for path in untouched if path not in marked]
    left = len(marked) + len(unmarked)
    report = check_runs.Report(
        CHECK,
        "failure" if left else "success",
        f"{counted(left, 'file')} still in conflict" if left else "No conflict is left",
        render("backport/markers.md", markers=markers, unmarked=unmarked),
    )
    check_runs.publish(work.repo, head, report)
    return not left


def notes(work: Work, branch: BranchRow, rows: Sequence[BackportRow]) -> Markdown:
    """Our part of the description, for these rows in this order."""
    items = [(row, work.sources.stored(row.number)) for row in rows]
    template = "backport/batch.md" if branch.is_batch else "backport/pull_request.md"
    return render(template, branch=branch, items=items, advice=branch.current_advice)


def with_notes(body: str, content: Markdown) -> str:
    """`body` with our part replaced. What people wrote around it stays, to the byte."""
    before, _, rest = body.partition(_BEGIN)
    old, has_end, after = rest.rpartition(_END)
    if not has_end or old.replace("\r\n", "\n").strip() == content:
        return body
    kept = before + after
    # Dots stand in for their text while ours is cut to the room that is left.
    ours = markdown.body(f"{'.' * len(kept)}{_BEGIN}\n\n{content}", _END)[len(kept) :]
    return before + ours + after if ours.startswith(_BEGIN) else body


def is_backport(work: Work, source: SourceRow) -> bool:
    """Whether this pull request is one of our own backports."""
    if work.records.find(BranchRow, BranchRow.number == source.number):
        return True
    return source.author == work.repo.app.login and _BEGIN in source.body


def _title(work: Work, row: BackportRow) -> str:
    values = {key: markdown.title(value) for key, value in _placeholders(work, row).items()}
    excess = len(fill(work.config.title, values)) - markdown.MAX_TITLE
    if excess > 0:
        values["title"] = values["title"][: -excess - 1] + "…"
    return fill(work.config.title, values)[: markdown.MAX_TITLE]


def _introduction(work: Work, row: BackportRow) -> str:
    """The repository's own wording. It is written once, and is then people's to edit."""
    source = work.sources.stored(row.number)
    values = {key: markdown.text(value) for key, value in _placeholders(work, row).items()}
    copied = defuse_ci_markers(source.body[:MAX_COPIED]).splitlines()
    quoted = "\n".join(f"> {markdown.text(line)}" for line in copied)
    branches = {"target": markdown.code(row.target), "base": markdown.code(source.base)}
    return fill(work.config.body, values | branches | {"body": quoted, "url": source.url})


def _placeholders(work: Work, row: BackportRow) -> dict[str, str]:
    source = work.sources.stored(row.number)
    return {
        "number": str(source.number),
        "target": row.target,
        "base": source.base,
        "title": defuse_ci_markers(without_line_prefix(source.title, source.base)),
        "author": source.author,
        "requester": row.asked_by,
    }
