"""The scenes. What they report is read back from the service and the stand-in."""

import textwrap
from contextlib import contextmanager
from dataclasses import dataclass

from demo import backport, candidates, organisation, release
from tests.service.harness import Service
from tests.standin import GitHub
from tests.standin.julia import Ecosystem


@dataclass
class Stage:
    github: GitHub
    service: Service
    registry: object
    repo: object
    julia: Ecosystem

    def register(self, *version):
        """Someone else's release appears in the registry."""
        self.registry.register(*version)
        self.julia.registry.publish()
        self.service.poll()


@contextmanager
def set_stage(folder, port=0):
    with GitHub(folder / "github", validate=False) as github:
        repo = organisation.create_repository(github)
        registry = organisation.create_registry(folder / "registry", repo)
        julia = Ecosystem(github, registry.path, "example/Registry")
        service = Service(
            github,
            port=port,
            data_dir=folder / "data",
            database_url=None,
            registries=[julia.registry.url],
            watch=[],
            show_private=True,
            schedules=True,
        )
        try:
            yield Stage(github, service.start(), registry, repo, julia)
        finally:
            service.stop()


def install(stage):
    """Backline is installed on the organisation."""
    stage.github.install("orbital")
    stage.service.settle()
    lines = ", ".join(line["branch"] for line in stage.service.api("lines"))
    return f"Lines: {lines}. Pull requests opened: {len(stage.repo.pulls)}."


def strand(stage):
    """KernelCompiler 1.7.1 is registered. It needs Codegen 10."""
    stage.register("KernelCompiler", "1.7.1", {"Codegen": "10"})
    return stage.service.api("activity")[0]["outcome"]


def unblock(stage):
    """DeviceArrays 5.0.1 is registered, and allows Codegen 10."""
    stage.register("DeviceArrays", "5.0.1", {"Codegen": "9-10"})
    [pull] = stage.repo.open_pulls
    return f"#{pull.number} {pull.title}\n\n{pull.body}"


def run_ci(stage):
    """CI reports, through a check run and a commit status."""
    [pull] = stage.repo.open_pulls
    stage.repo.report_check(pull.head_sha, "Julia 1.10", "success")
    stage.repo.report_status(pull.head_sha, "buildkite/orbit", "success")
    stage.service.settle()
    return stage.service.api("pull-requests")[0]["ci_summary"]


def ask(stage):
    """A maintainer comments `/backline status`."""
    return stage.service.ask(stage.repo.open_pulls[0], "/backline status").partition("<!--")[0]


SCENES = (
    install,
    strand,
    unblock,
    run_ci,
    ask,
    backport.backport,
    release.merge,
    release.request,
    release.register,
    candidates.candidates,
)


def play(stage):
    for number, scene in enumerate(SCENES, 1):
        print(f"\n{number}. {scene.__doc__}", flush=True)
        print(textwrap.indent(scene(stage).strip(), "   "), flush=True)
