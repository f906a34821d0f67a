"""A registration strands CUDA.jl's release-6.2, on its real project files."""

import tomllib

import pytest

from tests.support.cuda import apply_overlay, build_cuda_repository, build_registry
from tests.support.gitrepo import GitRepo

pytestmark = pytest.mark.full


def test_the_right_pull_request_appears_once(github, start_service, tmp_path):
    general = GitRepo(build_registry(tmp_path / "general"))
    general.commit("The registry")
    registry = github.create_repository("JuliaRegistries/General", source=general)
    cuda = github.create_repository(
        "JuliaGPU/CUDA.jl", source=build_cuda_repository(tmp_path / "cuda")
    )
    service = start_service(registries=[registry.clone_url])

    def register(overlay):
        apply_overlay(general.path, overlay)
        general.commit("New versions")
        registry.push(general, "main")
        service.poll()

    github.install("JuliaGPU")
    service.settle()
    assert len(service.api("lines")) == 19
    assert service.api("findings", state="needed") == []

    register("next")
    [stranded] = service.api("findings", kind="stranded", upstream="GPUCompiler")
    assert (stranded["branch"], stranded["version"]) == ("release-6.2", "1.23.1")
    assert (stranded["state"], stranded["blockers"]) == ("blocked", ["GPUArrays", "GPUToolbox"])
    assert "Blocked by <strong>GPUArrays, GPUToolbox</strong>" in service.page()
    assert cuda.pulls == []

    register("ecosystem")
    [pull] = cuda.pulls
    assert (pull.base, pull.head) == ("release-6.2", "compathelper/backline/release-6.2")
    assert pull.title == "[release-6.2] Allow LLVM 10, for GPUCompiler 1.23.1"
    changed = cuda.git.run("diff", "--name-only", pull.base, pull.head).split()
    projects = {path: tomllib.loads(pull.read(path)) for path in changed}
    assert [project["version"] for project in projects.values()] == ["6.2.3"] * 14
    widened = [path for path, p in projects.items() if p["compat"].get("LLVM", "").endswith(", 10")]
    assert sorted(widened) == [f"{f}/Project.toml" for f in ("CUDACore", "CUDATools", "lib/cublas")]
    [needed] = service.api("findings", state="needed")
    assert needed["proof"]["steps"]
    assert all(sentence in pull.body for sentence in needed["explanation"])
    assert [each["ci"] for each in service.api("pull-requests")] == ["none"]

    cuda.report_status(pull.head_sha, "buildkite/cuda-dot-jl", "success")
    service.settle()
    assert [each["status"] for each in service.api("attention", topic="person")] == ["ready"]

    writes, head = len(github.writes), pull.head_sha
    github.webhooks.repeat()
    github.webhooks.repeat(new_id=True)
    service.poll()
    service.sweep()
    assert (cuda.pulls, pull.head_sha, len(github.writes)) == ([pull], head, writes)
