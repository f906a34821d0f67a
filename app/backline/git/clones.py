"""What a user's clone lacks of its repository, and the command that fetches it."""

import re
from dataclasses import dataclass

from backline.errors import InputError
from backline.git.command import GitError, GitTimeoutError
from backline.git.repository import Repository

# Recorded in the clone, so that later fetches keep the other branches current.
_TRACK_ALL_BRANCHES = (
    "git config --replace-all remote.origin.fetch '+refs/heads/*:refs/remotes/origin/*'"
)
_MISSING_OBJECT = re.compile(
    r"bad object|missing|promisor|(?:cannot|unable to|could not) (?:read|parse)", re.IGNORECASE
)


@dataclass(frozen=True)
class Gaps:
    is_shallow: bool
    is_single_branch: bool

    @property
    def warning(self) -> str | None:
        """None for a complete clone."""
        if self.is_shallow and self.is_single_branch:
            cause = "is a shallow, single-branch clone, so older commits and other branches are"
            return f"{cause} missing; run `{_TRACK_ALL_BRANCHES} && git fetch --unshallow --tags`"
        if self.is_shallow:
            cause = "is a shallow clone, so older commits are missing"
            return f"{cause}; run `git fetch --unshallow --tags`"
        if self.is_single_branch:
            cause = "is a single-branch clone, so other branches are missing"
            return f"{cause}; run `{_TRACK_ALL_BRANCHES} && git fetch --tags`"
        return None


def find_gaps(clone: Repository) -> Gaps:
    is_shallow = bool(clone.shallow_commits())
    refspecs = clone.run("config", "--get-all", "remote.origin.fetch", accept=(0, 1)).text
    # A bare clone records no refspec, and actions/checkout records one that it did not use.
    may_be_narrow = is_shallow or (bool(refspecs) and "*" not in refspecs)
    return Gaps(is_shallow, may_be_narrow and _count_fetched_branches(clone) <= 1)


def _count_fetched_branches(clone: Repository) -> int:
    """Count remote-tracking branches, since local ones do not show what was cloned."""
    tracking = clone.run("for-each-ref", "--format=%(refname)", "refs/remotes/").text.split()
    return len([ref for ref in tracking if not ref.endswith("/HEAD")] or clone.branches())


class Clone(Repository):
    """A user's own clone. If git misses an object, the error explains shallow or partial clones."""

    def __exit__(self, *details: object) -> None:
        super().__exit__(*details)
        error = details[1]
        if not isinstance(error, GitError) or isinstance(error, GitTimeoutError):
            return
        if _MISSING_OBJECT.search(error.detail) and (cause := self._why_objects_are_missing()):
            said = error.detail.splitlines()[-1]
            raise InputError(str(self.git_dir), f"{cause} (git said: {said})") from None

    def _why_objects_are_missing(self) -> str | None:
        if any((self.common_dir / "objects/pack").glob("*.promisor")):
            return (
                "is a partial clone, and lacks an object that could not be fetched on demand; "
                "run `git fetch --refetch --no-filter`"
            )
        if self.shallow_commits():
            return "is a shallow clone, and this needs older commits; run `git fetch --unshallow`"
        return None
