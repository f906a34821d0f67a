"""What features stand on: jobs, webhooks, commands, comments and repositories."""
