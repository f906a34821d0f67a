"""What releasing a line would mean just now, with or without a Julia package."""

from collections.abc import Collection
from dataclasses import dataclass

from backline.errors import InputError
from backline.julia.registry.catalog import Catalog
from backline.planning.lines.survey import Line, Survey
from backline.planning.release.checks import check_plan, check_tag_plan
from backline.planning.release.gate import Item
from backline.planning.release.location import Location
from backline.planning.release.plan import ReleasePlan, plan_release
from backline.planning.release.tags import TagPlan, plan_tag


@dataclass(frozen=True)
class Candidate:
    survey: Survey
    catalog: Catalog
    plan: ReleasePlan
    """For a GitHub release it has the commit and the notes, and no waves."""
    tagging: TagPlan | None = None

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
    survey: Survey, catalog: Catalog, line: Line, leave_out: Collection[str]
) -> Candidate:
    """`leave_out` serves all lines, so it may name packages that this one does not hold."""
    if line.error:
        raise InputError(line.branch, line.error)
    if line.workspace is None:
        tagging = plan_tag(survey, line.branch)
        remarks = tuple(
            f"{file} lacks a name or a uuid, so it is no package, and tags decide."
            for file in survey.reader.blobs(line.commit)
            if "/" not in file
        )
        plan = ReleasePlan(line.branch, line.commit, notes=tagging.notes, remarks=remarks)
        return Candidate(survey, catalog, plan, tagging)
    plan = plan_release(survey, catalog, line.branch, leave_out=leave_out)
    return Candidate(survey, catalog, plan)
