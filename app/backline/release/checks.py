"""The gate's items that git and the registry can settle, judged with the plan's edits made."""

import re
from collections.abc import Iterator

from backline.compat.prover import claimed_julias
from backline.compat.survey import Survey
from backline.julia.bounds import INFINITY, ZERO, VersionSet, parse_compat
from backline.julia.registry.catalog import Catalog
from backline.julia.resolver.explain import explain
from backline.julia.resolver.problem import Pin, Problem
from backline.julia.resolver.resolver import Resolver
from backline.julia.stdlibs import known_julias, stdlib_names
from backline.julia.version import Version
from backline.phrases import listed
from backline.release.gate import Item, ItemState, judged
from backline.release.history import History
from backline.release.overlay import with_registered
from backline.release.plan import PlannedPackage, ReleasePlan
from backline.release.registrator import can_name, tag_names
from backline.release.tags import TagPlan
from backline.vcs.commits import read_folder

RESOLVES = "resolves"

_LICENCE_FILE = re.compile(r"(?i)(.*[-_.])?((un)?licen[cs]e|copying)([-_.].*)?")
_HISTORY = "The line's newest release is in this branch's history"


def check_plan(survey: Survey, catalog: Catalog, plan: ReleasePlan) -> list[Item]:
    history, packages = History(survey.repository, plan.commit), plan.packages
    if not packages:
        return []
    return [
        judged("sequential", "No version is skipped", (f for p in packages for f in _skips(p))),
        judged(
            "bounded",
            "Julia and every dependency have an upper bound",
            (fault for package in packages for fault in _unbounded(package)),
        ),
        judged(
            "licence",
            "Each package's folder has a licence file",
            (f"{p.name} has none in its folder." for p in packages if not _has_licence(p, history)),
            "AutoMerge itself checks that the licence is OSI-approved.",
        ),
        judged(
            "registrator",
            "Registrator can take each package",
            (f for package in packages for f in _refusals(package, survey, catalog, plan)),
        ),
        judged(
            "julia",
            "No Julia version loses support",
            (fault for package in packages for fault in _narrowing(package, catalog)),
        ),
        _history_item(plan, history),
        *(_wave_item(plan, number, catalog) for number in range(1, len(plan.waves) + 1)),
    ]


def check_tag_plan(plan: TagPlan) -> list[Item]:
    if plan.tag is None:
        return []
    faults = [] if plan.descends else [f"{plan.previous} is not, so its fixes may be dropped."]
    found = f"It descends from {plan.previous}." if plan.previous else "This is the line's first."
    return [judged("history", _HISTORY, faults, found)]


def _skips(package: PlannedPackage) -> Iterator[str]:
    version, registered = package.version, package.standing.registered
    if below := max((each for each in registered if each < version), default=None):
        steps = below.next_patch(), Version(below.major, below.minor + 1), Version(below.major + 1)
        if version not in steps:
            yield f"{package.name} {version} is more than one step above {below}."


def _unbounded(package: PlannedPackage) -> Iterator[str]:
    project = package.project
    needed = [
        name
        for name, uuid in project.deps.items()
        if uuid not in stdlib_names() and not name.endswith("_jll")
    ]
    for name in ("julia", *needed):
        if name not in project.compat:
            yield f"{project.file} has no [compat] entry for {name}."
        elif parse_compat(project.compat[name]).ceiling == INFINITY:
            yield f'{project.file} has {name} = "{project.compat[name]}", which has no upper bound.'


def _has_licence(package: PlannedPackage, history: History) -> bool:
    entries = read_folder(history.repository, package.standing.tree).values()
    return any(entry.is_file and _LICENCE_FILE.fullmatch(entry.path) for entry in entries)


def _refusals(
    package: PlannedPackage, survey: Survey, catalog: Catalog, plan: ReleasePlan
) -> Iterator[str]:
    folder, registered = package.project.folder, catalog.package(str(package.project.uuid))
    if registered and registered.name != package.name:
        yield f"The UUID of {package.name} is registered under the name {registered.name}."
    if not can_name(folder):
        yield f"{package.name} is in {folder!r}, which a Registrator command cannot name."
    for name in tag_names(package.name, folder, str(package.version)):
        if (tag := survey.tags.get(name)) and (plan.files or tag.commit != plan.commit):
            yield f"The tag {name} already exists, at another commit ({tag.commit[:9]})."


def _narrowing(package: PlannedPackage, catalog: Catalog) -> Iterator[str]:
    """AutoMerge checks this only on the newest line, and only from 1.0 on."""
    newest, registered = package.standing.newest, catalog.package(str(package.project.uuid))
    if newest and registered:
        # "1" and no bound at all claim the same Julias, as far as any exist.
        before = registered.supported_julias(newest).intersection(VersionSet.prefixed((1,)))
        edges = [ZERO, *(e for pair in package.project.julia.intervals for e in pair), INFINITY]
        lost = before.intersection(VersionSet.of(zip(edges[::2], edges[1::2], strict=True)))
        if not lost.is_empty:
            yield f"{package.name} {newest} supports Julia {lost}; {package.version} would not."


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


def _wave_item(plan: ReleasePlan, number: int, catalog: Catalog) -> Item:
    """Each package must install by itself: the others of its wave may be merged after it."""
    earlier = [package.project for wave in plan.waves[: number - 1] for package in wave]
    wave = plan.waves[number - 1]
    faults, found = list[str](), list[str]()
    with Resolver(with_registered(catalog, [*earlier, *(p.project for p in wave)])) as resolver:
        for package in wave:
            installs, sentence = _installs(package, wave, resolver)
            (found if installs else faults).append(sentence)
    title = f"Wave {number} resolves against the registry as it will then be"
    state = ItemState.FAILED if faults else ItemState.PASSED
    return Item(f"{RESOLVES}:{number}", title, state, tuple(faults or found))


def _installs(
    package: PlannedPackage, wave: tuple[PlannedPackage, ...], resolver: Resolver
) -> tuple[bool, str]:
    """On the newest Julia where it does. That an old line fails on some is another finding."""
    project, said = package.project, f"{package.name} {package.version}"
    pin = Pin.exactly(package.name, str(project.uuid), package.version)
    peers = [each for each in wave if each is not package]
    julias = claimed_julias(project.julia)
    if not julias:
        return False, f"{said} claims no Julia from {known_julias()[0].label} on."
    for julia in reversed(julias):
        question = resolver.ask(Problem(julia, {}, (), ()), pin)
        if not question.resolves():
            continue
        formula = question.formula
        pending = [
            -formula.at_least(uuid, formula.universe.node(uuid).versions.index(peer.version))
            for peer in peers
            if (uuid := str(peer.project.uuid)) in question.reach().uuids
        ]
        if pending and not formula.solve([*question.assumptions(), *pending]):
            return False, f"{said} and another package of its wave each need the other first."
        return True, f"{said} installs on Julia {julia.label}."
    proof = explain(resolver.ask(Problem(julias[-1], {}, (), ()), pin))
    labels = listed([julia.label for julia in julias])
    return False, " ".join((f"{said} does not install on Julia {labels}.", *proof.sentences))
