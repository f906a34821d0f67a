"""Reading a clone's workflows: which are CI, and which run a tool whose settings we take over."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from backline.errors import InputError
from backline.features.setup.init import backport_action, compathelper
from backline.features.setup.init.imported import Imported
from backline.julia.ci_config.yamlfile import items, mapping, parse_yaml, text

_BACKLINE = re.compile(r"[\w.-]+/backline@", re.IGNORECASE)


@dataclass
class Workflows:
    imported: Imported = field(default_factory=Imported)
    ci: list[str] = field(default_factory=list)
    """The names of those that can run on a line or a pull request."""
    backline: str | None = None
    """The file that runs Backline already."""


def read_workflows(files: Mapping[str, bytes], owner: str | None, default: str | None) -> Workflows:
    """`files` are by path. One that cannot be read adds a note, and does not affect the others."""
    found = Workflows()
    for file, content in sorted(files.items()):
        try:
            document = mapping(parse_yaml(content, file))
        except InputError as error:
            found.imported.note(f"Nothing was taken over from {error}")
            continue
        jobs = list(map(mapping, mapping(document.get("jobs")).values()))
        if not jobs:
            found.imported.note(f"Nothing was taken over from {file}: it has no jobs.")
        is_a_bot = [_read_job(found, file, job, owner, default) for job in jobs]
        if not all(is_a_bot) and _runs_for_lines(document.get("on"), default):
            found.ci.append(text(document.get("name")) or file)
    return found


def _runs_for_lines(on: Any, default: str | None) -> bool:
    """Not if it runs only for tags, the default branch, or a pull request's closing or labels."""
    events = on if isinstance(on, dict) else dict.fromkeys(map(text, items(on)))
    push, types = (
        mapping(events.get("push")),
        items(mapping(events.get("pull_request")).get("types")),
    )
    is_for_tags = "tags" in push and not push.keys() & {"branches", "branches-ignore"}
    is_for_default = list(map(text, items(push.get("branches")))) == [default]
    on_pull_request = "pull_request" in events and (not types or "synchronize" in types)
    return on_pull_request or ("push" in events and not is_for_tags and not is_for_default)


def _read_job(
    found: Workflows, file: str, job: Mapping[str, Any], owner: str | None, default: str | None
) -> bool:
    """Whether it runs one of the tools."""
    # A job that calls another workflow has the form of a step.
    steps, into = [job, *map(mapping, items(job.get("steps")))], found.imported
    scripts = [text(step.get("run")) for step in steps]
    if is_a_bot := any(compathelper.MAIN in script for script in scripts):
        compathelper.take_over(into, file, scripts, default)
    for step in steps:
        uses = text(step.get("uses")).strip()
        inputs = {k.lower(): text(v).strip() for k, v in mapping(step.get("with")).items()}
        if _BACKLINE.match(uses):
            found.backline = file
        elif backport_action.ACTION.match(uses):
            backport_action.take_over(into, file, inputs, owner)
        elif "backport" in (action := uses.partition("@")[0]).lower():
            into.note(f"{file} uses {action}, whose settings were not read. Both may backport.")
        elif "compathelper" in action.lower():
            into.note(f"{file} runs CompatHelper through {action}, whose settings were not read.")
            for url in inputs.get("localregistry", "").split():
                compathelper.take_registry(into, file, url)
        else:
            continue
        is_a_bot = True
    return is_a_bot
