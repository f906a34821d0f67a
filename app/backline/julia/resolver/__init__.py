"""Pkg's resolver as a SAT problem. Start at `resolver.Resolver`.

`explain` says why something does not resolve, and `repair` says what would help.
"""
