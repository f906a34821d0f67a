"""Plans a release (`plan`), checks it (`checks`) and decides each step of registering
(`machine`).
"""
