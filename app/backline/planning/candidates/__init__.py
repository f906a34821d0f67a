"""Which of the default branch's changes a line lacks, and which of those it most likely needs."""
