"""Durable jobs on DBOS: one at a time in each lane, retried later, and never silently lost."""
