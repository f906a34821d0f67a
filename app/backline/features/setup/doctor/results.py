"""The result of one check. `doctor` imports this even where git is missing."""

from dataclasses import dataclass
from enum import StrEnum


class Health(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"


@dataclass(frozen=True)
class Result:
    check: str
    found: str
    health: Health = Health.OK
    remedy: str | None = None


def failed(check: str, found: object, remedy: str) -> Result:
    return Result(check, str(found), Health.FAILED, remedy)


def warning(check: str, found: object, remedy: str) -> Result:
    return Result(check, str(found), Health.WARNING, remedy)
