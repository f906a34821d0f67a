"""Who gets stuck on a new version of an upstream: `/backline impact`, and rollouts."""
