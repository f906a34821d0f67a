"""What every feature relies on: repositories, registries, followed pull requests, the sweep."""
