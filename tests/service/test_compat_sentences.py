"""What compat says in comments and pull requests is true of the package that it names."""

from tests.service.world import LINE, widget
from tests.support.packages import project_toml


def test_a_pull_request_opens_with_why_it_matters(world):
    side = {"lib/Side/Project.toml": project_toml("Side", "1.0.0", {"Backend": "7"})}
    world.repo.commit("Add a side package that cannot be installed", side, branch=LINE)
    world.install()
    [pull] = world.strand()
    assert pull.body.startswith(
        "**Widget 1.0 is the last line on Compiler 1. Pkg silently keeps its users on 1.0.0.**"
    )
    proof = "Widget resolves on Julia 1.10, 1.11, 1.12 and 1.13 with Compiler pinned to 1.1.0."
    assert proof in pull.body and "asked for" not in pull.body
    found = {each["kind"]: each["package"] for each in world.service.api("findings")}
    assert (found["stranded"], found["uninstallable"]) == ("Widget", "Side")


def test_replies_say_on_which_julias_the_line_installs(world):
    world.registry.register("Old", "1.0.0", julia="1.6-1.11")
    world.repo.commit("Need it", widget(Old="1"), branch=LINE)
    service, thread = world.install(), world.thread()
    status = service.ask(thread, "/backline status")
    assert "Widget does not install on Julia 1.12 and 1.13" in status
    reply = service.ask(thread, "/compat 1.0 Backend@1")
    assert "already installs with Backend 1.0.0 on Julia 1.10 and 1.11." in reply
