"""Orbit.jl: two packages in lockstep, three release lines, and their upstreams."""

from tests.support.packages import RegistryFolder, project_toml

LINES = {"1.4.2": "0.9", "2.0.3": "1", "3.0.0": "2"}
"""Each line's newest release, and the series of KernelCompiler that it takes."""


def create_registry(folder, repo):
    registry = RegistryFolder(folder, "Example")
    registry.register("Codegen", "9.6.0").register("Codegen", "10.0.0")
    registry.register("DeviceArrays", "5.0.0", {"Codegen": "9"})
    for version in ("0.9.0", "1.7.0", "2.0.0"):
        registry.register("KernelCompiler", version, {"Codegen": "9"})
    for version, compiler in LINES.items():
        core, root = (repo.git.resolve(f"{_branch(version)}:{path}") for path in ("OrbitCore", ""))
        registry.register("OrbitCore", version, _bounds(compiler), julia="1.10.0-1", tree=core)
        registry.register("Orbit", version, {"OrbitCore": version}, julia="1.10.0-1", tree=root)
    return registry


def create_repository(github):
    repo = github.create_repository("orbital/Orbit.jl", _files("3.1.0", "2"))
    for version, compiler in LINES.items():
        files = _files(version, compiler)
        repo.commit(f"Release {version}", files, branch=_branch(version), start="main")
    return repo


def _branch(version):
    return "release-" + version.rpartition(".")[0]


def _bounds(compiler):
    return {"KernelCompiler": compiler, "Codegen": "9", "DeviceArrays": "5"}


def _files(version, compiler):
    return {
        "LICENSE": "MIT\n",
        "OrbitCore/LICENSE": "MIT\n",
        "src/Orbit.jl": "module Orbit end\n",
        "OrbitCore/src/OrbitCore.jl": "module OrbitCore end\n",
        "Project.toml": project_toml("Orbit", version, {"OrbitCore": f"={version}"}),
        "OrbitCore/Project.toml": project_toml("OrbitCore", version, _bounds(compiler)),
    }
