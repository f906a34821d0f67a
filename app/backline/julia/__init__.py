"""Everything that knows Julia: versions, projects, registries, resolving, source, logs and CI."""
