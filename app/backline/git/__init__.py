"""git, through GitPython, without a work tree and without running anything a repository holds."""
