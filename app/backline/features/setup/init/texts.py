"""The two files that `backline init` writes."""

import json
import re
from collections.abc import Sequence

import tomlkit

from backline.features.setup.init.imported import Imported
from backline.julia.registry.locations import GENERAL_URL

UNPUBLISHED_ACTION = "_OWNER_/backline@main"
"""What the example names, as Backline has no fixed home. No account can have this name."""
_HEAD = """\
# Backline's settings. All are optional, and docs/configuration.md in Backline has the rest.
# `backline config check` checks this file."""
# The keys that people most often want, each with an example.
_SUGGESTED: dict[str, dict[str, tuple[object, str]]] = {
    "lines": {
        "add": (["lts"], "Release branches whose names do not say so."),
        "retire": (["release-0.*"], "Lines that get nothing unasked."),
        "maintain": (["release-1.2"], "Lines that get the default branch's compat bumps unasked."),
    },
    "compat": {
        "ignore": (["Plots"], "Upstreams that never cause a pull request unasked."),
        "move": (True, "Replace bounds instead of widening them."),
        "labels": (["dependencies"], "Put on each compat pull request."),
    },
    "backport": {
        "label": ("backport {target}", "The labels that ask for a backport."),
        "labels": (["backport"], "Put on each backport."),
        "reviewers": (["{author}"], "Asked to review each backport."),
        "draft_on_conflict": (True, "Open a draft with the conflict markers in it."),
    },
    "release": {
        "way": ("by-hand", "Who posts Registrator's commands: also relay, or machine-user."),
    },
    "dashboard": {"enabled": (False, "Keep no dashboard issue.")},
}


def configuration(imported: Imported) -> str:
    """What was taken over is set, and the rest is in comments."""
    lines = [_HEAD]
    for table, suggested in _SUGGESTED.items():
        taken = imported.tables.get(table, {})
        lines += ["", f"[{table}]"]
        for key, value in taken.items():
            origin = "".join(
                c if c.isprintable() else "?" for c in imported.origins[f"{table}.{key}"]
            )
            lines += [f"# From {origin}.", _pair(key, value)]
        for key, (example, meaning) in suggested.items():
            if key not in taken:
                lines += [f"# {meaning}", f"# {_pair(key, example)}"]
    return "\n".join(lines) + "\n"


def _pair(key: str, value: object) -> str:
    return tomlkit.dumps({key: value}).strip()


def workflow(example: str, action: str, ci: Sequence[str], registries: Sequence[str]) -> str:
    """The example, for this repository."""
    text = example.replace(UNPUBLISHED_ACTION, action)
    if ci:
        # GitHub reads these names as patterns.
        names = [re.sub(r"[\\*?+\[\]]|^!", r"\\\g<0>", name) for name in dict.fromkeys(ci)]
        quoted = json.dumps(names, ensure_ascii=False).encode(errors="replace").decode()
        text = text.replace("workflows: [CI]", f"workflows: {quoted}")
    if others := [url for url in registries if not _is_general(url)]:
        given = f"\\g<1>with:\n\\g<1>  registries: {','.join([GENERAL_URL, *others])}\n"
        text = re.sub(r"(?m)^( +)# with:\n", given, text)
    return text


def _is_general(url: str) -> bool:
    return url.rstrip("/").removesuffix(".git").lower() == GENERAL_URL.removesuffix(".git").lower()
