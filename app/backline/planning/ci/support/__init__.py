"""What a line claims, and what its CI really tests."""
