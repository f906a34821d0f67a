"""Backline with no server: one pass over one repository, which holds the state between passes."""

from pathlib import Path

EXAMPLE = Path(__file__).with_name("backline.yml")
"""The workflow file that a repository needs."""
