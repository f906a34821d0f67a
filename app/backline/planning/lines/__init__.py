"""A repository's release lines: their branches, versions and releases."""
