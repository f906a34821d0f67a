"""Reading and searching the text files of a tree."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath

from backline.git.sandbox import Sandbox

#: A larger file is treated as if it were binary.
MAX_TEXT_BYTES = 2_000_000
MAX_SEARCHED_BYTES = 100_000_000


def read_text(sandbox: Sandbox, name: str) -> bytes | None:
    """The blob that a hash or `TREE:PATH` names, unless it is absent, binary or too large."""
    found = sandbox.objects.read(name, MAX_TEXT_BYTES + 1)
    if found is None or found.kind != "blob" or len(found.content) > MAX_TEXT_BYTES:
        return None
    return None if b"\0" in found.content else found.content


@dataclass(frozen=True)
class WordSearch:
    """In the files that have one of `suffixes`, beginning with those closest to the path `near`.

    Unlike `git grep`, it stops early, and does not slow down sharply with many words.
    """

    sandbox: Sandbox
    suffixes: tuple[str, ...]
    near: str

    def files_with(self, words: Collection[str], tree: str, limit: int = 1) -> dict[str, list[str]]:
        """Up to `limit` paths for each word. A word is left out if the search was cut short."""
        # A partial clone would fetch the files one at a time.
        if not words or self.sandbox.is_partial:
            return {}
        found: dict[str, list[str]] = {word: [] for word in words}
        wanted, searched = {word: word.encode() for word in words}, 0
        for path in self._paths(tree):
            content = read_text(self.sandbox, f"{tree}:{path}") or b""
            for word in [word for word, text in wanted.items() if _has_word(content, text)]:
                found[word].append(path)
                if len(found[word]) == limit:
                    del wanted[word]
            searched += len(content)
            if not wanted or searched > MAX_SEARCHED_BYTES:
                return {word: paths for word, paths in found.items() if word not in wanted}
        return found

    def _paths(self, tree: str) -> list[str]:
        folders = [f"{folder}/" for folder in PurePosixPath(self.near).parents]
        paths = (entry.path for entry in self.sandbox.list_files(tree, self.suffixes))
        return sorted(paths, key=lambda path: -sum(map(path.startswith, folders)))


def _has_word(content: bytes, word: bytes) -> bool:
    if word not in content:
        return False
    # A pattern that begins with the word itself lets `re` skip ahead to it.
    return bool(re.search(rb"%b(?!\w)(?<!\w%b)" % (re.escape(word), re.escape(word)), content))
