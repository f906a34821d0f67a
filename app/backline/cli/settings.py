"""The few settings that every command reads, straight from the environment.

Loading `Settings` would take longer than a whole `resolve`.
"""

import math
import os

from backline.errors import InputError


def configured_registries() -> list[str]:
    parts = os.environ.get("BACKLINE_REGISTRIES", "").split(",")
    return list(filter(None, map(str.strip, parts)))


def allows_private_upstreams() -> bool:
    value = os.environ.get("BACKLINE_ALLOW_PRIVATE_UPSTREAMS", "")
    return value.strip().lower() in ("1", "true", "t", "yes", "y", "on")


def git_timeout() -> float:
    from backline.git.command import DEFAULT_TIMEOUT_SECONDS

    name = "BACKLINE_GIT_TIMEOUT_SECONDS"
    try:
        seconds = float(os.environ.get(name) or DEFAULT_TIMEOUT_SECONDS)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < math.inf:
        raise InputError(name, "must be a number greater than 0")
    return seconds
