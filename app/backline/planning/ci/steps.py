"""Test steps of an Actions job that were skipped because an earlier step failed.

GitHub reports a step whose own `if` was false as skipped too, so the workflow must tell them apart.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from backline.planning.ci.checks import matches
from backline.planning.ci.support.jobs import RUNS_TESTS
from backline.planning.ci.support.yamlfile import items, mapping, text

_OTHER_RUNNERS = re.compile(
    r"\b(?:pytest|ctest|tox|nox|unittest|doctest)\b(?![-.])|\b(?:cargo|go|npm|meson) test\b"
    r"|\bmake check\b|\bjulia\b.* test/"
)
_INSTALLS = re.compile(r"\b(?:install|uninstall|add)\b")
_EXPRESSION = re.compile(r"\$\{\{[^{}]*\}\}")
_ALWAYS_WANTED = ("", "success()", "${{ success() }}")


def unrun_test_steps(workflows: Iterable[Any], failed: str, skipped: Sequence[str]) -> list[str]:
    """Of `skipped`, those that run tests and would have followed the step named `failed`."""
    patterns: list[str] = []
    for workflow in workflows:
        for job in mapping(mapping(workflow).get("jobs")).values():
            has_failed = False
            for step in map(mapping, items(mapping(job).get("steps"))):
                if has_failed and text(step.get("if")) in _ALWAYS_WANTED and _runs_tests(step):
                    patterns.append(_name_pattern(step))
                has_failed |= matches(failed, [_name_pattern(step)])
    return [name for name in skipped if matches(name, patterns)]


def _name_pattern(step: dict[str, Any]) -> str:
    """GitHub calls a step without a name after its action, or the first line of its script."""
    first_line = text(step.get("run")).strip().partition("\n")[0]
    name = text(step.get("name")) or f"Run {text(step.get('uses')) or first_line}"
    return _EXPRESSION.sub("*", name.strip())


def _runs_tests(step: dict[str, Any]) -> bool:
    return "/julia-runtest@" in text(step.get("uses")) or any(
        RUNS_TESTS.search(command)
        or (_OTHER_RUNNERS.search(command) and not _INSTALLS.search(command))
        for command in re.split(r"\n|&&|;", text(step.get("run")))
    )
