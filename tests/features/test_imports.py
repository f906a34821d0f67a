"""Rules about the source itself, which import-linter's layers do not cover."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import dbos
import githubkit
import grimp

import backline
from backline.github.transport import Transport

ROOT = Path(backline.__file__).parents[2]
ENGINE = ROOT / "app/backline/service/jobs/engine.py"
DBOS_TABLES = ("workflow_status", "workflow_input", "workflow_schedules", "operation_outputs")


def sources(*folders):
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*.py"))
    return {path: path.read_text() for path in paths if path != Path(__file__).resolve()}


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count."""
    graph = grimp.build_graph("backline", cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("backline.service.context") < order.index("backline.service.feature")


def test_dbos_is_used_through_its_public_api_alone():
    forbidden = ("dbos._", "DBOS._", "_sys_db", *DBOS_TABLES)
    everything = sources("app", "tests", "benchmarks", "demo", "scripts", "migrations")
    assert [(p, word) for p, text in everything.items() for word in forbidden if word in text] == []
    users = [
        p for p, text in sources("app").items() if "from dbos" in text or "import dbos" in text
    ]
    assert users == [ENGINE]

    nodes = list(ast.walk(ast.parse(ENGINE.read_text())))
    imports = [node for node in nodes if isinstance(node, ast.ImportFrom) and node.module == "dbos"]
    assert {alias.name for node in imports for alias in node.names} <= set(dbos.__all__)
    private = [node for node in nodes if isinstance(node, ast.Attribute) and is_private(node.attr)]
    assert {ast.unparse(node.value) for node in private} == {"self"}


def test_no_private_method_of_githubkit_is_overridden_or_called():
    theirs = set(filter(is_private, vars(githubkit.GitHubCore)))
    source = ast.parse((ROOT / "app/backline/github/transport.py").read_text())
    used = {node.attr for node in ast.walk(source) if isinstance(node, ast.Attribute)}
    assert theirs and not theirs & (used | vars(Transport).keys())


def test_nothing_that_waits_for_the_network_is_cached_under_a_shared_lock():
    """See `backline.caching`."""
    layers = sources(*(f"app/backline/{name}" for name in ("service", "features", "github")))
    pattern = re.compile(r"from functools import .*cached_property")
    assert [path for path, text in layers.items() if pattern.search(text)] == []
