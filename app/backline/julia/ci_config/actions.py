"""GitHub Actions workflows: their Julia jobs, and the test steps that a failure skipped."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from backline.julia.ci_config.jobs import MAX_JOBS, RUNS_TESTS, UNKNOWN, Job, matches
from backline.julia.ci_config.yamlfile import items, mapping, text

Values = dict[str, Any]

_EXPRESSION = re.compile(r"\$\{\{([^{}]{0,300})\}\}")
_PATH = re.compile(r"[\w.-]+")
_TRIGGERS = ("push", "pull_request", "pull_request_target", "merge_group")
_INSTALLERS = {"julia-actions/setup-julia": "version", "julia-actions/install-juliaup": "channel"}
_JULIA_INPUTS = ("julia-version", "julia_version", "julia")
_MAX_COMBINATIONS = 256  # GitHub's own limit
_MAX_CALL_DEPTH = 4
_MAX_TEXT = 1000
_MAX_WORK = 200_000

_OTHER_RUNNERS = re.compile(
    r"\b(?:pytest|ctest|tox|nox|unittest|doctest)\b(?![-.])|\b(?:cargo|go|npm|meson) test\b"
    r"|\bmake check\b|\bjulia\b.* test/"
)
_INSTALLS = re.compile(r"\b(?:install|uninstall|add)\b")
_ANY_EXPRESSION = re.compile(r"\$\{\{[^{}]*\}\}")
_ALWAYS_WANTED = ("", "success()", "${{ success() }}")


class Workflows:
    def __init__(self, documents: Mapping[str, Any]) -> None:
        self._documents = documents
        self._work = 0

    def jobs_of(self, file: str, branch: str | None) -> list[Job]:
        """Empty for a workflow that never runs for this branch, such as a scheduled one."""
        triggers = mapping(self._documents[file]).get("on")
        events = (
            triggers if isinstance(triggers, dict) else dict.fromkeys(map(text, items(triggers)))
        )
        if not any(name in events and _admits(mapping(events[name]), branch) for name in _TRIGGERS):
            return []
        self._work = 0
        return list(self._jobs(file, {}, 0))

    def _jobs(self, file: str, inputs: Values, depth: int) -> Iterator[Job]:
        workflow = mapping(self._documents.get(file))
        declared = mapping(_at(workflow, "on.workflow_call.inputs"))
        inputs = {name: _at(one, "default") for name, one in declared.items()} | inputs
        for key, value in mapping(workflow.get("jobs")).items():
            job = mapping(value)
            for combination, shown in self._combinations(_at(job, "strategy.matrix")):
                self._spend(_MAX_WORK // (2 * MAX_JOBS) + len(items(job.get("steps"))))
                context = {"matrix": combination, "inputs": inputs}
                variables = mapping(workflow.get("env")) | mapping(job.get("env"))
                self._spend(len(variables))
                context["env"] = {name: _fill(one, context) for name, one in variables.items()}
                template = Job(file, _name(key, job, context, shown), "", runs_tests=False)
                if "uses" in job:
                    yield from self._called(job, context, template, depth)
                else:
                    yield from _from_steps(job, context, template)

    def _called(self, job: Values, context: Values, caller: Job, depth: int) -> Iterator[Job]:
        target = text(job["uses"])
        given = {name: _fill(one, context) for name, one in mapping(job.get("with")).items()}
        self._spend(len(given))
        if target.startswith("./") and depth < _MAX_CALL_DEPTH:
            for inner in self._jobs(target[2:], given, depth + 1):
                yield replace(inner, name=f"{caller.name} / {inner.name}")
        elif julia := next((given[name] for name in _JULIA_INPUTS if name in given), None):
            # Another repository's workflow: only its name says what it does.
            tests = bool(re.search(r"test|\bci\b", target.rpartition("/")[2], re.IGNORECASE))
            yield replace(caller, name=f"{caller.name} / {UNKNOWN}", julia=julia, runs_tests=tests)

    def _combinations(self, matrix: Any) -> list[tuple[Values, list[Any]]]:
        """Each job's values, and those of them that GitHub puts in its name."""
        if isinstance(matrix, str):
            return [({}, [UNKNOWN])]
        axes = {
            name: values if isinstance(values, list) else [UNKNOWN]
            for name, values in mapping(matrix).items()
            if name not in ("include", "exclude")
        }
        includes, excludes = (items(mapping(matrix).get(key)) for key in ("include", "exclude"))
        self._spend(prod(map(len, axes.values())) * (1 + len(includes) + len(excludes)))
        every = [dict(zip(axes, row, strict=True)) for row in product(*axes.values()) if axes]
        kept = [row for row in every if not any(_covers(one, row) for one in excludes)]
        found = [(dict(row), list(row.values())) for row in kept]
        for include in filter(None, map(mapping, includes)):
            fixed = {name: value for name, value in include.items() if name in axes}
            fitting = [row for row, _ in found[: len(kept)] if _covers(fixed, row)]
            for row in fitting:
                row.update({name: value for name, value in include.items() if name not in axes})
            if not fitting:
                found.append((include, list(include.values())))
        if len(found) > _MAX_COMBINATIONS:
            raise ValueError(f"has a matrix of more than {_MAX_COMBINATIONS} jobs")
        return found if axes or found else [({}, [])]

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > _MAX_WORK:
            raise ValueError("expands to too many jobs")


def _admits(filters: Values, branch: str | None) -> bool:
    if "tags" in filters and not {"branches", "branches-ignore"} & filters.keys():
        return False
    if branch is None:
        return True
    admitted = "branches" not in filters
    for pattern in map(text, items(filters.get("branches"))):
        # A pattern with a character class is more than `matches` knows, so it may well fit.
        if matches(branch, [pattern.removeprefix("!")]) or ("[" in pattern and pattern[0] != "!"):
            admitted = not pattern.startswith("!")
    return admitted and not matches(branch, map(text, items(filters.get("branches-ignore"))))


def _covers(part: Any, whole: Any) -> bool:
    if isinstance(part, dict):
        return all(_covers(value, mapping(whole).get(name)) for name, value in part.items())
    return bool(part == whole)


def _name(key: str, job: Values, context: Values, shown: list[Any]) -> str:
    written = text(job.get("name")) or key
    suffix = ", ".join(filter(None, _leaves(shown)))[:_MAX_TEXT]
    name = _fill(written, context)
    return (
        name
        if "matrix" in "".join(_EXPRESSION.findall(written)) or not suffix
        else (f"{name} ({suffix})")
    )


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _leaves(inner)
    else:
        yield text(value)[:_MAX_TEXT]


def _from_steps(job: Values, context: Values, template: Job) -> Iterator[Job]:
    image = _fill(_at(job, "container.image") or job.get("container"), context)
    julias = [image.removeprefix("julia:")] if image.startswith("julia:") else []
    tests = False
    for step in map(mapping, items(job.get("steps"))):
        condition = text(step.get("if")).strip().removeprefix("${{").removesuffix("}}")
        if condition and _evaluate(condition[:_MAX_TEXT], context) == "false":
            continue
        action = text(step.get("uses"))[:_MAX_TEXT].partition("@")[0].lower()
        if action in _INSTALLERS and not tests:
            julias = [_fill(_at(step, f"with.{_INSTALLERS[action]}"), context) or "1"]
        tests |= action.endswith("/julia-runtest") or bool(RUNS_TESTS.search(text(step.get("run"))))
    may_fail = _fill(job.get("continue-on-error"), context) == "true"
    for julia in julias:
        yield replace(template, julia=julia, runs_tests=tests, may_fail=may_fail)


def _at(value: Any, path: str) -> Any:
    for name in path.split("."):
        if value == UNKNOWN:
            break
        value = mapping(value).get(name)
    return value


def _fill(value: Any, context: Values) -> str:
    written = text(value)
    if whole := _EXPRESSION.fullmatch(written):
        return _evaluate(whole[1], context)
    if "${{" not in written[:_MAX_TEXT]:
        return written if len(written) <= _MAX_TEXT else UNKNOWN
    filled = _EXPRESSION.sub(lambda one: _evaluate(one[1], context), written[:_MAX_TEXT])
    return filled[:_MAX_TEXT]


def _evaluate(expression: str, context: Values) -> str:
    """Look-ups, literals, `==`, `!=`, `&&` and `||`. Anything else is unknown."""
    value = ""
    for alternative in expression.split("||"):
        for term in alternative.split("&&"):
            value = _term(term.strip(), context)
            if value in ("", "false", UNKNOWN):
                break
        if value not in ("", "false"):
            break
    return value


def _term(term: str, context: Values) -> str:
    if comparison := re.fullmatch(r"([^=!]+)([=!])=([^=!]+)", term):
        left, right = (_term(side.strip(), context) for side in comparison.group(1, 3))
        is_true = (left.lower() == right.lower()) == (comparison[2] == "=")
        return UNKNOWN if UNKNOWN in (left, right) else str(is_true).lower()
    if re.fullmatch(r"'[^']*'|true|false|[0-9.]+", term):
        return term.strip("'")
    path = re.sub(r"\['([\w-]+)'\]", r".\1", term)
    if not _PATH.fullmatch(path) or path.partition(".")[0] not in context:
        return UNKNOWN
    if path.startswith("matrix.") and not context["matrix"]:
        return UNKNOWN
    value = text(_at(context, path))
    return value if len(value) <= _MAX_TEXT else UNKNOWN


def unrun_test_steps(workflows: Iterable[Any], failed: str, skipped: Sequence[str]) -> list[str]:
    """The steps in `skipped` that run tests and would have followed the step named `failed`.

    GitHub also reports a step as skipped if its `if` was false, so the workflow must be read.
    """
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
    return _ANY_EXPRESSION.sub("*", name.strip())


def _runs_tests(step: dict[str, Any]) -> bool:
    return "/julia-runtest@" in text(step.get("uses")) or any(
        RUNS_TESTS.search(command)
        or (_OTHER_RUNNERS.search(command) and not _INSTALLS.search(command))
        for command in re.split(r"\n|&&|;", text(step.get("run")))
    )
