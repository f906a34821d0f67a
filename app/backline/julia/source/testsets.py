"""Whether a Julia test file has more tests after an outermost test set, which failed and threw."""

import re
from collections.abc import Iterator
from dataclasses import replace
from enum import Enum
from pathlib import PurePosixPath

from tree_sitter import Node

from backline.ci_logs.summary import LogSummary
from backline.git.repository import Repository
from backline.julia.source import syntax
from backline.julia.source.syntax import MAX_SOURCE_BYTES

_RUNS_TESTS = re.compile(r"@?[\w.]*(?:test|include)\w*", re.IGNORECASE)
_CALLS = ("macrocall_expression", "call_expression")
_REPEATS = ("for_statement", "while_statement", "comprehension_expression", "do_clause")
_DEFINITIONS = ("function_definition", "macro_definition")


class Sequel(Enum):
    MORE_TESTS = "more tests"
    PERHAPS_MORE = "perhaps more"
    """It is one of several in a block or a loop, and the log does not say which."""
    NOTHING = "nothing"
    UNKNOWN = "unknown"


def what_follows(content: bytes, line: int) -> Sequel:
    """After the top-level expression at this line."""
    root = syntax.parse(content)
    statements = [each for each in syntax.parts(root) if each.end_point[0] + 1 >= line]
    if not statements or syntax.line(statements[0]) > line:
        return Sequel.UNKNOWN
    failed, *later = statements
    own = list(_outermost_tests(failed))
    if not own:
        return Sequel.UNKNOWN
    if any(next(_outermost_tests(statement), None) for statement in later):
        return Sequel.MORE_TESTS
    # In a loop, `@testset for` among them, each round is an outermost set.
    around = (*syntax.ancestors(own[0]), *_arguments(own[0]))
    if len(own) > 1 or any(node.type in _REPEATS for node in around):
        return Sequel.PERHAPS_MORE
    return Sequel.UNKNOWN if later or root.has_error else Sequel.NOTHING


def _outermost_tests(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        node = pending.pop()
        if node.type in _CALLS and _RUNS_TESTS.fullmatch(syntax.text(node.children[0])):
            yield node
        elif node.type not in _DEFINITIONS:
            pending += node.named_children


def _arguments(call: Node) -> list[Node]:
    return [
        argument for part in call.named_children[1:] for argument in (part, *part.named_children)
    ]


_STOPPED = {
    Sequel.MORE_TESTS: "An outermost test set ended the run by failing, so later tests never ran.",
    Sequel.PERHAPS_MORE: "One of several outermost test sets failed, so any later ones never ran.",
}


def checked_against_source(log: LogSummary, git: Repository, commit: str) -> LogSummary:
    """Use the tests' source to tell whether any came after the test set that ended the run.

    A Julia log does not say so. If the source does not either, the summary is unchanged.
    """
    if not log.thrown_at or git.commit_of(commit) is None:
        return log
    files = {entry.path for entry in git.list_files(commit, (".jl",))}
    found = []
    for logged, line in log.thrown_at:
        path = _in_repository(logged, files)
        content = git.read_file(commit, path, MAX_SOURCE_BYTES) if path else None
        # The CI action's own script comes last, and is not in the repository.
        if not (content is None and logged.endswith("test_harness.jl")):
            found.append(what_follows(content, line) if content else Sequel.UNKNOWN)
    for sequel, sentence in _STOPPED.items():
        if sequel in found:
            return replace(log, stopped=sentence)
    return replace(log, stopped=None) if set(found) == {Sequel.NOTHING} else log


def _in_repository(logged: str, files: set[str]) -> str | None:
    """The longest end of the runner's path that is a file here."""
    parts = PurePosixPath(logged.replace("\\", "/")).parts
    ends = ("/".join(parts[start:]) for start in range(len(parts)))
    return next((end for end in ends if end in files), None)
