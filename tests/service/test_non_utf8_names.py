"""git's names are bytes. One that is not UTF-8 must not break a job, a page or the API."""

import html
import re

import pytest

from tests.service.world import CONFIG, LINE, widget
from tests.support.cli import backline
from tests.support.gitrepo import GitRepo
from tests.support.packages import project_toml

LATIN_1 = b"caf\xe9".decode(errors="surrogateescape")
TWIN = b"caf\xe8".decode(errors="surrogateescape")
WORKFLOW = """
on: push
jobs:
  test:
    strategy: {matrix: {version: ["1.10"]}}
    steps: [{uses: julia-actions/setup-julia@v2, with: {version: "${{ matrix.version }}"}}]
"""


def odd_repository(folder):
    """Such names for two lines, a tag, a package's folder, a file, an author and a subject."""
    local = GitRepo(folder)
    local.git("config", "i18n.commitEncoding", "no-such-encoding")
    files = {
        CONFIG: '[lines]\nadd = ["lts-*"]\n',
        f".github/workflows/{LATIN_1}.yml": WORKFLOW,
        f"lib/{LATIN_1}/Project.toml": project_toml("Part", "1.0.0", {"Backend": "1"}),
        f"{LATIN_1}.txt": "first\n",
    }
    local.commit("Start", widget() | files)
    local.git("tag", f"{LATIN_1}-v1.0.0")
    for name, version in ((LATIN_1, "0.9.0"), (TWIN, "0.8.0")):
        local.git("checkout", "-q", "-b", f"lts-{name}", "main")
        local.commit("An older line", widget(version))
    local.git("checkout", "-q", "-b", LINE, "main")
    local.commit(f"Diverge {LATIN_1}", {f"{LATIN_1}.txt": "line\n"}, author=LATIN_1)
    local.commit("Move on", widget("2.0.0", Compiler="2"), branch="main")
    local.commit(f"Fix {LATIN_1}", {f"{LATIN_1}.txt": "fix\n"}, branch="clash", author=LATIN_1)
    local.switch("main")
    local.commit(f"Add {LATIN_1}", {f"{TWIN}.txt": "new\n"}, branch="clean", author=LATIN_1)
    local.switch("main")
    return local


def broken_addresses(service):
    """Follows every link of the site, and asks for every list of the API."""
    routes = service.http.get("/openapi.json").json()["paths"]
    waiting = {"/", *(path for path in routes if path.startswith("/api/") and "{" not in path)}
    seen, broken = set(), {}
    while waiting:
        seen.add(path := waiting.pop())
        response = service.http.get(path)
        if response.status_code != 200:
            broken[path] = response.status_code
        elif "html" in response.headers["content-type"]:
            links = re.findall(r'(?:href|src)="(/[^"#?]*)', response.text)
            waiting |= set(map(html.unescape, links)) - seen
    return broken


@pytest.mark.full
def test_names_that_are_not_utf8_break_nothing(world, github, tmp_path):
    world.repo.delete()
    repo = github.create_repository("acme/Widget.jl", source=odd_repository(tmp_path / "odd"))
    world.repo = repo
    clash, clean = (repo.open_pull(branch, title="Fix") for branch in ("clash", "clean"))
    service = world.install()
    world.strand()
    for pull in (clash, clean):
        pull.merge("merge")
    status = service.ask(clash, r"/backport 1.0 lts-caf\xe9 9")
    assert "- `caf\ufffd.txt`" in status and "name is not UTF-8" in status
    assert "| `9` | ❓ Not done: there is no such branch" in status
    assert "is open" in service.ask(clean, "/backport 1.0")
    assert "name is not UTF-8" in service.ask(clean, r"/compat lts-caf\xe9 Compiler@2")
    assert "sets the versions" in service.ask(clean, "/release 1.0")
    service.sweep()
    assert broken_addresses(service) == {}
    assert [line["branch"] for line in service.api("lines")] == [
        LINE,
        r"lts-caf\xe9",
        r"lts-caf\xe8",
    ]


def test_the_command_line_takes_such_a_name_as_bytes_or_escaped(tmp_path):
    local = odd_repository(tmp_path / "odd")
    for name in (f"lts-{LATIN_1}", r"lts-caf\xe9"):
        assert (
            backline("pick", local.path, "clean", "--onto", name, "--json").json["outcome"]
            == "clean"
        )
