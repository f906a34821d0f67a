"""Patch releases.

`/release` (`commands`) stores a release, and `apply.step` moves it on: a pull request sets its
versions, the `gate` checks its commit, and `publishing` registers it. `reporting` shows each step.
"""
