"""Which changes each line should take from the default branch. It ranks, and never picks."""
