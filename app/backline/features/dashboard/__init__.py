"""One issue for each repository, which lists the next steps. Ticking a box gives its command."""
