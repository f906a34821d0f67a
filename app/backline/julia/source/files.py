"""The Julia files of git trees. Each blob is read once, and parsed only if it may matter."""

from collections.abc import Iterable, Iterator

from backline.git.commits import read_folder
from backline.git.repository import Repository
from backline.julia.source.names import Names
from backline.julia.source.reader import read_names
from backline.julia.source.syntax import MAX_SOURCE_BYTES, may_mention

_MAX_ENTRIES = 200_000


class UnreadableError(Exception):
    """The message says why, and is safe to show."""


class JuliaFiles:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._listings: dict[str, dict[str, str]] = {}
        self._contents: dict[str, bytes] = {}
        self._names: dict[str, Names] = {}
        self._mentions: dict[tuple[str, str], bool] = {}

    def has_tree(self, tree: str) -> bool:
        found = self.repository.objects.read(tree)
        return found is not None and found.kind == "tree"

    def listing(self, tree: str) -> dict[str, str]:
        """Blobs by path."""
        if tree not in self._listings:
            self._listings[tree] = dict(self._walk(tree))
        return self._listings[tree]

    def content(self, blob: str) -> bytes:
        if blob not in self._contents:
            found = self.repository.objects.read(blob, MAX_SOURCE_BYTES + 1)
            if found is None:
                raise UnreadableError("a source file is missing from the clone")
            self._contents[blob] = found.content
        return self._contents[blob]

    def is_too_large(self, blob: str) -> bool:
        return len(self.content(blob)) > MAX_SOURCE_BYTES

    def names(self, blob: str) -> Names:
        if self.is_too_large(blob):
            raise UnreadableError(f"a source file is larger than {MAX_SOURCE_BYTES >> 20} MiB")
        if blob not in self._names:
            self._names[blob] = read_names(self.content(blob))
        return self._names[blob]

    def mentions(self, blob: str, word: str) -> bool:
        if (blob, word) not in self._mentions:
            self._mentions[blob, word] = may_mention(self.content(blob), word)
        return self._mentions[blob, word]

    def mentioning(self, blobs: Iterable[str], word: str) -> Iterator[Names]:
        """Cheapest first, as most callers stop at the first that answers their question."""
        found = [blob for blob in blobs if self.mentions(blob, word)]
        found.sort(key=lambda blob: (blob not in self._names, len(self.content(blob))))
        return map(self.names, found)

    def _walk(self, tree: str) -> Iterator[tuple[str, str]]:
        pending, count = [("", tree)], 0
        while pending:
            prefix, tree = pending.pop()
            for name, entry in read_folder(self.repository, tree).items():
                if (count := count + 1) > _MAX_ENTRIES:
                    raise UnreadableError(f"a tree has more than {_MAX_ENTRIES:,} entries")
                if entry.is_folder:
                    pending.append((f"{prefix}{name}/", entry.sha))
                elif entry.is_file and name.endswith(".jl"):
                    yield prefix + name, entry.sha
