"""Moving a branch on GitHub without ever overwriting what we have not seen."""

import re

from backline.git.command import GitError, Remote
from backline.git.mirror import PushResult
from backline.git.ref_names import ESCAPED_BYTE
from backline.git.repository import Ref
from backline.github.tokens import GitRefusedError
from backline.service import commit_remedies
from backline.service.repo import Repo

_ABOUT_THE_TOKEN = re.compile(r"permission|denied|403|not granted|suspended", re.IGNORECASE)
_UNSIGNED = re.compile(r"verified signatures|valid signatures|signed commits", re.IGNORECASE)
_REMEDIES = (
    (r"Signed-off-by", commit_remedies.SIGN_OFF),
    (r"`workflows` permission", "Grant the App the permission “Workflows: read and write”."),
    (r"GH0\d\d|protected branch|rule violation", "Exempt the App or its branches from that rule."),
    (
        r"permission|denied|403|not granted",
        "Grant the App the permission “Contents: read and write”.",
    ),
)
_GIVE_A_TOKEN = (
    "A workflow's own token can never change workflow files. Give the action a `token` that has"
    " the permission “Workflows: read and write”."
)


class PushRefusedError(Exception):
    """Says which permission or rule is in the way."""

    def __init__(self, branch: str, refusal: str, remedy: str | None = None) -> None:
        usual = (text for sign, text in _REMEDIES if re.search(sign, refusal, re.IGNORECASE))
        said = " ".join(refusal.split()).rstrip(".")
        super().__init__(
            f"GitHub refused the push to {branch}: {said}. {remedy or next(usual, '')}".strip()
        )


class NonUtf8BranchError(PushRefusedError):
    """Our branches are named after their line."""

    def __init__(self, branch: str) -> None:
        cause = "the line's name is not UTF-8, so no pull request can name it. Rename its branch."
        Exception.__init__(self, f"{branch} was not pushed: {cause}")


def push(repo: Repo, commit: str | None, branch: str, *, expected: str | None) -> None:
    """Move `branch` from `expected` (None: absent) to `commit` (None: delete it).

    If someone has moved it meanwhile, the job fails and its retry looks again.
    """
    if ESCAPED_BYTE.search(branch):
        raise NonUtf8BranchError(branch)
    if repo.dry_run.is_on:
        # Not the commit's id, which changes with every attempt.
        subject = commit and repo.git.run("show", "-s", "--format=%s", commit).text
        repo.dry_run.admit(f"{'push to' if commit else 'delete'} {branch}", subject or "")

    def attempt(remote: Remote) -> PushResult:
        result = repo.mirror.push(remote, commit, branch, expected=expected)
        if _ABOUT_THE_TOKEN.search(result.refusal):
            needed = "workflows" if "`workflows`" in result.refusal else "contents"
            raise GitRefusedError(result.refusal, f"{needed}=write")
        return result

    try:
        result = repo.with_remote(attempt)
    except GitRefusedError as refusal:
        is_limit = repo.context.is_workflow and "workflow" in refusal.output
        remedy = _GIVE_A_TOKEN if is_limit else None
        raise PushRefusedError(branch, refusal.output, remedy) from None
    if result.stale:
        raise GitError("push", f"{branch} moved while it was being worked on")
    if not result.accepted:
        # A new line starts at a tag's commit, which no key of ours would sign.
        is_unsigned = commit and _UNSIGNED.search(result.refusal) and _is_ours(repo, commit)
        remedy = commit_remedies.for_signatures(repo.context.settings) if is_unsigned else None
        raise PushRefusedError(branch, result.refusal, remedy)
    _update_mirror(repo, branch, commit)


def _update_mirror(repo: Repo, branch: str, commit: str | None) -> None:
    """Let the rest of the job see the push without fetching again."""
    ref = f"refs/heads/{branch}"
    with repo.mirror.locked():
        repo.mirror.run("update-ref", *((ref, commit) if commit else ("-d", ref)))
    # A new dictionary, as a caller may be iterating over the old one.
    branches = {name: each for name, each in repo.branches.items() if name != branch}
    if commit:
        branches[branch] = Ref(branch, commit, repo.context.clock())
    repo.branches = branches


def needs_remaking(repo: Repo, tip: str) -> bool:
    """Whether our commit lacks the address, signature or sign-off that is configured now."""
    found, identity = repo.git.commit_object(tip), repo.identity
    if found is None or not _is_ours(repo, tip):
        return False
    headers, _, message = found.content.partition(b"\n\n")
    key = identity.signing_key
    return (
        f"\ncommitter {identity.name} <{identity.email}> ".encode() not in headers
        or (key is not None and not key.is_named_in(found.content))
        or (identity.signs_off and identity.sign_off.encode() not in message)
    )


def _is_ours(repo: Repo, commit: str) -> bool:
    found = repo.git.commit_object(commit)
    headers = found.content.partition(b"\n\n")[0] if found else b""
    return f"\ncommitter {repo.identity.name} <".encode() in headers
