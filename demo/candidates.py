"""The `/backline candidates` scene. It builds on the fix that the `/backport` scene took."""

from demo.backport import CODE, PATH

CHANGES = {
    "Add a profiler": {"src/profile.jl": "profile(kernel) = @elapsed launch(kernel, 1)\n"},
    "Fix a launch with no threads": {PATH: CODE.format(blocks="max(1, cld(threads, 256))")},
    "Fix a crash when a stream is closed twice": {
        "src/streams.jl": "close(stream) = isopen(stream) && destroy(stream)\n"
    },
}


def candidates(stage):
    """Three more changes are merged, and a maintainer comments `/backline candidates 2.0`."""
    for title, files in CHANGES.items():
        pull = stage.repo.propose(title, files)
        pull.merge("squash")
    reply = stage.service.ask(pull, "/backline candidates 2.0")
    return reply.partition("<!--")[0].replace("<br>", "\n   ")
