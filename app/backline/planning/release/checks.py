"""The release checks that git and the registry can decide. They see the plan with its edits made.

To add one, add a line to `CHECKS`. Most are a rule about one package: a function that takes a
`NewVersion` and yields a sentence for each fault, like those in `julia/automerge.py`. The command
line, the status comment and the page all show the new item, and a failure holds the release back.
Test it in `tests/release/test_gate.py`, and describe it in `docs/releasing.md`.

The gate's other items (CI, pipelines and checkboxes) need GitHub, and are collected in
`features/release/gate.py`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from backline.julia import automerge
from backline.julia.registrator import tag_names
from backline.julia.registry.catalog import Catalog
from backline.julia.registry_tools import Caveat, Location, NewVersion, refusal_faults
from backline.planning.lines.history import History
from backline.planning.lines.survey import Survey
from backline.planning.release.gate import Item, judged
from backline.planning.release.installability import dropped_julia_faults, install_items
from backline.planning.release.plan import PlannedPackage, ReleasePlan
from backline.planning.release.tags import TagPlan

READABLE = "readable"
SEQUENTIAL = "sequential"
_HISTORY = "The line's newest release is in this branch's history"
_TAGS_READ = 15
"""Registrator reads one page of the repository's tags, which GitHub sorts by name."""


@dataclass(frozen=True)
class CheckContext:
    survey: Survey
    catalog: Catalog
    plan: ReleasePlan
    location: Location

    def new_version(self, package: PlannedPackage) -> NewVersion:
        now = package.status
        history = (now.tree, now.registered, now.earlier)
        return NewVersion(
            package.project, package.version, *history, self.survey.repository, self.catalog
        )


Check = Callable[[CheckContext], Iterable[Item]]
PackageRule = Callable[[NewVersion], Iterable[str | Caveat]]


def _each_package(key: str, title: str, *rules: PackageRule) -> Check:
    """One item, which fails if any rule finds a fault in any package. `key` is public, in JSON."""

    def check(context: CheckContext) -> Iterator[Item]:
        packages = map(context.new_version, context.plan.packages)
        yield judged(key, title, (f for each in packages for rule in rules for f in rule(each)))

    return check


def _readable(context: CheckContext) -> Iterator[Item]:
    """Shown only when it fails. Such a package may need a release, or a bound that follows one."""
    if unreadable := context.plan.unreadable:
        faults = (
            f"{each.error}. Mend it, or leave {each.name} out: leave_out, under [release]."
            for each in unreadable
        )
        yield judged(READABLE, "Every package's project file can be read", faults)


def _registrator(context: CheckContext) -> Iterator[Item]:
    faults: list[str | Caveat] = []
    earlier: dict[str, str] = {}
    for wave in context.plan.waves:
        for package in wave:
            faults += refusal_faults(context.new_version(package), context.location, earlier)
            faults += _tag_faults(package, context.survey, context.plan)
        earlier |= {str(package.project.uuid): package.name for package in wave}
    yield judged("registrator", "Registrator can take each package", faults)


def _history(context: CheckContext) -> Iterator[Item]:
    yield _history_item(context.plan, History(context.survey.repository, context.plan.commit))


def _installs(context: CheckContext) -> list[Item]:
    return install_items(context.plan, context.catalog)


CHECKS: tuple[Check, ...] = (
    _readable,
    _each_package(SEQUENTIAL, "No version is skipped", automerge.sequence_faults),
    _each_package(
        "bounded", "Julia and every dependency have an upper bound", automerge.bound_faults
    ),
    _each_package("licence", "Each package's folder has a licence", automerge.licence_faults),
    _each_package(
        "contents",
        "AutoMerge accepts each package's files",
        automerge.file_faults,
        automerge.jll_faults,
    ),
    _registrator,
    _each_package(
        "julia", "No Julia version loses support", dropped_julia_faults, automerge.narrowing_faults
    ),
    _history,
    _installs,
)
"""In the order in which they are shown."""


def check_plan(
    survey: Survey, catalog: Catalog, plan: ReleasePlan, location: Location
) -> list[Item]:
    if not plan.packages:
        return []
    context = CheckContext(survey, catalog, plan, location)
    return [item for check in CHECKS for item in check(context)]


def check_tag_plan(plan: TagPlan) -> list[Item]:
    if plan.tag is None:
        return []
    faults = [] if plan.descends else [f"{plan.previous} is not, so its fixes may be dropped."]
    found = f"It descends from {plan.previous}." if plan.previous else "This is the line's first."
    return [judged("history", _HISTORY, faults, found)]


def _history_item(plan: ReleasePlan, history: History) -> Item:
    faults, found = list[str](), list[str]()
    for package in plan.packages:
        if (newest := package.status.newest) is None:
            found.append(f"{package.name} {package.version} is the first of its line.")
            continue
        tree = package.status.registered[newest].tree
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


def _tag_faults(package: PlannedPackage, survey: Survey, plan: ReleasePlan) -> Iterator[str]:
    folder = package.project.folder
    names = tag_names(package.name, folder, str(package.version))
    for name in filter(survey.tags.__contains__, names):
        commit, is_registrators = survey.tags[name].commit, name == names[-1]
        has_tree = History(survey.repository, commit).tree(folder) == package.status.tree
        if plan.files or not has_tree or (is_registrators and commit != plan.commit):
            yield f"The tag {name} already exists, at another commit ({commit[:9]})."
        elif is_registrators and name in sorted(survey.tags)[:_TAGS_READ]:
            tag = survey.repository.objects.read(f"refs/tags/{name}")
            if tag and tag.kind == "tag":
                yield f"The tag {name} is annotated, so Registrator takes it for another commit."
