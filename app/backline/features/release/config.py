"""The `[release]` table of the configuration file."""

import re
from typing import Literal

from pydantic import Field, field_validator

from backline.service.config import Section


class ReleaseConfig(Section):
    table = "release"

    way: Literal["by-hand", "relay", "machine-user"] = "by-hand"
    after_compat: Literal["offer", "release", "nothing"] = "offer"
    leave_out: list[str] = Field(default_factory=list)
    require_ci: bool = True
    workflows: list[str] = Field(default_factory=list, max_length=20)
    buildkite: list[str] = Field(default_factory=list, max_length=20)
    manual: list[str] = Field(default_factory=list, max_length=50)

    @field_validator("workflows")
    @classmethod
    def _file_names(cls, names: list[str]) -> list[str]:
        names = [name.removeprefix(".github/workflows/") for name in names]
        return _all_like(r"[\w .-]{1,200}\.ya?ml", names, "a workflow's file, such as full.yml")

    @field_validator("buildkite")
    @classmethod
    def _pipelines(cls, names: list[str]) -> list[str]:
        return _all_like(r"[\w-]{1,100}/[\w-]{1,100}", names, "ORGANISATION/PIPELINE")

    @field_validator("manual")
    @classmethod
    def _titles(cls, titles: list[str]) -> list[str]:
        return _all_like(r"\S.{0,199}", titles, "one line of at most 200 characters")


def _all_like(pattern: str, values: list[str], wanted: str) -> list[str]:
    for value in values:
        if not re.fullmatch(pattern, value, re.ASCII):
            raise ValueError(f"{value[:80]!r} must be {wanted}")
    return list(dict.fromkeys(values))
