"""A cache of GitHub's answers that outlasts a run, so that asking again costs no quota."""

import re
from contextlib import suppress
from pathlib import Path

from pydantic import ConfigDict, TypeAdapter, ValidationError

from backline.credentials import write_private
from backline.github.cache import AnswerCache, StoredAnswer

MAX_BYTES = 8 * 1024 * 1024
# A workflow that a stranger's pull request starts can read the repository's caches.
_NOT_FOR_EVERY_READER = re.compile(r"/(?:releases|collaborators|user)\b")
_FILE = TypeAdapter(
    list[tuple[str, StoredAnswer]],
    config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64"),
)


def load_answers(cache: AnswerCache, path: Path) -> None:
    with suppress(OSError, ValidationError):
        for key, answer in _FILE.validate_json(path.read_bytes()):
            cache.put(key, answer)


def save_answers(cache: AnswerCache, path: Path) -> None:
    kept = AnswerCache(MAX_BYTES)
    for key, answer in cache.items():
        if not _NOT_FOR_EVERY_READER.search(key):
            kept.put(key, answer)
    with suppress(OSError):
        write_private(path, _FILE.dump_json(kept.items()).decode())
