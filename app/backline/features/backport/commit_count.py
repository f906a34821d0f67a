"""Git's guess at how many commits a merge put on the base branch. GitHub only confirms it."""

from itertools import takewhile

from backline.git.repository import Repository

_AUTHORSHIP = "--format=%ae %at"


def likely_landed(git: Repository, merge: str, head: str, base: str | None) -> int:
    """Along first parents, ending in `merge`. `base` is where the branch stood before, if known."""
    if merge == head:
        span = (merge, "--not", base or merge, "--")
        return int(git.run("rev-list", "--count", "--first-parent", "--ignore-missing", *span).text)
    # A rebase makes new commits, each with the author and the author's date of its original.
    own = git.run("log", _AUTHORSHIP, head, "--not", merge, "--").text.splitlines()
    newest = git.run("log", _AUTHORSHIP, "--first-parent", f"--max-count={len(own)}", merge, "--")
    return sum(1 for _ in takewhile(set(own).__contains__, newest.text.splitlines()))
