"""Rules that organisations set for commits: verified signatures, and the DCO sign-off."""
