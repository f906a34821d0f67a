"""What a backport does to a Julia line's requirements. It never holds up the pull request."""

from backline.errors import InputError
from backline.features.backport.work import Work
from backline.git.commits import changed_paths, read_commit
from backline.julia.resolver.resolver import Resolver
from backline.julia.source.sources import CloneCache, Sources
from backline.paths import UPSTREAM_CLONES
from backline.planning.compat.floors import floors_between
from backline.planning.compat.review import changes_requirements, narrowed_julia, review_change
from backline.planning.lines.survey import WorkspaceReader
from backline.service.core.registry_poll import snapshot
from backline.service.registries import RegistryUnavailableError
from backline.store.base import Json


def advise(work: Work, target: str, head: str) -> Json:
    """`faults` and `floors` call for a person. `gap` says why there may be more of them."""
    git, context = work.repo.git, work.repo.context
    base = git.merge_base(work.tip_of(target), head) or head
    advice: Json = {"commit": head, "faults": [], "floors": [], "unchecked": [], "gap": None}
    reader = WorkspaceReader(git)
    try:
        before = reader.at(base)
    except InputError:
        before = None
    try:
        after = reader.at(head)
    except InputError as error:
        return advice | {"faults": [f"The result cannot be read: {error}"]}
    if after is None:
        return advice
    paths = changed_paths(git, read_commit(git, base).tree, read_commit(git, head).tree)
    has_code = any(path.endswith(".jl") for path in paths)
    has_bounds = before is not None and changes_requirements(before, after)
    if not has_code and not has_bounds:
        return advice
    try:
        catalog = snapshot(context).catalog
    except RegistryUnavailableError as error:
        faults = list(narrowed_julia(before, after)) if before else []
        return advice | {"faults": faults, "gap": str(error)}
    if before and has_bounds:
        with Resolver(catalog) as resolver:
            advice["faults"] = list(review_change(resolver, before, after).faults)
    settings = context.settings
    cache = CloneCache(
        settings.data_dir / UPSTREAM_CLONES,
        settings.allow_private_upstreams,
        timeout=settings.git_timeout_seconds,
    )
    with Sources(catalog, cache=cache) as sources:
        found = floors_between(git, base, head, sources)
    # Why an upstream could not be read may name a private address, so only its name is kept.
    return advice | {
        "floors": [floor.as_json() for floor in found.floors],
        "unchecked": [each.name for each in found.unchecked],
    }


def is_reassuring(advice: Json, head: str) -> bool:
    return advice.get("commit") == head and not any(advice[k] for k in ("faults", "floors", "gap"))
