"""Compat bumps: one pull request for each line whose bounds must change.

A registration reaches `events`, which enqueues `apply.review`. That plans the lines (`load`) and
works out what each pull request should hold (`proposals`). `pull_request` then does what `policy`
decides.
"""
