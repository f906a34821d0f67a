"""Durable jobs on DBOS: one at a time per repository, retried later, never silently lost."""
