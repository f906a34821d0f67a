"""Commits, changed files and pushes."""

from tests.standin.payloads import accounts
from tests.standin.payloads.accounts import stamp
from tests.standin.world.git import ZERO
from tests.standin.world.signatures import verification

FILE_STATUS = {"A": "added", "D": "removed", "M": "modified", "R": "renamed", "T": "changed"}


def _person(signature):
    return {"name": signature.name, "email": signature.email}


def pointer(repo, sha):
    return {"sha": sha, "url": f"{repo.api_url}/commits/{sha}"}


def commit(repo, entry):
    url = f"{repo.api_url}/commits/{entry.sha}"
    html = f"{repo.html_url}/commit/"
    reason = verification(repo, entry)
    people = {"author": entry.author, "committer": entry.committer}
    return {
        **pointer(repo, entry.sha),
        "node_id": f"C_{entry.sha}",
        "html_url": html + entry.sha,
        "comments_url": f"{url}/comments",
        "parents": [pointer(repo, sha) | {"html_url": html + sha} for sha in entry.parents],
        **{role: accounts.user(repo.github.find_user(p.name)) for role, p in people.items()},
        "commit": {
            **{role: _person(p) | {"date": stamp(p.time)} for role, p in people.items()},
            "message": entry.message,
            "tree": {"sha": entry.tree, "url": f"{repo.api_url}/git/trees/{entry.tree}"},
            "url": f"{repo.api_url}/git/commits/{entry.sha}",
            "comment_count": sum(comment.sha == entry.sha for comment in repo.commit_comments),
            "verification": {
                "verified": reason == "valid",
                "reason": reason,
                **dict.fromkeys(("signature", "payload", "verified_at")),
            },
        },
    }


def simple_commit(entry):
    return {
        "id": entry.sha,
        "tree_id": entry.tree,
        "message": entry.message,
        "timestamp": stamp(entry.committer.time),
        "author": _person(entry.author),
        "committer": _person(entry.committer),
    }


def file_change(repo, sha, change):
    return {
        "sha": change.blob,
        "filename": change.path,
        **({"previous_filename": change.previous} if change.previous else {}),
        "status": FILE_STATUS[change.letter],
        "additions": change.additions,
        "deletions": change.deletions,
        "changes": change.additions + change.deletions,
        "blob_url": f"{repo.html_url}/blob/{sha}/{change.path}",
        "raw_url": f"{repo.html_url}/raw/{sha}/{change.path}",
        "contents_url": f"{repo.api_url}/contents/{change.path}?ref={sha}",
    }


def push(repo, ref, old, new, pusher):
    pushed, tip = [], []
    if new != ZERO:
        known = [old] if old != ZERO else [sha for name, sha in repo.refs.items() if name != ref]
        options = ("--name-status", "--diff-merges=first-parent")
        pushed = repo.git.log(*options, "-2048", new, "--not", *known)
        tip = pushed[-1:] or repo.git.log(*options, "-1", new)
    fast_forward = ZERO in (old, new) or any(old in entry.parents for entry in pushed)
    return {
        "ref": ref,
        "before": old,
        "after": new,
        "created": old == ZERO,
        "deleted": new == ZERO,
        "forced": not fast_forward,
        "base_ref": None,
        "compare": f"{repo.html_url}/compare/{old[:12]}...{new[:12]}",
        "commits": [_pushed_commit(repo, entry) for entry in pushed],
        "head_commit": _pushed_commit(repo, tip[0]) if tip else None,
        "pusher": {"name": pusher.login, "email": None},
        # Only this event gives these two as numbers.
        "repository": accounts.repository(repo)
        | {"created_at": repo.created_at, "pushed_at": repo.pushed_at},
    }


def _pushed_commit(repo, entry):
    kinds = {"added": "A", "removed": "D", "modified": "MT"}
    return {
        **simple_commit(entry),
        "distinct": True,
        "url": f"{repo.html_url}/commit/{entry.sha}",
        **{k: [p for p, how in entry.changes.items() if how in v] for k, v in kinds.items()},
    }
