"""The `[lines]` table, which every feature reads."""

from pydantic import Field

from backline.planning.lines.branches import LineRules
from backline.service.config import Section


class LinesConfig(Section):
    table = "lines"

    add: list[str] = Field(default_factory=list)
    retire: list[str] = Field(default_factory=list)
    maintain: list[str] = Field(default_factory=list)

    @property
    def rules(self) -> LineRules:
        return LineRules(tuple(self.add), tuple(self.retire), tuple(self.maintain))
