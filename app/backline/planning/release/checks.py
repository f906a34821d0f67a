"""The gate's items that git and the registry can settle, judged with the plan's edits made."""

from collections.abc import Callable, Iterable, Iterator

from backline.julia.registry.catalog import Catalog
from backline.planning.lines.history import History
from backline.planning.lines.survey import Survey
from backline.planning.release import automerge
from backline.planning.release.gate import Caveat, Item, judged
from backline.planning.release.installability import dropped_julia_faults, install_items
from backline.planning.release.licence import licence_faults
from backline.planning.release.location import Location
from backline.planning.release.plan import PlannedPackage, ReleasePlan
from backline.planning.release.refusals import refusals
from backline.planning.release.tags import TagPlan

SEQUENTIAL = "sequential"
_HISTORY = "The line's newest release is in this branch's history"


def check_plan(
    survey: Survey, catalog: Catalog, plan: ReleasePlan, location: Location
) -> list[Item]:
    repository = survey.repository
    if not plan.packages:
        return []

    def each(check: Callable[[PlannedPackage], Iterable[str | Caveat]]) -> Iterator[str | Caveat]:
        return (fault for package in plan.packages for fault in check(package))

    return [
        judged(
            SEQUENTIAL,
            "No version is skipped",
            each(lambda p: automerge.sequence_faults(p.name, p.version, p.standing.registered)),
        ),
        judged(
            "bounded",
            "Julia and every dependency have an upper bound",
            each(lambda p: automerge.bound_faults(p.project)),
        ),
        judged(
            "licence",
            "Each package's folder has a licence",
            each(lambda p: licence_faults(p, repository, catalog)),
        ),
        judged(
            "contents",
            "AutoMerge accepts each package's files",
            each(
                lambda p: (
                    *automerge.file_faults(p, repository, catalog),
                    *automerge.jll_faults(p.project),
                )
            ),
        ),
        judged(
            "registrator",
            "Registrator can take each package",
            refusals(survey, catalog, plan, location),
        ),
        judged(
            "julia",
            "No Julia version loses support",
            each(
                lambda p: (
                    *dropped_julia_faults(p, catalog),
                    *automerge.narrowing_faults(p, catalog),
                )
            ),
        ),
        _history_item(plan, History(repository, plan.commit)),
        *install_items(plan, catalog),
    ]


def check_tag_plan(plan: TagPlan) -> list[Item]:
    if plan.tag is None:
        return []
    faults = [] if plan.descends else [f"{plan.previous} is not, so its fixes may be dropped."]
    found = f"It descends from {plan.previous}." if plan.previous else "This is the line's first."
    return [judged("history", _HISTORY, faults, found)]


def _history_item(plan: ReleasePlan, history: History) -> Item:
    faults, found = list[str](), list[str]()
    for package in plan.packages:
        if (newest := package.standing.newest) is None:
            found.append(f"{package.name} {package.version} is the first of its line.")
            continue
        tree = package.standing.registered[newest].tree
        said = f"{package.name} {newest} (tree {tree[:9]})"
        if history.contains(package.project.folder, tree):
            found.append(f"{said} is.")
        elif history.repository.shallow_commits():
            faults.append(f"{said} is beyond this shallow clone. Try `git fetch --unshallow`.")
        elif history.has_object(tree):
            faults.append(f"{said} was released from another branch. Merge that commit first.")
        else:
            faults.append(f"{said} is nowhere in this clone, so its fixes may be dropped.")
    return judged("history", _HISTORY, faults, *found)
