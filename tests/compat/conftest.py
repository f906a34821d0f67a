from datetime import UTC, datetime

import pytest

from backline.git.repository import Repository
from backline.julia.registry.catalog import Catalog
from backline.julia.registry.files import FolderFiles
from backline.julia.registry.registry import Registry
from backline.julia.target import Target
from backline.planning.compat.planner import Planner, Query
from backline.planning.lines.survey import survey
from tests.support.cli import backline
from tests.support.gitrepo import GitRepo
from tests.support.packages import RegistryFolder, project_toml

NOW = datetime(2026, 12, 25, tzinfo=UTC)


class World:
    """The repository of a package named Ours, and a registry."""

    def __init__(self, folder):
        self.repo = GitRepo(folder / "repo")
        self.registry = RegistryFolder(folder / "registry")
        self.register = self.registry.register

    def line(self, branch, version, deps=None, files=None, *, date="2020-01-01T00:00Z", **more):
        """Commit Ours at `version` on `branch`, which starts where the last commit was."""
        project = {"Project.toml": project_toml("Ours", version, deps, **more)}
        return self.repo.commit(
            f"Ours {version}", project | (files or {}), branch=branch, date=date
        )

    def planner(self, rules=None, **options):
        found = survey(Repository.open(self.repo.path), "main", rules)
        return Planner(
            found, Catalog([Registry(FolderFiles(self.registry.path))]), now=NOW, **options
        )

    def plan(self, rules=None, **options):
        with self.planner(rules, **options) as planner:
            return {line.branch: line for line in planner.plan().lines}

    def findings(self, branch, **options):
        return self.plan(**options)[branch].findings

    def ask(self, branch, upstream=None, julia=None):
        with self.planner() as planner:
            return planner.plan_line(branch, Query(upstream and Target.parse(upstream), julia))

    def cli(self, command, *arguments):
        return backline(command, self.repo.path, "--registry", self.registry.path, *arguments)

    def strand(self, *, base="1", kernel="Kernel"):
        """release-1.0 admits Compiler 1.1, which needs a kernel that the line does not admit."""
        self.register(kernel, "1.0.0").register(kernel, "2.0.0")
        self.register("Compiler", "1.0.0", {kernel: "1"}).register("Compiler", "2.0.0")
        self.register("Compiler", "1.1.0", {kernel: "2"})
        self.register("Ours", "1.0.0").register("Ours", "2.0.0", {"Compiler": "2"})
        self.line("main", "1.0.0", {"Compiler": "1", kernel: base})
        self.repo.git("branch", "release-1.0")
        self.line("main", "2.0.0", {"Compiler": "2", kernel: base})
        return self


@pytest.fixture
def world(tmp_path):
    return World(tmp_path)
