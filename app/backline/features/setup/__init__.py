"""Installing and configuring the App: first run, `doctor`, the configuration check,
commit rules.
"""
