"""What releasing a line would mean just now, with or without a Julia package."""

from collections.abc import Collection
from dataclasses import dataclass

from backline.errors import InputError
from backline.julia.registry.catalog import Catalog
from backline.julia.registry_tools import Location
from backline.julia.stdlibs import known_julias, stdlib_names
from backline.julia.version import Version, dotted
from backline.planning.lines.survey import Line, Survey
from backline.planning.release.checks import check_plan, check_tag_plan
from backline.planning.release.gate import Item
from backline.planning.release.plan import ReleasePlan, plan_release
from backline.planning.release.tags import TagPlan, plan_tag


@dataclass(frozen=True)
class Candidate:
    survey: Survey
    catalog: Catalog
    plan: ReleasePlan
    """For a GitHub release it has the commit and the notes, and no waves."""
    tagging: TagPlan | None = None
    refusal: str | None = None
    """A sentence on why this line is never released, whatever has changed on it."""

    @property
    def version(self) -> str | None:
        """None if there is nothing to release."""
        if self.tagging:
            return self.tagging.version
        return str(self.plan.headline.version) if self.plan.waves else None

    @property
    def tag(self) -> str | None:
        return self.tagging.tag if self.tagging else None

    def check(self, location: Location) -> list[Item]:
        if self.tagging:
            return check_tag_plan(self.tagging)
        return check_plan(self.survey, self.catalog, self.plan, location)


def plan_candidate(
    survey: Survey,
    catalog: Catalog,
    line: Line,
    leave_out: Collection[str],
    version: Version | None = None,
) -> Candidate:
    """`leave_out` serves all lines, so it may name packages that this one does not hold."""
    if line.error:
        raise InputError(line.branch, line.error)
    if refusal := _standard_library_refusal(line, catalog):
        plan = ReleasePlan(line.branch, line.commit, remarks=(refusal,))
        return Candidate(survey, catalog, plan, refusal=refusal)
    if line.workspace is None:
        tagging = plan_tag(survey, line.branch, version=version)
        remarks = tuple(
            f"{file} lacks a name or a uuid, so it is no package, and tags decide."
            for file in survey.reader.blobs(line.commit)
            if "/" not in file
        )
        if not remarks and survey.default and survey.default.workspace:
            remarks = (f"{line.branch} has no Project.toml, so Pkg will not see this release.",)
        plan = ReleasePlan(line.branch, line.commit, notes=tagging.notes, remarks=remarks)
        return Candidate(survey, catalog, plan, tagging)
    plan = plan_release(survey, catalog, line.branch, leave_out=leave_out, version=version)
    return Candidate(survey, catalog, plan)


def _standard_library_refusal(line: Line, catalog: Catalog) -> str | None:
    """Some standard libraries are registered as well, and those lines are released as usual."""
    package = line.workspace.primary if line.workspace else None
    if package is None or package.uuid is None or package.uuid not in stdlib_names():
        return None
    registered = catalog.package(package.uuid)
    lines = {version.line for version in registered.releases} if registered else set()
    is_registered = line.version is not None and line.version.line in lines
    is_upgradable = bool(lines) or package.uuid not in known_julias()[-1].stdlibs
    if is_registered or (is_upgradable and line.julia is None):
        return None
    julia = f"Julia {dotted(line.julia)}" if line.julia else "Julia"
    return (
        f"{package.name} is a standard library, and is not registered from {line.branch}. "
        f"It ships with {julia}, once JuliaLang/julia names a newer commit of it."
    )
