"""The `[compat]` table of the configuration file."""

import re

from pydantic import Field, field_validator

from backline.julia.source.followups import GateExpression, UpstreamRules
from backline.service.config import Section


class UpstreamConfig(Section):
    """`[compat.upstreams.NAME]`."""

    gates: list[str] = Field(default_factory=list, max_length=50)
    same_numbers: bool = False
    breaking: list[str] = Field(default_factory=list, max_length=50)
    compatible: list[str] = Field(default_factory=list, max_length=50)


class CompatConfig(Section):
    table = "compat"

    automatic: bool = True
    ignore: list[str] = Field(default_factory=list)
    move: bool = False
    labels: list[str] = Field(default_factory=list)
    reviewers: list[str] = Field(default_factory=list, max_length=15)
    max_open: int = Field(default=5, ge=1)
    # julia-runtest forces the newest admitted versions only on branches named `compathelper/`.
    branch_prefix: str = "compathelper/backline/"
    upstreams: dict[str, UpstreamConfig] = Field(default_factory=dict)

    @property
    def rules(self) -> dict[str, UpstreamRules]:
        return {
            name: UpstreamRules(
                tuple(GateExpression(text, each.same_numbers) for text in each.gates),
                tuple(each.breaking),
                tuple(each.compatible),
            )
            for name, each in self.upstreams.items()
        }

    @field_validator("branch_prefix")
    @classmethod
    def _fit_for_git(cls, prefix: str) -> str:
        if not re.fullmatch(r"(?:\w[\w-]*/)*\w[\w-]*[/-]", prefix, re.ASCII):
            raise ValueError("must be letters, digits, `_`, `-` and `/`, and end in `/` or `-`")
        return prefix
