"""Finding a release in a branch's history by its tree, as a registry records no commits."""

from collections.abc import Collection

from backline.caching import cached_property
from backline.git.commits import changed_paths, read_commit
from backline.git.repository import Repository


def is_within(path: str, folder: str) -> bool:
    return folder == "." or path.startswith(f"{folder}/")


class History:
    def __init__(self, repository: Repository, head: str) -> None:
        self.repository = repository
        self.head = head
        self._found: dict[tuple[str, str], str | None] = {}

    def tree(self, folder: str, commit: str | None = None) -> str | None:
        name = f"{commit or self.head}:{'' if folder == '.' else folder}"
        found = self.repository.objects.read(name)
        return found.sha if found and found.kind == "tree" else None

    def has_object(self, tree: str) -> bool:
        return self.repository.objects.read(tree) is not None

    def commit_with(self, folder: str, tree: str) -> str | None:
        """The newest commit, from the head back, at which `folder` was exactly `tree`."""
        if (folder, tree) not in self._found:
            matching = (each for each in self._commits if self.tree(folder, each) == tree)
            self._found[folder, tree] = next(matching, None) if self.has_object(tree) else None
        return self._found[folder, tree]

    def beginning_of(self, folder: str, commit: str) -> str:
        """The first commit of the unbroken run, up to `commit`, in which `folder` is the same."""
        tree = self.tree(folder, commit)
        while (parents := read_commit(self.repository, commit).parents) and (
            self.tree(folder, parents[0]) == tree
        ):
            commit = parents[0]
        return commit

    def age(self, commit: str) -> int:
        """The commit's place in the history, counted from the head. An ancestor's is higher."""
        return self._commits[commit]

    def contains(self, folder: str, tree: str) -> bool:
        """Whether any commit had this tree, even if the package lay in another folder then."""
        if self.commit_with(folder, tree) or self.commit_with(".", tree):
            return True
        if not self.has_object(tree):
            return False
        search = ("log", "-1", "--format=%H", "-s", "-t", f"--find-object={tree}", self.head, "--")
        return bool(self.repository.run(*search).text)

    def differs_outside(self, folder: str, tree: str, nested: Collection[str]) -> bool:
        """Whether `folder` differs from `tree` anywhere but in the `nested` folders."""
        if not self.has_object(tree):
            return True
        prefix = "" if folder == "." else f"{folder}/"
        return any(
            not any(is_within(prefix + path, each) for each in nested)
            for path in changed_paths(self.repository, tree, self.tree(folder))
        )

    @cached_property
    def tags(self) -> frozenset[str]:
        """The names of the tags on the head and its ancestors."""
        listing = ("for-each-ref", "--format=%(refname:strip=2)", "--merged", self.head)
        return frozenset(self.repository.run(*listing, "refs/tags/").text.split("\n"))

    @cached_property
    def _commits(self) -> dict[str, int]:
        listed = self.repository.run("rev-list", "--topo-order", self.head, "--").text.split()
        return {commit: age for age, commit in enumerate(listed)}
