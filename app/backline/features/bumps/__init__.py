"""Checking people's changes to a line's bounds."""
