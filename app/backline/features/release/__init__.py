"""Patch releases."""
