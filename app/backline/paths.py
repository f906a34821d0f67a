"""Where Backline keeps its files."""

import os
from pathlib import Path

CONFIG_FILE = ".github/backline.toml"
WORKFLOW_FILE = ".github/workflows/backline.yml"
UPSTREAM_CLONES = "clones/upstreams"
"""In the data folder."""


def user_path(text: str | Path) -> Path:
    """With `~` expanded. As in a shell, `~name` stays as it is if there is no such user."""
    try:
        return Path(text).expanduser()
    except RuntimeError:
        return Path(text)


def data_dir() -> Path:
    if configured := os.environ.get("BACKLINE_DATA_DIR"):
        return user_path(configured).absolute()
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / "backline"
