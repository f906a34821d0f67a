"""Warnings of code that merges, but relies on a name that the line lacks."""

import pytest

from backline.planning.backport.results import Outcome

GAP = "\n" * 8


def warnings(scene, base, line, source):
    backport = scene.pick(*scene.fork(base, line, source))
    assert backport.outcome is Outcome.CLEAN
    return [(each.file, each.reason) for each in backport.warnings]


@pytest.mark.parametrize(
    ("suffix", "definition", "use"),
    [
        ("jl", "read_flag(name) = haskey(ENV, name)", "x = read_flag(name)"),
        ("py", "def read_flag(name):\n    pass", "x = self.read_flag(name)"),
        ("c", "int read_flag(char *name) {}", "int x = read_flag(name);"),
        ("go", "func read_flag(name string) {}", "var x = read_flag(name)"),
        ("rs", "fn read_flag(name: &str) {}", "let x = read_flag(name);"),
    ],
)
def test_a_name_that_only_the_sources_side_has(scene, suffix, definition, use):
    util, main = f"util.{suffix}", f"main.{suffix}"
    base = {util: f"{definition}\n", main: "start(name)\n"}
    found = warnings(scene, base, {util: "\n"}, {main: f"start(name)\n{use}\n"})
    assert found == [(main, 'uses "read_flag", which the target\'s code lacks')]


@pytest.mark.parametrize(
    "added",
    [
        "# See read_flag.",
        'print("read_flag")',
        "from_a_library(name)",
        "def read_flag(name):\n    pass\nread_flag(name)",
    ],
)
def test_prose_a_librarys_name_and_the_changes_own_are_no_cause(scene, added):
    base = {"util.py": "def read_flag(name):\n    pass\n", "main.py": "start(name)\n"}
    assert warnings(scene, base, {"util.py": "\n"}, {"main.py": f"start(name)\n{added}\n"}) == []


def test_an_import_that_the_lines_copy_of_the_file_lacks(scene):
    base = {"main.py": f"import shutil{GAP}start()\n", "other.py": "import shutil\n"}
    line, source = {"main.py": f"{GAP}start()\n"}, {"main.py": base["main.py"] + "shutil.rm(x)\n"}
    reason = 'uses "shutil", which the target\'s copy of this file lacks'
    assert warnings(scene, base, line, source) == [("main.py", reason)]


def test_a_function_that_has_since_moved_to_another_module(scene):
    base = {"util.jl": "other() = 1\n", "main.jl": "start()\n"}
    line = {"util.jl": "other() = 1\nread_flag(name) =\n    true\n"}
    found = warnings(scene, base, line, {"main.jl": "start()\nBase.read_flag(x)\n"})
    assert found == [
        ("main.jl", 'uses "Base.read_flag", but the target defines its own in util.jl')
    ]
    assert (
        warnings(scene, base | line, {"b": "1"}, {"main.jl": "start()\nBase.read_flag(x)\n"}) == []
    )


def test_a_removal_of_what_the_line_still_uses(scene):
    base = {"util.py": "def read_flag(name):\n    pass\n", "main.py": "start()\n"}
    found = warnings(scene, base, {"main.py": "read_flag(x)\n"}, {"util.py": "\n"})
    assert found == [("util.py", 'removes "read_flag", which the target still mentions in main.py')]
