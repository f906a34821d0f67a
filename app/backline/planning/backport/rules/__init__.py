"""The rules by which `reconcile` resolves or judges one file. Start at `files.Rules`."""
