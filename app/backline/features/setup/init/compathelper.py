"""The options of `CompatHelper.main`, read from a job's scripts without running them."""

import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tree_sitter import Node

from backline.features.setup.init.imported import COMPUTED, EXPRESSION, Imported
from backline.julia.source import syntax
from backline.planning.lines.branches import LineRules, is_work_branch, version_in

MAIN = "CompatHelper.main"
_NOT_NEEDED = (
    *("subdirs", "bump_version", "unsub_from_prs", "use_existing_registries", "depot"),
    *("registries", "hostname_for_api", "hostname_for_clone"),
)
_ON_REQUEST = "Backline does that only when asked, by `/compat BRANCH NAME@VERSION`"
_REASONS = {
    "cc_user": "name the people in compat.reviewers",
    "pr_title_prefix": "titles start with their branch, but compat.labels can mark them",
    "include_jll": _ON_REQUEST,
    "bump_compat_containing_equality_specifier": _ON_REQUEST,
}
# No login, no variable, and nothing that means something in the list or in YAML.
_PLAIN_URL = re.compile(r"https://[\w.:-]+(?:/[\w.~%+-]+)+/?", re.ASCII)


def take_over(into: Imported, file: str, scripts: Sequence[str], default: str | None) -> None:
    """`default` is the default branch, if it is known."""
    nodes = [node for script in scripts for node in _julia_nodes(script)]
    calls = [(name, arguments) for name, arguments in map(syntax.function_call, nodes) if name]
    mains = [arguments for name, arguments in calls if ".".join(name[-2:]) == MAIN]
    if not mains:
        return
    for arguments in mains:
        for argument in arguments:
            _take_option(into, file, argument, default)
    for name, arguments in calls:
        if name[-1] == "RegistrySpec" or name[-2:] == ("Registry", "add"):
            for option, value in map(_named, arguments):
                if option == "url" or (
                    value.type == "string_literal" and "/" in syntax.text(value)
                ):
                    take_registry(into, file, _string(value) or "")
    into.note(f"Keep {file} for the default branch, against which Backline opens no compat edit.")


def take_registry(into: Imported, file: str, url: str) -> None:
    if not _PLAIN_URL.fullmatch(url):
        # The address is not repeated: it may hold a password.
        reason = "it is not a plain https address; add it to `registries` in the new workflow"
        into.skip(f"A registry in {file}", reason)
    elif url not in into.registries:
        into.registries.append(url)


def _julia_nodes(script: str) -> Iterator[Node]:
    """A script is a shell's, which gives Julia its code after `-e`, or else is read as Julia."""
    try:
        words = shlex.split(script, comments=True)
    except ValueError:
        words = []
    given = [code for flag, code in pairwise(words) if flag in ("-e", "--eval")]
    given += [word.removeprefix("--eval=") for word in words if word.startswith("--eval=")]
    for code in given or [script]:
        yield from syntax.descendants(syntax.parse(code.encode(errors="replace")))


def _named(argument: Node) -> tuple[str | None, Node]:
    parts = syntax.parts(argument)
    is_named = argument.type == "named_argument"
    return (syntax.text(parts[0]), parts[-1]) if is_named else (None, argument)


def _string(node: Node) -> str | None:
    """Of a literal in which nothing is interpolated."""
    is_plain = all(part.type == "content" for part in node.named_children)
    text = syntax.text(node).strip('"')
    return text if node.type == "string_literal" and is_plain and EXPRESSION not in text else None


def _take_option(into: Imported, file: str, argument: Node, default: str | None) -> None:
    name, value = _named(argument)
    written = syntax.text(value)
    origin = f"{name or written[:40]} in {file}"
    if name is None:
        # `main(; entry_type)` and `main(; options...)` pass variables.
        is_option = written in ("entry_type", "master_branch") or value.type == "splat_expression"
        if is_option:
            into.skip(origin, COMPUTED)
    elif name == "entry_type":
        kind = syntax.function_call(value)[0][-1:]
        if kind == ("DropEntry",):
            into.set("compat.move", True, origin)
        elif kind != ("KeepEntry",):
            into.skip(origin, COMPUTED)
    elif name == "master_branch":
        if syntax.function_call(value)[0][-1:] != ("DefaultBranch",):
            _take_branch(into, origin, _string(value), default)
    elif name not in _NOT_NEEDED and written not in ("false", '""'):
        into.skip(origin, _REASONS.get(name, "Backline has no such setting"))


def _take_branch(into: Imported, origin: str, branch: str | None, default: str | None) -> None:
    if branch is None:
        into.skip(origin, f"{COMPUTED}; list the release branches in lines.maintain")
    elif branch == default or branch in ("main", "master"):
        return
    elif LineRules().precedence(branch) is not None or (
        version_in(branch) and not is_work_branch(branch)
    ):
        into.set("lines.maintain", [branch], origin)
        into.note(f"Delete the call with {origin}: Backline now looks after {branch}.")
    else:
        into.skip(origin, f"if {branch} is a release line, list it in lines.maintain")
