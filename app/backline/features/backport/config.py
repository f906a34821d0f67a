"""The `[backport]` table, and the templates in it."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from backline.phrases import listed
from backline.service.config import Section

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_OF_THE_SOURCE = ("number", "target", "base", "title", "author", "requester")
_PLACEHOLDERS = {
    "label": ("target",),
    "conflict_label": ("target",),
    "landed_label": ("target",),
    "branch": ("number", "target"),
    "title": _OF_THE_SOURCE,
    "body": (*_OF_THE_SOURCE, "url", "body"),
    "reviewers": ("author", "requester"),
    "assignees": ("author", "requester"),
}


class BackportConfig(Section):
    table = "backport"

    label: str = "backport {target}"
    label_bots: list[str] = Field(default_factory=list)
    conflict_label: str = Field(default="", max_length=50)
    landed_label: str = Field(default="", max_length=50)
    branch: str = "backport-{number}-to-{target}"
    title: str = Field(default="[{target}] {title} (#{number})", min_length=1, max_length=200)
    body: str = Field(default="Backport of #{number} to {target}.", max_length=10_000)
    labels: list[str] = Field(default_factory=list)
    copy_labels: list[str] = Field(default_factory=list)
    reviewers: list[str] = Field(default_factory=list, max_length=15)
    copy_reviewers: bool = False
    copy_approvers: bool = False
    assignees: list[str] = Field(default_factory=list, max_length=10)
    copy_assignees: bool = False
    copy_milestone: bool = False
    draft_on_conflict: bool = False
    auto_merge: bool = False
    merge_method: Literal["rebase", "squash", "merge"] | None = None
    delete_branch: bool = True
    batch: list[str] = Field(default_factory=list)

    def word_in(self, label: str) -> str | None:
        """What a trigger label gives as its target. None for any other label."""
        found = _match(self.label, label)
        return found[1] if found and not self.is_outcome_label(label) else None

    def is_outcome_label(self, label: str) -> bool:
        return any(_match(each, label) for each in (self.conflict_label, self.landed_label))

    def is_batched(self, target: str) -> bool:
        return any(fnmatchcase(target, pattern) for pattern in self.batch)

    @field_validator(*_PLACEHOLDERS)
    @classmethod
    def _known_placeholders(cls, value: str | list[str], info: ValidationInfo) -> str | list[str]:
        known = _PLACEHOLDERS[str(info.field_name)]
        for name in _PLACEHOLDER.findall(value if isinstance(value, str) else " ".join(value)):
            if name not in known:
                offered = listed([f"{{{each}}}" for each in known])
                raise ValueError(f"{{{name}}} is unknown; it may hold {offered}")
        return value

    @field_validator("label")
    @classmethod
    def _names_one_target(cls, label: str) -> str:
        if label and (label.count("{target}") != 1 or label == "{target}"):
            raise ValueError('must hold {target} once, and some text; "" turns labels off')
        return label

    @field_validator("conflict_label", "landed_label")
    @classmethod
    def _names_an_outcome(cls, label: str) -> str:
        if label.count("{target}") > 1 or label == "{target}" or label != label.strip():
            raise ValueError("must be text with no space at its ends, and {target} at most once")
        return label

    @model_validator(mode="after")
    def _labels_are_distinct(self) -> Self:
        if self.conflict_label and self.conflict_label.lower() == self.landed_label.lower():
            raise ValueError("conflict_label and landed_label must differ")
        for target in ("1.0", "release-1.0"):
            if self.is_outcome_label(trigger := fill(self.label, {"target": target})):
                raise ValueError(
                    f"conflict_label and landed_label may not match {trigger!r}, "
                    "which asks for a backport"
                )
        return self

    @field_validator("branch")
    @classmethod
    def _fit_for_git(cls, branch: str) -> str:
        if "{number}" not in branch or "{target}" not in branch:
            raise ValueError("must hold {number} and {target}")
        if not re.fullmatch(r"\w[\w-]*(?:/\w[\w-]*)*", _PLACEHOLDER.sub("x", branch), re.ASCII):
            raise ValueError("must be letters, digits, `_` and `-`, in parts divided by `/`")
        return branch


def _match(template: str, label: str) -> re.Match[str] | None:
    """Group 1 is what stands for `{target}`. An empty template matches nothing."""
    pattern = r"(\S+)".join(map(re.escape, template.split("{target}")))
    return re.fullmatch(pattern, label, re.IGNORECASE) if template else None


def fill(template: str, values: Mapping[str, object]) -> str:
    """In one pass, so that a value which looks like a placeholder stays as it is."""
    return _PLACEHOLDER.sub(lambda found: str(values[found[1]]), template)
