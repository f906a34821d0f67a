"""Compat bumps: one pull request for each line whose bounds must change.

A registration reaches `events`, which enqueues `apply.review`. That plans the lines (`load`), works
out what each pull request should hold (`proposals`), and does what `policy` decides.
"""
