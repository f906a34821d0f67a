"""korthout/backport-action's inputs as the `[backport]` table. docs/migrating.md has the list."""

import json
import re
from collections.abc import Mapping

from backline.features.setup.init.imported import COMPUTED, EXPRESSION, Imported
from backline.julia.ci_config.yamlfile import mapping

ACTION = re.compile(r"(?:korthout|zeebe-io)/backport-action@", re.IGNORECASE)

_FLAGS: dict[str, dict[str, bool | list[str]]] = {
    "add_author_as_assignee": {"assignees": ["{author}"]},
    "add_author_as_reviewer": {"reviewers": ["{author}"]},
    "auto_merge_enabled": {"auto_merge": True},
    "copy_all_reviewers": {"copy_reviewers": True, "copy_approvers": True},
    "copy_assignees": {"copy_assignees": True},
    "copy_milestone": {"copy_milestone": True},
    "copy_requested_reviewers": {"copy_reviewers": True},
}
_LISTS = {"add_labels": "labels", "add_reviewers": "reviewers"}
_TEMPLATES = {"branch_name": "branch", "pull_title": "title", "pull_description": "body"}
_PLACEHOLDERS = {
    "pull_author": "author",
    "pull_description": "body",
    "pull_number": "number",
    "pull_title": "title",
    "target_branch": "target",
}
_NOT_NEEDED = ("github_workspace", "comment_style", "source_pr_number")
_REASONS = {
    "github_token": "give a token of your own as `token` in the new workflow",
    "target_branches": "there is no standing list; use labels or `/backport BRANCH`",
}
_LITERAL = r"(?:[^\\^$.|?*+()\[\]{}]|\\[^A-Za-z0-9])"
_LABEL = re.compile(rf"\^?({_LITERAL}*)\((?!\?[^<]|\?<[=!])(?:\?<\w+>)?([^()]+)\)({_LITERAL}*)\$?")
_ANY_WORD = re.compile(r"(?:\[\^(?: |\\s)\]|\\S|\.)[+*]")
_GLOB_PART = re.compile(rf"\.[*+]?|{_LITERAL}")
_CHOICE = re.compile(r"(?P<before>[^()|]*)\((?:\?:)?(?P<choices>[^()]*)\)(?P<after>[^()|]*)")


def take_over(into: Imported, file: str, inputs: Mapping[str, str], owner: str | None) -> None:
    """`owner` is the repository's, which a team's name needs."""
    for name, value in inputs.items():
        origin = f"{name} in {file}"
        is_usual_token = re.search(r"(?i)\bgithub\.token\b|\bsecrets\.GITHUB_TOKEN\b", value)
        if name in _NOT_NEEDED or (name == "github_token" and is_usual_token):
            continue
        if name in _REASONS:
            into.skip(origin, _REASONS[name])
        elif EXPRESSION in value:
            into.skip(origin, COMPUTED)
        elif value or name == "label_pattern":
            _take_input(into, origin, name, value, owner)
    if inputs.get("auto_merge_enabled", "").lower() == "true" and "auto_merge_method" not in inputs:
        into.set("backport.merge_method", "merge", f"the default auto_merge_method in {file}")
    into.note(f"Delete the backport-action step in {file}, or both will open backports.")


def _take_input(into: Imported, origin: str, name: str, value: str, owner: str | None) -> None:
    words = [word.strip() for word in value.split(",") if word.strip()]
    if name in _FLAGS:
        _take_flag(into, origin, name, value.lower())
    elif name in _LISTS:
        into.set(f"backport.{_LISTS[name]}", words, origin)
    elif name in _TEMPLATES:
        into.set(f"backport.{_TEMPLATES[name]}", _template(into, origin, value), origin)
    elif name == "add_team_reviewers":
        if owner:
            teams = [word if "/" in word else f"{owner}/{word}" for word in words]
            into.set("backport.reviewers", teams, origin)
        else:
            into.skip(origin, "add the teams to backport.reviewers, as ORGANISATION/TEAM")
    elif name == "auto_merge_method":
        into.set("backport.merge_method", value, origin)
    elif name == "label_pattern":
        _take_label(into, origin, value)
    elif name == "copy_labels_pattern":
        if globs := as_globs(value):
            into.set("backport.copy_labels", globs, origin)
        else:
            into.skip(origin, "no glob means the same; set backport.copy_labels yourself")
    elif name == "experimental":
        _take_experimental(into, origin, value)
    else:
        into.skip(origin, "Backline has no such setting")


def _take_flag(into: Imported, origin: str, name: str, value: str) -> None:
    if value == "true":
        for key, setting in _FLAGS[name].items():
            into.set(f"backport.{key}", setting, origin)
    elif value != "false":
        into.skip(origin, "it is neither true nor false")


def _template(into: Imported, origin: str, value: str) -> str:
    def ours(found: re.Match[str]) -> str:
        if found[1] in _PLACEHOLDERS:
            return f"{{{_PLACEHOLDERS[found[1]]}}}"
        into.note(f"{found[0]} was left out of {origin}: Backline has no such placeholder.")
        return ""

    return re.sub(r"\$\{(\w+)\}", ours, value).strip()


def _take_label(into: Imported, origin: str, pattern: str) -> None:
    if not pattern:
        into.set("backport.label", "", origin)
    elif found := _LABEL.fullmatch(pattern):
        before, after = (re.sub(r"\\(.)", r"\1", text) for text in (found[1], found[3]))
        into.set("backport.label", f"{before}{{target}}{after}", origin)
        if not _ANY_WORD.fullmatch(found[2]):
            into.note(f"{origin} admits only {found[2]} as a target; backport.label admits any.")
    else:
        into.skip(origin, "it is not plain text around one group; set backport.label yourself")


def as_globs(pattern: str) -> list[str] | None:
    """Globs for the names in which the regular expression finds a match, if there are such."""
    choice = _CHOICE.fullmatch(pattern)
    before, middle, after = choice.groups() if choice else ("", pattern, "")
    globs = []
    for each in (f"{before}{option}{after}" for option in middle.split("|")):
        parts = _GLOB_PART.findall(inner := each.removeprefix("^").removesuffix("$"))
        if "".join(parts) != inner or (choice and after.startswith(("*", "+"))):
            return None
        start, end = "*" * (not each.startswith("^")), "*" * (not each.endswith("$"))
        globs.append(re.sub(r"\*\*+", "*", start + "".join(map(_as_glob, parts)) + end))
    return globs


def _as_glob(part: str) -> str:
    wildcard = {".": "?", ".*": "*", ".+": "?*"}.get(part)
    return wildcard or re.sub(r"[*?\[]", r"[\g<0>]", part[-1])


def _take_experimental(into: Imported, origin: str, value: str) -> None:
    try:
        options = mapping(json.loads(value))
    except (ValueError, RecursionError):
        into.skip(origin, "it is not JSON")
        return
    if options.get("conflict_resolution") == "draft_commit_conflicts":
        into.set("backport.draft_on_conflict", True, origin)
    if options.get("downstream_repo"):
        into.skip(f"downstream_repo of {origin}", "backports stay in their repository")
