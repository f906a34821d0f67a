"""Getting installed: the App's manifest, `doctor`, and the check on a changed configuration."""
