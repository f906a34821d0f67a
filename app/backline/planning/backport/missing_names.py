"""Warning of code that merges, but relies on a name that the line lacks.

It compares words, so it works in any language. A lexer tells names from comments and strings.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from posixpath import splitext

from backline.caching import cached_property
from backline.git.diffs import Hunk
from backline.git.merge import Trees
from backline.git.sandbox import Sandbox
from backline.git.search import WordSearch, read_text
from backline.phrases import listed
from backline.planning.backport.headings import is_changelog
from backline.planning.backport.results import PickWarning

#: A name that this many of the line's files have is taken to be available everywhere.
_WIDESPREAD = 4
_MAX_DEFINING_FILES = 10
_MAX_FILES, _MAX_WORDS, _MAX_LISTED = 200, 300, 5
_MAX_LEXED_CHARACTERS, _MAX_LINE_BYTES = 600_000, 1000
_NOT_CODE = re.compile(r"|\.(md|rst|txt|adoc|org|html|xml|svg|json|ya?ml|toml|ini|cfg|lock|csv|po)")
# A name that one of these uses may be defined in another.
_FAMILIES = (
    (".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".cu", ".cuh", ".inc"),
    (".py", ".pyi", ".pyx", ".pxd"),
    (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx"),
    (".java", ".kt", ".scala"),
)
_WORD = re.compile(r"(?<!\w)[^\W\d]\w+")
_UNQUALIFIED_WORD = re.compile(r"(?<![\w.])(?<!->)[^\W\d]\w+")
_IN_A_MODULE = re.compile(r"(?<![\w.])[A-Z]\w+\.[^\W\d]\w+")
_DECLARATION = re.compile(
    r"(?m)^[ \t]*+(?:(?:pub|export|async|mutable|abstract|static|public|private|@\w+) ){0,3}"
    r"(?:def|function|func|fn|proc|class|struct|macro|enum|type|const|# *define) +(\w++)(?!\.)"
    # A function in C, or a short one in Julia.
    r"|^(?:\w++[ *]++){1,5}(\w+)\(|^(\w+)!?\([^\n]*\) =(?!=)"
)
_VARIABLE = re.compile(
    # An assignment, after any type in C. With a comma at its end it is a keyword argument.
    r"(?m)^[ \t]*+(?!return\b)(?:\w++[ *&]++){0,3}(\w++(?:, \w++)*+)"
    r"(?:::?[^=\n]{1,80})? *+:?=(?!=).*+(?<!,)$"
    r"|\b(?:for|as|let|var|local|set|do) \(?(\w+(?:, \w+)*)"
)
_IMPORT = re.compile(
    r"(?m)^[ \t]*+(?:from \S+ )?(?:import|using|use)\b(?:[^\n({]*+[({][^)}]{0,2000}|(?:.*,\n)*.*)"
)


@dataclass
class _File:
    """One that the pick changes. `added` has its new lines by number."""

    path: str
    added: dict[int, str] = field(default_factory=dict)
    removed: list[str] = field(default_factory=list)

    @cached_property
    def new_text(self) -> str:
        return "\n".join(self.added.values())

    @property
    def suffixes(self) -> tuple[str, ...]:
        suffix = splitext(self.path)[1]
        return next((family for family in _FAMILIES if suffix in family), (suffix,))


def warn_of_missing_names(
    sandbox: Sandbox, trees: Trees, result: str, hunks: Sequence[Hunk]
) -> list[PickWarning]:
    """`hunks` lead from the line, `trees.ours`, to the tree `result`."""
    files = sorted(_code_files(hunks), key=lambda file: file.suffixes)[:_MAX_FILES]
    warnings: list[PickWarning] = []
    for _, same_language in groupby(files, lambda file: file.suffixes):
        check = _Check(sandbox, trees, result, list(same_language))
        warnings += [*check.lacking_names(), *check.moved_names(), *check.removed_names()]
    return warnings


class _Check:
    """Of the files in one language."""

    def __init__(self, sandbox: Sandbox, trees: Trees, result: str, files: Sequence[_File]) -> None:
        self._sandbox, self._trees, self._result, self._files = sandbox, trees, result, files
        self._search = WordSearch(sandbox, files[0].suffixes, files[0].path)
        self._declared = {name for file in files for name in _names(_DECLARATION, file.new_text)}

    def lacking_names(self) -> Iterator[PickWarning]:
        """Names that the source's side had before the change, and that the line does not have."""
        new = {file.path: self._new_words(file) for file in self._files}
        words = sorted(set().union(*new.values()), key=lambda word: (-len(word), word))[:_MAX_WORDS]
        on_line = self._search.files_with(words, self._trees.ours, _WIDESPREAD)
        absent = [word for word, paths in on_line.items() if not paths]
        # One that neither side had is the change's own, or comes from outside the repository.
        before = self._search.files_with(absent, self._trees.base)
        lacking = {word for word, paths in before.items() if paths}
        rare = {word for word, paths in on_line.items() if 0 < len(paths) < _WIDESPREAD}
        for file in self._files:
            nowhere = new[file.path] & lacking
            not_here = self._out_of_scope(file, new[file.path] - lacking, rare)
            used = self._used_as_names(file, nowhere | not_here)
            if names := [used[word] for word in used if word in nowhere]:
                reason = f"uses {_quoted(names)}, which the target's code lacks"
                yield PickWarning(file.path, reason)
            if names := [used[word] for word in used if word in not_here]:
                reason = f"uses {_quoted(names)}, which the target's copy of this file lacks"
                yield PickWarning(file.path, reason)

    def moved_names(self) -> Iterator[PickWarning]:
        """Such as `Base.name`, where the source's side has given up a `name` that the line has."""
        for file in self._files:
            new = set(_IN_A_MODULE.findall(file.new_text))
            new -= set(_IN_A_MODULE.findall(self._text(self._trees.ours, file.path) if new else ""))
            on_line = self._search.files_with(sorted(new)[:_MAX_WORDS], self._trees.ours)
            bare = {name.partition(".")[2]: name for name, paths in on_line.items() if not paths}
            for word, path in self._definitions(bare.keys() - self._declared).items():
                before = self._text(self._trees.base, path)
                is_given_up = before and word not in _names(_DECLARATION, before)
                if is_given_up and self._used_as_names(file, {word}):
                    reason = f'uses "{bare[word]}", but the target defines its own in {path}'
                    yield PickWarning(file.path, reason)

    def _definitions(self, words: set[str]) -> dict[str, str]:
        """The line's file that declares each word, if it is among the nearest that have it."""
        found = self._search.files_with(sorted(words), self._trees.ours, _MAX_DEFINING_FILES)
        return {
            word: path
            for word, paths in found.items()
            for path in paths
            if word in _names(_DECLARATION, self._text(self._trees.ours, path))
        }

    def removed_names(self) -> Iterator[PickWarning]:
        """Definitions that the source's side had no more use for, and that the line still uses."""
        for file in self._files:
            gone = _names(_DECLARATION, "\n".join(file.removed)) - self._declared
            gone -= set(_WORD.findall(self._text(self._trees.theirs, file.path) if gone else ""))
            users = self._search.files_with(sorted(gone)[:_MAX_WORDS], self._result)
            users = {name: paths for name, paths in users.items() if paths}
            kept = self._search.files_with(users, self._trees.theirs)
            if names := [name for name, paths in kept.items() if not paths]:
                where = listed(sorted({users[name][0] for name in names[:_MAX_LISTED]}))
                reason = f"removes {_quoted(names)}, which the target still mentions in {where}"
                yield PickWarning(file.path, reason)

    def _new_words(self, file: _File) -> set[str]:
        """Those that the pick brings to the file without defining them."""
        words = set(_WORD.findall(file.new_text)) - self._declared
        words -= _names(_VARIABLE, file.new_text)
        return words.difference(_WORD.findall(self._text(self._trees.ours, file.path)))

    def _out_of_scope(self, file: _File, words: set[str], rare: set[str]) -> set[str]:
        """Those that the source's copy of the file had, and that are not at hand everywhere."""
        words = words.intersection(_UNQUALIFIED_WORD.findall(file.new_text))
        words -= _names(_IMPORT, file.new_text)
        before = self._text(self._trees.base, file.path) if words else ""
        words = words.intersection(_WORD.findall(before))
        if words <= rare:
            return words
        return words & (rare | _names(_IMPORT, before) | _names(_DECLARATION, before))

    def _used_as_names(self, file: _File, words: set[str]) -> dict[str, str]:
        """Each of the words that is in a name on an added line, with that whole name."""
        if not words:
            return {}
        names = _lexed_names(file.path, self._text(self._result, file.path), set(file.added))
        return {word: name for name in names for word in _WORD.findall(name) if word in words}

    def _text(self, tree: str, path: str) -> str:
        return (read_text(self._sandbox, f"{tree}:{path}") or b"").decode("utf-8", "replace")


def _code_files(hunks: Iterable[Hunk]) -> list[_File]:
    files: dict[str, _File] = {}
    for hunk in hunks:
        if _NOT_CODE.fullmatch(splitext(hunk.path)[1].lower()) or is_changelog(hunk.path):
            continue
        file, number = files.setdefault(hunk.path, _File(hunk.path)), hunk.start
        for line in hunk.lines:
            text = line[1:_MAX_LINE_BYTES].decode("utf-8", "replace").rstrip()
            if line.startswith(b"-"):
                file.removed.append(text)
                continue
            if line.startswith(b"+") and hunk.start:
                file.added[number] = text
            number += 1
    return list(files.values())


def _lexed_names(path: str, text: str, lines: set[int]) -> Iterator[str]:
    """The identifiers on these lines, other than the language's own."""
    # Most picks never get this far, and the import takes as long as a merge.
    from pygments.lexers import find_lexer_class_for_filename
    from pygments.token import Name

    lexer = find_lexer_class_for_filename(path)
    number, last = 1, max(lines)
    tokens = lexer().get_tokens_unprocessed(text[:_MAX_LEXED_CHARACTERS]) if lexer else ()
    for _, kind, value in tokens:
        if number in lines and kind in Name and kind not in Name.Builtin:
            yield value
        if (number := number + value.count("\n")) > last:
            return


def _names(pattern: re.Pattern[str], text: str) -> set[str]:
    """The words in each match's last group, or in the whole match if it has none."""
    matches = pattern.finditer(text)
    return {word for match in matches for word in _WORD.findall(match[match.lastindex or 0])}


def _quoted(names: Sequence[str]) -> str:
    more = [f"{len(names) - _MAX_LISTED} more"] if len(names) > _MAX_LISTED else []
    return listed([*(f'"{name}"' for name in names[:_MAX_LISTED]), *more])
