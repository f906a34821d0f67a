"""Backport pull requests."""
