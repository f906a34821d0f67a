"""Follows and explains CI on release lines and their pull requests. Start at `apply.evaluate`."""
