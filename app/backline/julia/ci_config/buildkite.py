"""The Julia jobs of a Buildkite pipeline."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any

from backline.julia.ci_config.jobs import MAX_JOBS, RUNS_TESTS, UNKNOWN, Job
from backline.julia.ci_config.yamlfile import items, mapping, text

Values = dict[str, Any]

_PLACEHOLDER = re.compile(r"\{\{ *matrix(?:\.([\w-]+))? *\}\}")
_PLUGIN = re.compile(r"(?:.*/)?([\w-]+?)(?:-buildkite-plugin)?(?:\.git)?(?:#.*)?")
_VARIABLE = re.compile(r"\$\{?(\w+)\}?")
_OTHER_CONDITION = re.compile(r"\b(?:build|pipeline)\.(?!message\b|pull_request\.draft\b)")
_MAX_TEXT = 300


def pipeline_jobs(file: str, document: Any) -> Iterator[Job]:
    top = document if isinstance(document, dict) else {"steps": document}
    return _steps(file, top, mapping(top.get("env")), is_conditional=False)


def _steps(file: str, parent: Values, env: Values, is_conditional: bool) -> Iterator[Job]:
    for step in map(mapping, items(parent.get("steps"))):
        if step.get("skip") not in (None, "false"):
            continue
        conditional = is_conditional or _is_conditional(step)
        yield from _steps(file, step, env, conditional)
        plugins = _plugins(step)
        if "julia" not in plugins:
            continue
        commands = [*items(step.get("command")), *items(step.get("commands"))]
        tests = "julia-test" in plugins and plugins["julia-test"].get("run_tests") != "false"
        tests = tests or any(RUNS_TESTS.search(text(command)) for command in commands)
        version = text(plugins["julia"].get("version")) or "1"
        if variable := _VARIABLE.fullmatch(version):
            version = text((env | mapping(step.get("env"))).get(variable[1])) or UNKNOWN
        for values, adjustment in _combinations(step.get("matrix")):
            yield Job(
                file,
                _fill(text(step.get("label") or step.get("name")), values) or UNKNOWN,
                _fill(version, values),
                runs_tests=tests,
                may_fail=adjustment.get("soft_fail", step.get("soft_fail")) not in (None, "false"),
                is_buildkite=True,
                is_conditional=conditional,
            )


def _is_conditional(step: Values) -> bool:
    condition = text(step.get("if"))
    needs_a_marker = "=~" in condition and "!~" not in condition
    is_filtered = "branches" in step or "if_changed" in step
    return is_filtered or needs_a_marker or bool(_OTHER_CONDITION.search(condition))


def _plugins(step: Values) -> dict[str, Values]:
    return {
        named[1].lower(): mapping(settings)
        for entry in items(step.get("plugins"))
        for source, settings in (mapping(entry) or {text(entry): None}).items()
        if (named := _PLUGIN.fullmatch(source[:_MAX_TEXT]))
    }


def _by_axis(value: Any) -> Values:
    """A matrix with one axis need not name it."""
    return value if isinstance(value, dict) else {"": value}


def _combinations(matrix: Any) -> list[tuple[Values, Values]]:
    if matrix is None:
        return [({}, {})]
    axes = _by_axis(matrix.get("setup") if isinstance(matrix, dict) else matrix)
    adjustments = [mapping(one) for one in items(mapping(matrix).get("adjustments"))]
    if prod(len(items(values)) for values in axes.values()) + len(adjustments) > MAX_JOBS:
        raise ValueError(f"has a matrix of more than {MAX_JOBS} jobs")
    rows: dict[tuple[str, ...], Values] = {
        tuple(map(text, row)): {} for row in product(*map(items, axes.values()))
    }
    for adjustment in adjustments:
        chosen = _by_axis(adjustment.get("with"))
        rows[tuple(text(chosen.get(axis)) for axis in axes)] = adjustment
    return [
        (dict(zip(axes, row, strict=True)), adjustment)
        for row, adjustment in rows.items()
        if adjustment.get("skip") in (None, "false")
    ]


def _fill(written: str, values: Values) -> str:
    if whole := _PLACEHOLDER.fullmatch(written):
        return text(values.get(whole[1] or "", UNKNOWN))
    if "{{" not in written:
        return written
    return _PLACEHOLDER.sub(lambda one: values.get(one[1] or "", UNKNOWN), written[:_MAX_TEXT])
