"""What can be said of a change from its message and its paths alone.

A cue means much the same in every project, and has a weight to start from. A word, a file, a
folder or an author means nothing until the repository's own backports say so.
"""

import re
from collections.abc import Iterator, Mapping
from enum import Enum, unique
from posixpath import dirname

from backline.planning.candidates.files import Kind, fragment_words, kind_of
from backline.planning.candidates.mainline import Entry


@unique
class Cue(Enum):
    """Each has its reason, and its weight in log odds where the repository has no habits.

    The reason is empty where the title or the size already tells the reader.
    """

    FIX_TITLE = "its title suggests a fix", 1.1
    GUARD_TITLE = "its title suggests an edge case", 0.5
    FEATURE_TITLE = "its title suggests something new", -0.5
    CLEANUP_TITLE = "its title suggests a clean-up", -0.7
    BUMP_TITLE = "its title suggests a version bump", -0.7
    HARM = "its message suggests harm", 0.5
    SECURITY = "its message speaks of security", 0.8
    FIX_MESSAGE = "", 0.3
    CLOSES_ISSUE = "it closes an issue", 0.4
    ASKS = "its message speaks of backporting", 0.8
    BREAKING = "it says that it breaks or deprecates something", -1.0
    FIX_FRAGMENT = "its changelog entry is filed as a fix", 1.5
    FEATURE_FRAGMENT = "its changelog entry is filed as a feature or a removal", -1.2
    BOT = "a bot wrote it", -1.5
    TESTED = "it changes source code and its tests", 0.2
    ONLY_TESTS = "it changes only tests", -0.2
    ONLY_DOCS = "it changes only documentation", -0.2
    ONLY_CI = "it changes only CI settings", -0.5
    ONLY_UPKEEP = "it changes only package files or the changelog", -0.7
    NEW_SOURCE = "it adds or deletes source files", -0.6
    FEW_FILES = "", 0.4
    MANY_FILES = "", -0.7

    def __init__(self, reason: str, prior: float) -> None:
        self.reason, self.prior = reason, prior


_HARM = (
    r"crash\w*|segfault\w*|regress\w*|leak\w*|deadlock\w*|hangs?|race|races|overflow\w*"
    r"|corrupt\w*|panic\w*|use.after.free|out.of.bounds|infinite loop"
)
_TITLE_CUES = {
    Cue.FIX_TITLE: rf"(?:bug|hot)?fix(?:e[sd]|ing|ups?)?|bugs?|(?:in)?correct\w*|wrong\w*|broken"
    rf"|repair\w*|restor\w+|revert\w*|work.?around|unbreak|{_HARM}",
    Cue.GUARD_TITLE: r"avoid\w*|prevent\w*|don'?t|do not|never|ensure\w*|make sure"
    r"|handl(?:e[sd]?|ing)|guard\w*|missing|properly|invalid|fail\w*|errors?|when|if",
    Cue.FEATURE_TITLE: r"feat|feature|adds?|added|implement\w*|introduc\w+|support|new|expose",
    Cue.CLEANUP_TITLE: r"refactor\w*|clean\w*|simplif\w+|renam\w+|(?:re)?format\w*|style|lint\w*"
    r"|chore|nfc|rework\w*|rewrite|reorgani\w+|tidy|unused|moves?|drop",
    Cue.BUMP_TITLE: r"bump\w*|upgrad\w+|prepare|release v?\d[\d.]*|autoupdate"
    r"|version v?\d+\.\d+\.\d+$",
}
_MESSAGE_CUES = {
    Cue.HARM: _HARM,
    Cue.SECURITY: r"cve-\d+|ghsa-\w+|vulnerab\w+|security (?:fix|issue|bug)\w*",
    Cue.FIX_MESSAGE: r"(?:bug)?fix(?:es|ed)?|bugs?",
    Cue.CLOSES_ISSUE: r"(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? +(?:issue )?"
    r"(?:#\d+|gh-\d+|https://\S{1,200}/issues/\d+)",
    Cue.ASKS: r"backport\w*|cc: <?stable",
    Cue.BREAKING: r"(?<!non-)breaking|deprecat(?:e|es|ing)",
}
_TITLE, _MESSAGE = (
    {cue: re.compile(rf"\b(?:{words})\b") for cue, words in cues.items()}
    for cues in (_TITLE_CUES, _MESSAGE_CUES)
)
_FRAGMENT_CUES = {
    Cue.FIX_FRAGMENT: {"bugfix", "bug", "fix", "fixed", "fixes", "security", "regression"},
    Cue.FEATURE_FRAGMENT: {"feature", "feat", "added", "breaking", "removal", "deprecation"},
}
_ONLY = {
    Kind.TESTS: Cue.ONLY_TESTS,
    Kind.DOCS: Cue.ONLY_DOCS,
    Kind.CI: Cue.ONLY_CI,
}
_BOT = re.compile(r"(?i)\bbot\b|dependabot|renovate|compathelper|github-actions")
_STOP_WORDS = "the|and|for|with|from|that|this|not|are|into|also|during|via|its|has|was|all|some"
_WORD = re.compile(rf"\b(?!(?:{_STOP_WORDS})\b)[^\W\d_]{{3,30}}\b")
_FEW_FILES, _MANY_FILES = 2, 10
_PHRASES = {
    "word": "its title has “{}”",
    "author": "it is by {}",
    "file": "it changes {}",
    "folder": "it changes {}/",
    "entry": "its changelog entry is filed as “{}”",
}


def traits_of(entry: Entry, paths: Mapping[str, str]) -> frozenset[str]:
    """Each is a cue's name, or `KIND:VALUE`. `paths` have git's letters."""
    cues = [*_message_cues(entry), *_path_cues(paths)]
    words = _WORD.findall(entry.title.lower().replace("_", " "))
    # A sweeping change says nothing of any one place.
    places = paths if len(paths) <= _MANY_FILES else ()
    return frozenset(
        [
            *(cue.name for cue in cues),
            *(f"word:{word}" for word in words),
            f"author:{entry.author.name}",
            *(f"file:{path}" for path in places),
            *(f"folder:{folder}" for path in places if (folder := dirname(path))),
            *(f"entry:{word}" for path in places for word in fragment_words(path)),
        ]
    )


def looks_like_a_fix(entry: Entry, paths: Mapping[str, str]) -> bool:
    """To code. Features close issues too, so a weak sign counts only with none to the contrary."""
    cues = {*_message_cues(entry), *_path_cues(paths)}
    if cues & {Cue.ONLY_DOCS, Cue.ONLY_CI}:
        return False
    if cues & {Cue.FIX_TITLE, Cue.FIX_FRAGMENT}:
        return True
    weak = {Cue.GUARD_TITLE, Cue.CLOSES_ISSUE, Cue.HARM}
    contrary = {Cue.FEATURE_TITLE, Cue.FEATURE_FRAGMENT, Cue.CLEANUP_TITLE, Cue.BREAKING}
    return bool(cues & weak) and not cues & {*contrary, Cue.BUMP_TITLE}


def is_cue(trait: str) -> bool:
    return ":" not in trait


def prior_weight(trait: str) -> float:
    return Cue[trait].prior if is_cue(trait) else 0.0


def is_about_the_author(trait: str) -> bool:
    return trait.startswith("author:")


def describe(trait: str, entry: Entry) -> str:
    """A cue that rests on a word quotes it, so that the reader can discount a false one."""
    if not is_cue(trait):
        kind, _, value = trait.partition(":")
        return _PHRASES[kind].format(value)
    cue, title = Cue[trait], entry.title.lower()
    found = _TITLE[cue].search(title) if cue in _TITLE else None
    if cue is Cue.HARM:
        found = _MESSAGE[cue].search(entry.text.lower())
    # "Do not crash" is one reason, and not three.
    repeats_the_title = found and found[0] in title and _TITLE[Cue.FIX_TITLE].search(title)
    if cue in (Cue.GUARD_TITLE, Cue.HARM) and repeats_the_title:
        return ""
    return f"{cue.reason} (“{found[0]}”)" if found else cue.reason


def _message_cues(entry: Entry) -> Iterator[Cue]:
    title, text = entry.title.lower(), entry.text.lower()
    yield from (cue for cue, pattern in _TITLE.items() if pattern.search(title))
    if _BOT.search(entry.author.name):
        # Its message quotes other projects' release notes.
        yield Cue.BOT
        return
    yield from (cue for cue, pattern in _MESSAGE.items() if pattern.search(text))
    if re.match(r"\w+(?:\([^)]*\))?!:", title):
        yield Cue.BREAKING


def _path_cues(paths: Mapping[str, str]) -> Iterator[Cue]:
    kinds = set(map(kind_of, paths))
    sources = [letter for path, letter in paths.items() if kind_of(path) is Kind.SOURCE]
    filed = {word for path in paths if paths[path] == "A" for word in fragment_words(path)}
    yield from (cue for cue, words in _FRAGMENT_CUES.items() if words & filed)
    if kinds <= {Kind.DEPENDENCIES, Kind.CHANGELOG}:
        yield Cue.ONLY_UPKEEP
    yield from (cue for kind, cue in _ONLY.items() if kinds - {Kind.CHANGELOG} == {kind})
    if sources and Kind.TESTS in kinds:
        yield Cue.TESTED
    if {"A", "D"}.intersection(sources):
        yield Cue.NEW_SOURCE
    if 0 < len(sources) <= _FEW_FILES:
        yield Cue.FEW_FILES
    if len(paths) > _MANY_FILES:
        yield Cue.MANY_FILES
