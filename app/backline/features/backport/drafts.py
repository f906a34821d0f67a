"""Keeping a draft with conflict markers from being merged."""

from backline.features.backport.work import Work
from backline.github import drafts
from backline.github.errors import RefusedError
from backline.github.pulls import Pull
from backline.phrases import counted
from backline.planning.backport.markers import remaining_markers, untouched_conflicts
from backline.service import check_runs
from backline.service.templates import render
from backline.store.tables.backport import BranchRow

CHECK = "Backline / conflict markers"


def guard(work: Work, branch: BranchRow, pull: Pull) -> None:
    """A failing check stops a merge only where it is required. Being a draft always does."""
    work.repo.fetch_heads([(pull.number, pull.head.sha)])
    is_settled = publish_check(work, branch, pull.head.sha, is_draft=pull.draft)
    if not is_settled and not pull.draft:
        set_draft(work, branch, True)


def follow_push(
    work: Work, branch: BranchRow, head: str, *, was_draft: bool
) -> RefusedError | None:
    """After a push to an open pull request. Pushing again would not mend a refusal."""
    try:
        if branch.conflicts or was_draft:
            publish_check(work, branch, head, is_draft=True)
        if was_draft and not branch.conflicts:
            set_draft(work, branch, False)
    except RefusedError as refusal:
        return refusal
    return None


def publish_check(work: Work, branch: BranchRow, head: str, *, is_draft: bool) -> bool:
    """Says whether every conflict is settled."""
    git, line = work.repo.git, work.tip_of(branch.target)
    markers = remaining_markers(git, git.merge_base(line, head) or line, head)
    marked = {marker.path for marker in markers}
    # Keeping a binary or deleted file as it is may be right. Leaving the draft says so.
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


def set_draft(work: Work, branch: BranchRow, draft: bool) -> None:
    assert branch.number is not None
    drafts.set_draft(work.repo.api, work.repo.context.settings.api_url, branch.number, draft)
