"""What a file is for, judged by its path in any language."""

import re
from enum import StrEnum
from functools import lru_cache

from backline.planning.backport.headings import fragment_name, is_changelog


class Kind(StrEnum):
    SOURCE = "source code"
    TESTS = "tests"
    DOCS = "documentation"
    CI = "CI settings"
    DEPENDENCIES = "package files"
    CHANGELOG = "the changelog"


_PATTERNS = {
    Kind.CI: r"^\.(?:github|buildkite|circleci|ci|gitlab|travis|pre-commit|readthedocs|codecov)"
    r"|^(?:ci/|azure-pipelines|appveyor|codecov|tox\.ini|jenkinsfile)",
    Kind.DEPENDENCIES: r"(?:^|/)(?:(?:julia)?(?:project|manifest)[^/]*\.toml|artifacts\.toml"
    r"|(?:requirements|constraints)[^.]*\.(?:txt|in)|package(?:-lock)?\.json|go\.(?:mod|sum)"
    r"|(?:cargo|pyproject)\.toml|setup\.cfg|gemfile|pom\.xml|[^/]*\.lock)$",
    Kind.TESTS: r"(?:^|/)(?:tests?|testing|specs?|__tests__|testdata|benchmarks?|perf)/"
    r"|(?:^|/)test[_-]|[._-](?:test|spec)\.\w+$",
    Kind.DOCS: r"(?:^|/)(?:docs?|man|guides|examples?)/|\.(?:md|rst|adoc)$"
    r"|(?:^|/)(?:readme|authors|contributors|licen[cs]e)[^/]*$",
}
_KINDS = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _PATTERNS.items()}


@lru_cache(maxsize=10_000)
def kind_of(path: str) -> Kind:
    if is_changelog(path) or fragment_name(path):
        return Kind.CHANGELOG
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(path)), Kind.SOURCE)


def fragment_words(path: str) -> list[str]:
    """The words in a changelog fragment's name, such as `bugfix` in `changes/12.bugfix.rst`."""
    return re.findall(r"[a-z]{3,}", (fragment_name(path) or "").lower())
