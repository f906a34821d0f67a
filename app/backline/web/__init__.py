"""The HTTP interface: the webhook, the JSON API (`api/`) and the status pages (`pages/`)."""
