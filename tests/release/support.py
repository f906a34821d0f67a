"""A repository whose packages are registered with their real trees."""

import posixpath

from tests.support.cli import backline
from tests.support.gitrepo import GitRepo
from tests.support.packages import RegistryFolder, project_toml

BRANCH = "release-1.2"
MIT = "Permission is hereby granted, free of charge, to any\nperson obtaining a copy\n"


def package(name, version, deps=None, **options):
    folder = folder_of(name)
    files = {
        "Project.toml": project_toml(name, version, deps, **options),
        "LICENSE": MIT,
        f"src/{name}.jl": f"module {name} end\n",
    }
    return {posixpath.normpath(f"{folder}/{file}"): text for file, text in files.items()}


def folder_of(name):
    return "." if name == "Top" else f"lib/{name.lower()}"


class Line:
    def __init__(self, path):
        self.repo = GitRepo(path / "repo")
        self.registry = RegistryFolder(path / "registry")
        self.repo.commit("Start")
        self.repo.switch(BRANCH)
        self.commit = self.repo.commit

    def register(self, name, version, deps=None, *, at="HEAD", julia="1.10.0-1", repo=None):
        tree = self.repo.git("rev-parse", f"{at}:{folder_of(name).strip('.')}")
        self.registry.register(name, version, deps, tree=tree, julia=julia, repo=repo)

    def released(self, files, **versions):
        self.commit("Set versions", files)
        for name, version in versions.items():
            self.register(name, version)

    def run(self, *options, branch=BRANCH):
        where = (self.repo.path, "--branch", branch, "--registry", self.registry.path)
        return backline("release", *where, *options)

    def plan(self, *options, branch=BRANCH):
        return self.run("--json", *options, branch=branch).json


def failures(plan):
    return {i["key"]: " ".join(i["evidence"]) for i in plan["gate"] if i["state"] == "failed"}


def caveats(plan):
    return [caveat for item in plan["gate"] for caveat in item["caveats"]]
