"""Planning each repository's lines, and keeping one compat pull request per line in step."""
