"""Which Julia versions a repository's GitHub Actions and Buildkite files test. See `files`."""
