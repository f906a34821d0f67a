"""Which lines need which `[compat]` edits, and the proof. Knows neither GitHub nor the database."""
