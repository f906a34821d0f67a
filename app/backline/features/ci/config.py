"""The `[ci]` table of the configuration file."""

from datetime import timedelta
from typing import Literal

from pydantic import Field, field_validator

from backline.planning.ci.situation import Policy
from backline.planning.ci.support_table import JULIA, Entry
from backline.service.config import Section

MAX_ENTRIES = 200

Axes = dict[str, dict[str, list[str]]]


class CiConfig(Section):
    table = "ci"

    advisory: list[str] = Field(default_factory=list, max_length=100)
    reruns: int = Field(default=3, ge=0, le=20)
    baseline: bool = False
    baseline_days: int = Field(default=3, ge=1, le=365)
    stuck_hours: int = Field(default=12, ge=1, le=720)
    missing_minutes: int = Field(default=30, ge=1, le=10_080)
    comment: Literal["asked", "own", "all"] = "own"
    check: bool = True
    support: Axes = Field(default_factory=dict)

    @field_validator("support")
    @classmethod
    def _fit_for_a_table(cls, axes: Axes) -> Axes:
        if any(axis.lower() == JULIA.lower() for axis in axes):
            raise ValueError("the Julia axis is read from the line itself")
        if sum(max(1, len(each)) for rows in axes.values() for each in rows.values()) > MAX_ENTRIES:
            raise ValueError(f"may hold at most {MAX_ENTRIES} rows and patterns")
        return axes

    @property
    def policy(self) -> Policy:
        return Policy(
            advisory=tuple(self.advisory),
            rerun_budget=self.reruns,
            stuck_after=timedelta(hours=self.stuck_hours),
            missing_after=timedelta(minutes=self.missing_minutes),
            base_max_age=timedelta(days=self.baseline_days),
        )

    @property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(
            Entry(axis, label, tuple(checks))
            for axis, rows in self.support.items()
            for label, checks in rows.items()
        )
