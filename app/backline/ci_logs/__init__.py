"""Parsers for CI logs, one module per format, and the comparison of two logs test by test.

Julia's formats are in `julia/logs`. To add a format, write a `Reader` and list it in `LOG_FORMATS`.
Both are defined in `planning/ci/log_formats.py`.
"""
