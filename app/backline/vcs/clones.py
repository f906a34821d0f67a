"""What a user's clone lacks of its repository, and the command that fetches it."""

from dataclasses import dataclass

from backline.vcs.repository import Repository

_ALL_BRANCHES = "'+refs/heads/*:refs/remotes/origin/*'"


@dataclass(frozen=True)
class Gaps:
    is_shallow: bool
    is_single_branch: bool

    @property
    def warning(self) -> str | None:
        """None for a complete clone."""
        if self.is_shallow and self.is_single_branch:
            cause = "is a shallow, single-branch clone, so older commits and other branches are"
            return f"{cause} missing; run `git fetch --unshallow --tags origin {_ALL_BRANCHES}`"
        if self.is_shallow:
            cause = "is a shallow clone, so older commits are missing"
            return f"{cause}; run `git fetch --unshallow --tags`"
        if self.is_single_branch:
            cause = "is a single-branch clone, so other branches are missing"
            return f"{cause}; run `git fetch --tags origin {_ALL_BRANCHES}`"
        return None


def find_gaps(clone: Repository) -> Gaps:
    is_shallow = bool(clone.shallow_commits())
    refspecs = clone.run("config", "--get-all", "remote.origin.fetch", accept=(0, 1)).text
    # A bare clone records no refspec, and actions/checkout records one that it did not use.
    may_be_narrow = is_shallow or (bool(refspecs) and "*" not in refspecs)
    return Gaps(is_shallow, may_be_narrow and len(clone.branches()) <= 1)
