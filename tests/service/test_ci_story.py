"""The wall of red on CUDA.jl's release-6.2, on its real project files and registry entries."""

import re

import pytest

from backline.features.compat.pending import poll_pending
from tests.service.ci import CRASH, UNRESOLVED, causes, explanations, own_checks, passing, verdict
from tests.standin.buildkite import Buildkite
from tests.support.cuda import apply_overlay, build_registry, copy_writable
from tests.support.gitrepo import GitRepo
from tests.support.shared import shared

pytestmark = pytest.mark.full

LINE = "release-6.2"
OLD, NEW = "Julia 1.11", "Julia 1.12"


def general_with_a_pending_compiler(github, path):
    general = GitRepo(build_registry(path, "next", "ecosystem"))
    copy_writable(shared("julia/registry-2026/G/GPUCompiler"), path / "G/GPUCompiler")
    general.commit("The registry")
    registry = github.create_repository("JuliaRegistries/General", source=general)
    general.git("checkout", "-q", "-b", "registrator")
    apply_overlay(path, "next")
    apply_overlay(path, "ecosystem")
    general.commit("New version")
    registry.push(general, "registrator")
    title = "New version: GPUCompiler v1.23.1"
    return registry, registry.open_pull("registrator", "main", title=title)


def cuda_with_moved_bounds(github):
    folder = shared(f"julia/projects/{LINE}")
    files = {str(f.relative_to(folder)): f.read_text() for f in folder.rglob("Project.toml")}
    cuda = github.create_repository(
        "JuliaGPU/CUDA.jl", {".github/backline.toml": "[compat]\nautomatic = false\n"}
    )
    cuda.commit("Release 6.2.2", files, branch=LINE, start="main")
    for name, bound in (("GPUCompiler", "1.23.1"), ("LLVM", "10")):
        entry = re.compile(rf'(?m)^{name} = "[^"-]*"$')
        files = {path: entry.sub(f'{name} = "{bound}"', text) for path, text in files.items()}
    return cuda, cuda.propose("Support LLVM 10", files, base=LINE)


def test_a_wall_of_red_is_explained_from_registration_to_verdict(github, start_service, tmp_path):
    base_log, head_log = (shared(f"ci-logs/{name}.log").read_text() for name in ("base", "head"))
    registry, registration = general_with_a_pending_compiler(github, tmp_path / "general")
    cuda, pull = cuda_with_moved_bounds(github)
    with Buildkite() as buildkite:
        pipeline = buildkite.create_pipeline("julialang/cuda-dot-jl", cuda)
        cuda.report_status(LINE, "buildkite/cuda-dot-jl", at=github.now() - 40 * 86_400)
        github.install("JuliaGPU")
        service = start_service(registries=[registry.clone_url], **buildkite.settings())
        service.run(poll_pending())

        build = pipeline.start(pull.head_sha, jobs=[OLD, NEW])
        unresolved = UNRESOLVED.format(name="GPUCompiler", versions="1.23.1 - 1")
        build.job(OLD, "failed", log=unresolved)
        build.job(NEW, "failed", log=unresolved)
        assert service.ask(pull, "/backline ci").startswith(
            "Waiting for the registration of GPUCompiler 1.23.1."
        )
        [comment] = explanations(pull)
        assert "/JuliaRegistries/General/pull/1" in comment.body
        assert [each["ci"] for each in service.api("pull-requests")] == ["failing"]
        assert len(build.all_jobs) == 2

        registration.merge()
        service.run(poll_pending())
        assert [job.state for job in build.all_jobs] == ["failed"] * 2 + ["scheduled"] * 2

        build.job(OLD, "failed", log=CRASH)
        build.job(NEW, "failed", log=base_log)
        cuda.report_status(pull.head_sha, "codecov/project", "failure")
        service.settle()
        assert [job.state for job in build.jobs.values()] == ["scheduled", "failed"]
        build.job(OLD, log=passing("1.11.7", LLVM="10.0.0", GPUCompiler="1.23.1"))
        assert verdict(service, pull.head_sha)["state"] == "unknown"
        assert "`/backline baseline`" in comment.body

        service.ask(pull, "/backline baseline")
        [control] = [each for each in cuda.open_pulls if each is not pull]
        assert (control.base, control.changes, control.draft) == (LINE, [], False)
        unmodified = pipeline.start(control.head_sha, jobs=[OLD, NEW])
        unmodified.job(OLD)
        unmodified.job(NEW, "failed", log=base_log)
        assert causes(service, pull.head_sha) == {
            "buildkite/cuda-dot-jl/julia-1-dot-11": "flaky",
            "buildkite/cuda-dot-jl/julia-1-dot-12": "already failing",
            "codecov/project": "advisory",
        }
        assert comment.body.startswith("20 also fail on release-6.2; 1 flaky.")
        assert unmodified.url in comment.body and "LLVM 10.0.0 was tested." in comment.body
        assert own_checks(cuda, pull.head_sha)[-1].state == "neutral"
        assert control.state == "closed" and control.head not in cuda.branches

        pull.commit("Use atomics", {"src/atomics.jl": "# new\n"})
        build = pipeline.start(pull.head_sha, jobs=[OLD, NEW])
        build.job(OLD)
        build.job(NEW, "failed", log=head_log)
        service.settle()
        assert comment.body.startswith("3 new failures; 20 also fail on release-6.2.")
        assert "`Overall > core/device > atomics`: 3 new" in comment.body
        assert own_checks(cuda, pull.head_sha)[-1].state == "failure"
        assert explanations(pull) == [comment]

        writes = len(github.writes)
        service.sweep()
        assert len(github.writes) == writes
        assert [request.method for request in buildkite.requests].count("PUT") == 3
