"""Why Registrator would refuse a version: its own checks, and those of RegistryTools.jl."""

from collections.abc import Iterator, Mapping

from backline.julia.project import Project
from backline.julia.registrator import can_name, tag_names
from backline.julia.registry.catalog import Catalog
from backline.julia.stdlibs import stdlib_names
from backline.julia.version import Version
from backline.phrases import listed
from backline.planning.lines.history import History
from backline.planning.lines.survey import Survey
from backline.planning.release.gate import Caveat
from backline.planning.release.location import Location
from backline.planning.release.plan import PlannedPackage, ReleasePlan

_OLDEST_JULIA = (0, 7, 0)
_TAGS_READ = 15
"""Registrator reads one page of the repository's tags, which GitHub sorts by name."""


def refusals(
    survey: Survey, catalog: Catalog, plan: ReleasePlan, location: Location
) -> Iterator[str | Caveat]:
    earlier: dict[str, str] = {}
    for wave in plan.waves:
        for package in wave:
            yield from _project_faults(package)
            yield from _identity_faults(package, catalog)
            yield from _listing_faults(package, catalog, location)
            yield from _dependency_faults(package.project, catalog, earlier)
            yield from _tag_faults(package, survey, plan)
        earlier |= {str(package.project.uuid): package.name for package in wave}


def _project_faults(package: PlannedPackage) -> Iterator[str]:
    project = package.project
    if not can_name(project.folder):
        yield f"{package.name} is in {project.folder!r}, which a Registrator command cannot name."
    if package.version == Version(0):
        yield f"{package.name} has the version 0.0.0, which cannot be registered."
    if package.name in project.deps or package.name in project.weakdeps:
        yield f"{project.file} lists {package.name} as a dependency of itself."
    if "julia" in project.compat and project.julia.floor < _OLDEST_JULIA:
        yield f'{project.file} has julia = "{project.compat["julia"]}", which starts below 0.7.'


def _identity_faults(package: PlannedPackage, catalog: Catalog) -> Iterator[str | Caveat]:
    if registered := catalog.package(str(package.project.uuid)):
        if registered.name != package.name:
            yield f"The UUID of {package.name} is registered under the name {registered.name}."
    elif uuids := [u for r in catalog.registries for u in r.uuids_by_name.get(package.name, ())]:
        yield f"The name {package.name} is registered with another UUID, {uuids[0]}."
    else:
        yield Caveat(
            f"{package.name} is a new package. "
            "AutoMerge's further rules for its name, UUID and address were not checked."
        )


def _listing_faults(
    package: PlannedPackage, catalog: Catalog, location: Location
) -> Iterator[str | Caveat]:
    """Registrator rewrites Package.toml, and AutoMerge refuses a new version that changes it."""
    uuid, name = str(package.project.uuid), package.name
    registry = next((each for each in catalog.registries if uuid in each.entries), None)
    if registry is None or (listing := registry.listing(uuid)) is None:
        return
    if location.is_private and registry.is_general:
        yield "The repository is private. General's Registrator ignores private repositories."
    table = listing.table("Package.toml")
    if not isinstance(address := table.get("repo"), str):
        yield Caveat("The registry has no address to compare the repository's with.")
        return
    yield from location.address_faults(name, address)
    old, new = table.get("subdir", "."), package.project.folder
    if old != new:
        yield (
            f"{name} is registered in the folder {old!r}, and is in {new!r} here. "
            "AutoMerge refuses that until a pull request to the registry has changed Package.toml."
        )
    if dropped := sorted(table.keys() - {"name", "uuid", "repo", "subdir"}):
        yield (
            f"Registrator would drop {listed(dropped)} from the registry's Package.toml for "
            f"{name}, and AutoMerge refuses a change to that file."
        )


def _dependency_faults(
    project: Project, catalog: Catalog, earlier: Mapping[str, str]
) -> Iterator[str]:
    """`earlier` has the names, by UUID, of the packages that earlier waves register."""
    bounded_extras = {name: uuid for name, uuid in project.extras.items() if name in project.compat}
    stdlibs = {name: uuid for uuid, name in stdlib_names().items()}
    for name, uuid in {**bounded_extras, **project.weakdeps, **project.deps}.items():
        known = next((each.name for each in catalog.listings(uuid)), earlier.get(uuid))
        if uuid == project.uuid and name == project.name:
            continue
        if known and known != name:
            yield f"{project.file} calls {uuid} {name}, but it is registered as {known}."
        elif not known and name not in stdlibs:
            yield f"{project.file} names {name} ({uuid}), which is not in {catalog.description}."
        elif not known and stdlibs[name] != uuid:
            yield f"{project.file} has the wrong UUID for {name}: it is {stdlibs[name]}."


def _tag_faults(package: PlannedPackage, survey: Survey, plan: ReleasePlan) -> Iterator[str]:
    folder = package.project.folder
    names = tag_names(package.name, folder, str(package.version))
    for name in filter(survey.tags.__contains__, names):
        commit, is_registrators = survey.tags[name].commit, name == names[-1]
        has_tree = History(survey.repository, commit).tree(folder) == package.standing.tree
        if plan.files or not has_tree or (is_registrators and commit != plan.commit):
            yield f"The tag {name} already exists, at another commit ({commit[:9]})."
        elif is_registrators and name in sorted(survey.tags)[:_TAGS_READ]:
            tag = survey.repository.objects.read(f"refs/tags/{name}")
            if tag and tag.kind == "tag":
                yield f"The tag {name} is annotated, so Registrator takes it for another commit."
